package io.namedlocks.store.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ListOfMapsOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.namedlocks.store.redis.Primary.Topology;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A primary that Sentinels watch. A failover needs a majority of them, so a majority can vouch that there was none. */
final class SentinelTopology implements Topology {
    /** What one Sentinel believes. Its peers, which are all the others, also tell it apart when it has two addresses. */
    private record View(String host, int port, long configEpoch, boolean healthy, Set<RedisURI> peers) {}

    private final Supplier<RedisClient> client;
    private final RedisURI uri;
    private final List<RedisURI> sentinels;

    SentinelTopology(Supplier<RedisClient> client, RedisURI uri) {
        this.client = client;
        this.uri = uri;
        this.sentinels = uri.getSentinels().stream().distinct().toList();
    }

    @Override
    public Primary locate(String key, Executor threads) {
        List<View> views = Quorum.ask(sentinels, this::view, some -> some.size() > sentinels.size() / 2, threads)
                .join();
        View newest = Collections.max(views, Comparator.comparingLong(View::configEpoch));
        RedisURI.Builder address = RedisURI.Builder.redis(newest.host(), newest.port())
                .withSsl(uri)
                .withAuthentication(uri)
                .withDatabase(uri.getDatabase())
                .withTimeout(uri.getTimeout());
        if (uri.getClientName() != null) {
            address.withClientName(uri.getClientName());
        }
        List<RedisURI> voters = Stream.concat(sentinels.stream(), newest.peers().stream())
                .distinct()
                .toList();
        Predicate<List<View>> agree = some -> majorityAgrees(some, newest);
        // A former primary that restarts knows nothing of the replica that has replaced it: hence at least one.
        return new Primary(
                client,
                address.build(),
                false,
                1,
                () -> Quorum.ask(voters, this::view, agree, threads).thenApply(agree::test));
    }

    private static boolean majorityAgrees(List<View> views, View primary) {
        int all = 1
                + views.stream()
                        .mapToInt(view -> view.peers().size())
                        .reduce(primary.peers().size(), Math::max);
        long agreeing = views.stream()
                .filter(view -> view.healthy() && view.host().equals(primary.host()) && view.port() == primary.port())
                .map(View::peers)
                .distinct()
                .count();
        return agreeing > all / 2;
    }

    private View view(RedisURI sentinel) {
        try (var connection = client.get().connectSentinel(StringCodec.UTF8, sentinel)) {
            String name = uri.getSentinelMasterId();
            Map<String, String> master = connection.sync().master(name);
            List<Map<String, String>> peers = connection
                    .sync()
                    .dispatch(
                            CommandType.SENTINEL,
                            new ListOfMapsOutput<>(StringCodec.UTF8),
                            new CommandArgs<>(StringCodec.UTF8).add("SENTINELS").addKey(name));
            return new View(
                    field(master, "ip"),
                    Integer.parseInt(field(master, "port")),
                    Long.parseLong(field(master, "config-epoch")),
                    field(master, "flags").equals("master"),
                    peers.stream().map(this::addressOf).collect(Collectors.toSet()));
        }
    }

    private RedisURI addressOf(Map<String, String> peer) {
        return RedisURI.builder(sentinels.get(0))
                .withHost(field(peer, "ip"))
                .withPort(Integer.parseInt(field(peer, "port")))
                .build();
    }

    private static String field(Map<String, String> fields, String name) {
        return Objects.requireNonNull(fields.get(name), name);
    }
}
