package io.namedlocks.benchmarks;

import java.time.Duration;
import java.util.List;

/**
 * A pattern of use. One operation takes a lock and releases it.
 *
 * @param threads how many callers there are, spread evenly over the clients
 * @param clients how many independent clients, each with its own connections, stand for nodes
 * @param oneName whether all callers want the same name, or each operation has names that are never used again
 */
record Load(String name, Kind kind, int threads, int clients, boolean oneName, Duration hold) {
    /** How the lock is asked for. */
    enum Kind {
        EXCLUSIVE,
        SHARED,
        /** Nine shared requests to one exclusive. */
        MIXED,
        /** At most {@link Load#PERMITS} holders. */
        PERMITS,
        IF_AVAILABLE,
        /** An "if available" request for a name that another client holds throughout. */
        SKIPPED,
        /** An "if available" request, in whose body another client asks for the same name and is skipped. */
        DUPLICATE,
        /** One caller takes one name through each client in turn. */
        ALTERNATING,
        /** Three names a request. */
        SEVERAL,
        /** {@link Load#MANY_NAMES} names a request. */
        MANY,
        /** Each caller keeps {@link Load#ASYNC_WIDTH} requests in flight, on as many names. */
        ASYNC
    }

    static final int ASYNC_WIDTH = 64;
    static final int PERMITS = 5;
    static final int MANY_NAMES = 128;

    static final Load ONE = new Load("one", Kind.EXCLUSIVE, 1, 1, false, Duration.ZERO);
    static final Load SPREAD = new Load("spread", Kind.EXCLUSIVE, 16, 1, false, Duration.ZERO);
    static final Load HOT = new Load("hot", Kind.EXCLUSIVE, 16, 2, true, Duration.ZERO);
    static final Load HELD = new Load("held", Kind.EXCLUSIVE, 16, 2, true, Duration.ofMillis(1));

    static final Load MANY = new Load("many", Kind.MANY, 1, 1, false, Duration.ZERO);
    static final List<Load> AT_DISTANCE = List.of(ONE, SPREAD, HOT, MANY);

    static final List<Load> ALL = List.of(
            ONE,
            SPREAD,
            HOT,
            HELD,
            MANY,
            new Load("skipped", Kind.SKIPPED, 1, 2, true, Duration.ZERO),
            new Load("duplicate", Kind.DUPLICATE, 1, 2, false, Duration.ZERO),
            new Load("alternating", Kind.ALTERNATING, 1, 2, true, Duration.ZERO),
            new Load("shared", Kind.SHARED, 16, 2, true, Duration.ZERO),
            new Load("mixed", Kind.MIXED, 16, 2, true, Duration.ZERO),
            new Load("permits", Kind.PERMITS, 16, 2, true, Duration.ZERO),
            new Load("permits held", Kind.PERMITS, 16, 2, true, Duration.ofMillis(1)),
            new Load("if available", Kind.IF_AVAILABLE, 16, 1, false, Duration.ZERO),
            new Load("several", Kind.SEVERAL, 16, 1, false, Duration.ZERO),
            new Load("async", Kind.ASYNC, 2, 1, false, Duration.ZERO),
            new Load("256 spread", Kind.EXCLUSIVE, 256, 2, false, Duration.ZERO),
            new Load("256 hot", Kind.EXCLUSIVE, 256, 2, true, Duration.ZERO),
            new Load("8 nodes", Kind.EXCLUSIVE, 16, 8, true, Duration.ZERO));

    /** How many names an operation has. */
    int width() {
        return switch (kind) {
            case ASYNC -> ASYNC_WIDTH;
            case SEVERAL -> 3;
            case MANY -> MANY_NAMES;
            default -> 1;
        };
    }
}
