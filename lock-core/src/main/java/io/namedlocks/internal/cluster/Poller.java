package io.namedlocks.internal.cluster;

import io.namedlocks.internal.cluster.Node.Alarm;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads again the names on which this node waits: about once a second, in case a wake-up was lost; or, where the store
 * sends none, as often as the name's last change and the length of its queue suggest. One read is in flight at a time.
 * Guarded by the {@link Node}'s monitor.
 */
final class Poller {
    private static final int MAX_KEYS = 256;
    private static final long FASTEST = Timing.millis(1) / 10;

    /** About the least that a node's turn takes. Reads from further back would only slow down the writes. */
    private static final long TURN = Timing.millis(1);

    private static final long SLOWEST_NEAR_HEAD = Timing.millis(50);
    private static final long SLOWEST = Timing.millis(250);

    private final Node node;

    /** When each awaited name is next read. The least recently planned come first. */
    private final Map<ClusterQueue, Long> plan = new LinkedHashMap<>();

    private final Alarm alarm;
    private boolean reading;
    private long readAt;

    Poller(Node node) {
        this.node = node;
        this.alarm = new Alarm(node, this::readWhatIsDue);
    }

    /**
     * Plans the next read of a name.
     *
     * @param turnsAhead how many other nodes' turns come before this node's next; 0 if this node holds the name
     * @param unchangedSince when the record was last seen to change
     */
    void watch(ClusterQueue name, int turnsAhead, long unchangedSince) {
        long now = node.scheduler.nanoTime();
        long delay = Timing.REREAD;
        if (turnsAhead > 0 && (name.doubt != null || !node.store.deliversWakeUps())) {
            long earliest = turnsAhead == 1 ? FASTEST : (turnsAhead - 1) * TURN;
            long eager = Math.max(earliest, (now - unchangedSince) / 8 * turnsAhead);
            delay = Math.min(eager, turnsAhead == 1 ? SLOWEST_NEAR_HEAD : SLOWEST);
            alarm.setFor(now + delay, now);
        }
        plan.remove(name);
        plan.put(name, now + delay);
    }

    void forget(ClusterQueue name) {
        plan.remove(name);
    }

    void reset() {
        plan.clear();
    }

    /** Starts a read if any is due. */
    void readWhatIsDue() {
        long now = node.scheduler.nanoTime();
        if (plan.isEmpty() || (reading && now - readAt <= node.timing.callTimeout())) {
            return;
        }
        long soonest = Timing.TICK;
        List<ClusterQueue> names = new ArrayList<>();
        for (Map.Entry<ClusterQueue, Long> planned : plan.entrySet()) {
            long delay = planned.getValue() - now;
            if (delay > 0) {
                soonest = Math.min(soonest, delay);
            } else if (names.add(planned.getKey()) && names.size() == MAX_KEYS) {
                break;
            }
        }
        if (!names.isEmpty()) {
            reading = true;
            readAt = now;
            node.later(() -> read(names));
        } else if (soonest < Timing.TICK) {
            alarm.setFor(now + soonest, now);
        }
    }

    private void read(List<ClusterQueue> names) {
        var unused = node.calls
                .limited(
                        node.scheduler,
                        () -> node.store.peek(
                                names.stream().map(name -> name.key).toList()))
                .whenComplete((records, failure) -> node.locked(() -> {
                    reading = false;
                    if (records != null) {
                        for (int i = 0; i < names.size(); i++) {
                            if (plan.containsKey(names.get(i))) {
                                names.get(i).onPoll(records.get(i));
                            }
                        }
                        alarm.setFor(node.scheduler.nanoTime(), node.scheduler.nanoTime());
                    }
                }));
    }
}
