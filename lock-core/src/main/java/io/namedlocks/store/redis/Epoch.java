package io.namedlocks.store.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What this node knows of its namespace, and a server that has lost data may not. It is passed to epoch.lua. */
final class Epoch {
    private record Write(String node, long number) {}

    final Duration lease;
    final boolean trustFailover;

    private final boolean justStarted;
    private final AtomicLong highestSeen = new AtomicLong();
    private volatile long longestLease;
    private volatile Write lastWrite = new Write("", 0);

    Epoch(Duration lease, boolean trustFailover, boolean justStarted) {
        this.lease = lease;
        this.trustFailover = trustFailover;
        this.justStarted = justStarted;
    }

    /** Notes a value of the counter, which a later epoch must start above whatever the server's clock says. */
    void saw(long number) {
        if (number > highestSeen.get()) {
            highestSeen.accumulateAndGet(number, Math::max);
        }
    }

    /** Notes the longest lease that is alive, in milliseconds, which a pause must outlast. */
    void sawLongestLease(long millis) {
        longestLease = millis;
    }

    /** Notes a write that the server has taken, and must still know of at the next renewal. */
    void wrote(String node, long number) {
        lastWrite = new Write(node, number);
    }

    /** The arguments of epoch.lua, to which those of the next file can be added. */
    List<String> arguments(ServerInfo server, String node, boolean beginAnew) {
        Write last = lastWrite;
        return Stream.of(
                        lease.toMillis(),
                        highestSeen.get(),
                        longestLease,
                        server.process(),
                        server.promotion(),
                        server.get("uptime_in_seconds"),
                        justStarted,
                        beginAnew,
                        node,
                        last.node().equals(node) ? last.number() : 0)
                .map(String::valueOf)
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
