package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.contract.Leftovers;
import io.namedlocks.internal.RegistryBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Compares the registry with {@link QueueModel} after each step of a random sequence. */
class QueueModelTest {

    /** Makes a request of this kind or, if there is no kind, ends one of the earlier requests. */
    record Step(Call.Kind kind, int permits, int choice) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(
                                        Call.Kind.WAIT,
                                        Call.Kind.WAIT,
                                        Call.Kind.WAIT,
                                        Call.Kind.IF_AVAILABLE,
                                        Call.Kind.STEAL)
                                .injectNull(0.4),
                        Arbitraries.of(1, 1, 2, 3, Integer.MAX_VALUE),
                        Arbitraries.integers().between(0, 11))
                .as((kind, permits, choice) -> new Step(kind, kind == Call.Kind.STEAL ? 1 : permits, choice))
                .list()
                .ofMaxSize(40);
    }

    @Property(tries = 500, seed = "1")
    void oneProcessBehavesAsTheModel(@ForAll("steps") List<Step> steps) {
        World world = new World();
        NamedLockRegistry locks = new RegistryBuilder()
                .scheduler(world.clock)
                .executor(task -> world.after(0, task))
                .build();
        compare(steps, world, List.of(locks));
    }

    @Property(tries = 500, seed = "2")
    void aClusterBehavesAsTheModel(@ForAll("steps") List<Step> steps) {
        World world = new World();
        List<SimulatedNode> nodes = List.of(world.start("a"), world.start("b"), world.start("c"));
        nodes.forEach(node -> node.link.makeInstant());
        compare(steps, world, nodes.stream().map(node -> node.locks).toList());
    }

    private static void compare(List<Step> steps, World world, List<? extends NamedLockRegistry> nodes) {
        QueueModel model = new QueueModel();
        List<CompletableFuture<HeldLock>> requests = new ArrayList<>();
        for (Step step : steps) {
            NamedLockRegistry node = nodes.get(step.choice() % nodes.size());
            if (step.kind() != null) {
                model.ask(requests.size(), step.kind(), step.permits());
                requests.add(ask(node.request("x").owner(Integer.toString(requests.size())), step));
            } else if (!requests.isEmpty()) {
                List<Integer> live = Stream.concat(model.holders().stream(), model.waiters().stream())
                        .toList();
                int ended = step.permits() > 1 && !live.isEmpty()
                        ? live.get(step.choice() % live.size())
                        : step.choice() % requests.size();
                model.end(ended);
                end(requests.get(ended));
            }
            world.pass(15);

            assertThat(IntStream.range(0, requests.size())
                            .filter(i -> isHeld(requests.get(i)))
                            .boxed())
                    .containsExactlyInAnyOrderElementsOf(model.holders());
            assertThat(IntStream.range(0, requests.size())
                            .filter(i -> !requests.get(i).isDone())
                            .boxed())
                    .containsExactlyElementsOf(model.waiters());
            LockSnapshot snapshot = node.query();
            assertThat(snapshot.held())
                    .map(info -> Integer.valueOf(info.owner()))
                    .isEqualTo(model.holders());
            assertThat(snapshot.pending())
                    .map(info -> Integer.valueOf(info.owner()))
                    .isEqualTo(model.waiters());
        }
        requests.forEach(request -> request.cancel(false));
        requests.forEach(QueueModelTest::end);
        world.pass(15);
        assertThat(nodes)
                .allSatisfy(node -> assertThat(Leftovers.in(node, Set.of("x"))).isEmpty());
        assertThat(world.records()).isEmpty();
    }

    private static CompletableFuture<HeldLock> ask(LockRequest plain, Step step) {
        LockRequest request = step.permits() > 1 ? plain.permits(step.permits()) : plain;
        return switch (step.kind()) {
            case WAIT -> request.acquireAsync();
            case STEAL -> request.steal().acquireAsync();
            case IF_AVAILABLE -> request.acquireIfAvailableAsync().thenApply(lock -> lock.orElse(null));
        };
    }

    private static void end(CompletableFuture<HeldLock> request) {
        if (!request.cancel(false) && request.join() != null) {
            request.join().closeAsync();
        }
    }

    private static boolean isHeld(CompletableFuture<HeldLock> request) {
        return request.isDone()
                && !request.isCancelled()
                && request.join() != null
                && request.join().isHeld();
    }
}
