package io.namedlocks.internal.cluster;

import io.namedlocks.LockInfo;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockMode;
import io.namedlocks.LockStoreException;
import io.namedlocks.internal.cluster.ClusterTicket.Stage;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.LockTable.Admission;
import io.namedlocks.internal.engine.Messages;
import io.namedlocks.internal.engine.Summary;
import io.namedlocks.internal.engine.Ticket;
import io.namedlocks.spi.QueueState;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This node's part in one name's queue: it writes its tickets and removals, and grants from the newest record that it has
 * seen. Guarded by the {@link Node}'s monitor, and kept only while it has tickets or removals.
 *
 * <p><b>Why a stale record is enough.</b> Entries ahead of a ticket only ever leave. So if the rule admits the ticket in
 * any record that shows it, less the entries that this node has itself given up, it admits it now. That is also the local
 * hand-off. A steal is the one thing that puts an entry ahead of others, and it puts marks ahead of itself, which only
 * the marked nodes remove.
 */
final class ClusterQueue implements Editor {
    /** After this many lost races a shared "if available" request stops naming a version, or busy readers could starve it. */
    private static final int MAX_REFUSALS = 3;

    /** A store rewrites the record for each removal, so very many in one edit would keep it busy for long. */
    private static final int MAX_REMOVALS = 256;

    /** A grant later than this after its request corrects the entry's time. */
    private static final long NOTABLE_WAIT = Timing.millis(50);

    final OwnTickets own = new OwnTickets();
    private final Node node;
    private final String name;
    private final String key;

    /** The ids of the entries to remove, each with the release that waits for it, if one does. */
    private final Map<String, @Nullable CompletableFuture<Void>> removals = new LinkedHashMap<>(2);

    private List<Entry> view = List.of();
    private long newestVersion;
    private long changedAt;
    private boolean absent = true;

    /** The removals in the edit that is in flight; null if none is. */
    private @Nullable List<String> inFlight;

    private boolean lastRefused;
    private boolean mustLook;
    private boolean hurried;

    ClusterQueue(Node node, String name) {
        this.node = node;
        this.name = name;
        this.key = Queues.keyOf(name);
    }

    @Override
    public String key() {
        return key;
    }

    // Requests

    Admission enqueue(ClusterTicket ticket) {
        boolean blocked = isBlockedHere(ticket);
        if (blocked && ticket.isTry()) {
            return Admission.SKIPPED;
        }
        ticket.queue = this;
        own.add(ticket);
        if (blocked && !ticket.isThief()) {
            ticket.hold().markContended();
            node.writer.linger(this);
        } else {
            node.writer.soon(this);
        }
        return Admission.QUEUED;
    }

    private boolean isBlockedHere(ClusterTicket ticket) {
        return !own.admit(ticket.mode()) && node.session != null && node.session.isValid();
    }

    /** Whether the ticket is known to have no turn before the present holders leave. */
    boolean isBlocked(ClusterTicket ticket) {
        return !ticket.isThief()
                && !ticket.isTry()
                && (ticket.stage == Stage.PLACED || (ticket.stage == Stage.UNSENT && isBlockedHere(ticket)));
    }

    /** Releases or withdraws a ticket. */
    void remove(ClusterTicket ticket) {
        Stage stage = ticket.stage;
        drop(ticket);
        grantAdmitted();
        if (stage == Stage.GRANTED && own.heldMode() == ticket.mode()) {
            // To other nodes the name is held just as it was, so neither the caller nor the store needs to hurry.
            node.writer.linger(this);
        } else if (stage != Stage.UNSENT) {
            if (stage == Stage.GRANTED && node.writer.trouble() == null) {
                ticket.released = new CompletableFuture<>();
                removals.put(ticket.id, ticket.released);
            }
            node.writer.soon(this);
        }
        if (own.mustSendNow()) {
            node.writer.soon(this);
        }
        forgetIfIdle();
    }

    /** Takes a ticket out, and notes the removal of its entry if it may have one. */
    private void drop(ClusterTicket ticket) {
        if (ticket.stage != Stage.UNSENT) {
            removals.put(ticket.id, null);
        }
        own.remove(ticket);
        ticket.queue = null;
    }

