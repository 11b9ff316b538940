package io.namedlocks.spring.coroutines

import io.namedlocks.Attempt
import io.namedlocks.HeldLock
import io.namedlocks.LockRequest
import io.namedlocks.NamedLockRegistry
import io.namedlocks.spi.Guard
import io.namedlocks.spring.internal.advice.hold
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.reactor.ReactorContext
import kotlinx.coroutines.withContext

/** As [LockRequest.withLock], for an exclusive request with the default options. */
suspend fun <T> NamedLockRegistry.withLock(
    name: String,
    vararg more: String,
    body: suspend CoroutineScope.(HeldLock) -> T,
): T = request(name, *more).withLock(body)

/**
 * Suspends until the lock is granted, and holds it until the body and the coroutines that it starts have finished.
 *
 * A cancellation withdraws a request that waits. It cancels a running body, and the lock is released when that has finished. A
 * loss cancels the body too, unless `interruptOnLoss` is off, and ends the call with a `LockLostException`. Like a `Mutex`, the lock
 * is not re-entrant: asking for it again inside the body is a `DeadlockException`.
 */
suspend fun <T> LockRequest.withLock(body: suspend CoroutineScope.(HeldLock) -> T): T =
    Guard.of(this, false).attempt(body).value()

/** As [withLock], but skips the body if the lock can't be granted without queueing. */
suspend fun <T> LockRequest.withLockIfAvailable(body: suspend CoroutineScope.(HeldLock) -> T): Attempt<T> =
    Guard.of(this, true).attempt(body)

/** The lock of the innermost `@NamedLock` function or [withLock] body that this coroutine runs in, or null if there is none. */
suspend fun currentLock(): HeldLock? =
    currentCoroutineContext()[ReactorContext]?.context?.getOrDefault<HeldLock>(HeldLock::class.java, null)

private suspend fun <T> Guard.attempt(body: suspend CoroutineScope.(HeldLock) -> T): Attempt<T> =
    hold { lock, context -> withContext(context) { body(lock) } }
