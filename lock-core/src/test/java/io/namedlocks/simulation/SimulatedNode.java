package io.namedlocks.simulation;

import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.RegistryBuilder;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The real registry, with a clock and a link that a test controls. */
final class SimulatedNode {
    final World world;
    final String name;
    final NodeClock clock;
    final SimulatedLink link;
    final DefaultRegistry locks;

    /** Says whether the executor throws an error in place of taking a task. */
    BooleanSupplier failsExecutor = () -> false;

    SimulatedNode(World world, String name, double clockRate, Network network) {
        this(world, name, clockRate, network, new RegistryBuilder());
    }

    SimulatedNode(World world, String name, double clockRate, Network network, RegistryBuilder builder) {
        this.world = world;
        this.name = name;
        clock = new NodeClock(world.clock, clockRate);
        link = new SimulatedLink(world.server.connect(), world, clock);
        link.network = network;
        locks = builder.store(link)
                .namespace(World.NAMESPACE)
                .nodeName(name)
                .lease(Duration.ofMillis(World.LEASE))
                .shutdownGrace(Duration.ZERO)
                .scheduler(clock)
                .executor(task -> {
                    if (failsExecutor.getAsBoolean()) {
                        throw new NodeClock.InjectedError();
                    }
                    world.after(0, () -> clock.run(task));
                })
                .build();
    }

    void shutDown() {
        clock.failsQueues = null;
        link.makeInstant();
        locks.close();
    }
}
