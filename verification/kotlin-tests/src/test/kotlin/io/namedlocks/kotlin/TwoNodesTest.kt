package io.namedlocks.kotlin

import io.lettuce.core.RedisClient
import io.lettuce.core.RedisURI
import io.micrometer.core.instrument.MeterRegistry
import io.micrometer.core.instrument.simple.SimpleMeterRegistry
import io.namedlocks.NamedLockRegistry
import io.namedlocks.spring.LeaderRound
import io.namedlocks.spring.NamedLock
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration
import io.namedlocks.store.LockStore
import io.namedlocks.store.redis.RedisLockStore
import io.namedlocks.testservers.RedisServer
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.joinAll
import kotlinx.coroutines.launch
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.springframework.beans.factory.getBean
import org.springframework.boot.autoconfigure.ImportAutoConfiguration
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration
import org.springframework.boot.test.util.TestPropertyValues
import org.springframework.context.annotation.AnnotationConfigApplicationContext
import org.springframework.context.annotation.Configuration
import org.springframework.context.annotation.Import
import org.springframework.context.support.registerBean
import org.springframework.scheduling.annotation.EnableScheduling
import org.springframework.scheduling.annotation.Scheduled
import org.springframework.stereotype.Component

/** Two applications that share a Redis. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TwoNodesTest {
    @Component
    class Jobs {
        @LeaderRound(name = "report", period = "1h")
        suspend fun report(work: suspend () -> Unit) = work()

        @LeaderRound(name = "export", period = "1h") fun export(): Flow<Int> = flowOf(1, 2)

        @LeaderRound(name = "sweep", period = "1ms")
        @NamedLock("order:7")
        suspend fun sweep(work: suspend () -> Unit) = work()

        @Scheduled(fixedRate = 20)
        @LeaderRound(name = "tick", period = "1h")
        suspend fun tick() {
            yield()
            ticks.incrementAndGet()
        }

        companion object {
            val ticks = AtomicInteger()
        }
    }

    @Configuration
    @EnableScheduling
    @ImportAutoConfiguration(AopAutoConfiguration::class, NamedLocksAutoConfiguration::class)
    @Import(Jobs::class, Invoices::class, SimpleMeterRegistry::class)
    class Node

    private val client = RedisClient.create()
    private val invoices = Invoices.Table()
    private val nodes = List(2) {
        AnnotationConfigApplicationContext().apply {
            TestPropertyValues.of("named-locks.namespace=kotlin", "named-locks.lease=5s").applyTo(this)
            registerBean<LockStore> { RedisLockStore.of(client, RedisURI.create(RedisServer.shared().uri())) }
            registerBean<Invoices.Table> { invoices }
            register(Node::class.java)
            refresh()
        }
    }

    @AfterAll
    fun stop() {
        nodes.forEach { it.close() }
        client.shutdown()
    }

    @Test
    fun `functions, flows and withLock exclude each other`() = test {
        List(100) {
                launch(Dispatchers.Default) {
                    val service = nodes[it % 2].getBean<Invoices>()
                    service.charge(InvoiceId(7), 1)
                    service.chargeAll(listOf(InvoiceId(7), InvoiceId(8)), 10)
                    service.instalments(InvoiceId(7)).collect()
                    assertThat(service.refund(InvoiceId(7))).isPositive()
                }
            }
            .joinAll()
        assertThat(invoices.total(InvoiceId(7))).isEqualTo(100 * (1 + 10 + 300 - 1))
    }

    @Test
    fun `a round runs on one node, once a period`() = test {
        val runs = AtomicInteger()
        List(10) { launch { nodes[it % 2].getBean<Jobs>().report { runs.incrementAndGet() } } }.joinAll()
        assertThat(runs).hasValue(1)
        assertThat(nodes.map { it.getBean<Jobs>().export().toList() }).containsExactly(listOf(1, 2), listOf())
    }

    @Test
    fun `a scheduled round is skipped at every later tick`() = test {
        eventually { nodes.all { it.getBean<MeterRegistry>().counter("named.lock.skipped", "name", "tick").count() > 3 } }
        eventually { Jobs.ticks.get() > 0 }
        assertThat(Jobs.ticks).hasValue(1)
    }

    @Test
    fun `the other node waits for a cancelled round to finish`() = test {
        nodes[1].getBean<NamedLockRegistry>().assertHeldUntilCleanedUp { work -> nodes[0].getBean<Jobs>().sweep(work) }
    }
}
