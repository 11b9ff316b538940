package io.namedlocks.kotlin

import io.namedlocks.NamedLockRegistry
import io.namedlocks.kotlin.old.OldUpdater
import io.namedlocks.spring.NamedLock
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.springframework.beans.factory.getBean
import org.springframework.stereotype.Component

/** A call from outside takes the lock, whichever method the compiler sends it to. */
class GeneratedFormsTest {
    interface Audited {
        val locks: NamedLockRegistry

        @NamedLock("audit:#{#id}") fun audit(id: Long = 3) = locks.held()
    }

    @Component
    class Orders(override val locks: NamedLockRegistry) : Audited, OldUpdater {
        override fun update(draftId: Long) {}

        @JvmOverloads @NamedLock("order:#{#id}") fun pay(id: Long = 1, note: String = "") = locks.held()

        @NamedLock("order:#{#id}") internal fun refund(id: Long) = locks.held()

        @NamedLock("k:#{#id}") fun one(id: InvoiceId) = locks.held()

        @NamedLock("k:#{#id}") fun boxed(id: InvoiceId?) = locks.held()

        @NamedLock("k:#{#ids}") fun all(ids: List<InvoiceId>) = locks.held()

        @NamedLock("k:#{#id}") suspend fun later(id: InvoiceId): InvoiceId = InvoiceId(locks.held().single().drop(2).toLong())

        @get:NamedLock("totals")
        val totals: List<String>
            get() = locks.held()
    }

    @Component
    class WithAFinalOverload {
        @JvmOverloads fun pay(id: Long, note: String = "") {}

        @NamedLock("order") final fun pay() {}
    }

    @Test
    fun `default arguments, accessors, internal functions and interface defaults take their locks`() {
        application(Orders::class.java).run { context ->
            val orders = context.getBean<Orders>()
            assertThat(orders.pay(note = "first")).containsExactly("order:1")
            assertThat(orders.refund(2)).containsExactly("order:2")
            assertThat(orders.audit()).containsExactly("audit:3")
            assertThat(orders.updateAnd(4) { orders.locks.held() }).containsExactly("draft:4")
            assertThat(orders.totals).containsExactly("totals")
        }
    }

    @Test
    fun `a value class gives the same name alone, boxed and in a list`() {
        application(Orders::class.java).run { context ->
            val orders = context.getBean<Orders>()
            val id = InvoiceId(7)
            assertThat(orders.one(id) + orders.boxed(id) + orders.all(listOf(id))).containsExactly("k:7", "k:7", "k:7")
            test { assertThat(orders.later(id).value).isEqualTo(7) }
        }
    }

    @Test
    fun `an overload for Java takes the lock`() {
        application(Orders::class.java).run { context ->
            val overload = Orders::class.java.getMethod("pay", Long::class.java)
            assertThat(overload.invoke(context.getBean<Orders>(), 7L)).isEqualTo(listOf("order:7"))
        }
    }

    @Test
    fun `a final overload that the user wrote is refused`() {
        application(WithAFinalOverload::class.java).run { context ->
            assertThat(context).failure.hasMessageContaining("it is final")
        }
    }
}
