package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.contract.Leftovers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Two nodes make requests through a spell of errors. Afterwards no name has had two holders, and nothing hangs or is left. */
final class ErrorRun {
    final World world = new World();
    final SimulatedNode a = world.start("a");
    final SimulatedNode b = world.start("b");

    private final List<CompletableFuture<?>> waits = new ArrayList<>();
    private final List<HeldLock> granted = new ArrayList<>();
    private final List<HeldLock> overlaps = new ArrayList<>();
    private int places;

    /**
     * Plays a scene once for each place where an error can strike in it, and returns how many there are.
     *
     * @param arm has the places ask this whether to fail
     */
    static int atEachPlace(int errorsInARow, BiConsumer<ErrorRun, BooleanSupplier> arm, Consumer<ErrorRun> scene) {
        for (int place = 0; ; place++) {
            int first = place;
            ErrorRun run = new ErrorRun();
            HeldLock bystander = run.world.await(run.a.locks.request("other").acquireAsync());
            arm.accept(run, () -> ++run.places > first && run.places <= first + errorsInARow);
            try {
                scene.accept(run);
                run.world.pass(150);
                arm.accept(run, () -> false);
                run.check(bystander);
            } catch (AssertionError e) {
                throw new AssertionError("With an error at place " + place + ": " + e.getMessage(), e);
            }
            if (run.places <= place) {
                return place;
            }
        }
    }

    private void check(HeldLock bystander) {
        world.pass(3 * World.LEASE);
        assertThat(waits).allMatch(CompletableFuture::isDone);

        contend();
        world.pass(200);
        assertThat(waits).as("later requests, at the usual speed").allMatch(CompletableFuture::isDone);
        assertThat(overlaps).isEmpty();
        assertThat(bystander.isHeld()).isTrue();
        world.await(bystander.closeAsync());
        assertThat(world.records()).isEmpty();
        assertThat(Leftovers.in(a.locks, Set.of("x", "y", "z"))).isEmpty();
        assertThat(Leftovers.in(b.locks, Set.of("x", "y", "z"))).isEmpty();
    }

    void contend() {
        for (SimulatedNode node : List.of(a, a, b, a, a, b, a)) {
            ask(node, node.locks.request("x"), 12);
            world.pass(4);
        }
    }

    /** Waits for the names, and holds them for so many milliseconds. */
    void ask(SimulatedNode node, LockRequest request, int millis) {
        follow(node, () -> request.waitForever().acquireAsync().thenApply(Optional::of), millis);
    }

    void askIfAvailable(SimulatedNode node, LockRequest request, int millis) {
        follow(node, request.waitForever()::acquireIfAvailableAsync, millis);
    }

    private void follow(SimulatedNode node, Supplier<CompletableFuture<Optional<HeldLock>>> request, int millis) {
        node.clock.run(() ->
                waits.add(request.get().thenAccept(got -> got.ifPresent(lock -> use(node, lock, millis)))));
    }

    private void use(SimulatedNode node, HeldLock lock, int millis) {
        granted.stream()
                .filter(other -> other.isHeld() && lock.isHeld() && !Collections.disjoint(other.names(), lock.names()))
                .filter(other -> other.mode() == LockMode.EXCLUSIVE || lock.mode() == LockMode.EXCLUSIVE)
                .forEach(overlaps::add);
        granted.add(lock);
        world.after(
                millis, () -> node.clock.run(() -> waits.add(lock.closeAsync().toCompletableFuture())));
    }
}
