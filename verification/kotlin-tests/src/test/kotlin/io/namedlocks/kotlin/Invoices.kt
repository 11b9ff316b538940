package io.namedlocks.kotlin

import io.namedlocks.NamedLockRegistry
import io.namedlocks.spring.NamedLock
import io.namedlocks.spring.coroutines.withLock
import java.time.Duration
import java.util.concurrent.ConcurrentHashMap
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.yield
import org.springframework.stereotype.Service

@JvmInline value class InvoiceId(val value: Long)

/** The manual's example. */
@Service
class Invoices(private val table: Table, private val locks: NamedLockRegistry) {
    @NamedLock("invoice:#{#id}")
    suspend fun charge(id: InvoiceId, amount: Int) {
        table.save(id, table.total(id) + amount)
    }

    @NamedLock("invoice:#{#ids}")
    suspend fun chargeAll(ids: List<InvoiceId>, amount: Int) = ids.forEach { charge(it, amount) }

    @NamedLock("invoice:#{#id}")
    fun instalments(id: InvoiceId): Flow<Int> = flow {
        repeat(3) {
            charge(id, 100)
            emit(table.total(id))
        }
    }

    suspend fun refund(id: InvoiceId): Long =
        locks.request("invoice:${id.value}").timeout(Duration.ofSeconds(20)).withLock { lock ->
            table.save(id, table.total(id) - 1)
            lock.token()
        }

    /** Loses updates unless its callers take turns. */
    class Table {
        private val totals = ConcurrentHashMap<InvoiceId, Int>()

        suspend fun total(id: InvoiceId) = totals.getOrDefault(id, 0).also { yield() }

        suspend fun save(id: InvoiceId, total: Int) = totals.set(id, total).also { yield() }
    }
}
