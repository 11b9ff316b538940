package io.namedlocks.campaign;

import io.namedlocks.testservers.RedisSentinels;
import io.namedlocks.testservers.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A Redis primary and its replica, without persistence, under three Sentinels. */
final class SentinelTarget implements Target {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final RedisSentinels group = RedisSentinels.started("secret");

    @Override
    public List<Integer> ports() {
        return List.of(group.first().port(), group.second().port());
    }

    @Override
    public String address(List<Integer> through) {
        return "redis-sentinel://secret@%s#%s %d=%d %d=%d"
                .formatted(
                        group.nodes(),
                        RedisSentinels.MASTER,
                        ports().get(0),
                        through.get(0),
                        ports().get(1),
                        through.get(1));
    }

    @Override
    public List<Fault> faults() {
        return List.of(
                failover("fail over from a killed primary", RedisServer::kill, RedisServer::start),
                failover("fail over from a frozen primary", RedisServer::freeze, RedisServer::thaw),
                new Fault("crash replica", Cost.NOTHING, length -> {
                    RedisServer replica = other(primary());
                    Target.outage("", Cost.NOTHING, replica::kill, replica::start)
                            .action()
                            .accept(length);
                }));
    }

    private Fault failover(String name, Consumer<RedisServer> down, Consumer<RedisServer> up) {
        return new Fault(name, Cost.LAST_CHANGES, length -> {
            RedisServer old = primary();
            down.accept(old);
            if (!Await.within(
                    PATIENCE, () -> group.sentinels().stream().allMatch(sentinel -> primaryBy(sentinel) != old))) {
                throw new IllegalStateException("The Sentinels did not fail over");
            }
            up.accept(old);
        });
    }

    @Override
    public boolean isWhole() {
        return other(primary()).info("master_link_status").equals("up")
                && group.sentinels().stream()
                        .map(sentinel -> sentinel.cli("SENTINEL", "REPLICAS", RedisSentinels.MASTER))
                        .allMatch(replica ->
                                replica.contains("flags\nslave\n") && replica.contains("master-link-status\nok"));
    }

    private RedisServer primary() {
        return primaryBy(group.sentinels().get(0));
    }

    private RedisServer primaryBy(RedisServer sentinel) {
        return sentinel.cli("SENTINEL", "GET-MASTER-ADDR-BY-NAME", RedisSentinels.MASTER)
                        .endsWith("\n" + group.first().port())
                ? group.first()
                : group.second();
    }

    private RedisServer other(RedisServer one) {
        return one == group.first() ? group.second() : group.first();
    }

    @Override
    public List<String> leftovers() {
        return RedisTarget.leftovers(primary());
    }

    @Override
    public int connections() {
        return Stream.concat(Stream.of(primary()), group.sentinels().stream())
                .mapToInt(server -> Integer.parseInt(server.info("connected_clients")))
                .sum();
    }

    @Override
    public void close() {
        group.close();
    }
}
