package io.namedlocks.spring.internal.observe;

import io.namedlocks.NamedLockException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.RoundInfo;
import io.namedlocks.spi.StoreStatus;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.checks.PreLaunchReport;
import io.namedlocks.spring.internal.declared.Engines;
import java.security.Principal;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** The cluster's locks and this node's checks. Eviction exists only once the endpoint's access is set to unrestricted. */
@Endpoint(id = "namedlocks", defaultAccess = Access.READ_ONLY)
@RegisterReflectionForBinding(NamedLocksEndpoint.Overview.class)
public class NamedLocksEndpoint {
    private static final Log LOG = LogFactory.getLog("io.namedlocks.Evictions");

    /** The first page of every listing, and the checks. */
    public record Overview(
            String node,
            String store,
            Page<LockView> locks,
            Page<RoundInfo> rounds,
            Page<LockView> running,
            Page<LockView> leaders,
            Page<DocumentLock> documents,
            PreLaunchReport checks)
            implements OperationResponseBody {}

    /** Whether the name had a holder with that token. */
    public record Eviction(boolean evicted) implements OperationResponseBody {}

    private final NamedLockRegistry locks;
    private final PreLaunchChecks checks;

    public NamedLocksEndpoint(NamedLockRegistry locks, PreLaunchChecks checks) {
        this.locks = locks;
        this.checks = checks;
    }

    /** The checks are given also while the store is down. */
    @ReadOperation
    public Overview overview(@Nullable String prefix, @Nullable String after, @Nullable Integer limit) {
        Listings listings = validated(() -> new Listings(admin(), prefix, after, limit));
        return new Overview(
                admin().nodeName(),
                admin().storeStatus().map(StoreStatus::store).orElse("memory"),
                listings.queues(LockAdmin.Kind.LOCK),
                listings.rounds(),
                listings.queues(LockAdmin.Kind.ROUND),
                listings.queues(LockAdmin.Kind.LEADER),
                listings.documents(locks.documents()),
                checks.report());
    }

    /** One part of the overview; null, which is 404 on the web, if there is no such part. */
    @ReadOperation
    public @Nullable Object part(
            @Selector String part, @Nullable String prefix, @Nullable String after, @Nullable Integer limit) {
        Listings listings = validated(() -> new Listings(admin(), prefix, after, limit));
        return switch (part) {
            case "locks" -> listings.queues(LockAdmin.Kind.LOCK);
            case "rounds" -> listings.rounds();
            case "running" -> listings.queues(LockAdmin.Kind.ROUND);
            case "leaders" -> listings.queues(LockAdmin.Kind.LEADER);
            case "documents" -> listings.documents(locks.documents());
            case "checks" -> checks.report();
            default -> null;
        };
    }

    /** Evicts the holder with this token from a lock, a running round or a leadership, as {@code part} says. */
    @DeleteOperation
    public Eviction evict(SecurityContext security, @Selector String part, String name, long token) {
        Principal operator = security.getPrincipal();
        String request = "Eviction of token " + token + " from " + LockNames.quote(name) + " in "
                + LockNames.quote(part) + ", asked by "
                + (operator == null ? "an anonymous operator" : LockNames.quote(operator.getName()));
        try {
            boolean evicted = validated(() -> switch (part) {
                case "locks" -> admin().evict(LockAdmin.Kind.LOCK, name, token);
                case "leaders" -> admin().evict(LockAdmin.Kind.LEADER, name, token);
                case "running" -> admin().evict(LockAdmin.Kind.ROUND, name, token);
                default -> throw new IllegalArgumentException("Only locks, running and leaders have holders to evict");
            });
            LOG.warn(request + (evicted ? ": done" : ": no holder has that token"));
            return new Eviction(evicted);
        } catch (NamedLockException failure) {
            LOG.warn(request + ": not confirmed. " + failure.getMessage());
            throw failure;
        }
    }

    private LockAdmin admin() {
        return Engines.adminOf(locks)
                .orElseThrow(() -> new IllegalStateException(
                        "The NamedLockRegistry bean is a " + locks.getClass().getName() + ", which can't be listed"));
    }

    private static <T> T validated(Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException bad) {
            String why = String.valueOf(bad.getMessage());
            throw new InvalidEndpointRequestException(why, why, bad);
        }
    }

    /**
     * Part of a listing.
     *
     * @param next what to pass as {@code after} for the next page; null on the last
     * @param error why the listing could not be read; there are then no items, so that it can't be taken for an empty one
     */
    public record Page<T>(
            @Nullable List<T> items,
            @Nullable String next,
            @Nullable String error) implements OperationResponseBody {}
}
