package io.namedlocks.kotlin

import io.namedlocks.LockLostException
import io.namedlocks.NamedLockRegistry
import io.namedlocks.spring.NamedLock
import io.namedlocks.spring.coroutines.withLock
import io.r2dbc.spi.ConnectionFactories
import java.util.function.Supplier
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.joinAll
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.beans.factory.getBean
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.context.annotation.Import
import org.springframework.jdbc.core.JdbcTemplate
import org.springframework.jdbc.datasource.DriverManagerDataSource
import org.springframework.jdbc.support.JdbcTransactionManager
import org.springframework.r2dbc.connection.R2dbcTransactionManager
import org.springframework.r2dbc.core.DatabaseClient
import org.springframework.r2dbc.core.await
import org.springframework.r2dbc.core.awaitOne
import org.springframework.stereotype.Component
import org.springframework.transaction.annotation.EnableTransactionManagement
import org.springframework.transaction.annotation.Transactional
import org.springframework.transaction.support.TransactionTemplate

@Import(TransactionsTest.Beans::class)
class TransactionsTest : LockedApp() {
    @Component
    class Ledger(private val db: DatabaseClient) {
        @NamedLock("order:7") @Transactional suspend fun credit(then: suspend () -> Unit = {}) = add(then)

        @NamedLock("order:7", interruptOnLoss = false)
        @Transactional
        suspend fun creditToTheEnd(then: suspend () -> Unit) = add(then)

        @NamedLock("order:7") @Transactional fun credits(then: suspend () -> Unit) = flow { emit(add(then)) }

        @NamedLock("order:7", interruptOnLoss = false)
        @Transactional
        fun creditsToTheEnd(then: suspend () -> Unit) = flow { emit(add(then)) }

        @Transactional suspend fun inTransaction(work: suspend () -> Unit) = work()

        suspend fun balance(): Int = db.sql("SELECT amount FROM ledger").map { row -> row.get(0) as Int }.awaitOne()

        private suspend fun add(then: suspend () -> Unit) {
            val before = balance()
            yield()
            db.sql("UPDATE ledger SET amount = :amount").bind("amount", before + 1).await()
            then()
        }
    }

    @Configuration
    @EnableTransactionManagement
    @Import(Ledger::class)
    class Beans {
        private val connections = ConnectionFactories.get("r2dbc:h2:mem:///ledger;DB_CLOSE_DELAY=-1")

        @Bean fun db() = DatabaseClient.create(connections)

        @Bean fun transactionManager() = R2dbcTransactionManager(connections)
    }

    @Autowired lateinit var ledger: Ledger

    @BeforeEach
    fun createTable(@Autowired db: DatabaseClient) = test {
        db.sql("DROP TABLE IF EXISTS ledger; CREATE TABLE ledger AS SELECT 0 amount").await()
    }

    @Test
    fun `no update is lost`() = test {
        List(200) { launch(Dispatchers.Default) { if (it % 2 == 0) ledger.credit() else ledger.credits {}.collect() } }.joinAll()
        assertThat(ledger.balance()).isEqualTo(200)
    }

    @Test
    fun `the caller's transaction keeps the lock to its end, and may ask for it again`() = test {
        ledger.inTransaction {
            ledger.credit()
            assertThat(locks.held()).containsExactly("order:7")
            ledger.credit()
            locks.withLock("order:7", "order:8") {}
            assertThat(locks.held()).containsExactlyInAnyOrder("order:7", "order:8")
        }
        assertThat(locks.held()).isEmpty()
        assertThat(ledger.balance()).isEqualTo(2)
    }

    @Test
    fun `a transaction whose lock was lost rolls back`() = test {
        assertThrows<LockLostException> { ledger.creditToTheEnd { locks.steal("order:7") } }
        assertThrows<LockLostException> { ledger.creditsToTheEnd { locks.steal("order:7") }.collect() }
        assertThrows<LockLostException> {
            locks.request("order:8").interruptOnLoss(false).withLock {
                ledger.inTransaction { ledger.credit { locks.steal("order:8") } }
            }
        }
        assertThat(ledger.balance()).isZero()
    }

    @Test
    fun `a cancelled function rolls back, and keeps the lock until it has finished`() = test {
        locks.assertHeldUntilCleanedUp { work -> ledger.credit(work) }
        assertThat(ledger.balance()).isZero()
    }

    @Test
    fun `so does a cancelled flow`() = test {
        locks.assertHeldUntilCleanedUp { work -> ledger.credits(work).collect() }
        assertThat(ledger.balance()).isZero()
    }

    @Component
    class Blocking(private val jdbc: JdbcTemplate, private val transactions: TransactionTemplate) {
        @NamedLock("order:7", interruptOnLoss = false)
        suspend fun credit(then: () -> Unit) = withContext(Dispatchers.IO) {
            transactions.executeWithoutResult {
                jdbc.update("UPDATE ledger SET amount = amount + 1")
                then()
            }
        }
    }

    @Test
    fun `a blocking transaction inside a coroutine rolls back too`() {
        val data = DriverManagerDataSource("jdbc:h2:mem:ledger;DB_CLOSE_DELAY=-1")
        val manager = JdbcTransactionManager(data)
        application(Blocking::class.java)
            .withPropertyValues("named-locks.store=memory")
            .withBean(JdbcTemplate::class.java, data)
            .withBean(JdbcTransactionManager::class.java, Supplier { manager })
            .withBean(TransactionTemplate::class.java, manager)
            .run { context ->
                test {
                    val blocking = context.getBean<Blocking>()
                    blocking.credit {}
                    assertThrows<LockLostException> { blocking.credit { context.getBean<NamedLockRegistry>().steal("order:7") } }
                    assertThat(ledger.balance()).isEqualTo(1)
                }
            }
    }
}
