package io.namedlocks.spring.internal.advice

import io.namedlocks.spi.LockScope
import io.namedlocks.spring.internal.declared.Returns
import java.util.concurrent.CompletableFuture
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.Continuation
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Job
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.ThreadContextElement
import kotlinx.coroutines.async
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.reactor.awaitSingleOrNull
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.withContext
import org.aopalliance.intercept.MethodInterceptor
import org.aopalliance.intercept.MethodInvocation
import org.springframework.aop.ProxyMethodInvocation
import reactor.core.publisher.Mono

/**
 * Takes the guards for each call of a suspend function, and for each collection of a flow. Between Spring's interceptors, a suspend
 * function's result is a `Mono`.
 */
internal class CoroutineCalls private constructor(private val guards: List<BoundGuard>) : MethodInterceptor {
    override fun invoke(call: MethodInvocation): Any {
        if (guards[0].declared.returns() == Returns.FLOW) {
            return guardedFlow(call, 0, null)
        }
        val caller = (call.arguments.last() as Continuation<*>).context
        return mono(caller.minusKey(Job)) { guardedCall(call, 0, null, caller[Job]) }
    }

    private fun guardedFlow(call: MethodInvocation, depth: Int, scope: LockScope?): Flow<Any?> = flow {
        val bound = guards.getOrNull(depth) ?: return@flow emitAll(start(call, scope) as Flow<*>)
        val guard = bound.guardFor(call) ?: return@flow emitAll(guardedFlow(call, depth + 1, scope))
        val attempt = guard.hold(bound) { lock, context -> emitAll(guardedFlow(call, depth + 1, lock).flowOn(context)) }
        if (attempt.skipped() && bound.failsWhenSkipped()) {
            throw bound.skipped(guard)
        }
    }

    private suspend fun guardedCall(call: MethodInvocation, depth: Int, scope: LockScope?, caller: Job?): Any? {
        val bound = guards.getOrNull(depth) ?: return runFunction(call, scope)
        val guard = bound.guardFor(call) ?: return guardedCall(call, depth + 1, scope, caller)
        val attempt =
            guard.hold(bound, caller) { lock, context -> withContext(context) { guardedCall(call, depth + 1, lock, null) } }
        return bound.resultOf(attempt, guard)
    }

    /**
     * A cancellation goes to the function's job, and not to its `Mono`, which would then never say when the function has stopped.
     * That also puts the rollback of its transaction after its last statement, and before the release.
     */
    private suspend fun runFunction(call: MethodInvocation, scope: LockScope?): Any? {
        val function = FunctionJob()
        val context = currentCoroutineContext().minusKey(Job)
        val arguments = call.arguments.copyOf().also { it[it.lastIndex] = Continuation<Any?>(context + function) {} }
        val result = start((call as ProxyMethodInvocation).invocableClone(*arguments), scope)
        val ended = CoroutineScope(context).async(start = CoroutineStart.UNDISPATCHED) {
            runCatching { (result as Mono<*>).awaitSingleOrNull() }
        }
        try {
            return ended.await().getOrThrow()
        } catch (cancelled: CancellationException) {
            function.job.thenAccept { it.cancel(cancelled) }
            withContext(NonCancellable) { ended.join() }
            throw cancelled
        }
    }

    private fun start(call: MethodInvocation, scope: LockScope?): Any =
        // A blocking transaction manager has committed by now, before any of the work.
        guards[0].startWork(call).also { scope?.workContinues() }

    /** Catches the job in which Spring runs the function: the first that has this in its context. */
    private class FunctionJob : AbstractCoroutineContextElement(FunctionJob), ThreadContextElement<Unit> {
        val job = CompletableFuture<Job>()

        override fun updateThreadContext(context: CoroutineContext) {
            context[Job]?.let(job::complete)
        }

        override fun restoreThreadContext(context: CoroutineContext, oldState: Unit) {}

        companion object : CoroutineContext.Key<FunctionJob>
    }

    companion object {
        /** Has the interface as its type, so that verifying the caller does not load this class. */
        @JvmStatic fun of(guards: List<BoundGuard>): MethodInterceptor = CoroutineCalls(guards)
    }
}
