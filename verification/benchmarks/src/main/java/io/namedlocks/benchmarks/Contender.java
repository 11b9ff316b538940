package io.namedlocks.benchmarks;

import java.util.Arrays;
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

    /** For a library that can't wait: the loads in which no two callers want the same name. */
    static final Predicate<Load> NEVER_WAITS =
            kinds(Load.Kind.EXCLUSIVE, Load.Kind.IF_AVAILABLE).and(load -> !load.oneName());

    static final Predicate<Load> EXCLUSIVE_ONLY = kinds(Load.Kind.EXCLUSIVE, Load.Kind.IF_AVAILABLE, Load.Kind.SEVERAL);

    static Predicate<Load> kinds(Load.Kind... kinds) {
        return load -> Arrays.asList(kinds).contains(load.kind());
    }
}
