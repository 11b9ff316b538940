package io.namedlocks.kotlin.selfcalls

import io.namedlocks.kotlin.old.OldUpdater
import io.namedlocks.kotlin.selfcalls.elsewhere.LockingUpdater
import io.namedlocks.spring.AllowSelfInvocation
import io.namedlocks.spring.NamedLock
import java.util.Optional
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.context.annotation.Lazy

/** Beans whose calls to their own locked functions are all right. */
object SafeCalls {
    class ForEachElement : Base() {
        @NamedLock("draft:#{#ids}")
        fun run(ids: List<Long>) {
            ids.map { update(it) }
            ids.forEach(::update)
            ids.forEachIndexed { _, id -> update(id) }
            ids.associateWith(::update)
            for (id in ids) update(id)
            for (index in ids.indices) update(ids[index])
        }
    }

    class ForEachElementInAnotherOrder : Base() {
        @NamedLock("draft:#{#ids}")
        fun run(ids: Set<Long>) {
            ids.sorted().forEach { update(it) }
            ids.toList().distinct().map(::update)
            update(ids.first())
            ids.stream().map(::update).toList()
            ids.asSequence().filter { it > 0 }.map(::update).toList()
        }
    }

    class ForEachOfSeveralArguments : Base() {
        @NamedLock("draft:#{#keys}")
        fun run(vararg keys: String) = keys.forEach { touch(it) }
    }

    class ThroughAReferenceThatRunsAtOnce : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) {
            val step = ::update
            step(id)
            Base::update.invoke(this, id)
            Optional.of(1).map { update(id) }
            Optional.of(1).map { ::update.invoke(id) }
        }
    }

    class InScopeFunctionsAndInlineFunctions : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long?) {
            id?.let(::update)
            update(id!!)
            apply { update(id) }
            with(this) { update(requireNotNull(id)) }
            runCatching { twice { update(id) } }
            synchronized(this) { update(id) }
        }
    }

    class InALambdaThatAHelperRuns : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) = retry { update(id) }

        fun retry(times: Int = 2, task: () -> Unit) = repeat(times) { task() }
    }

    class InALocalFunctionAndALocalObject : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) {
            fun step() = update(id)
            step()
            object : Runnable {
                override fun run() = help(id)
            }.run()
        }

        private fun help(id: Long) = update(id)
    }

    class WithDefaultArguments : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long, note: String = "none") {
            annotate(id)
            annotate(note = note, draftId = id)
        }

        @NamedLock("draft:0")
        fun runFirst() = annotate(note = "first")
    }

    class WithOverloadsForJava : Base() {
        @JvmOverloads
        @NamedLock("draft:#{#id}")
        fun run(id: Long, note: String = "", times: Int = 1) = update(id)
    }

    class WithValueClasses : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: DraftId) {
            archive(id)
            update(id.value)
        }

        @NamedLock("draft:#{#id}")
        fun wrap(id: Long) = archive(DraftId(id))

        @NamedLock("draft:#{#ids}")
        fun all(ids: List<DraftId>) = ids.forEach { archive(it) }

        @NamedLock("draft:#{#slugs}")
        fun publishAll(slugs: List<Slug>) = slugs.map(::publish)
    }

    class UnderTheSameProperty : Base() {
        @NamedLock("draft:#{#draft.id}")
        fun run(draft: Draft) = update(draft.id)

        @NamedLock("totals")
        fun average() = total / 2
    }

    class ThroughItsCompanion : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) = help(this, id)

        companion object {
            fun help(bean: Base, id: Long) = bean.update(id)
        }
    }

    class ThroughAnExtensionFunction : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) = id.save()

        private fun Long.save() = update(this)
    }

    class FromAnInterfaceDefault : Base(), LockingUpdater

    class FromAnOldInterfaceDefault : Base(), OldUpdater

    class BySuperFromTheOverride : Base() {
        override fun update(draftId: Long) = twice { super.update(draftId) }
    }

    class ThroughAnInjectedSelfProxy : Base() {
        @Autowired @Lazy lateinit var self: Base

        fun run() = Optional.of(1L).map(self::update)
    }

    class FromAnExemptFunction : Base() {
        @AllowSelfInvocation
        fun run(id: Long = 1) = Optional.of(id).map(::update)
    }

    class BetweenSuspensions : Base() {
        @NamedLock("draft:#{#id}")
        suspend fun run(other: Long, id: Long) {
            val step = { update(id) }
            delay(other)
            send(id)
            step()
            help(id)
            update(id)
        }

        private suspend fun help(id: Long) = twice { send(id) }
    }

    class ForEachElementWhileSuspending : Base() {
        @NamedLock("draft:#{#ids}")
        suspend fun run(ids: List<Long>) = ids.map { send(it) }
    }

    class InSuspendLambdasThatAreAwaited : Base() {
        @NamedLock("draft:#{#id}")
        suspend fun run(id: Long, events: Flow<String>) {
            withContext(Dispatchers.IO) {
                delay(1)
                withTimeout(1000) { send(id) }
            }
            coroutineScope { send(id) }
            events.collect { send(id, it) }
            retry { send(id) }
        }

        private suspend fun retry(task: suspend () -> Unit) = twice { task() }

        @NamedLock("draft:#{#id}")
        fun block(id: Long) = runBlocking { send(id) }
    }

    class InTheFlowThatItReturns : Base() {
        @NamedLock("draft:#{#id}")
        fun run(id: Long) = flow { emit(send(id)) }

        @NamedLock("draft:#{#id}")
        fun same(id: Long) = lines(id)
    }
}
