package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.cluster.Node.Alarm;
import io.namedlocks.store.Edit;
import io.namedlocks.store.WriteReply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Group commit: each write carries every key that has changes and is not in a write already. The {@link Pace} says when the next may
 * leave. Guarded by the {@link Node}'s monitor.
 *
 * <p>Writes are numbered, and the store refuses a number that is not its highest yet. So once a write is answered, no
 * earlier one can still be applied, and the records in the answer show what became of them. Until then editors repeat
 * their changes.
 */
final class Writer {
    static final int MAX_EDITS = 256;

    private record Batch(
            Session session, long number, List<Editor> editors, List<Edit> edits, long sentAt, boolean readFirst) {}

    /** Waits for each editor to be answered in the write with the given number, or a later one. */
    private record Barrier(Map<Editor, Long> awaited, CompletableFuture<Void> passed) {}

    private final Node node;
    private final Alarm lingerAlarm;
    private final Set<Editor> due = new LinkedHashSet<>();

    /** Since when each editor has lingered, the longest first. */
    private final Map<Editor, Long> lingering = new LinkedHashMap<>();

    /** Those that go with whichever write comes next, and until when they wait for one. */
    private final List<Editor> riders = new ArrayList<>();

    private final Alarm rideAlarm;
    private long ridesEndAt;

    private final Pace pace;
    private final Set<Editor> busy = new LinkedHashSet<>();
    private final List<Barrier> barriers = new ArrayList<>();
    private final List<Batch> inFlight = new ArrayList<>();
    private final Set<String> keysInFlight = new HashSet<>();
    private @Nullable LockStoreException failure;
    private long number;
    private boolean backingOff;
    private boolean lostOne;

    private final Refusals refusals = new Refusals();

    /** A write that was given up may still be applied, until a later one is taken. Meanwhile no read stands in for a write. */
    private long lastGivenUp;

    private long lastTaken;

    /** Whether {@link #flush} may find something to send. Lets most callers skip the monitor. */
    private volatile boolean ready;

    /** Whether a thread is in the loop of {@link #flush}, which a store that answers at once would otherwise recurse into. */
    private boolean sending;

    Writer(Node node) {
        this.node = node;
        this.pace = new Pace(node, () -> ready = !due.isEmpty());
        this.rideAlarm = new Alarm(node, this::endRidesIfDue);
        this.lingerAlarm = new Alarm(node, () -> endLingersOf(Timing.LINGER));
    }

    boolean isQuick() {
        return pace.isQuick();
    }

    /** Has the editor's changes sent with the next write. */
    void soon(Editor editor) {
        due.add(editor);
        ready = pace.hasRoomBeside(inFlight.size());
    }

    /** Has the editor's changes sent with its next edit, or after {@link Timing#LINGER} at the latest. */
    void linger(Editor editor) {
        if (!lingering.containsKey(editor)) {
            long now = node.scheduler.nanoTime();
            lingering.put(editor, now);
            lingerAlarm.setFor(now + Timing.LINGER, now);
        }
    }

    /** Sends for the editors that have lingered this long. Sending for the others too would break up a node's runs of entries. */
    private void endLingersOf(long length) {
        long now = node.scheduler.nanoTime();
        for (var held = lingering.entrySet().iterator(); held.hasNext(); ) {
            Map.Entry<Editor, Long> next = held.next();
            long left = next.getValue() + length - now;
            if (left > 0) {
                lingerAlarm.setFor(now + left, now);
                return;
            }
            next.getKey().endLinger();
            soon(next.getKey());
            held.remove();
        }
    }

    /** Has the editor's changes sent with the next write for any key, or after this long. Alone, they could hold that write up. */
    void ride(Editor editor, long atMost) {
        riders.add(editor);
        long now = node.scheduler.nanoTime();
        if (riders.size() >= MAX_EDITS) {
            endRides();
        } else if (riders.size() == 1 || now + atMost - ridesEndAt < 0) {
            ridesEndAt = now + atMost;
            rideAlarm.setFor(ridesEndAt, now);
        }
    }

    private void endRidesIfDue() {
        if (!riders.isEmpty()) {
            long now = node.scheduler.nanoTime();
            if (now - ridesEndAt >= 0) {
                endRides();
            } else {
                rideAlarm.setFor(ridesEndAt, now);
            }
        }
    }

