package io.namedlocks.campaign;

import io.namedlocks.testservers.RedisCluster;
import io.namedlocks.testservers.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Redis Cluster of three shards, without persistence. The namespace's shard has a replica. */
final class ClusterTarget implements Target {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final RedisCluster cluster = RedisCluster.started(2000);
    private final RedisServer first = cluster.primaryOf(RedisTarget.STATE);
    private final RedisServer second = cluster.addReplica(first);
    private final List<RedisServer> others = cluster.servers().stream()
            .filter(server -> server != first && server != second)
            .toList();
    private volatile RedisServer primary = first;

    @Override
    public List<Integer> ports() {
        return cluster.servers().stream().map(RedisServer::port).toList();
    }

    @Override
    public String address(List<Integer> through) {
        return IntStream.range(0, through.size())
                .mapToObj(i -> " " + ports().get(i) + "=" + through.get(i))
                .collect(
                        Collectors.joining("", "cluster:redis://" + RedisCluster.PASSWORD + "@" + cluster.nodes(), ""));
    }

    @Override
    public List<Fault> faults() {
        return List.of(
                failover("fail over from a killed primary", RedisServer::kill, RedisServer::start),
                failover("fail over from a frozen primary", RedisServer::freeze, RedisServer::thaw),
                failover("fail over by command", old -> replica().cli("CLUSTER", "FAILOVER"), old -> {}),
                Target.outage(
                        "crash replica",
                        Cost.NOTHING,
                        () -> replica().kill(),
                        () -> replica().start()));
    }

    private Fault failover(String name, Consumer<RedisServer> down, Consumer<RedisServer> up) {
        return new Fault(name, Cost.LAST_CHANGES, length -> {
            RedisServer old = primary;
            RedisServer next = replica();
            String id = next.cli("CLUSTER", "MYID");
            down.accept(old);
            if (!Await.within(
                    PATIENCE,
                    () -> others.stream()
                            .allMatch(other -> isUp(other)
                                    && other.cli("CLUSTER", "NODES")
                                            .matches("(?s)(.*\n)?" + id + " \\S+ master .*")))) {
                throw new IllegalStateException("The cluster did not fail over");
            }
            primary = next;
            up.accept(old);
        });
    }

    private static boolean isUp(RedisServer server) {
        return server.cli("CLUSTER", "INFO").contains("cluster_state:ok");
    }

    private RedisServer replica() {
        return primary == first ? second : first;
    }

    @Override
    public boolean isWhole() {
        String id = primary.cli("CLUSTER", "MYID");
        return replica().info("master_link_status").equals("up")
                && cluster.servers().stream()
                        .allMatch(server ->
                                isUp(server) && server.cli("CLUSTER", "NODES").contains("slave " + id));
    }

    @Override
    public List<String> leftovers() {
        return RedisTarget.leftovers(primary);
    }

    @Override
    public int connections() {
        return cluster.servers().stream()
                .mapToInt(server -> Integer.parseInt(server.info("connected_clients")))
                .sum();
    }

    @Override
    public void close() {
        cluster.close();
    }
}
