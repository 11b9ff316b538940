package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.Edit;
import io.namedlocks.store.WriteReply;
import java.util.ArrayList;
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
import org.jspecify.annotations.Nullable;

/**
 * Group commit: one write in flight, which carries every key with news. A distant store that takes writes in order gets
 * several, on different keys, or each request would wait out another's round trip before its own. Guarded by the {@link Node}'s monitor.
 *
 * <p>Writes are numbered, and the store refuses a number that is not its highest yet. So once a write is answered, no
 * earlier one can land, and the records in the answer settle every doubt. Editors say the same thing again until then.
 */
final class Writer {
    private static final int MAX_EDITS = 256;
    private static final int MAX_FLIGHTS = 8;

    /** Below this round trip, fuller writes gain more than earlier ones. */
    private static final long DISTANT = Timing.millis(1) / 2;

    private record Flight(Session session, long number, List<Editor> editors, List<Edit> edits, long sentAt) {}

    /** Waits for each editor to be answered in the write with the given number, or a later one. */
    private record Barrier(Map<Editor, Long> awaited, CompletableFuture<Void> passed) {}

    private final Node node;
    private final Set<Editor> due = new LinkedHashSet<>();

    /** Since when each editor has lingered, the longest first. */
    private final Map<Editor, Long> lingering = new LinkedHashMap<>();

    private final Set<Editor> busy = new LinkedHashSet<>();
    private final List<Barrier> barriers = new ArrayList<>();
    private final List<Flight> flights = new ArrayList<>();
    private final Set<String> keysInFlight = new HashSet<>();
    private int allowedFlights = 1;
    private @Nullable LockStoreException trouble;
    private long number;
    private boolean lingerTimerSet;
    private boolean backingOff;

    /** Whether {@link #flush} may find something to send. Lets most callers skip the monitor. */
    private volatile boolean ready;

    /** Whether a thread is in the loop of {@link #flush}, which a store that answers at once would otherwise recurse into. */
    private boolean sending;

    Writer(Node node) {
        this.node = node;
    }

    /** Has the editor's news sent with the next write. */
    void soon(Editor editor) {
        due.add(editor);
        ready = flights.size() < allowedFlights;
    }

    /** Has the editor's news sent with its next edit, or after {@link Timing#LINGER} at the latest. */
    void linger(Editor editor) {
        if (!lingering.containsKey(editor)) {
            lingering.put(editor, node.scheduler.nanoTime());
            if (!lingerTimerSet) {
                endLingersIn(Timing.LINGER);
            }
        }
    }

    private void endLingersIn(long delay) {
        lingerTimerSet = true;
        var unused = node.scheduler.schedule(
                () -> node.locked(() -> {
                    lingerTimerSet = false;
                    endLingersOf(Timing.LINGER);
                }),
                delay);
    }

    /** Hurries the editors that have lingered this long. Hurrying the others too would break up a node's runs of entries. */
    private void endLingersOf(long length) {
        long now = node.scheduler.nanoTime();
        for (var held = lingering.entrySet().iterator(); held.hasNext(); ) {
            Map.Entry<Editor, Long> next = held.next();
            long left = next.getValue() + length - now;
            if (left > 0) {
                endLingersIn(left);
                return;
            }
            next.getKey().hurry();
            soon(next.getKey());
            held.remove();
        }
    }

    /** Drops an editor that has nothing more to say. */
    void forget(Editor editor) {
        due.remove(editor);
        lingering.remove(editor);
        busy.remove(editor);
        written(editor, Long.MAX_VALUE);
    }

