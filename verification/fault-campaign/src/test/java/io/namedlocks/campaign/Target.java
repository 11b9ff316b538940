package io.namedlocks.campaign;

import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** A real store under test: its servers, the faults that can befall them, and a look inside. */
interface Target extends AutoCloseable {
    /** What a fault costs, by the store's table of promises. */
    enum Cost {
        NOTHING,
        /** The store grants nothing for one lease after it is back. */
        PAUSE,
        /** A pause, and the last changes to document locks and rounds may be lost. */
        LAST_CHANGES,
        /** A pause, and all document locks and rounds are lost. */
        EVERYTHING
    }

    /** A fault of the store. The action takes how long it should last, and returns when the store answers again. */
    record Fault(String name, Cost cost, Consumer<Duration> action) {}

    static Target start(String store) {
        return switch (store.toLowerCase(Locale.ROOT)) {
            case "redis" -> new RedisTarget();
            case "sentinel" -> new SentinelTarget();
            case "redis-replica" -> new ReplicaTarget();
            case "redis-cluster" -> new ClusterTarget();
            case "postgresql-replica" -> new PromotedSqlTarget(PostgresServer.started());
            case "mariadb-replica" -> new PromotedSqlTarget(MariaDbServer.startedWithBinaryLog());
            case "postgresql" -> new SqlTarget(PostgresServer.started(), "INT");
            case "mariadb" -> new SqlTarget(MariaDbServer.started(), "TERM");
            default ->
                throw new IllegalArgumentException(
                        "The store must be redis, redis-replica, sentinel, redis-cluster, postgresql, postgresql-replica,"
                                + " mariadb or mariadb-replica, but is " + store);
        };
    }

    /** The ports that carry a node's traffic. */
    List<Integer> ports();

    /** The store's address for {@link Stores#at}, by way of these ports in place of {@link #ports()}. */
    String address(List<Integer> through);

    default String address() {
        return address(ports());
    }

    List<Fault> faults();

    /** Takes what to tell of the new port when the store's address moves. Open connections stay where they are. */
    default void onMove(IntConsumer listener) {}

    /** Starts the servers that the next fault needs. */
    default void prepare() {}

    /** Leaves a transaction open, unless the last one still is. */
    default void keepTransactionOpen() {}

    /** Whether the store can take another of its faults. */
    default boolean isWhole() {
        return true;
    }

    /** What the namespace holds, besides its counter and the records of rounds, which expire a minute later. */
    List<String> leftovers();

    /** How many clients are connected, as the server counts. */
    int connections();

    @Override
    void close();

    static Fault freeze(ServerProcess server) {
        return outage("freeze store", Cost.NOTHING, server::freeze, server::thaw);
    }

    static Fault outage(String name, Cost cost, Runnable begin, Runnable end) {
        return new Fault(name, cost, length -> {
            begin.run();
            Workload.rest(length.toMillis());
            end.run();
        });
    }
}
