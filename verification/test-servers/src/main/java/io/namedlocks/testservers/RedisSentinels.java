package io.namedlocks.testservers;

import java.util.List;
import java.util.stream.Stream;

/** A Redis primary, one replica, and three Sentinels that fail over after two seconds of silence. */
public final class RedisSentinels implements AutoCloseable {
    /** The name under which the Sentinels know the primary. */
    public static final String MASTER = "locks";

    private final RedisServer first;
    private final RedisServer second;
    private final List<RedisServer> sentinels;

    private RedisSentinels(String password) {
        first = RedisServer.started("--requirepass", password, "--masterauth", password);
        second = first.startReplica(first.port());
        List<String> settings = List.of(
                "sentinel monitor " + MASTER + " " + first.host() + " " + first.port() + " 2",
                "sentinel auth-pass " + MASTER + " " + password,
                "sentinel down-after-milliseconds " + MASTER + " 2000",
                "sentinel failover-timeout " + MASTER + " 4000");
        sentinels = Stream.generate(() -> new RedisServer(settings, List.of("--sentinel")))
                .limit(3)
                .toList();
        sentinels.forEach(RedisServer::start);
    }

    /** Starts them all, with a password for the two data servers, and waits until a failover is possible. */
    public static RedisSentinels started(String password) {
        RedisSentinels group = new RedisSentinels(password);
        Waiting.until(
                "the Sentinels know each other and the replica",
                () -> group.sentinels.stream()
                        .allMatch(sentinel -> sentinel.info("master0").endsWith("slaves=1,sentinels=3")));
        return group;
    }

    /** The server that started as the primary. */
    public RedisServer first() {
        return first;
    }

    /** The server that started as the replica. */
    public RedisServer second() {
        return second;
    }

    /** The three Sentinels, which need no password. */
    public List<RedisServer> sentinels() {
        return sentinels;
    }

    /** The Sentinels as {@code host:port,host:port,host:port}. */
    public String nodes() {
        return RedisCluster.addresses(sentinels);
    }

    @Override
    public void close() {
        sentinels.forEach(RedisServer::close);
        first.close();
        second.close();
    }
}
