package io.namedlocks.documents;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How to lock a document. Immutable: each option returns a copy. */
public final class DocumentLockOptions {
    /** The most holders of one document. */
    public static final int MAX_HOLDERS = 100;

    private static final Duration MIN_EXPIRY = Duration.ofMillis(1);
    private static final Duration MAX_EXPIRY = Duration.ofDays(36_500);
    private static final DocumentLockOptions DEFAULTS = new DocumentLockOptions(List.of(), false, null, null);

    private final List<LockHolder> holders;
    private final boolean provisionalOk;
    private final @Nullable Duration expiry;
    private final @Nullable VersionCheck check;

    private DocumentLockOptions(
            List<LockHolder> holders, boolean provisionalOk, @Nullable Duration expiry, @Nullable VersionCheck check) {
        this.holders = holders;
        this.provisionalOk = provisionalOk;
        this.expiry = expiry;
        this.check = check;
    }

    /** A persistent lock for the caller alone, with the registry's expiry if it has one, and no version check. */
    public static DocumentLockOptions defaults() {
        return DEFAULTS;
    }

    /** As {@link #holders(Collection)}. */
    public DocumentLockOptions holders(LockHolder first, LockHolder... more) {
        LinkedHashSet<LockHolder> all = new LinkedHashSet<>(List.of(first));
        all.addAll(Arrays.asList(more));
        return holders(all);
    }

    /** Gives a new lock to 1 to {@value #MAX_HOLDERS} holders in place of the caller, who need not be among them. */
    public DocumentLockOptions holders(Collection<LockHolder> wanted) {
        List<LockHolder> distinct = List.copyOf(new LinkedHashSet<>(wanted));
        if (distinct.isEmpty() || distinct.size() > MAX_HOLDERS) {
            throw new IllegalArgumentException(
                    "A document lock needs 1 to " + MAX_HOLDERS + " holders, but was given " + distinct.size());
        }
        return new DocumentLockOptions(distinct, provisionalOk, expiry, check);
    }

    /** Accepts a provisional lock if the store can't be reached. */
    public DocumentLockOptions provisionalOk() {
        return provisionalOk(true);
    }

    /** Sets whether a provisional lock will do if the store can't be reached. */
    public DocumentLockOptions provisionalOk(boolean ok) {
        return new DocumentLockOptions(holders, ok, expiry, check);
    }

    /** Ends the lock this long after it was taken or last renewed, on the store's clock: 1 ms to 36,500 days. */
    public DocumentLockOptions expiresAfter(Duration after) {
        if (after.compareTo(MIN_EXPIRY) < 0 || after.compareTo(MAX_EXPIRY) > 0) {
            throw new IllegalArgumentException(
                    "A document lock's expiry must be at least 1ms and at most 36500d, but is " + after);
        }
        return new DocumentLockOptions(holders, provisionalOk, after, check);
    }

    /**
     * Locks only if the document still has the version that was read; see {@link VersionCheck#unchangedSince}. For a
     * provisional lock, {@code current} is called again at its promotion, on any thread.
     */
    public DocumentLockOptions unchangedSince(@Nullable Object read, Supplier<? extends @Nullable Object> current) {
        return new DocumentLockOptions(holders, provisionalOk, expiry, VersionCheck.unchangedSince(read, current));
    }

    /** The holders of a new lock that this user takes. */
    public List<LockHolder> holdersFor(LockUser caller) {
        return holders.isEmpty() ? List.of(LockHolder.user(caller.name())) : holders;
    }

    /** Whether a provisional lock will do. */
    public boolean isProvisionalOk() {
        return provisionalOk;
    }

    /** The expiry that was asked for. */
    public Optional<Duration> expiry() {
        return Optional.ofNullable(expiry);
    }

    /** The version check that was asked for. */
    public Optional<VersionCheck> versionCheck() {
        return Optional.ofNullable(check);
    }
}
