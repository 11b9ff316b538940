package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Injects faults in waves, by a seeded schedule. The faults of a wave overlap. When the last has ended, the nodes are
 * asked to show that they work again.
 */
final class Nemesis {
    private static final int SPREAD_MILLIS = 800;

    /** Half of the faults last this much longer, and so outlast the lease and the sweep after it. */
    private static final int LONGER_MILLIS = 2400;

    /** A process was asked for a lock when the store granted again, and got it at {@code resumed}. */
    record Recovery(int process, long storeGrants, long resumed, String after) {}

    record Span(long from, long to) {}

    private record Planned(String name, int delay, Runnable action) {}

    final Map<String, Integer> injected = new TreeMap<>();
    final List<Recovery> recoveries = new ArrayList<>();

    /** The failovers, each of which may have lost the last changes to document locks and rounds. */
    final List<Span> failovers = new ArrayList<>();

    private final Target target;
    private final List<Node> nodes;
    private final Duration longestLease;
    private final Random schedule;
    private final long beforeAllWork = System.nanoTime() - Duration.ofHours(1).toNanos();
    private int waves;
    private int storeFaults;

    Nemesis(Target target, List<Node> nodes, Duration longestLease, long seed) {
        this.longestLease = longestLease;
        this.target = target;
        this.nodes = nodes;
        this.schedule = new Random(seed);
    }

    int faults() {
        return injected.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Runs one wave, and returns whether every node came back. */
    boolean wave() {
        List<Planned> plan = new ArrayList<>();
        // A node that is spared takes over the locks of the others, which is when two holders would show.
        int spared = schedule.nextInt(nodes.size());
        int killed = waves % 3 == 0 ? (spared + 1 + schedule.nextInt(nodes.size() - 1)) % nodes.size() : -1;
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            if (i == killed) {
                plan.add(planned("kill node", length -> node.kill()));
            } else if (i != spared && schedule.nextInt(3) == 0) {
                plan.add(planned("freeze node", lasting(node.process()::freeze, node.process()::thaw)));
            } else if (i != spared && node.canFillHeap() && schedule.nextBoolean()) {
                plan.add(planned("fill heap", node::fillHeap));
            }
            if (i != spared) {
                plan.add(networkFault(node.network));
                if (schedule.nextInt(2) == 0) {
                    plan.add(delay(node.network));
                }
            }
        }
        Target.Cost cost = Target.Cost.NOTHING;
        if (waves++ % 3 == 1) {
            Target.Fault fault =
                    target.faults().get(storeFaults++ % target.faults().size());
            target.prepare();
            if (!Await.within(Duration.ofSeconds(90), target::isWhole)) {
                throw new IllegalStateException("The store has not recovered from its last fault");
            }
            cost = fault.cost();
            plan.add(planned(fault.name(), fault.action()));
        }
        long began = System.nanoTime();
        inject(plan);
        long storeGrants = System.nanoTime() + (cost == Target.Cost.NOTHING ? 0 : longestLease.toNanos());
        if (cost == Target.Cost.LAST_CHANGES) {
            failovers.add(new Span(began, storeGrants));
        } else if (cost == Target.Cost.EVERYTHING) {
            failovers.add(new Span(beforeAllWork, storeGrants));
        }
        boolean resumed =
                probe(storeGrants, plan.stream().map(Planned::name).toList().toString());
        if (killed >= 0) {
            nodes.get(killed).start();
            nodes.get(killed).awaitReady();
        }
        return resumed;
    }

    private Planned networkFault(List<TcpProxy> network) {
        Runnable restore = () -> network.forEach(TcpProxy::restore);
        return switch (schedule.nextInt(3)) {
            case 0 -> planned("cut connections", lasting(() -> network.forEach(TcpProxy::cut), restore));
            case 1 -> planned("black-hole connections", lasting(() -> network.forEach(TcpProxy::blackHole), restore));
            default -> planned("drop replies", length -> network.forEach(TcpProxy::dropReplies));
        };
    }

    private Planned delay(List<TcpProxy> network) {
        Duration delay = Duration.ofMillis(20 + schedule.nextInt(1200));
        return planned(
                "delay connections",
                lasting(
                        () -> network.forEach(proxy -> proxy.latency(delay)),
                        () -> network.forEach(proxy -> proxy.latency(Duration.ZERO))));
    }

    private static Consumer<Duration> lasting(Runnable begin, Runnable end) {
        return Target.outage("", Target.Cost.NOTHING, begin, end).action();
    }

    private Planned planned(String name, Consumer<Duration> action) {
        Duration length =
                Duration.ofMillis(100 + schedule.nextInt(1200) + (schedule.nextBoolean() ? LONGER_MILLIS : 0));
        return new Planned(name, schedule.nextInt(SPREAD_MILLIS), () -> action.accept(length));
    }

    private void inject(List<Planned> plan) {
        CompletableFuture.allOf(plan.stream()
                        .map(fault -> CompletableFuture.runAsync(
                                fault.action(),
                                CompletableFuture.delayedExecutor(
                                        fault.delay(), MILLISECONDS, task -> new Thread(task).start())))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        plan.forEach(fault -> injected.merge(fault.name(), 1, Integer::sum));
    }

    private boolean probe(long storeGrants, String after) {
        List<Node> living =
                nodes.stream().filter(node -> node.process().isAlive()).toList();
        living.forEach(node -> node.process().send("probe"));
        for (Node node : living) {
            Optional<Long> resumed = node.awaitDone("probe");
            recoveries.add(new Recovery(node.processId(), storeGrants, resumed.orElseGet(System::nanoTime), after));
            if (resumed.isEmpty()) {
                return false;
            }
        }
        return true;
    }
}
