package io.namedlocks.internal.cluster;

import io.namedlocks.internal.cluster.ClusterTicket.Stage;
import io.namedlocks.internal.cluster.Writer.Editor;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.WriteReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns this node's changes to one name's queue into edits: new tickets, removals and steals. It has at most one edit in
 * flight, and keeps each removal until the store has confirmed it. Guarded by the {@link Node}'s monitor.
 */
final class QueueEditor implements Editor {
    /** After this many lost races an edit stops naming a version, or a busy record could starve it. */
    private static final int MAX_REFUSALS = 3;

    private final Node node;
    private final ClusterQueue queue;
    private final OwnTickets own;

    /** The ids of the entries to remove, each with the release that waits for it, if one does. */
    private final Map<String, @Nullable CompletableFuture<Void>> removals = new LinkedHashMap<>(2);

    /** The removals in the edit that is in flight; null if none is. */
    private @Nullable List<String> inFlight;

    /** How many edits in a row the store has refused. */
    private int refusals;

    private List<String> toAsk = List.of();
    private boolean full;
    private boolean refreshDue;
    private boolean lingerEnded;

    /** Null until a caller releases while this node has other tickets. */
    private @Nullable Returns returns;

    QueueEditor(Node node, ClusterQueue queue, OwnTickets own) {
        this.node = node;
        this.queue = queue;
        this.own = own;
    }

    @Override
    public String key() {
        return queue.key;
    }

    void sendSoon() {
        node.writer.soon(this);
    }

    void linger() {
        node.writer.linger(this);
    }

    void ride() {
        node.writer.ride(this, Timing.RIDE);
    }

    void awaitReturns() {
        node.writer.ride(this, Returns.patience(node.writer.isQuick()));
    }

    /** Plans the write of a new ticket, which is in no hurry if it {@code waits} behind others of this node. */
    void noteRequest(ClusterTicket ticket, boolean waits) {
        boolean awaited = returns != null && returns.areAwaited();
        boolean othersAway = returns != null && returns.noteRequest(node.scheduler.nanoTime());
        if (waits) {
            linger();
        }
        if (awaited && othersAway && !ticket.isTry() && !ticket.isThief()) {
            awaitReturns();
        } else if (awaited || !waits) {
            lingerEnded = lingerEnded || awaited;
            sendSoon();
        }
    }

    /** Returns whether to {@link #awaitReturns}. A caller that is alone on this node is not followed. */
    boolean noteRelease(ClusterTicket released) {
        if (returns == null && !own.isEmpty()) {
            returns = new Returns();
        }
        if (returns == null) {
            return false;
        }
        long now = node.scheduler.nanoTime();
        return (!own.isEmpty() || returns.isAnyAway(now))
                && returns.noteRelease(now, released.lazy && isTimeToSend(), node.writer.isQuick());
    }

    /**
     * Whether a turn is over, and requests that go now would sit closer to this node's other waiters than by lingering towards those.
     * In a queue that takes longer than a linger, runs of entries would never meet if all of them lingered, or none.
     */
    private boolean isTimeToSend() {
        return own.sent().size() == own.queued() && (own.queued() == 0 || queue.turnsBehind() < queue.turnsAhead());
    }

    /** Alerts other nodes by the next edit. */
    void ask(List<String> nodes) {
        toAsk = nodes;
        refresh();
    }

    /** Asks for the record by a write, whose answer is never out of date. */
    void refresh() {
        refreshDue = true;
        sendSoon();
    }

    /** Has an entry removed by the next edit, and {@code confirmation} completed once that is answered or has failed. */
    void remove(String id, @Nullable CompletableFuture<Void> confirmation) {
        removals.put(id, confirmation);
    }

    boolean isRemoving(Entry entry) {
        return removals.containsKey(entry.id());
    }

    boolean hasRemovals() {
        return !removals.isEmpty();
    }

    boolean isIdle() {
        return removals.isEmpty() && inFlight == null && !refreshDue;
    }

