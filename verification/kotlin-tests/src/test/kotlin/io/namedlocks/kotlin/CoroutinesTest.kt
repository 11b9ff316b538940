package io.namedlocks.kotlin

import io.namedlocks.Attempt
import io.namedlocks.DeadlockException
import io.namedlocks.LockLostException
import io.namedlocks.LockTimeoutException
import io.namedlocks.LockUnavailableException
import io.namedlocks.NamedLockRegistry
import io.namedlocks.spring.NamedLock
import io.namedlocks.spring.coroutines.currentLock
import io.namedlocks.spring.coroutines.withLock
import io.namedlocks.spring.coroutines.withLockIfAvailable
import java.io.IOException
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.flow.take
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.future.await
import kotlinx.coroutines.joinAll
import kotlinx.coroutines.launch
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.context.annotation.Import
import org.springframework.stereotype.Component
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PostMapping
import reactor.core.publisher.Mono

@Import(CoroutinesTest.Orders::class, CoroutinesTest.Shipping::class)
class CoroutinesTest : LockedApp() {
    /** The three ways to run a suspending body under the lock `order:7`. */
    enum class Way {
        FUNCTION,
        FLOW,
        WITH_LOCK,
    }

    @Component
    class Orders {
        @NamedLock("order:#{#id}") suspend fun <T> pay(id: Long, work: suspend () -> T): T = work()

        @NamedLock("order:#{#id}") fun <T> stream(id: Long, work: suspend () -> T): Flow<T> = flow { emit(work()) }

        @NamedLock("order:#{#id}") fun lines(id: Long): Flow<Int> = (1..1000).asFlow()

        @NamedLock("order:#{#id}") fun blocking(id: Long) {}

        @NamedLock("order:#{#id}") fun reactive(id: Long): Mono<String> = Mono.just("done")

        @NamedLock("order:#{#ids}") suspend fun payAll(ids: List<Long>) = currentLock()?.names()

        @NamedLock("order:7", ifAvailable = true) suspend fun remind() {}

        @NamedLock("order:7", ifAvailable = true) suspend fun attempt(): Attempt<Int> = Attempt.of(1)

        @NamedLock("order:7", ifAvailable = true) suspend fun find(): String? = null

        @NamedLock("order:7", ifAvailable = true) fun linesIfFree(): Flow<Int> = flowOf(1)

        @PostMapping("/reminders") @NamedLock("order:7", ifAvailable = true) suspend fun handle() {}

        @GetMapping("/lines") @NamedLock("order:7", ifAvailable = true) fun handleAsFlow(): Flow<Int> = flowOf(1)

        @NamedLock("order:7", timeout = "20ms") suspend fun impatient() {}

        @NamedLock("order:7", interruptOnLoss = false) suspend fun toTheEnd(work: suspend () -> Unit) = work()
    }

    /** Has a proxy but no lock on [ship], as a transactional bean would. */
    @Component
    class Shipping {
        @NamedLock("unused") fun locked() {}

        suspend fun ship(work: suspend () -> Unit) = work()
    }

    @Autowired lateinit var orders: Orders
    @Autowired lateinit var shipping: Shipping

    private suspend fun <T> Way.locked(work: suspend () -> T): T =
        when (this) {
            Way.FUNCTION -> orders.pay(7, work)
            Way.FLOW -> orders.stream(7, work).single()
            Way.WITH_LOCK -> locks.withLock("order:7") { work() }
        }

    @ParameterizedTest
    @EnumSource
    fun `the lock is held across suspensions, in the caller's context`(way: Way) = test {
        val thread = Thread.currentThread()
        val seen =
            withContext(CoroutineName("caller")) {
                way.locked {
                    delay(1)
                    listOf(locks.held(), currentLock()?.name(), currentCoroutineContext()[CoroutineName]?.name, Thread.currentThread())
                }
            }
        assertThat(seen).containsExactly(listOf("order:7"), "order:7", "caller", thread)
        assertThat(locks.held()).isEmpty()
        assertThat(currentLock()).isNull()
    }

