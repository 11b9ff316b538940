package io.namedlocks.simulation;

import io.namedlocks.contract.ForwardingStore;
import io.namedlocks.store.Edit;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One node's way to the store, over a {@link Network}, on the world's clock. */
final class SimulatedLink extends ForwardingStore {
    /** The method that a {@link Network} is asked about for a wake-up. */
    static final String WAKE = "wake";

    /** The edits of each write that the node has sent. */
    final List<List<Edit>> writes = new ArrayList<>();

    boolean pipelines;

    Network network = Network.PROMPT;
    boolean deliversWakeUps = true;
    int reconnects;

    private final LockStore store;
    private final World world;
    private final NodeClock node;
    private final List<CompletableFuture<?>> unanswered = new ArrayList<>();

    SimulatedLink(LockStore store, World world, NodeClock node) {
        super(store);
        this.store = store;
        this.world = world;
        this.node = node;
    }

    /** Fails the calls in flight, which may still land, and answers later ones at once. Then the node can block. */
    void makeInstant() {
        network = Network.INSTANT;
        List.copyOf(unanswered).forEach(SimulatedLink::reset);
    }

    @Override
    protected <T> CompletableFuture<T> call(String method, Supplier<CompletableFuture<T>> call) {
        Fate fate = network.fateOf(method);
        CompletableFuture<T> answer = new CompletableFuture<>();
        unanswered.add(answer);
        var unused = answer.whenComplete((value, failure) -> unanswered.removeIf(CompletableFuture::isDone));
        after(fate.arrives(), () -> {
            T value = call.get().join();
            after(fate.answered(), () -> node.run(() -> answer.complete(value)));
        });
        after(fate.copyArrives(), () -> call.get().join());
        after(fate.fails(), () -> node.run(() -> reset(answer)));
        return answer;
    }

    @Override
    protected void wake(Runnable delivery) {
        if (deliversWakeUps) {
            Fate fate = network.fateOf(WAKE);
            after(fate.arrives(), () -> node.run(delivery));
            after(fate.copyArrives(), () -> node.run(delivery));
        }
    }

    @Override
    public void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps) {
        super.open(
                namespace, lease, timeout, (key, record) -> wakeUps.wake(key, network.carriesRecord() ? record : null));
    }

    @Override
    public CompletableFuture<WriteReply> write(String id, long number, List<Edit> edits) {
        writes.add(edits);
        List<Edit> made =
                edits.stream().filter(edit -> !network.isBusy(edit.key())).toList();
        return call(
                "write",
                () -> store.write(id, number, made).thenApply(reply -> {
                    reply.results().forEach(result -> world.arrivals.note(result.record()));
                    return reply.status() != WriteReply.Status.TAKEN
                            ? reply
                            : new WriteReply(
                                    reply.status(),
                                    edits.stream()
                                            .map(edit -> made.contains(edit)
                                                    ? reply.results().get(made.indexOf(edit))
                                                    : new WriteReply.Result(
                                                            WriteReply.Outcome.BUSY, StoreRecord.absent(edit.key())))
                                            .toList());
                }));
    }

    @Override
    public boolean pipelinesWrites() {
        return pipelines;
    }

    @Override
    public boolean deliversWakeUps() {
        return deliversWakeUps;
    }

    @Override
    public void reconnect() {
        reconnects++;
    }

    private static void reset(CompletableFuture<?> answer) {
        answer.completeExceptionally(new IOException("Connection reset"));
    }

    private void after(int millis, Runnable step) {
        if (millis == 0) {
            step.run();
        } else if (millis != Fate.NEVER) {
            world.after(millis, step);
        }
    }
}