    private void evict(ClusterTicket holder, Reason reason) {
        holder.revoke(reason);
        drop(holder);
        node.later(holder::announceLoss);
    }

    private void skip(ClusterTicket ticket) {
        drop(ticket);
        node.later(ticket::announceSkip);
    }

    // Writing

    @Override
    public @Nullable Edit nextEdit(Session session) {
        List<String> gone = removals.size() <= MAX_REMOVALS
                ? List.copyOf(removals.keySet())
                : removals.keySet().stream().limit(MAX_REMOVALS).toList();
        Supplier<String> newIds = () -> node.newEntryId(session);
        ClusterTicket thief = own.thief();
        // A thief that keeps losing its race takes turns with the other news.
        boolean othersFirst =
                lastRefused && (!gone.isEmpty() || own.unanswered() > 0 || (own.hasRoomForUnsent() && !holdsBack()));
        Edit edit = thief == null || othersFirst
                ? ordinaryEdit(session, gone, newIds)
                : Steals.jump(key, newestVersion, view, gone, thief.id, newIds);
        inFlight = edit == null ? null : gone;
        mustLook = false;
        forgetIfIdle();
        return edit;
    }

    private @Nullable Edit ordinaryEdit(Session session, List<String> gone, Supplier<String> newIds) {
        if (!holdsBack()) {
            own.send(newIds);
            hurried = false;
        }
        ClusterTicket attempt = own.attempt();
        ClusterTicket conditional = attempt != null && attempt.refusals < MAX_REFUSALS ? attempt : null;
        List<Entry> puts = new ArrayList<>(1);
        for (ClusterTicket ticket : own.sent()) {
            if (ticket != conditional && (ticket.stage == Stage.SENT || ticket.outdated)) {
                ticket.outdated = false;
                puts.add(entryOf(ticket, session));
            }
        }
        boolean nothingElse = puts.isEmpty() && gone.isEmpty();
        if (conditional != null && nothingElse) {
            // On its own, because a refusal would hold back whatever travelled with it.
            conditional.refusals += conditional.mode() == LockMode.SHARED ? 1 : 0;
            long expected = absent ? StoreRecord.ABSENT : newestVersion;
            return new Edit(key, expected, List.of(), List.of(entryOf(conditional, session)), List.of());
        }
        List<String> alerts = mustLook ? Steals.markedNodes(view) : List.of();
        return nothingElse && !mustLook ? null : new Edit(key, Edit.ANY_VERSION, gone, puts, alerts);
    }

    /** New waiters gain nothing before this node's earlier ones have had their turn, and sent after that they sit together. */
    @Override
    public boolean holdsBack() {
        return !hurried
                && own.placed() > 0
                && own.hasRoomForUnsent()
                && !own.mustSendNow()
                && own.urgent().isEmpty();
    }

    @Override
    public void hurry() {
        hurried = true;
    }

    private Entry entryOf(ClusterTicket ticket, Session session) {
        Hold hold = ticket.hold();
        String payload = Payloads.request(ticket.mode(), hold.since().toEpochMilli(), node.encodedName, hold.owner());
        return new Entry(ticket.id, session.id, 0, ticket.mode() == LockMode.SHARED, Entry.NEVER, payload);
    }

    @Override
    public void answered(WriteReply.Result result) {
        List<String> removed = Objects.requireNonNull(inFlight);
        inFlight = null;
        StoreRecord record = result.record();
        lastRefused = result.outcome() == WriteReply.Outcome.REFUSED;
        if (!lastRefused) {
            for (String id : removed) {
                confirm(removals.remove(id));
            }
        }
        if (!Payloads.isKnown(record)) {
            refuseWaiters(record);
        } else if (record.entries().isEmpty() || record.version() >= newestVersion) {
            adopt(record);
        }
        skipRefusedTries();
        if (own.unanswered() > 0 || ((lastRefused || removed.size() == MAX_REMOVALS) && !removals.isEmpty())) {
            node.writer.soon(this);
        }
        settle();
    }

