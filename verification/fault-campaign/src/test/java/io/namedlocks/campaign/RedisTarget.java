package io.namedlocks.campaign;

import io.namedlocks.testservers.RedisServer;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One Redis server that has each write on disk before it answers, so that a restart loses nothing. */
final class RedisTarget implements Target {
    static final String STATE = "named-locks:{" + Stores.NAMESPACE + "}:state";
    private static final Set<String> EPOCH = Set.of(
            "format",
            "process",
            "promotion",
            "counter",
            "pause",
            "lease",
            "replicas",
            "began",
            "first",
            "confirmed",
            "addresses");

    final RedisServer server = RedisServer.started("--appendonly", "yes", "--appendfsync", "always");

    @Override
    public List<Integer> ports() {
        return List.of(server.port());
    }

    @Override
    public String address(List<Integer> through) {
        return "redis://" + server.host() + ":" + through.get(0);
    }

    @Override
    public List<Fault> faults() {
        return List.of(
                Target.outage("crash store", Cost.PAUSE, server::kill, server::start),
                Target.freeze(server),
                Target.outage("restart store", Cost.PAUSE, () -> server.stop("TERM"), server::start),
                new Fault("flush scripts", Cost.NOTHING, length -> server.cli("SCRIPT", "FLUSH")));
    }

    @Override
    public List<String> leftovers() {
        return leftovers(server);
    }

    static List<String> leftovers(RedisServer primary) {
        return Stream.concat(
                        primary.cli("HKEYS", STATE).lines().filter(field -> !EPOCH.contains(field)),
                        Stream.of("index", "leases", "expiries")
                                .flatMap(key -> primary.cli("ZRANGE", STATE.replace("state", key), "0", "-1")
                                        .lines()))
                .filter(left -> !left.startsWith("kr:"))
                .toList();
    }

    @Override
    public int connections() {
        return Integer.parseInt(server.info("connected_clients"));
    }

    @Override
    public void close() {
        server.close();
    }
}