    private void endRides() {
        riders.forEach(this::soon);
        riders.clear();
    }

    /** Drops an editor that has nothing more to write. */
    void forget(Editor editor) {
        due.remove(editor);
        lingering.remove(editor);
        busy.remove(editor);
        written(editor, Long.MAX_VALUE);
    }

    /** Completes once all the changes that there are now have been written. */
    CompletableFuture<Void> barrier() {
        endLingersOf(0);
        endRides();
        Barrier barrier = new Barrier(new HashMap<>(), new CompletableFuture<>());
        inFlight.forEach(batch ->
                batch.editors().forEach(editor -> barrier.awaited().put(editor, batch.number())));
        due.forEach(editor -> barrier.awaited().put(editor, number + 1));
        if (barrier.awaited().isEmpty() || node.session == null) {
            return CompletableFuture.completedFuture(null);
        }
        barriers.add(barrier);
        return barrier.passed();
    }

    private void written(Editor editor, long inWrite) {
        for (int i = barriers.size() - 1; i >= 0; i--) {
            Barrier barrier = barriers.get(i);
            barrier.awaited().computeIfPresent(editor, (same, needed) -> inWrite >= needed ? null : needed);
            if (barrier.awaited().isEmpty()) {
                node.later(() -> barrier.passed().complete(null));
                barriers.remove(i);
            }
        }
    }

    /** Why the last write failed, while there is still something to write. */
    @Nullable
    LockStoreException failure() {
        return inFlight.isEmpty() && due.isEmpty() ? null : failure;
    }

    /** Called outside the monitor. A batch whose sending is cut short by an error times out like any other. */
    void flush() {
        boolean mine = false;
        boolean deferred = false;
        try {
            while (mine || ready) {
                Batch next;
                synchronized (node) {
                    if (sending && !mine) {
                        break;
                    } else if (mine && node.damaged) {
                        // This thread may lack the stack to take an answer, time after time. The next tick goes on.
                        return;
                    }
                    node.beginChange();
                    next = nextBatch();
                    deferred |= node.hasDeferred();
                    node.damaged = false;
                    mine = next != null;
                    sending = mine;
                }
                if (next != null) {
                    var unused = StoreCalls.start(() -> send(next))
                            .whenComplete((reply, cause) -> node.answered(() -> completed(next, reply, cause)));
                }
            }
        } finally {
            if (mine) {
                synchronized (node) {
                    sending = false;
                }
            }
        }
        if (deferred) {
            node.locked(() -> {});
        }
    }

    private CompletableFuture<WriteReply> send(Batch batch) {
        Supplier<CompletableFuture<WriteReply>> write =
                () -> node.store.write(batch.session().id, batch.number(), batch.edits());
        return batch.readFirst() ? Refusals.readFirst(node.store, batch.edits(), write) : write.get();
    }

    private @Nullable Batch nextBatch() {
        ready = false;
        Session session = node.session;
        if (!pace.hasRoomBeside(inFlight.size())
                || backingOff
                || session == null
                || due.isEmpty()
                || pace.holdsBack(due.size())) {
            return null;
        }
        endRides();
        List<Editor> selected = new ArrayList<>();
        for (Iterator<Editor> waiting = due.iterator(); waiting.hasNext() && selected.size() < MAX_EDITS; ) {
            Editor editor = waiting.next();
            if (keysInFlight.add(editor.key())) {
                waiting.remove();
                selected.add(editor);
            }
        }
        List<Editor> editors = new ArrayList<>(selected.size());
        List<Edit> edits = new ArrayList<>(selected.size());
        for (Editor editor : selected) {
            Edit edit = editor.nextEdit(session);
            if (!editor.holdsBack()) {
                lingering.remove(editor);
            }
            if (edit != null) {
                editors.add(editor);
                edits.add(edit);
            } else {
                keysInFlight.remove(editor.key());
                written(editor, Long.MAX_VALUE);
            }
        }
        if (edits.isEmpty()) {
            ready = !selected.isEmpty() && !due.isEmpty();
            return null;
        }
        boolean readFirst = lastTaken > lastGivenUp && refusals.areLikely(edits) && session.isValid();
        Batch batch = new Batch(session, ++number, editors, edits, node.scheduler.nanoTime(), readFirst);
        inFlight.add(batch);
        pace.sent(batch.sentAt());
        ready = false;
        return batch;
    }