    @Override
    public @Nullable Edit nextEdit(Session session) {
        if (returns != null) {
            returns.noteWrite();
        }
        full = removals.size() > Edit.MAX_CHANGES;
        List<String> gone =
                full ? removals.keySet().stream().limit(Edit.MAX_CHANGES).toList() : List.copyOf(removals.keySet());
        Supplier<String> newIds = () -> node.newEntryId(session);
        Entry thief = queue.waitingThief();
        // Nodes of release 0.1.0 don't help a thief and can win every race, so this node's own changes get a turn too.
        Edit edit = thief == null || refusals % MAX_REFUSALS == MAX_REFUSALS - 1
                ? ordinaryEdit(session, gone, newIds)
                : null;
        if (edit == null && thief != null) {
            edit = Steals.move(key(), queue.version(), queue.entries(), gone, thief, newIds);
        }
        inFlight = edit == null ? null : gone;
        refreshDue = false;
        queue.forgetIfIdle();
        return edit;
    }

    private @Nullable Edit ordinaryEdit(Session session, List<String> gone, Supplier<String> newIds) {
        if (!holdsBack()) {
            own.send(newIds);
            lingerEnded = false;
        }
        ClusterTicket attempt = own.sentTry();
        ClusterTicket conditional =
                attempt != null && (attempt.refusals < MAX_REFUSALS || queue.doubt != null) ? attempt : null;
        List<Entry> puts = new ArrayList<>(1);
        for (ClusterTicket ticket : own.sent()) {
            if (ticket != conditional && (ticket.stage == Stage.SENT || ticket.outdated)) {
                ticket.outdated = false;
                puts.add(Payloads.request(ticket, session.id, node.encodedName));
            }
        }
        boolean nothingElse = puts.isEmpty() && gone.isEmpty();
        if (conditional != null && nothingElse && queue.doubt == null) {
            // On its own, because a refusal would hold back whatever travelled with it.
            conditional.refusals += conditional.permits() > 1 ? 1 : 0;
            puts.add(Payloads.request(conditional, session.id, node.encodedName));
            return new Edit(key(), queue.version(), gone, puts, List.of());
        }
        List<String> alerts = refreshDue
                ? Stream.concat(Steals.markedNodes(queue.entries()).stream(), toAsk.stream())
                        .distinct()
                        .toList()
                : List.of();
        toAsk = List.of(); // If this edit is lost, their entries' age makes them answer.
        return nothingElse && !refreshDue ? null : new Edit(key(), Edit.ANY_VERSION, gone, puts, alerts);
    }

    /** New waiters gain nothing before this node's earlier ones have had their turn, and sent after that they sit together. */
    @Override
    public boolean holdsBack() {
        return !lingerEnded
                && own.queued() > 0
                && own.hasRoomForUnsent()
                && !own.mustSendNow()
                && own.urgent().isEmpty();
    }

    @Override
    public void endLinger() {
        lingerEnded = true;
    }

    @Override
    public void answered(WriteReply.Result result) {
        List<String> removed = Objects.requireNonNull(inFlight);
        inFlight = null;
        refusals = result.outcome() == WriteReply.Outcome.REFUSED ? refusals + 1 : 0;
        if (refusals == 0) {
            for (String id : removed) {
                confirm(removals.get(id));
                removals.remove(id);
            }
        }
        queue.onAnswer(result.record());
        if (!result.record().readable()) {
            abandonRemovals();
        }
        if (own.unanswered() > 0 || !own.urgent().isEmpty() || ((refusals > 0 || full) && !removals.isEmpty())) {
            sendSoon();
        }
        queue.scheduleNext();
    }

    @Override
    public boolean wasFull() {
        return full;
    }

    @Override
    public void failed() {
        inFlight = null;
        refreshDue = true;
        removals.values().forEach(this::confirm);
    }

    /** Forgets the removals. Their entries end with their session, or show as orphans in the next record. */
    void reset() {
        abandonRemovals();
        inFlight = null;
        refusals = 0;
        refreshDue = false;
    }

    private void abandonRemovals() {
        removals.values().forEach(this::confirm);
        removals.clear();
    }

    /** Lets a releasing caller go on. */
    private void confirm(@Nullable CompletableFuture<Void> release) {
        if (release != null) {
            node.later(() -> release.complete(null));
        }
    }
}