    private void skipRefusedTries() {
        ClusterTicket attempt = own.attempt();
        if (attempt != null && !Queues.admits(remaining(), attempt.mode())) {
            skip(attempt);
            var unused = removals.remove(attempt.id); // The answer shows no entry for it, and none can land now.
        }
        for (ClusterTicket ticket : own.urgent()) {
            if (ticket.isTry() && isBlockedHere(ticket)) {
                skip(ticket);
            }
        }
    }

    /** The record as it will be once this node's removals have landed. */
    private List<Entry> remaining() {
        return removals.isEmpty()
                ? view
                : view.stream()
                        .filter(entry -> !removals.containsKey(entry.id()))
                        .toList();
    }

    @Override
    public void doubted() {
        inFlight = null;
        mustLook = true;
        removals.values().forEach(this::confirm);
    }

    /** Lets a releasing caller go on. */
    private void confirm(@Nullable CompletableFuture<Void> release) {
        if (release != null) {
            node.later(() -> release.complete(null));
        }
    }

    /** Fails the waiting tickets, because the record is in a format that this version does not know. */
    private void refuseWaiters(StoreRecord record) {
        LockStoreException cause = node.calls.problem(
                "holds this lock in a format that this version does not know, and it is left as it is."
                        + " Upgrade this node, or remove the record if it is damaged.",
                null);
        for (ClusterTicket ticket : own.all()) {
            if (ticket.stage != Stage.GRANTED) {
                drop(ticket);
                node.later(() -> ticket.hold().fail(Messages.storeFailed(name, cause)));
                node.writer.soon(this);
            }
        }
        if (!record.readable()) {
            abandonRemovals();
        }
    }

    private void abandonRemovals() {
        removals.values().forEach(this::confirm);
        removals.clear();
    }

    // Learning

    /** Takes a record from a wake-up or a read. It may be older than what this node's own writes have shown. */
    void heard(StoreRecord record) {
        boolean known = Payloads.isKnown(record);
        if (known && record.version() > newestVersion) {
            adopt(record);
        } else if (own.placed() > 0 && (record.entries().isEmpty() || !known)) {
            look();
        }
        settle();
    }

    /** As {@link #heard}, for a waiter's regular read, which also reminds the nodes whose marks are in its way. */
    void reread(StoreRecord record) {
        heard(record);
        if (node.scheduler.nanoTime() - changedAt >= Timing.REREAD
                && !Steals.markedNodes(view).isEmpty()) {
            changedAt = node.scheduler.nanoTime();
            look();
        }
    }

    /** Asks for the record by a write, whose answer is never out of date. */
    void look() {
        mustLook = true;
        node.writer.soon(this);
    }

    private void adopt(StoreRecord record) {
        Session session = node.session;
        if (session == null) {
            return;
        }
        if (record.version() != newestVersion) {
            changedAt = node.scheduler.nanoTime();
        }
        view = record.entries();
        absent = view.isEmpty();
        newestVersion = Math.max(newestVersion, record.version());
        List<ClusterTicket> arrived = new ArrayList<>(1);
        int present = 0;
        for (Entry entry : view) {
            ClusterTicket ticket = own.byId(entry.id());
            if (ticket != null) {
                present++;
                if (ticket.stage == Stage.SENT) {
                    own.move(ticket, Stage.PLACED);
                    arrived.add(ticket);
                }
                ticket.jumped |= ticket.isThief() && Steals.isAtHead(view, ticket.id);
            } else if (entry.node().equals(session.id) && !removals.containsKey(entry.id())) {
                removeStray(entry);
            }
        }
        if (present < own.sent().size() - own.unanswered()) {
            recoverMissing();
        }
        grantAdmitted();
        for (ClusterTicket ticket : arrived) {
            if (ticket.stage == Stage.PLACED && session.isValid()) {
                ticket.hold().markContended();
                if (ticket.isTry()) {
                    skip(ticket);
                    node.writer.soon(this);
                }
            }
        }
    }

