package io.namedlocks.store.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.StringCodec;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** A primary that Sentinels watch. A failover needs a majority of them, so a majority can vouch that there was none. */
final class SentinelTopology implements Topology {
    /** What one Sentinel believes. */
    private record View(String host, int port, long configEpoch, boolean healthy, int sentinels) {}

    private final RedisClient client;
    private final RedisURI uri;
    private final List<RedisURI> sentinels;

    SentinelTopology(RedisClient client, RedisURI uri) {
        this.client = client;
        this.uri = uri;
        this.sentinels = uri.getSentinels().stream().distinct().toList();
    }

    @Override
    public Primary locate(String key, Executor threads) {
        List<View> views = Poll.ask(sentinels, this::view, some -> some.size() > sentinels.size() / 2, threads)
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
        Predicate<List<View>> agree = some -> majorityAgrees(some, newest);
        // A former primary that restarts knows nothing of the replica that has replaced it: hence at least one.
        return new Primary(
                client,
                address.build(),
                1,
                () -> Poll.ask(sentinels, this::view, agree, threads).thenApply(agree::test));
    }

    private boolean majorityAgrees(List<View> views, View primary) {
        int all = views.stream().mapToInt(View::sentinels).reduce(sentinels.size(), Math::max);
        long agreeing = views.stream()
                .filter(view -> view.healthy() && view.host().equals(primary.host()) && view.port() == primary.port())
                .count();
        return agreeing > all / 2;
    }

    private View view(RedisURI sentinel) {
        try (var connection = client.connectSentinel(StringCodec.UTF8, sentinel)) {
            Map<String, String> master = connection.sync().master(uri.getSentinelMasterId());
            return new View(
                    field(master, "ip"),
                    Integer.parseInt(field(master, "port")),
                    Long.parseLong(field(master, "config-epoch")),
                    field(master, "flags").equals("master"),
                    Integer.parseInt(field(master, "num-other-sentinels")) + 1);
        }
    }

    private static String field(Map<String, String> master, String name) {
        return Objects.requireNonNull(master.get(name), name);
    }
}
