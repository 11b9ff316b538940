package io.namedlocks.documents;

import org.jspecify.annotations.Nullable;

/** Something that happened to a lock without its holder asking. It is published on the node where it happened. */
public sealed interface DocumentLockEvent {
    /** The lock that it happened to. */
    DocumentLock lock();

    /**
     * A user with break rights unlocked other people's lock.
     *
     * @param lock the lock as it was, with its former holders
     * @param brokenBy who broke it
     */
    record Broken(DocumentLock lock, LockUser brokenBy) implements DocumentLockEvent {}

    /**
     * A provisional lock became persistent.
     *
     * @param lock the persistent lock
     */
    record Promoted(DocumentLock lock) implements DocumentLockEvent {}

    /**
     * A provisional lock was dropped.
     *
     * @param lock the provisional lock
     * @param winner the lock that somebody else has, or null if that is not the reason
     * @param cause if there is no winner: a {@link DocumentChangedException}, or what kept the version or the stored lock
     *     from being read
     */
    record Conflict(
            DocumentLock lock,
            @Nullable DocumentLock winner,
            @Nullable Throwable cause) implements DocumentLockEvent {}
}
