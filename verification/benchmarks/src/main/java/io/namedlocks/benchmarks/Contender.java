package io.namedlocks.benchmarks;

import io.namedlocks.store.LockStore;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * A lock library on one server.
 *
 * @param runs the loads that it has the means for
 * @param connect makes a client that reaches the server through a loopback port
 */
record Contender(String name, Predicate<Load> runs, IntFunction<Client> connect) {
    static final String OURS = "Named Locks";

    static final Predicate<Load> EXCLUSIVE_ONLY = kinds(
                    Load.Kind.SHARED, Load.Kind.MIXED, Load.Kind.PERMITS, Load.Kind.ASYNC)
            .negate();

    /** For a library that can't wait: the loads in which no caller needs to. */
    static final Predicate<Load> NEVER_WAITS = EXCLUSIVE_ONLY.and(load -> !load.oneName() || load.threads() == 1);

    /** Ours through {@code @NamedLock}, in a Boot application with meters on. */
    static Contender annotated(IntFunction<LockStore> stores) {
        return new Contender(
                OURS + ", annotated",
                load -> List.of(Load.ONE, Load.SPREAD).contains(load),
                port -> Clients.annotated(stores.apply(port)));
    }

    /** Whether ratios are taken against it. A floor is no library. */
    boolean isPeer() {
        return !name.startsWith(OURS) && !name.endsWith("floor");
    }

    static Predicate<Load> kinds(Load.Kind... kinds) {
        return load -> Arrays.asList(kinds).contains(load.kind());
    }
}
