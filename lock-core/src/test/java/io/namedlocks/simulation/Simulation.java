package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.contract.Leftovers;
import io.namedlocks.store.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** One seeded run: three nodes make requests through faults, the faults end, and everything must come to rest. */
final class Simulation {
    private static final int STEPS = 150;

    private final World world = new World();
    private final Referee referee = new Referee(world);
    private final List<SimulatedNode> nodes = new ArrayList<>();
    private final Set<SimulatedNode> crashed = new HashSet<>();
    private final Random random;
    private final Workload workload;
    private final Network network;
    private final boolean faulty;
    private final boolean polls;
    private int started;

    Simulation(long seed) {
        random = new Random(new java.util.SplittableRandom(seed).nextLong());
        workload = new Workload(world, random, referee);
        faulty = random.nextInt(4) > 0;
        polls = random.nextInt(5) == 0;
        network = new RandomNetwork(random, faulty ? 1 << random.nextInt(6) : 0, 1 << random.nextInt(5));
    }

    /** Runs, and returns how often each outcome was seen. */
    Map<String, Integer> run() {
        for (int i = 0; i < 3; i++) {
            nodes.add(start());
        }
        if (!faulty) {
            referee.watchForStalls();
        }
        int pace = 1 << (2 + random.nextInt(7));
        for (int step = 0; step < STEPS; step++) {
            step(random.nextInt(nodes.size()));
            world.pass(random.nextInt(pace));
        }
        comeToRest();
        if (!faulty) {
            assertThat(workload.outcomes).as("outcomes without a fault").doesNotContainKey(Reason.LEASE_EXPIRED.name());
        }
        return workload.outcomes;
    }

    private SimulatedNode start() {
        SimulatedNode node = new SimulatedNode(world, "node-" + ++started, 0.96 + random.nextDouble() * 0.08, network);
        node.link.deliversWakeUps = !polls;
        node.link.pipelines = random.nextBoolean();
        node.locks.engine().addListener(workload);
        return node;
    }

    private void step(int index) {
        SimulatedNode node = nodes.get(index);
        int dice = random.nextInt(400);
        if (node.clock.isFrozen()) {
            return;
        } else if (dice < 1) {
            workload.askInBulk(node);
        } else if (dice < 3) {
            referee.disturbed(Workload.NAMES);
            node.shutDown();
            nodes.set(index, start());
        } else if (dice < 11) {
            evictAnybody();
        } else if (faulty && dice < 13) {
            node.clock.freeze();
            crashed.add(node);
            nodes.set(index, start());
        } else if (faulty && dice < 19) {
            node.clock.freeze();
            world.after(random.nextInt(2 * World.LEASE), () -> node.clock.thaw(random));
        } else if (faulty && dice < 23) {
            node.link.network = Network.DOWN;
            world.after(random.nextInt(2 * World.LEASE), () -> node.link.network = network);
        } else if (faulty && dice < 29) {
            node.clock.failsQueues = () -> random.nextInt(4) == 0;
            world.after(random.nextInt(200), () -> node.clock.failsQueues = null);
        } else {
            workload.askAnything(node);
        }
    }

    private void evictAnybody() {
        String name = workload.anyName();
        referee.disturbed(List.of(name));
        List<Entry> entries = world.entries(name);
        if (!entries.isEmpty()) {
            world.evict(
                    name,
                    entries.get(random.nextInt(Math.min(2, entries.size()))).stamp(),
                    () -> {});
        }
    }

    private void comeToRest() {
        world.pass(2 * World.LEASE);
        nodes.forEach(node -> node.link.network = Network.PROMPT);
        referee.open.values().removeIf(call -> crashed.contains(call.node));
        for (int before = Integer.MAX_VALUE; !referee.open.isEmpty() && referee.open.size() < before; ) {
            before = referee.open.size();
            world.pass(4 * World.LEASE);
        }
        world.pass(2 * World.LEASE);

        assertThat(referee.violations).as("broken rules").isEmpty();
        assertThat(referee.open.values())
                .as("calls that never end, with %s", world.records())
                .isEmpty();
        assertThat(world.records()).as("left in the store").isEmpty();
        for (SimulatedNode node : nodes) {
            assertThat(Leftovers.in(node.locks, Set.copyOf(Workload.NAMES)))
                    .as("left in the heap of %s", node.name)
                    .isEmpty();
            Optional<HeldLock> all =
                    world.await(node.locks.request(Workload.NAMES).acquireIfAvailableAsync());
            assertThat(all).as("the names, once all is over").isPresent();
            world.await(all.get().closeAsync());
        }
    }
}
