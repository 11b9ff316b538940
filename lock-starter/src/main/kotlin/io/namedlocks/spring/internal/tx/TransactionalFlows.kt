@file:JvmName("TransactionalFlows")

package io.namedlocks.spring.internal.tx

import io.namedlocks.spring.internal.coroutines.LockedWork
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.flow.onStart
import kotlinx.coroutines.reactor.ReactorContext
import kotlinx.coroutines.reactor.awaitSingleOrNull

/**
 * Ties a `@Transactional` function's flow, and its transaction, to the locks around it. Spring collects it in a new coroutine,
 * which gets only Reactor's context.
 */
internal fun track(result: Any): Any = flow {
    ReactiveTransaction.track().awaitSingleOrNull()
    val work = currentCoroutineContext()[ReactorContext]?.context?.getOrDefault<LockedWork>(LockedWork, null)
    val active = (result as Flow<*>).onStart { currentCoroutineContext().ensureActive() }
    emitAll(if (work == null) active else active.flowOn(work))
}
