package io.namedlocks.spring.internal.coroutines

import io.namedlocks.spi.LockScope
import java.util.concurrent.ConcurrentHashMap
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.ThreadContextElement

/**
 * In the context of every coroutine that runs under a lock. It tells blocking code on the coroutine's thread of the lock. It also
 * notes the coroutines that have no parent: Spring runs each proxied function in one, and its caller does not wait for it after a
 * cancellation.
 */
internal class LockedWork(private val scope: LockScope) :
    AbstractCoroutineContextElement(LockedWork), ThreadContextElement<LockScope?> {

    private val orphans = ConcurrentHashMap.newKeySet<Job>()

    @OptIn(ExperimentalCoroutinesApi::class)
    override fun updateThreadContext(context: CoroutineContext): LockScope? {
        val job = context[Job]
        if (job != null && job.parent == null && orphans.add(job)) {
            job.invokeOnCompletion { orphans.remove(job) }
        }
        return LockScope.setRunning(scope)
    }

    override fun restoreThreadContext(context: CoroutineContext, oldState: LockScope?) {
        LockScope.setRunning(oldState)
    }

    /** Waits for the work that was cancelled and has not stopped yet. */
    suspend fun awaitCancelled() {
        while (true) {
            (orphans.find { it.isCancelled && !it.isCompleted } ?: return).join()
        }
    }

    companion object : CoroutineContext.Key<LockedWork>
}
