package io.namedlocks.store.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import io.lettuce.core.codec.StringCodec;
import io.namedlocks.store.redis.Primary.Topology;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The primary of one slot of a cluster. Connections go straight to it, because a cluster connection would re-send a
 * command to a server that has not been checked. A failover needs a majority of the primaries, so they can vouch,
 * unless there is only one.
 */
final class ClusterTopology implements Topology {
    /** What the node {@code self} believes. */
    private record View(RedisClusterNode self, RedisClusterNode owner, List<RedisClusterNode> nodes) {
        boolean vouchesFor(RedisClusterNode primary) {
            return owner.getNodeId().equals(primary.getNodeId())
                    && !owner.is(NodeFlag.FAIL)
                    && !owner.is(NodeFlag.EVENTUAL_FAIL);
        }
    }

    private final Supplier<RedisClient> client;
    private final List<RedisURI> seeds;
    private volatile List<RedisClusterNode> known = List.of();

    /** The seeds carry the credentials and the TLS settings. */
    ClusterTopology(Supplier<RedisClient> client, List<RedisURI> seeds) {
        this.client = client;
        this.seeds = seeds;
    }

    @Override
    public Primary locate(String key, Executor threads) {
        int slot = SlotHash.getSlot(key);

        List<View> views =
                poll(slot, some -> isMajority(some, view -> true), threads).join();

        View newest = Collections.max(
                views, Comparator.comparingLong(view -> view.owner().getConfigEpoch()));
        known = newest.nodes();
        Predicate<List<View>> agree = some -> isMajority(some, view -> view.vouchesFor(newest.owner()));
        return new Primary(
                client,
                addressOf(newest.owner()),
                true,
                0,
                primaries(newest) == 1 ? null : () -> poll(slot, agree, threads).thenApply(agree::test));
    }

    private CompletableFuture<List<View>> poll(int slot, Predicate<List<View>> enough, Executor threads) {
        List<RedisURI> nodes = Stream.concat(seeds.stream(), known.stream().map(this::addressOf))
                .distinct()
                .toList();
        return Quorum.ask(nodes, node -> view(node, slot), enough, threads);
    }

    private RedisURI addressOf(RedisClusterNode node) {
        RedisURI address = node.getUri();
        return RedisURI.builder(seeds.get(0))
                .withHost(address.getHost())
                .withPort(address.getPort())
                .build();
    }

    /** Whether most of the primaries that serve slots, which are those that vote on a failover, pass the test. */
    private static boolean isMajority(List<View> views, Predicate<View> test) {
        long voters = views.stream().mapToLong(ClusterTopology::primaries).max().orElseThrow();
        long passing = views.stream()
                .filter(view -> !view.self().hasNoSlots() && test.test(view))
                .map(view -> view.self().getNodeId())
                .distinct()
                .count();
        return passing > voters / 2;
    }

    private static long primaries(View view) {
        return view.nodes().stream().filter(node -> !node.hasNoSlots()).count();
    }

    private View view(RedisURI address, int slot) {
        try (var connection = client.get().connect(StringCodec.UTF8, address)) {
            var nodes = ClusterPartitionParser.parse(connection.sync().clusterNodes());
            RedisClusterNode self = nodes.stream()
                    .filter(node -> node.is(NodeFlag.MYSELF))
                    .findFirst()
                    .orElseThrow();
            if (self.getUri() == null) {
                self.setUri(address); // a node without peers does not know its own address
            }
            List<RedisClusterNode> reachable =
                    nodes.stream().filter(node -> node.getUri() != null).toList();
            RedisClusterNode owner = reachable.stream()
                    .filter(node -> node.hasSlot(slot))
                    .findFirst()
                    .orElseThrow(() -> new RedisConnectionException("No node of the cluster serves slot " + slot));
            return new View(self, owner, reachable);
        }
    }
}