    /** Completes once all the news that there is now has been written. */
    CompletableFuture<Void> barrier() {
        endLingersOf(0);
        Barrier barrier = new Barrier(new HashMap<>(), new CompletableFuture<>());
        flights.forEach(flight ->
                flight.editors().forEach(editor -> barrier.awaited().put(editor, flight.number())));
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
                barriers.remove(i);
                node.later(() -> barrier.passed().complete(null));
            }
        }
    }

    /** Why the last write failed, while there is still something to write. */
    @Nullable
    LockStoreException trouble() {
        return flights.isEmpty() && due.isEmpty() ? null : trouble;
    }

    /** Called outside the monitor. */
    void flush() {
        boolean mine = false;
        while (mine || ready) {
            Flight next;
            List<Runnable> work;
            synchronized (node) {
                if (sending && !mine) {
                    return;
                }
                sending = false; // Stays so if boarding fails, as it may for want of memory.
                next = board();
                sending = next != null;
                work = node.takeDeferred();
            }
            mine = next != null;
            if (next != null) {
                var unused = StoreCalls.start(() -> node.store.write(next.session().id, next.number(), next.edits()))
                        .whenComplete((reply, cause) -> node.answered(() -> landed(next, reply, cause)));
            }
            work.forEach(Node::runSafely);
        }
    }

    private @Nullable Flight board() {
        ready = false;
        Session session = node.session;
        if (flights.size() >= allowedFlights || backingOff || session == null || due.isEmpty()) {
            return null;
        }
        List<Editor> boarding = new ArrayList<>();
        for (Iterator<Editor> waiting = due.iterator(); waiting.hasNext() && boarding.size() < MAX_EDITS; ) {
            Editor editor = waiting.next();
            if (keysInFlight.add(editor.key())) {
                waiting.remove();
                boarding.add(editor);
            }
        }
        List<Editor> editors = new ArrayList<>(boarding.size());
        List<Edit> edits = new ArrayList<>(boarding.size());
        for (Editor editor : boarding) {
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
            ready = !boarding.isEmpty() && !due.isEmpty();
            return null;
        }
        Flight flight = new Flight(session, ++number, editors, edits, node.scheduler.nanoTime());
        flights.add(flight);
        ready = false;
        return flight;
    }

    private void landed(Flight landed, @Nullable WriteReply reply, @Nullable Throwable cause) {
        if (!end(landed)) {
            return;
        }
        if (reply == null) {
            doubt(landed, node.calls.failure(Objects.requireNonNull(cause)));
        } else if (reply.status() == WriteReply.Status.NO_LEASE) {
            landed.session().end();
            doubt(landed, node.calls.problem("has ended this node's lease", null));
        } else if (reply.status() == WriteReply.Status.OLD_NUMBER) {
            doubt(landed, null);
        } else {
            trouble = null;
            boolean distant = node.scheduler.nanoTime() - landed.sentAt() >= DISTANT;
            allowedFlights = distant && node.store.pipelinesWrites() ? MAX_FLIGHTS : 1;
            for (int i = 0; i < landed.editors().size(); i++) {
                Editor editor = landed.editors().get(i);
                WriteReply.Result result = reply.results().get(i);
                if (result.outcome() == WriteReply.Outcome.BUSY) {
                    busy.add(editor);
                    editor.doubted();
                } else {
                    editor.answered(result);
                }
                written(editor, landed.number());
            }
        }
        ready = !due.isEmpty();
    }

    /** Frees a flight's keys for the next write. Returns false if the flight had been given up. */
    private boolean end(Flight over) {
        if (!flights.removeIf(flight -> flight.number() == over.number())) {
            return false;
        }
        over.editors().forEach(editor -> keysInFlight.remove(editor.key()));
        return true;
    }

    private void giveUpFlights(@Nullable LockStoreException failure) {
        for (Flight flight : List.copyOf(flights)) {
            end(flight);
            doubt(flight, failure);
        }
    }

    private void doubt(Flight failed, @Nullable LockStoreException failure) {
        allowedFlights = 1;
        trouble = failure;
        backingOff = failure != null;
        for (Editor editor : failed.editors()) {
            soon(editor);
            editor.doubted();
        }
    }

    /** Gives up on a write that has taken too long, and ends any pause after a failure. */
    void tick(long now) {
        backingOff = false;
        busy.forEach(this::soon);
        busy.clear();
        Flight late = flights.isEmpty() ? null : flights.get(0);
        if (late != null && now - late.sentAt() >= node.timing.callTimeout()) {
            giveUpFlights(node.calls.silence());
            node.later(() -> node.calls.reconnect(late.sentAt(), now));
        }
        ready = !due.isEmpty();
    }

    /** Abandons the writes in flight, whose session is over. */
    void sessionChanged() {
        giveUpFlights(null);
        backingOff = false;
        barriers.forEach(barrier -> node.later(() -> barrier.passed().complete(null)));
        barriers.clear();
        ready = !due.isEmpty();
    }
}
