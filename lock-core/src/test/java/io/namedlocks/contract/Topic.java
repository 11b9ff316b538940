package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.Entry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The base of a topic of the contract. Each test gets nodes of its own, runs beside other tests, and must leave nothing
 * behind in the heap or in the store.
 */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(120)
public abstract class Topic {
    /** A name for tests that need just one. */
    protected static final String NAME = "draft:42";

    /** A time-out that is meant to pass. */
    protected static final Duration SHORT = Duration.ofMillis(100);

    protected Nodes nodes;

    @RegisterExtension
    final BeforeEachCallback setUp = context -> nodes = context.getRequiredTestInstances()
            .findInstance(RegistryContract.class)
            .orElseThrow()
            .newNodes();

    @AfterEach
    final void leavesNothingBehind() {
        try {
            nodes.assertNothingLeft(this::mayRemain);
        } finally {
            nodes.close();
        }
    }

    /** Whether an entry is meant to outlive the test, as a document's check-out is. */
    protected boolean mayRemain(Entry entry) {
        return false;
    }

    /** One node. */
    protected final NamedLockRegistry a() {
        return nodes.get("a");
    }

    /** Another node on the same store; without a store, the same registry. */
    protected final NamedLockRegistry b() {
        return nodes.get("b");
    }

    /** The two nodes by turns. */
    protected final NamedLockRegistry node(int index) {
        return index % 2 == 0 ? a() : b();
    }

    /** Takes a handle that belongs to no thread. */
    protected static HeldLock hold(LockRequest request) {
        return done(request.acquireAsync());
    }

    /** Makes a request, and returns once it has its place in the queue. */
    protected final CompletableFuture<HeldLock> queue(LockRequest request) {
        CompletableFuture<HeldLock> waiter = request.acquireAsync();
        nodes.settle();
        return waiter;
    }

    /** Asserts that none of the requests has ended, although the store has heard all that the nodes had to say. */
    protected final void assertWaiting(CompletableFuture<?>... waiters) {
        nodes.settle();
        assertThat(waiters).noneMatch(CompletableFuture::isDone);
    }

    /** Waits until a name has this many waiters. */
    protected final void awaitWaiters(String name, int count) {
        eventually(() -> assertThat(a().query(name).pending()).hasSize(count));
    }

    /** Whether the node can have the name at once. */
    protected static boolean isFree(NamedLockRegistry node, String name) {
        Optional<HeldLock> lock = done(node.request(name).acquireIfAvailableAsync());
        lock.ifPresent(HeldLock::close);
        return lock.isPresent();
    }

    /** A body that must not run. */
    @SuppressWarnings({"DoNotCallSuggester", "TypeParameterUnusedInFormals"}) // stands in for a body of any type
    protected static <T> T never(HeldLock lock) {
        throw new AssertionError("The body ran under " + lock);
    }
}
