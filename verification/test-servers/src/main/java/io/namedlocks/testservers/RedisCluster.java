package io.namedlocks.testservers;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Redis cluster with a password, by default of three primaries. */
public final class RedisCluster implements AutoCloseable {
    /** The default user's password on every node. */
    public static final String PASSWORD = "cluster-secret";

    private static final int SLOTS = 16_384;

    private static @Nullable RedisCluster shared;

    private final List<RedisServer> servers = new ArrayList<>();
    private final int firstBusPort = Ports.free();
    private final int nodeTimeoutMillis;

    private final int primaries;

    private RedisCluster(int primaries, int nodeTimeoutMillis) {
        this.primaries = primaries;
        this.nodeTimeoutMillis = nodeTimeoutMillis;
    }

    /** The cluster that this JVM's tests share. Do not stop, flush or close it. */
    public static synchronized RedisCluster shared() {
        if (shared == null) {
            shared = started(15_000);
        }
        return shared;
    }

    /** Starts a cluster of the caller's own, which gives a node up after this much silence. */
    public static RedisCluster started(int nodeTimeoutMillis) {
        return started(3, nodeTimeoutMillis);
    }

    /** Starts a cluster of this many shards. */
    public static RedisCluster started(int primaries, int nodeTimeoutMillis) {
        RedisCluster cluster = new RedisCluster(primaries, nodeTimeoutMillis);
        for (int i = 0; i < primaries; i++) {
            RedisServer node = cluster.startNode();
            node.cli("CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
            node.cli("CLUSTER", "ADDSLOTSRANGE", "" + cluster.firstSlot(i), "" + (cluster.firstSlot(i + 1) - 1));
            cluster.meet(node);
        }
        cluster.awaitAgreement();
        return cluster;
    }

    /** The server that started as the primary of a key's slot. */
    public RedisServer primaryOf(String key) {
        int slot = Integer.parseInt(servers.get(0).cli("CLUSTER", "KEYSLOT", key));
        return servers.get(slot < firstSlot(1) ? 0 : slot < firstSlot(2) ? 1 : 2);
    }

    /** Adds a replica, and waits until it could take over. */
    public RedisServer addReplica(RedisServer primary) {
        RedisServer replica = startNode();
        meet(replica);
        awaitAgreement();
        String id = primary.cli("CLUSTER", "MYID");
        Waiting.until(
                "the replica knows its primary",
                () -> replica.cli("CLUSTER", "REPLICATE", id).equals("OK"));
        primary.awaitReplica(replica);
        Waiting.until(
                "all nodes know the replica",
                () -> servers.stream()
                        .allMatch(node -> node.cli("CLUSTER", "NODES").contains("slave " + id)));
        return replica;
    }

    /** The primaries, then any replicas. */
    public List<RedisServer> servers() {
        return List.copyOf(servers);
    }

    /** The nodes as {@code host:port,host:port,...}. */
    public String nodes() {
        return addresses(servers);
    }

    static String addresses(List<RedisServer> servers) {
        return servers.stream().map(each -> each.host() + ":" + each.port()).collect(Collectors.joining(","));
    }

    private int firstSlot(int primary) {
        return SLOTS * primary / primaries;
    }

    private RedisServer startNode() {
        int busPort = servers.isEmpty() ? firstBusPort : Ports.free();
        String options = "--cluster-enabled yes --cluster-port " + busPort + " --cluster-node-timeout "
                + nodeTimeoutMillis + " --requirepass " + PASSWORD + " --masterauth " + PASSWORD;
        RedisServer node = RedisServer.started(options.split(" "));
        servers.add(node);
        return node;
    }

    private void meet(RedisServer node) {
        node.cli("CLUSTER", "MEET", node.host(), "" + servers.get(0).port(), "" + firstBusPort);
    }

    private void awaitAgreement() {
        Waiting.until(
                "the cluster is formed",
                () -> servers.stream()
                        .map(node -> node.cli("CLUSTER", "INFO"))
                        .allMatch(info -> info.contains("cluster_state:ok")
                                && info.contains("cluster_known_nodes:" + servers.size())));
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }
}
