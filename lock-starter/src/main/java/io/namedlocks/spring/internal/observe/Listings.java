package io.namedlocks.spring.internal.observe;

import io.namedlocks.NamedLockException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockPage;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.RoundInfo;
import io.namedlocks.spring.internal.observe.NamedLocksEndpoint.Page;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * One request's page of each thing that the cluster has. Each method blocks for the store's answer, but after one listing has
 * failed, no other waits for the store again.
 */
final class Listings {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;

    private final LockAdmin admin;
    private final String prefix;
    private final String after;
    private final int limit;
    private @Nullable String error;

    /** An empty prefix or cursor means none. A bad parameter is an {@link IllegalArgumentException}. */
    Listings(LockAdmin admin, @Nullable String prefix, @Nullable String after, @Nullable Integer limit) {
        this.admin = admin;
        this.limit = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
        Assert.isTrue(
                this.limit >= 1 && this.limit <= MAX_LIMIT,
                "limit must be from 1 to " + MAX_LIMIT + ", but is " + limit);
        this.prefix = prefix == null || prefix.isEmpty() ? "" : LockNames.checkText(prefix, "prefix");
        this.after = after == null || after.isEmpty() ? "" : LockNames.checkText(after, "after");
    }

    Page<LockView> queues(LockAdmin.Kind kind) {
        long now = admin.now().toEpochMilli();
        return read(() -> page(
                admin.queues(kind, prefix, after, limit + 1).stream()
                        .map(state -> LockView.of(state, now))
                        .toList(),
                LockView::name));
    }

    Page<RoundInfo> rounds() {
        return read(() -> page(admin.rounds(prefix, after, limit + 1), RoundInfo::name));
    }

    Page<DocumentLock> documents(DocumentLocks documents) {
        return read(() -> {
            DocumentLockPage page = documents.isEnabled()
                    ? documents.list(prefix, after, limit)
                    : new DocumentLockPage(List.of(), Optional.empty());
            return new Page<>(page.locks(), page.next().orElse(null), null);
        });
    }

    /** Takes one item more than the page has room for, which shows that another page follows. */
    private <T> Page<T> page(List<T> found, Function<T, String> key) {
        return found.size() > limit
                ? new Page<>(found.subList(0, limit), key.apply(found.get(limit - 1)), null)
                : new Page<>(found, null, null);
    }

    private <T> Page<T> read(Supplier<Page<T>> listing) {
        try {
            if (error == null) {
                return listing.get();
            }
        } catch (NamedLockException failure) {
            error = failure.getMessage();
        }
        return new Page<>(null, null, error);
    }
}
