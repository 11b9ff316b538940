package io.namedlocks.spring.internal.advice

import io.namedlocks.Attempt
import io.namedlocks.HeldLock
import io.namedlocks.spi.Guard
import io.namedlocks.spi.LockScope
import io.namedlocks.spring.internal.coroutines.LockedWork
import io.namedlocks.spring.internal.declared.DeclaredRound
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentHashMap
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.cancel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.job
import kotlinx.coroutines.reactor.ReactorContext
import kotlinx.coroutines.withContext
import reactor.util.context.Context

/** The running bodies, by their jobs. A locked flow's collector runs in the body's job, but without the body's context. */
private val bodies = ConcurrentHashMap<Job, LockScope>()

@OptIn(ExperimentalCoroutinesApi::class)
private fun bodyAround(job: Job?): LockScope? = generateSequence(job) { it.parent }.firstNotNullOfOrNull(bodies::get)

/**
 * Makes a suspending body the guard's async body. The body is given the context that its code must run in. The scope goes into
 * Reactor's part of that, so that coroutines and pipelines can nest in each other.
 *
 * @param bound the annotation that asks, if one does
 * @param caller the job that asks, if Spring has put another in its place
 */
internal suspend fun <T> Guard.hold(
    bound: BoundGuard? = null,
    caller: Job? = null,
    body: suspend (LockScope, CoroutineContext) -> T,
): Attempt<T> {
    currentCoroutineContext().ensureActive()
    var context = currentCoroutineContext()[ReactorContext]?.context ?: Context.empty()
    bodyAround(caller ?: currentCoroutineContext()[Job])?.let { context = context.put(LockScope::class.java, it) }

    val granted = CompletableDeferred<LockScope?>()
    val bodyEnded = CompletableFuture<T>()
    val callEnded = CompletableDeferred<Result<Attempt<T>>>()
    val call =
        callAsync(ReactiveCalls.callerOf(context, bound?.suspendsCaller == true)) { lock ->
            granted.complete(LockScope.of(lock))
            bodyEnded
        }
    call.whenComplete { attempt, failure ->
        callEnded.complete(if (failure == null) Result.success(attempt) else Result.failure(failure))
        granted.complete(null)
    }
    val scope =
        try {
            granted.await()
        } catch (cancelled: CancellationException) {
            // The grant may be on its way, so the body ends as well.
            call.cancel(false)
            bodyEnded.cancel(false)
            throw cancelled
        }
    if (scope == null) {
        return callEnded.await().getOrThrow()
    }

    val work = LockedWork(scope)
    context = context.put(LockScope::class.java, scope).put(LockedWork, work)
    if (bound?.declared !is DeclaredRound) {
        context = context.put(HeldLock::class.java, scope)
    }
    val outcome = runCatching {
        coroutineScope {
            val job = coroutineContext.job
            bodies[job] = scope
            job.invokeOnCompletion { bodies.remove(job) }
            scope.checkHeld()
            scope.onInterrupt { cancel("The lock was lost") }
            body(scope, ReactorContext(context) + work)
        }
    }
    return withContext(NonCancellable) {
            work.awaitCancelled()
            outcome.fold(bodyEnded::complete, bodyEnded::completeExceptionally)
            callEnded.await()
        }
        .getOrThrow()
}