    @ParameterizedTest
    @EnumSource
    fun `a thousand waiters take turns on one thread`(way: Way) = test {
        var count = 0
        val waiters =
            locks.occupy("order:7").use {
                List(1000) { launch { way.locked { count = count.also { yield() } + 1 } } }.also { locks.awaitWaiters(1000) }
            }
        waiters.joinAll()
        assertThat(count).isEqualTo(1000)
    }

    @ParameterizedTest
    @EnumSource
    fun `the body's own failure comes out, a time-out of its own too`(way: Way) = test {
        assertThrows<IOException> { way.locked { throw IOException("disk") } }
        assertThrows<TimeoutCancellationException> { way.locked { withTimeout(1) { awaitCancellation() } } }
        assertThat(locks.held()).isEmpty()
    }

    @ParameterizedTest
    @EnumSource
    fun `a cancelled waiter leaves the queue`(way: Way) = test {
        var ran = false
        locks.occupy("order:7").use {
            val waiter = launch { way.locked { ran = true } }
            locks.awaitWaiters(1)
            waiter.cancelAndJoin()
            locks.awaitWaiters(0)
        }
        way.locked {}
        assertThat(ran).isFalse()
    }

    @ParameterizedTest
    @EnumSource
    fun `a cancelled body keeps the lock until it has finished`(way: Way) = test {
        locks.assertHeldUntilCleanedUp { work -> way.locked(work) }
    }

    @ParameterizedTest
    @EnumSource
    fun `so does a cancelled function of another proxied bean that the body called`(way: Way) = test {
        locks.assertHeldUntilCleanedUp { work -> way.locked { shipping.ship(work) } }
    }

    @ParameterizedTest
    @EnumSource
    fun `cancellations at any moment leave nothing held and never two holders`(way: Way) = test {
        val inside = AtomicInteger()
        val overlaps = AtomicInteger()
        List(8) { worker ->
                launch(Dispatchers.IO) {
                    repeat(375) { turn ->
                        val job = launch(if (worker % 2 == 0) Dispatchers.Default else Dispatchers.Unconfined) {
                            way.locked {
                                if (inside.incrementAndGet() > 1) overlaps.incrementAndGet()
                                try {
                                    repeat(3) { withContext(Dispatchers.Default) { yield() } }
                                } finally {
                                    withContext(NonCancellable + Dispatchers.IO) { inside.decrementAndGet() }
                                }
                            }
                        }
                        repeat(turn % 12) { yield() }
                        job.cancelAndJoin()
                    }
                }
            }
            .joinAll()
        locks.awaitIdle()
        assertThat(overlaps).hasValue(0)
    }

    @ParameterizedTest
    @EnumSource
    fun `a loss cancels the body and fails the call`(way: Way) = test {
        val lost =
            assertThrows<LockLostException> {
                way.locked {
                    locks.steal("order:7")
                    awaitCancellation()
                }
            }
        assertThat(lost.reason()).isEqualTo(LockLostException.Reason.STOLEN)
    }

    @Test
    fun `without interruptOnLoss the body runs to its end`() = test {
        var ended = false
        assertThrows<LockLostException> {
            orders.toTheEnd {
                locks.steal("order:7")
                currentLock()!!.lost().await()
                delay(20)
                ended = true
            }
        }
        assertThat(ended).isTrue()
    }

    @ParameterizedTest
    @EnumSource
    fun `a nested request for the same name fails, and one for another is granted`(way: Way) = test {
        way.locked {
            for (inner in Way.entries) {
                assertThrows<DeadlockException> { withContext(Dispatchers.IO) { inner.locked {} } }
            }
            assertThrows<DeadlockException> { orders.reactive(7).awaitSingle() }
            assertThat(orders.pay(8) { locks.held() }).containsExactlyInAnyOrder("order:7", "order:8")
        }
    }

    @ParameterizedTest
    @EnumSource
    fun `a blocking request for the same name does not hang`(way: Way) = test {
        assertThrows<DeadlockException> { way.locked { withContext(Dispatchers.IO) { orders.blocking(7) } } }
    }

