package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.LockListener;
import io.namedlocks.LockUse;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The registries of one test, in a namespace of their own. Without a store, every node is the same registry. */
public final class Nodes {
    private final Function<String, LockStore> stores;
    private final Map<String, NamedLockRegistry> registries = new LinkedHashMap<>();
    private final Map<String, UnreliableStore> links = new LinkedHashMap<>();
    private final Set<String> usedNames = ConcurrentHashMap.newKeySet();
    private String namespace = "test-" + UUID.randomUUID();
    private Consumer<NamedLockRegistry.Builder> settings;

    private Nodes(Function<String, LockStore> stores, Consumer<NamedLockRegistry.Builder> settings) {
        this.stores = stores;
        this.settings = settings;
    }

    /** Nodes without a store. */
    public static Nodes inMemory() {
        return new Nodes(null, builder -> {});
    }

    /** Nodes that each get a new store for the namespace. */
    public static Nodes on(Function<String, LockStore> stores, Duration lease) {
        return new Nodes(stores, builder -> builder.lease(lease));
    }

    /** Adds settings for the nodes that start from now on. */
    public synchronized void configure(Consumer<NamedLockRegistry.Builder> more) {
        settings = settings.andThen(more);
    }

    /** Puts the nodes that start from now on in a namespace that differs from the present one only in letter case. */
    synchronized void changeNamespace() {
        namespace = namespace.toUpperCase(Locale.ROOT);
    }

    /** The name that queries and messages show for a node. */
    public String nameOf(String node) {
        return "node-" + (stores == null ? "a" : node);
    }

    /** A node's registry, started on first use. */
    public synchronized NamedLockRegistry get(String node) {
        return registries.computeIfAbsent(nameOf(node), this::start);
    }

    /** A node's way to the store, which a test can cut. */
    public synchronized UnreliableStore link(String node) {
        get(node);
        return links.get(nameOf(node));
    }

    private NamedLockRegistry start(String name) {
        NamedLockRegistry.Builder builder = NamedLockRegistry.builder()
                .nodeName(name)
                .timeout(Waits.LIMIT)
                .shutdownGrace(Duration.ZERO)
                .listener(new LockListener() {
                    @Override
                    public void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {
                        usedNames.addAll(use.names());
                    }

                    @Override
                    public void skipped(LockUse use) {
                        usedNames.addAll(use.names());
                    }
                });
        if (stores != null) {
            links.put(name, new UnreliableStore(stores.apply(namespace)));
            builder.namespace(namespace).store(links.get(name));
        }
        settings.accept(builder);
        NamedLockRegistry registry = builder.build();
        done(registry.request("has joined").acquireAsync()).close();
        registry.query("has written the release");
        return registry;
    }

    /** Returns once the requests made so far have their places in the store. */
    public void settle() {
        open().values().forEach(registry -> registry.query("nothing has this prefix"));
    }

    private synchronized Map<String, NamedLockRegistry> open() {
        Map<String, NamedLockRegistry> open = new LinkedHashMap<>(registries);
        open.values().removeIf(node -> ((DefaultRegistry) node).engine().isClosed());
        return open;
    }

    /** That an idle name leaves nothing, checked while the nodes still run, since closing them would hide a leak. */
    void assertNothingLeft(Predicate<Entry> mayRemain) {
        links.values().forEach(UnreliableStore::recover);
        eventually(() -> registries.forEach((name, registry) -> assertThat(Leftovers.in(registry, usedNames))
                .as("left in the heap of %s", name)
                .isEmpty()));
        open().keySet().stream()
                .filter(links::containsKey)
                .findFirst()
                .map(links::get)
                .ifPresent(store -> eventually(
                        () -> assertThat(done(store.scan("", "", 1000)).records())
                                .as("left in the store")
                                .allMatch(record -> !record.entries().isEmpty()
                                        && record.entries().stream().allMatch(mayRemain))));
    }

    void close() {
        registries.values().forEach(NamedLockRegistry::close);
    }
}
