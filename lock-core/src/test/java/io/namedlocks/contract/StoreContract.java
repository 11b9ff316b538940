package io.namedlocks.contract;

import io.namedlocks.store.LockStore;
import java.time.Duration;
import org.junit.jupiter.api.Nested;

/** The whole contract, for a shared store. One subclass a store runs every topic on it. */
public abstract class StoreContract extends RegistryContract {

    /**
     * A new, unopened store for one node. Each test has a namespace of its own, with which its nodes open their stores.
     * Called from several threads at once.
     */
    protected abstract LockStore newStore(String namespace);

    /** The lease of the nodes, in tests that do not set their own. */
    protected Duration lease() {
        return Duration.ofSeconds(15);
    }

    @Override
    protected final Nodes newNodes() {
        return Nodes.on(this::newStore, lease());
    }

    @Nested
    class Cluster extends ClusterTopic {}

    @Nested
    class LeaderOutage extends LeaderOutageTopic {}

    @Nested
    class Provisional extends ProvisionalTopic {}

    @Nested
    class DocumentFailure extends DocumentFailureTopic {}
}