    private void completed(Batch batch, @Nullable WriteReply reply, @Nullable Throwable cause) {
        if (!end(batch)) {
            return;
        }
        if (reply == null) {
            node.giveUpLeaseIfBroken(cause);
            retry(batch, isOnlyTheConnection() ? null : node.calls.failure(Objects.requireNonNull(cause)));
        } else if (reply.status() == WriteReply.Status.NO_LEASE) {
            batch.session().end();
            retry(batch, node.calls.problem("has ended this node's lease", null));
        } else if (reply.status() == WriteReply.Status.OLD_NUMBER) {
            retry(batch, null);
        } else {
            failure = null;
            lostOne = false;
            lastTaken = batch.number();
            for (int i = 0; i < batch.editors().size(); i++) {
                Editor editor = batch.editors().get(i);
                WriteReply.Result result = reply.results().get(i);
                refusals.note(batch.edits().get(i), result);
                if (result.outcome() == WriteReply.Outcome.BUSY) {
                    busy.add(editor);
                    editor.failed();
                } else {
                    editor.answered(result);
                }
                if (!editor.wasFull()) {
                    written(editor, batch.number());
                }
            }
            pace.answered(batch.sentAt(), batch.edits(), reply, due.size());
        }
        ready = !due.isEmpty();
    }

    /** One write that is lost may show only that its connection had died. If the store is away, the lease says so too. */
    private boolean isOnlyTheConnection() {
        boolean first = !lostOne;
        lostOne = true;
        return first;
    }

    /** Frees a batch's keys for the next write. Returns false if the batch had been given up. */
    private boolean end(Batch over) {
        if (!inFlight.removeIf(batch -> batch.number() == over.number())) {
            return false;
        }
        over.editors().forEach(editor -> keysInFlight.remove(editor.key()));
        return true;
    }

    private void retry(Batch batch, @Nullable LockStoreException cause) {
        lastGivenUp = number;
        pace.reset();
        failure = cause;
        backingOff = cause != null;
        for (Editor editor : batch.editors()) {
            soon(editor);
            editor.failed();
        }
    }

    /** Gives up on a write that has taken too long, and ends any pause after a failure. */
    void tick(long now) {
        backingOff = false;
        busy.forEach(this::soon);
        busy.clear();
        endLingersOf(Timing.LINGER);
        endRidesIfDue();
        Batch late = inFlight.isEmpty() ? null : inFlight.get(0);
        if (late != null && now - late.sentAt() >= node.timing.callTimeout()) {
            boolean onlyTheConnection = isOnlyTheConnection();
            for (Batch batch : List.copyOf(inFlight)) {
                end(batch);
                retry(batch, onlyTheConnection ? null : node.calls.silence());
            }
            node.later(() -> node.calls.reconnect(late.sentAt(), now));
        }
        ready = !due.isEmpty();
    }

    /** Forgets all editors, and abandons the writes in flight. The next write's number still settles those. */
    void reset() {
        barriers.forEach(barrier -> node.later(() -> barrier.passed().complete(null)));
        List.of(barriers, inFlight, keysInFlight, due, riders, busy, lingering.keySet())
                .forEach(Collection::clear);
        lastGivenUp = number;
        pace.reset();
        failure = null;
        backingOff = false;
    }

    /** Has changes to write for one key. The {@link Writer} calls it under the {@link Node}'s monitor. */
    interface Editor {
        String key();

        /** The edit to send now, or null if there is nothing left to write. */
        @Nullable
        Edit nextEdit(Session session);

        /** Whether that edit left out changes that may go on lingering. */
        default boolean holdsBack() {
            return false;
        }

        /** The next edit must not hold anything back. */
        default void endLinger() {}

        /** The store has applied or refused that edit. No earlier write of this node can still be applied. */
        void answered(WriteReply.Result result);

        /** Whether that edit had no room for all the changes that there were. */
        default boolean wasFull() {
            return false;
        }

        /** That edit was not answered, and may or may not be applied. The writer will ask for another. */
        default void failed() {}
    }
}
