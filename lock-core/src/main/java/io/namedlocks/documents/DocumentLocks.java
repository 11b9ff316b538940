package io.namedlocks.documents;

import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Check out, edit, check in. A document lock belongs to users or groups, outlives the request and the process, and never
 * queues. Safe for any number of threads.
 *
 * <pre>{@code
 * if (docs.lock("contract:7", alice).acquired()) {
 *     docs.write("contract:7", alice, lock -> repository.save(contract));
 *     docs.unlock("contract:7", alice);
 * }
 * }</pre>
 *
 * <p>An id is 1 to 512 characters of well-formed Unicode, not blank, and compared exactly; anything else is an
 * {@link IllegalArgumentException}. Ids do not collide with lock names. A store that can't be reached is a
 * {@link LockStoreException}, except where a provisional lock stands in. While document locks are turned off, every
 * method but {@link #isEnabled()} throws {@link DocumentLocksDisabledException}.
 */
public interface DocumentLocks {
    /** The most locks on one page of {@link #list}. */
    int MAX_PAGE_SIZE = 1000;

    /** Locks the document for this user, with the default options. */
    default DocumentLockResult lock(String id, LockUser user) {
        return lock(id, user, DocumentLockOptions.defaults());
    }

    /**
     * Locks the document if it is free. If the user holds it already, renews the lock and leaves its holders as they are.
     * Otherwise the result says who has it. Never waits for a holder or a save.
     *
     * @throws DocumentChangedException if the options' version check fails; no lock is then made or renewed
     */
    DocumentLockResult lock(String id, LockUser user, DocumentLockOptions options);

    /** Claims the document for this user, with the default options. */
    default DocumentLockResult lockProvisional(String id, LockUser user) {
        return lockProvisional(id, user, DocumentLockOptions.defaults());
    }

    /**
     * Claims the document on this node alone, whether or not the store can be reached, unless it is known to be somebody
     * else's. When the store answers, the claim is promoted, or dropped with a {@link DocumentLockEvent.Conflict}.
     */
    DocumentLockResult lockProvisional(String id, LockUser user, DocumentLockOptions options);

    /**
     * Runs a save for a current holder, one save at a time, and returns its result. Until the save has ended, and the
     * caller's open transaction with it, the lock can't expire or be taken over, and others' unlocks and breaks wait.
     *
     * @throws NotHolderException if the user is not a holder, whatever the user's break rights
     * @throws ProvisionalLockException if the lock is provisional and can't be promoted yet
     * @throws LockTimeoutException if earlier saves outlast the registry's time-out
     * @throws LockLostException if this node lost its lease during the save
     */
    <T extends @Nullable Object, E extends Throwable> T write(String id, LockUser user, DocumentSave<T, E> save)
            throws E;

    /**
     * As {@link #write(String, LockUser, DocumentSave)}, with a version check once it is this save's turn.
     *
     * @throws DocumentChangedException if the check fails; the save does not run, and the lock stays
     */
    <T extends @Nullable Object, E extends Throwable> T write(
            String id, LockUser user, VersionCheck check, DocumentSave<T, E> save) throws E;

    /**
     * Frees the document, after any save that is under way. For a user who has break rights and is not a holder, this is
     * a break, which is logged and published. Unlocking a free document does nothing.
     *
     * @throws NotHolderException if the user is not a holder and has no break rights
     * @throws LockTimeoutException if a save outlasts the registry's time-out
     */
    void unlock(String id, LockUser user);

    /** The names of the users and groups that hold the document; empty if it is free. {@link #find} tells them apart. */
    default List<String> holders(String id) {
        return find(id).map(DocumentLock::holderNames).orElse(List.of());
    }

    /** The document's persistent lock, or else this node's provisional one. */
    Optional<DocumentLock> find(String id);

    /** The first page of {@link #list(String, String, int)}. */
    default DocumentLockPage list(String prefix, int limit) {
        return list(prefix, null, limit);
    }

    /**
     * One page of the persistent locks, in the order of their ids' code points. Every page costs the same.
     *
     * @param prefix what the ids start with; empty for all
     * @param after the previous page's {@link DocumentLockPage#next()}; null or empty for the first page
     * @param limit 1 to {@value #MAX_PAGE_SIZE}
     */
    DocumentLockPage list(String prefix, @Nullable String after, int limit);

    /** Whether document locks are turned on. */
    boolean isEnabled();

    /** Adds a listener to this node's document locks. */
    void addListener(DocumentLockListener listener);
}
