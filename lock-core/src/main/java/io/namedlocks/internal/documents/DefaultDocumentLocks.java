package io.namedlocks.internal.documents;

import io.namedlocks.LockAbortedException;
import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockListener;
import io.namedlocks.documents.DocumentLockListener.Operation;
import io.namedlocks.documents.DocumentLockListener.Outcome;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLockPage;
import io.namedlocks.documents.DocumentLockResult;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.DocumentLocksDisabledException;
import io.namedlocks.documents.DocumentSave;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.documents.ProvisionalLockException;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.internal.documents.CheckoutAttempt.Answer;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.spi.LockNames;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A registry's document locks: checks the arguments, chooses between the store and a claim, and counts the outcome. */
public final class DefaultDocumentLocks implements DocumentLocks {
    private final DocumentListeners listeners = new DocumentListeners();
    private final Engine engine;
    private final DocumentRecords records;
    private final Claims claims;
    private final boolean enabled;
    private final long defaultTerm;
    private volatile boolean closed;

    /** Takes the default expiry, or null for none. */
    public DefaultDocumentLocks(Engine engine, Records store, boolean enabled, @Nullable Duration expiry) {
        this.engine = engine;
        this.records = new DocumentRecords(engine, store);
        this.claims = new Claims(engine, records, listeners);
        this.enabled = enabled;
        this.defaultTerm = expiry == null ? Checkout.ENDLESS : expiry.toMillis();
    }

    @Override
    public void addListener(DocumentLockListener listener) {
        listeners.add(listener);
    }

    @Override
    public DocumentLockResult lock(String id, LockUser user, DocumentLockOptions options) {
        CheckoutRequest request = request(id, user, options);
        return answered(() -> {
            try {
                claims.settle(id);
                return CheckoutAttempt.take(records, request);
            } catch (LockStoreException failure) {
                if (options.isProvisionalOk() && DocumentRecords.isOutage(failure)) {
                    return claims.claim(request);
                }
                throw failure;
            }
        });
    }

    @Override
    public DocumentLockResult lockProvisional(String id, LockUser user, DocumentLockOptions options) {
        CheckoutRequest request = request(id, user, options);
        return answered(() -> {
            Optional<DocumentLock> stored = Optional.empty();
            try {
                claims.settle(id);
                stored = records.read(id).lock();
            } catch (LockStoreException failure) {
                if (!DocumentRecords.isOutage(failure)) {
                    throw failure;
                }
            }
            return stored.filter(lock -> !lock.isHeldBy(user))
                    .map(Answer::refused)
                    .orElseGet(() -> claims.claim(request));
        });
    }

    private CheckoutRequest request(String id, LockUser user, DocumentLockOptions options) {
        admit(id, user);
        checkAcceptsRequests();
        return CheckoutRequest.of(id, user, Objects.requireNonNull(options, "options"), defaultTerm);
    }

    private DocumentLockResult answered(Supplier<Answer> request) {
        Answer answer = counted(Operation.LOCK, request::get, Answer::outcome);
        return new DocumentLockResult(answer.acquired(), answer.lock());
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> T write(String id, LockUser user, DocumentSave<T, E> save)
            throws E {
        return save(id, user, null, save);
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> T write(
            String id, LockUser user, VersionCheck check, DocumentSave<T, E> save) throws E {
        return save(id, user, Objects.requireNonNull(check, "check"), save);
    }

    private <T extends @Nullable Object, E extends Throwable> T save(
            String id, LockUser user, @Nullable VersionCheck check, DocumentSave<T, E> save) throws E {
        admit(id, user);
        Objects.requireNonNull(save, "save");
        return this.<T, E>counted(
                Operation.WRITE,
                () -> {
                    promoteForSave(id, user);
                    records.read(id)
                            .heldBy(user); // A stranger neither waits for the lock nor keeps it for a transaction.
                    return SaveLock.request(engine, id, user)
                            .call(hold -> new SaveLock(records, id, hold).save(user, check, save));
                },
                saved -> Outcome.SAVED);
    }

    private void promoteForSave(String id, LockUser user) {
        try {
            claims.settle(id);
        } catch (LockStoreException away) {
            DocumentLock claim =
                    claims.find(id).filter(lock -> lock.isHeldBy(user)).orElseThrow(() -> away);
            throw new ProvisionalLockException(claim, away);
        }
    }

    @Override
    public void unlock(String id, LockUser user) {
        admit(id, user);
        counted(Operation.UNLOCK, () -> release(id, user), outcome -> outcome);
    }

    private Outcome release(String id, LockUser user) {
        try {
            claims.settle(id);
        } catch (LockStoreException away) {
            return claims.withdraw(id, user).orElseThrow(() -> away);
        }
        return new Unlocking(engine, records, listeners, id, user).run();
    }

    @Override
    public Optional<DocumentLock> find(String id) {
        admit(id);
        Optional<DocumentLock> claim = claims.find(id); // First, or its promotion could slip between the two looks.
        try {
            return records.read(id).lock().or(() -> claim);
        } catch (LockStoreException failure) {
            return Optional.of(
                    claim.filter(own -> DocumentRecords.isOutage(failure)).orElseThrow(() -> failure));
        }
    }

    @Override
    public DocumentLockPage list(String prefix, @Nullable String after, int limit) {
        checkOpen();
        if (limit < 1 || limit > MAX_PAGE_SIZE) {
            throw new IllegalArgumentException(
                    "A page holds 1 to " + MAX_PAGE_SIZE + " locks, but the limit is " + limit);
        }
        return records.page(
                prefix.isEmpty() ? "" : LockNames.checkText(prefix, "A prefix of document ids"),
                after == null || after.isEmpty() ? "" : LockNames.checkText(after, "The id that a page follows"),
                limit);
    }

    @Override
    public boolean isEnabled() {
        return enabled;
    }

    /** Drops the provisional locks and what this node knows of others, for the test kit. */
    public void forget() {
        claims.clear();
        records.known.clear();
    }

    /** Settles the provisional locks. To be called once the engine has stopped accepting requests. */
    public void closeClaims() {
        claims.close();
    }

    /** Ends the background work. To be called once the running saves have ended. */
    public void close() {
        closed = true;
        records.close();
    }

    private void admit(String id, LockUser user) {
        admit(id);
        Objects.requireNonNull(user, "user");
    }

    private void admit(String id) {
        checkOpen();
        LockNames.checkNotBlank(id, "A document id");
    }

    /** While the registry shuts down, a running save may still unlock. */
    private void checkOpen() {
        if (!enabled) {
            throw new DocumentLocksDisabledException();
        }
        if (closed) {
            checkAcceptsRequests();
        }
    }

    private void checkAcceptsRequests() {
        if (engine.isClosed()) {
            throw new LockAbortedException("Documents can't be locked, because the registry has been closed", null);
        }
    }

    private interface Call<T extends @Nullable Object, E extends Throwable> {
        T run() throws E;
    }

    private <T extends @Nullable Object, E extends Throwable> T counted(
            Operation operation, Call<T, E> call, Function<T, Outcome> judge) throws E {
        Outcome outcome = Outcome.ERROR;
        try {
            T result = call.run();
            outcome = judge.apply(result);
            return result;
        } catch (NotHolderException | DocumentChangedException refusal) {
            outcome = refusal instanceof NotHolderException ? Outcome.REFUSED : Outcome.CHANGED;
            throw refusal;
        } finally {
            listeners.count(operation, outcome);
        }
    }
}
