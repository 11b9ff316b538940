package io.namedlocks.kotlin.selfcalls

import io.namedlocks.kotlin.old.OldUnlockedUpdater
import io.namedlocks.kotlin.selfcalls.elsewhere.Updater
import io.namedlocks.spring.NamedLock
import java.util.Optional
import kotlin.concurrent.thread
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext

annotation class Because(val value: String)

/** Beans with one call each that may run without its lock. */
object UnsafeCalls {
    private const val NO_LOCK = "the caller holds no lock"
    private const val OTHER_NAME = "may have another name"
    private const val CALLBACK = "is in a callback"

    @Because(NO_LOCK)
    class FromAPlainFunction : Base() {
        fun run() = update(1)
    }

    @Because(NO_LOCK)
    class ThroughAReference : Base() {
        fun run() = Optional.of(1L).map(::update)
    }

    @Because(NO_LOCK)
    class ThroughAReferenceThatLeavesOutArguments : Base() {
        fun run() = Optional.of(1L).ifPresent(::annotate)
    }

    @Because(NO_LOCK)
    class ThroughAReferenceInAProperty : Base() {
        val step: (Long) -> Unit = ::annotate
    }

    @Because(NO_LOCK)
    class ThroughAnUnboundReference : Base() {
        fun run() {
            val step = Base::update
            step(this, 1)
        }
    }

    @Because(NO_LOCK)
    class ThroughAnUnboundReferenceThatIsGivenThis : Base() {
        fun run() = read(Base::total)

        private fun read(property: (Base) -> Long) = property(this)
    }

    @Because(NO_LOCK)
    class ThroughAPropertyReference : Base() {
        fun run(): () -> Long = ::total
    }

    @Because(NO_LOCK)
    class ThroughAnAccessor : Base() {
        fun average() = total / 2
    }

    @Because(NO_LOCK)
    class FromAnAccessor : Base() {
        val first: Unit
            get() = update(1)
    }

    @Because(NO_LOCK)
    class FromALazyProperty : Base() {
        val first by lazy { update(1) }
    }

    @Because(NO_LOCK)
    class FromAnInitBlock : Base() {
        init {
            update(1)
        }
    }

    @Because(NO_LOCK)
    class FromADefaultValue : Base() {
        private fun help(count: Long = total) = count

        fun run() = help()
    }

    @Because(NO_LOCK)
    class WithDefaultArguments : Base() {
        fun run() = annotate(1)
    }

    @Because(NO_LOCK)
    class ThroughAnOverloadForJava : Base() {
        @JvmOverloads
        @NamedLock("draft:#{#id}")
        fun save(id: Long, note: String = "") {}

        fun run() = save(1)
    }

    @Because("calls Base.archive(long)")
    class WithAMangledName : Base() {
        fun run() = archive(DraftId(1))
    }

    @Because(NO_LOCK)
    class InAnInlineFunction : Base() {
        fun run() = apply { update(1) }
    }

    @Because(NO_LOCK)
    class InAnObjectExpression : Base() {
        fun task() = object : Runnable {
            override fun run() = help()
        }

        private fun help() = update(1)
    }

    @Because(NO_LOCK)
    class ThroughItsCompanion : Base() {
        fun run() = help(this)

        companion object {
            fun help(bean: Base) = bean.update(1)
        }
    }

    @Because(NO_LOCK)
    class ThroughAnObject : Base() {
        fun run() = Helper.help(this)

        object Helper {
            fun help(bean: Base) = bean.update(1)
        }
    }

    @Because(NO_LOCK)
    class FromAnInterfaceDefault : Base(), Updater

    @Because(NO_LOCK)
    class FromAnOldInterfaceDefault : Base(), OldUnlockedUpdater

    @Because(OTHER_NAME)
    class WithTheDefaultOfTheLockedArgument : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) = annotate(note = "$id")
    }

    @Because(OTHER_NAME)
    class WithAnotherValueClassInstance : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: DraftId) = archive(DraftId(id.value + 1))
    }

    @Because(OTHER_NAME)
    class WithTheElementsOfAnotherCollection : Base() {
        @NamedLock("draft:#{#ids}")
        fun run(ids: List<Long>) = ids.map { it + 1 }.forEach(::update)
    }

    @Because(OTHER_NAME)
    class WithTheElementsOfWhatMayBeOneName : Base() {
        @NamedLock("draft:#{#ids}")
        fun run(ids: Iterable<Long>) = ids.forEach { update(it) }
    }

    @Because(OTHER_NAME)
    class WithAVariableThatALambdaChanges : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) {
            var next = id
            Optional.of(1).ifPresent { next++ }
            update(next)
        }
    }

    @Because(CALLBACK)
    class OnAThread : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) {
            thread { update(id) }
        }
    }

    @Because(CALLBACK)
    class InAStoredReference : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long, steps: MutableList<(Long) -> Unit>) = steps.add(::update)
    }

    @Because(NO_LOCK)
    class FromASuspendFunction : Base() {
        suspend fun run() {
            delay(1)
            send(1)
            delay(1)
        }
    }

    @Because(NO_LOCK)
    class FromASuspendLambda : Base() {
        suspend fun run() = withContext(Dispatchers.IO) {
            delay(1)
            send(1)
        }
    }

    @Because(NO_LOCK)
    class ThroughASuspendReference : Base() {
        fun run(): suspend (Long) -> Unit = ::send
    }

    @Because(NO_LOCK)
    class FromAFlow : Base() {
        fun run() = flow { emit(update(1)) }
    }

    @Because(OTHER_NAME)
    class WithAnotherArgumentAfterASuspension : Base() {
        @NamedLock("draft:#{#id}")
        suspend fun run(id: Long, other: Long) {
            send(id)
            send(other)
            delay(1)
        }
    }

    @Because(CALLBACK)
    class InACoroutineThatNobodyAwaits : Base() {
        @NamedLock("draft:#{#id}")
        suspend fun run(id: Long, scope: CoroutineScope) {
            scope.launch { send(id) }
        }
    }

    @Because(CALLBACK)
    class InAFlowThatItStores : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long, flows: MutableList<Flow<Unit>>) = flows.add(flow { emit(send(id)) })
    }

    @Because("the work that it starts")
    class WithAFlowThatItStores : Base() {
        @NamedLock("draft:#{#id}")
        suspend fun run(id: Long, flows: MutableList<Flow<String>>) = flows.add(lines(id))
    }
}