    /** Removes an entry of this node that has no ticket. If it is a mark, its holders go first. */
    private void removeStray(Entry entry) {
        if (Payloads.isMark(entry)) {
            String target = Payloads.targetOf(entry);
            ClusterTicket targeted = own.byId(target);
            if (target.isEmpty()) {
                own.holders().forEach(holder -> evict(holder, Reason.STOLEN));
            } else if (targeted != null) {
                evict(targeted, Reason.EVICTED);
            }
        }
        removals.put(entry.id(), null);
        node.writer.soon(this);
    }

    /** The store has dropped entries of this node, as it does once a lease has ended. Holders have lost; waiters queue again. */
    private void recoverMissing() {
        Set<String> present = view.stream().map(Entry::id).collect(Collectors.toSet());
        for (ClusterTicket ticket : List.copyOf(own.sent())) {
            if (ticket.stage == Stage.GRANTED && !present.contains(ticket.id)) {
                evict(ticket, Reason.LEASE_EXPIRED);
            } else if (ticket.stage == Stage.PLACED && !present.contains(ticket.id)) {
                own.move(ticket, Stage.SENT);
                ticket.jumped = false;
            }
        }
        node.writer.soon(this);
    }

    private void grantAdmitted() {
        Session session = node.session;
        if (own.placed() == 0 || session == null || !session.isValid()) {
            return;
        }
        for (Entry entry : Queues.front(view, candidate -> removals.containsKey(candidate.id()))) {
            ClusterTicket ticket = own.byId(entry.id());
            if (ticket != null && ticket.stage == Stage.PLACED) {
                own.move(ticket, Stage.GRANTED);
                ticket.session = session;
                ticket.grant(entry.stamp());
                node.later(ticket::announceGrant);
                if (ticket.hold().contended() && ticket.hold().age() > NOTABLE_WAIT) {
                    ticket.outdated = true;
                    node.writer.linger(this);
                }
            }
        }
    }

    /** Plans the next write and the next read. A lone holder never reads again, and needs no record. */
    private void settle() {
        if (own.mustSendNow() || own.thief() != null) {
            node.writer.soon(this);
        } else if (own.hasRoomForUnsent()) {
            node.writer.linger(this);
        }
        if (own.placed() > 0) {
            node.poller.watch(this, turnsAhead(), changedAt);
        } else {
            node.poller.forget(this);
            view = own.unanswered() == 0 ? List.of() : view;
        }
        forgetIfIdle();
    }

    /** How many runs of other nodes' entries stand before this node's first waiter. */
    private int turnsAhead() {
        int turns = 0;
        String last = "";
        for (Entry entry : view) {
            ClusterTicket ticket = own.byId(entry.id());
            if (ticket != null && ticket.stage == Stage.PLACED) {
                break;
            }
            if (ticket == null
                    && !removals.containsKey(entry.id())
                    && !entry.node().equals(last)) {
                turns++;
            }
            last = entry.node();
        }
        return turns;
    }

    private void forgetIfIdle() {
        if (own.isEmpty() && removals.isEmpty() && inFlight == null && !mustLook) {
            node.names.remove(name, this);
            node.writer.forget(this);
            node.poller.forget(this);
        }
    }

    /** Starts over after the session has ended: holders have lost, and waiters queue again in their order. */
    void sessionEnded() {
        own.holders().forEach(holder -> evict(holder, Reason.LEASE_EXPIRED));
        List<ClusterTicket> waiters = own.all();
        waiters.forEach(own::remove);
        for (ClusterTicket waiter : waiters) {
            waiter.jumped = false;
            own.add(waiter);
        }
        abandonRemovals();
        newestVersion = StoreRecord.ABSENT;
        absent = true;
        lastRefused = false;
        mustLook = false;
        settle();
    }

    Summary summary() {
        QueueState stored = Queues.stateOf(name, remaining());
        List<LockInfo> held = stored.held().isEmpty()
                ? own.holders().stream().map(Ticket::info).toList()
                : stored.held();
        return new Summary(held, stored.pending().size() + own.unsent().size() + own.unanswered());
    }
}