    @Test
    fun `a blocking request that need not wait for the body is left alone`() = test {
        locks.request("order:7").shared().withLock {
            assertThat(locks.request("order:7").shared().call<Int, Exception> { 1 }).isEqualTo(1)
            assertThat(locks.request("order:7").acquireIfAvailable()).isEmpty()
        }
    }

    @ParameterizedTest
    @EnumSource
    fun `a request from a locked flow's collector does not hang`(way: Way) = test {
        assertThrows<DeadlockException> { orders.lines(7).collect { way.locked {} } }
        assertThrows<DeadlockException> { orders.lines(7).collect { withContext(Dispatchers.IO) { way.locked {} } } }
        assertThat(way.locked { "free again" }).isEqualTo("free again")
    }

    @Test
    fun `a flow takes the lock for each collection, until the collector has had enough`() = test {
        val lines = orders.lines(7)
        assertThat(locks.held()).isEmpty()
        repeat(2) {
            assertThat(lines.map { locks.held() }.take(2).toList()).containsOnly(listOf("order:7")).hasSize(2)
            assertThat(locks.held()).isEmpty()
        }
    }

    @Test
    fun `a skip gives what the result type has for it, and a time-out its exception`() = test {
        assertThat(orders.find()).isNull()
        assertThat(locks.request("order:7").withLockIfAvailable { 1 }.value()).isEqualTo(1)
        locks.occupy("order:7").use {
            orders.remind()
            assertThat(orders.attempt().skipped()).isTrue()
            assertThat(orders.linesIfFree().toList()).isEmpty()
            assertThat(locks.request("order:7").withLockIfAvailable { 1 }.skipped()).isTrue()
            assertThrows<LockUnavailableException> { orders.find() }
            assertThrows<LockUnavailableException> { orders.handle() }
            assertThrows<LockUnavailableException> { orders.handleAsFlow().toList() }
            assertThrows<LockTimeoutException> { orders.impatient() }
        }
    }

    @Test
    fun `a collection gives several names or none, and a bad name an error`() = test {
        assertThat(orders.payAll(listOf(2, 1))).containsExactly("order:1", "order:2")
        assertThat(orders.payAll(listOf())).isNull()
        assertThrows<IllegalArgumentException> { locks.withLock("") {} }
    }

    @Test
    fun `withLock waits for the coroutines that its body starts`() = test {
        var heldByChild = listOf<String>()
        locks.withLock("order:7", "order:8") {
            launch {
                delay(5)
                heldByChild = locks.held()
            }
        }
        assertThat(heldByChild).containsExactlyInAnyOrder("order:7", "order:8")
    }

    @Component
    class SuspendingFlow {
        @NamedLock("order") suspend fun lines(): Flow<Int> = flowOf(1)
    }

    @Test
    fun `a suspend function that returns unfinished work is refused`() {
        application(SuspendingFlow::class.java).run { assertThat(it).failure.hasMessageContaining("does not suspend") }
    }

    @Test
    fun `a blocking body may not return a flow or a sequence`() = test {
        for (lazy in listOf(flowOf(1), sequenceOf(1))) {
            assertThrows<IllegalStateException> { locks.request("order:7").call<Any, Exception> { lazy } }
        }
    }
}

/** Cancels work that takes a while to stop, and checks that the next request for `order:7` waits for it. */
suspend fun NamedLockRegistry.assertHeldUntilCleanedUp(locked: suspend (suspend () -> Unit) -> Any?) = coroutineScope {
    val (started, cleaning, cleaned) = List(3) { CompletableDeferred<Unit>() }
    val holder = launch {
        locked {
            try {
                started.complete(Unit)
                awaitCancellation()
            } finally {
                cleaning.complete(Unit)
                withContext(NonCancellable) { cleaned.await() }
            }
        }
    }
    started.await()
    val next = async { withLock("order:7") { cleaned.isCompleted } }
    awaitWaiters(1)
    holder.cancel()
    cleaning.await()
    delay(100) // Time for an early release to show.
    cleaned.complete(Unit)
    assertThat(next.await()).describedAs("the clean-up had finished").isTrue()
}
