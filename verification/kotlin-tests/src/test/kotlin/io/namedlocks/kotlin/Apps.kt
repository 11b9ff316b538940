package io.namedlocks.kotlin

import io.namedlocks.HeldLock
import io.namedlocks.NamedLockRegistry
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.junit.jupiter.api.AfterEach
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.autoconfigure.AutoConfigurations
import org.springframework.boot.autoconfigure.ImportAutoConfiguration
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration
import org.springframework.boot.test.context.runner.ApplicationContextRunner
import org.springframework.test.context.TestPropertySource
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig

/** A small application with the starter and these beans. */
fun application(vararg beans: Class<*>): ApplicationContextRunner =
    ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(AopAutoConfiguration::class.java, NamedLocksAutoConfiguration::class.java)
        )
        .withPropertyValues("spring.main.cloud-platform=none", "named-locks.shutdown-grace=0s")
        .withUserConfiguration(*beans)

/** A test with a shared application context, made of what it imports. No test may leave a lock behind. */
@SpringJUnitConfig
@ImportAutoConfiguration(AopAutoConfiguration::class, NamedLocksAutoConfiguration::class)
@TestPropertySource(properties = ["named-locks.store=memory", "named-locks.shutdown-grace=0s"])
abstract class LockedApp {
    @Autowired lateinit var locks: NamedLockRegistry

    @AfterEach fun leavesNothingBehind() = test { locks.awaitIdle() }
}

/** Runs a test's coroutines on one thread, so that any blocking wait among them would hang it. */
fun test(body: suspend CoroutineScope.() -> Any?) {
    runBlocking { withTimeout(60.seconds, body) }
}

suspend fun eventually(condition: () -> Boolean) {
    while (!condition()) delay(2)
}

fun NamedLockRegistry.held(): List<String> = query().held().map { it.name() }

/** A hold of somebody else's. */
fun NamedLockRegistry.occupy(name: String): HeldLock = request(name).acquireAsync().join()

/** Takes the name from its holder, and leaves it free. */
fun NamedLockRegistry.steal(name: String) = request(name).steal().acquireAsync().join().close()

suspend fun NamedLockRegistry.awaitWaiters(count: Int) = eventually { query().pending().size == count }

suspend fun NamedLockRegistry.awaitIdle() = eventually { held().isEmpty() && query().pending().isEmpty() }
