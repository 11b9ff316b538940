package io.namedlocks.internal.cluster;

import io.namedlocks.LockInfo;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockStoreException;
import io.namedlocks.internal.cluster.ClusterTicket.Stage;
import io.namedlocks.internal.engine.GrantRule;
import io.namedlocks.internal.engine.LockTable.Admission;
import io.namedlocks.internal.engine.LockTable.Summary;
import io.namedlocks.internal.engine.Messages;
import io.namedlocks.internal.engine.Ticket;
import io.namedlocks.spi.QueueState;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One name's queue as this node sees it: it grants, skips and evicts this node's tickets by the newest record that it has
 * seen. Its {@link QueueEditor} does the writing. Guarded by the {@link Node}'s monitor, and kept only while it has tickets
 * or something to write.
 *
 * <p><b>Why a stale record is enough.</b> Entries ahead of a ticket only ever leave. So if the rule admits the ticket in
 * any record that shows it, less the entries that this node has itself given up, it admits it now. That is also the local
 * hand-off. A steal is the one thing that puts an entry ahead of others, and it puts marks ahead of itself, which only
 * the marked nodes remove.
 */
final class ClusterQueue {
    /** A grant later than this after its request corrects the entry's time. */
    private static final long LONG_WAIT = Timing.millis(50);

    final OwnTickets own;
    final QueueEditor editor;
    final String key;

    /** The request that waits to learn whether it is to be turned away. */
    @Nullable
    Doubt doubt;

    private final Node node;
    private final String name;

    private List<Entry> entries = List.of();
    private boolean absent = true;

    /** The highest version seen. It outlasts an absent record, so that a late wake-up is still known to be old. */
    private long newestVersion;

    private long changedAt;

    /** Whether any ticket so far has had {@code maxWaiters}. */
    private boolean limitsWaiters;

    /** Whether any entry so far has had permits, so that each release may make room. */
    private boolean countsHolders;

    /** The session under which the tickets were sent. */
    private @Nullable Session sentUnder;

    ClusterQueue(Node node, String name) {
        this.node = node;
        this.name = name;
        this.sentUnder = node.session;
        this.key = Queues.keyOf(name);
        this.own = new OwnTickets();
        this.editor = new QueueEditor(node, this, own);
    }

    List<Entry> entries() {
        return entries;
    }

    long version() {
        return absent ? StoreRecord.ABSENT : newestVersion;
    }

    /** The record as it will be once this node's removals are written. */
    private List<Entry> remaining() {
        return editor.hasRemovals()
                ? entries.stream().filter(entry -> !editor.isRemoving(entry)).toList()
                : entries;
    }

    @Nullable
    Entry waitingThief() {
        return Steals.waitingThief(entries, editor::isRemoving);
    }

    Summary summary() {
        QueueState stored = Queues.stateOf(name, remaining());
        List<LockInfo> held = stored.held().isEmpty()
                ? own.holders().stream().map(Ticket::info).toList()
                : stored.held();
        return new Summary(held, stored.pending().size() + own.unsent().size() + own.unanswered());
    }

    // Requests

    Admission enqueue(ClusterTicket ticket) {
        boolean blocked = isBlockedLocally(ticket);
        if (blocked && ticket.isTry()) {
            return Admission.SKIPPED;
        }
        if (ticket.maxWaiters() < Integer.MAX_VALUE && !ticket.isThief() && !ticket.isTry()) {
            limitsWaiters = true;
            if (own.isFullFor(ticket)) {
                node.later(ticket::announceRefusal);
                return Admission.QUEUED;
            }
        }
        node.releases.choose(ticket, own.sent().size() + own.unsent().size(), node.store);
        own.add(ticket);
        ticket.queue = this;
        boolean waits = blocked && !ticket.isThief();
        if (waits) {
            ticket.hold().markContended();
        }
        editor.noteRequest(ticket, waits);
        ticket.accepted = true;
        return Admission.QUEUED;
    }

    private boolean isBlockedLocally(ClusterTicket ticket) {
        return !own.admit(ticket) && node.session != null && node.session.isValid();
    }

    /** Whether the ticket is known to have no turn before a present holder leaves. */
    boolean isBlocked(ClusterTicket ticket) {
        return !ticket.isThief()
                && !ticket.isTry()
                && (ticket.stage == Stage.QUEUED || (ticket.stage == Stage.UNSENT && isBlockedLocally(ticket)));
    }

    /** Releases or withdraws a ticket. */
    void remove(ClusterTicket ticket) {
        Stage stage = ticket.stage;
        drop(ticket);
        grantAdmitted();
        if (stage == Stage.GRANTED && editor.noteRelease(ticket)) {
            editor.awaitReturns();
            return;
        }
        if (stage == Stage.GRANTED && isUnseenByOthers(ticket)) {
            editor.linger();
        } else if (stage == Stage.GRANTED && ticket.lazy && own.isEmpty() && !node.releases.contested.contains(name)) {
            editor.ride();
        } else if (stage != Stage.UNSENT) {
            if ((stage == Stage.GRANTED || ticket.early) && !ticket.lazy && node.writer.failure() == null) {
                CompletableFuture<Void> released = new CompletableFuture<>();
                editor.remove(ticket.id, released);
                ticket.released = released; // Last, or an error could leave its caller a future that nobody completes.
            }
            editor.sendSoon();
        }
        if (own.mustSendNow()) {
            editor.sendSoon();
        }
        forgetIfIdle();
    }

    /** Whether to other nodes the name is held just as before a release, so that neither its caller nor the store need hurry. */
    private boolean isUnseenByOthers(ClusterTicket released) {
        int permits = released.permits();
        return own.holdsWith(permits) && (permits == 1 || (permits == GrantRule.UNLIMITED && !countsHolders));
    }

    /**
     * Takes a ticket out, and notes the removal of its entry if it may have one. A {@link #rebuild} finds only the tickets that
     * are in {@link #own}, so nothing that can fail comes after a ticket has left it.
     */
    private void drop(ClusterTicket ticket) {
        if (ticket.stage != Stage.UNSENT) {
            editor.remove(ticket.id, null);
        }
        node.releases.forget(ticket);
        if (doubt != null && doubt.ticket() == ticket) {
            doubt = null;
        }
        own.remove(ticket);
        ticket.queue = null;
    }

    /** Withdraws the early tickets from this one on. A hold that waits must not keep names that come later in the order. */
    private static void takeBack(@Nullable Ticket first) {
        for (Ticket next = first; next instanceof ClusterTicket ticket && ticket.early; next = next.next()) {
            ClusterQueue queue = ticket.queue;
            if (queue != null) {
                queue.editor.sendSoon();
                queue.drop(ticket);
            }
            ticket.forget();
        }
    }

    /** Makes a ticket's release a confirmed one, and has its entry say so. */
    void confirmReleaseOf(ClusterTicket ticket) {
        node.releases.forget(ticket);
        ticket.lazy = false;
        ticket.outdated = ticket.stage != Stage.UNSENT;
        editor.sendSoon();
    }

    /** Another node may be waiting to learn whether this one's entries still hold. */
    void answerDoubt() {
        node.releases.noteQuestion();
        own.sent().stream().filter(ticket -> ticket.lazy).forEach(this::confirmReleaseOf);
        if (editor.hasRemovals()) {
            editor.sendSoon();
        }
    }

    /** A wake-up with no news is an alert. One that is missed here is sent again, and comes with the next renewal too. */
    boolean isAlert(@Nullable StoreRecord record) {
        return record == null ? own.queued() == 0 : record.version() == newestVersion;
    }

    private void evict(ClusterTicket holder, Reason reason) {
        if (holder.early || holder.queue == null) {
            takeBack(holder);
            return;
        }
        holder.revoke(reason);
        node.later(holder::announceLoss);
        drop(holder);
    }

    private void skip(ClusterTicket ticket) {
        node.later(ticket::announceSkip);
        drop(ticket);
    }

    // Records

    /** Takes the record that answers this node's own edit. No earlier edit can still be applied. */
    void onAnswer(StoreRecord record) {
        if (!Payloads.isKnown(record)) {
            entries = List.of();
            failWaiters(node.calls.problem(
                    "holds this lock in a format that this version does not know, and it is left as it is."
                            + " Upgrade this node, or remove the record if it is damaged.",
                    null));
        } else if (record.entries().isEmpty() || record.version() >= newestVersion) {
            follow(record);
        }
        ClusterTicket refused = own.sentTry();
        if (refused != null) {
            decide(refused);
        }
        for (ClusterTicket ticket : own.urgent()) {
            if (ticket.isTry() && isBlockedLocally(ticket)) {
                skip(ticket);
            }
        }
    }

    /** Skips an "if available" ticket that has no entry, or has it sent again. */
    private void decide(ClusterTicket refused) {
        if (Queues.admits(remaining(), refused.permits())) {
            doubt = null;
            editor.sendSoon();
        } else if (!isInDoubt(refused)) {
            own.move(refused, Stage.UNSENT); // There is no entry to remove.
            skip(refused);
        }
    }

    private void refusePastMaxWaiters() {
        List<ClusterTicket> excess = own.queued() == 0 ? List.of() : own.pastMaxWaiters(own.all());
        if (excess.isEmpty()) {
            doubt = null;
        } else if (!isInDoubt(excess.get(0))) {
            for (ClusterTicket ticket : excess) {
                node.later(ticket::announceRefusal);
                drop(ticket);
                editor.sendSoon();
            }
        }
    }

    private boolean isInDoubt(ClusterTicket ticket) {
        if (doubt == null || doubt.ticket() != ticket) {
            doubt = Doubt.of(ticket, remaining(), node);
            if (doubt != null) {
                editor.ask(doubt.nodes());
            }
        } else if (doubt.isSettledBy(entries, node)) {
            doubt = null;
        }
        return doubt != null;
    }

    private void failWaiters(LockStoreException cause) {
        for (ClusterTicket ticket : own.all()) {
            if (ticket.stage != Stage.GRANTED) {
                node.later(() -> ticket.hold().fail(Messages.storeFailed(name, cause)));
                drop(ticket);
                editor.sendSoon();
            }
        }
    }

    /** Takes a record from a wake-up or a read. It may be older than what this node's own writes have shown. */
    void onWakeUp(StoreRecord record) {
        takeNews(record);
        scheduleNext();
    }

    private void takeNews(StoreRecord record) {
        boolean known = Payloads.isKnown(record);
        if (known && record.version() > newestVersion) {
            follow(record);
        } else if ((own.queued() > 0 || doubt != null) && (record.entries().isEmpty() || !known)) {
            editor.refresh();
        }
        if (doubt != null && doubt.ticket().isTry()) {
            decide(doubt.ticket());
            editor.sendSoon(); // Others may have waited behind it.
        } else if (doubt != null) {
            refusePastMaxWaiters();
        }
    }

    /** As {@link #onWakeUp}, for a waiter's regular read, which also reminds the nodes whose marks are in its way. */
    void onPoll(StoreRecord record) {
        takeNews(record);
        if (doubt != null && node.store.deliversWakeUps()) {
            editor.ask(doubt.nodes());
        }
        if (node.scheduler.nanoTime() - changedAt >= Timing.REREAD
                && !Steals.markedNodes(entries).isEmpty()) {
            changedAt = node.scheduler.nanoTime();
            editor.refresh();
        }
        scheduleNext();
    }

    private void follow(StoreRecord record) {
        Session session = node.session;
        // A queue that has been forgotten would take the entries of its successor for orphans.
        if (session == null || !equals(node.names.get(name))) {
            return;
        }
        if (record.version() != newestVersion) {
            changedAt = node.scheduler.nanoTime();
        }
        entries = record.entries();
        absent = entries.isEmpty();
        newestVersion = Math.max(newestVersion, record.version());
        List<ClusterTicket> arrived = new ArrayList<>(1);
        boolean hadWaiters = own.queued() > 0;
        boolean foreign = false;
        int present = 0;
        for (Entry entry : entries) {
            countsHolders = countsHolders || (entry.together() && GrantRule.counts(Payloads.permitsOf(entry)));
            ClusterTicket ticket = own.byId(entry.id());
            if (ticket != null) {
                present++;
                if (ticket.stage == Stage.SENT) {
                    own.move(ticket, Stage.QUEUED);
                    arrived.add(ticket);
                }
                if (!ticket.lazy && !ticket.outdated && Payloads.isLazy(entry)) {
                    confirmReleaseOf(ticket);
                }
            } else if (!entry.node().equals(session.id)) {
                foreign = true;
            } else if (!editor.isRemoving(entry)) {
                removeOrphan(entry);
            }
        }
        if (foreign) {
            node.releases.contested.add(name);
        }
        if (present < own.sent().size() - own.unanswered()) {
            recoverMissing();
        }
        grantAdmitted();
        for (ClusterTicket ticket : arrived) {
            if (ticket.stage == Stage.QUEUED && session.isValid()) {
                onBlocked(ticket);
            }
        }
        if (limitsWaiters && (doubt != null ? !doubt.ticket().isTry() : !hadWaiters)) {
            refusePastMaxWaiters();
        }
    }

    /** A ticket has arrived in the record, and has to wait there. */
    private void onBlocked(ClusterTicket ticket) {
        if (!ticket.isTry()) {
            if (!ticket.early) {
                ticket.hold().markContended();
            }
            takeBack(ticket.early ? ticket : ticket.next());
        } else if (Doubt.of(
                        ticket,
                        remaining().stream()
                                .filter(entry -> !entry.id().equals(ticket.id))
                                .toList(),
                        node)
                == null) {
            ticket.hold().markContended();
            skip(ticket);
            editor.sendSoon();
        } else {
            editor.remove(ticket.id, null); // It must not queue while it asks.
            own.unsend(ticket);
            ticket.refusals = 0;
            if (isBlockedLocally(ticket)) {
                skip(ticket);
            }
            editor.sendSoon();
        }
    }

    /** Removes an entry of this node that has no ticket. If it is a mark, its holders go first. */
    private void removeOrphan(Entry entry) {
        if (Payloads.isMark(entry)) {
            String target = Payloads.targetOf(entry);
            ClusterTicket targeted = own.byId(target);
            if (target.isEmpty()) {
                own.holders().forEach(holder -> evict(holder, Reason.STOLEN));
            } else if (targeted != null) {
                evict(targeted, Reason.EVICTED);
            }
        }
        editor.remove(entry.id(), null);
        editor.sendSoon();
    }

    /** The store has dropped entries of this node, as it does once a lease has ended. Holders have lost; waiters queue again. */
    private void recoverMissing() {
        Set<String> present = entries.stream().map(Entry::id).collect(Collectors.toSet());
        for (ClusterTicket ticket : List.copyOf(own.sent())) {
            if (ticket.stage == Stage.GRANTED && !present.contains(ticket.id)) {
                evict(ticket, Reason.LEASE_EXPIRED);
            } else if (ticket.stage == Stage.QUEUED && !present.contains(ticket.id)) {
                own.move(ticket, Stage.SENT);
            }
        }
        editor.sendSoon();
    }

    private void grantAdmitted() {
        Session session = node.session;
        if (own.queued() == 0 || session == null || !session.isValid()) {
            return;
        }
        for (Entry entry : Queues.front(entries, editor::isRemoving)) {
            ClusterTicket ticket = own.byId(entry.id());
            // A thief gets no local hand-off: other nodes would still move it, and so evict it.
            if (ticket != null
                    && ticket.stage == Stage.QUEUED
                    && (!Payloads.isThief(entry) || entry.equals(entries.get(0)))) {
                own.move(ticket, Stage.GRANTED);
                ticket.session = session;
                ticket.grant(entry.stamp());
                if (!ticket.early) {
                    node.later(ticket::announceGrant);
                }
                if (ticket.hold().contended() && ticket.hold().age() > LONG_WAIT) {
                    ticket.outdated = true;
                    editor.linger();
                }
            }
        }
    }

    /** Plans the next write and read, or forgets the queue, and so comes last. A lone holder never reads again, and needs no record. */
    void scheduleNext() {
        boolean steal = waitingThief() != null;
        if (own.mustSendNow() || steal) {
            editor.sendSoon();
        } else if (own.hasRoomForUnsent()) {
            editor.linger();
        }
        if (doubt != null) {
            node.poller.watch(this, 1, doubt.since());
        } else if (own.queued() > 0) {
            node.poller.watch(this, turnsAhead(), changedAt);
        } else {
            node.poller.forget(this);
            entries = own.unanswered() == 0 && !steal ? List.of() : entries;
        }
        forgetIfIdle();
    }

    /** How many runs of other nodes' entries stand before this node's first waiter. */
    int turnsAhead() {
        int turns = 0;
        int ahead = 0;
        String last = "";
        for (Entry entry : entries) {
            ClusterTicket ticket = own.byId(entry.id());
            if (ticket != null && ticket.stage == Stage.QUEUED) {
                // With permits, only so many of those ahead have to leave.
                return GrantRule.counts(ticket.permits())
                        ? Math.min(turns, Math.max(1, ahead + 1 - ticket.permits()))
                        : turns;
            }
            ahead++;
            if (ticket == null && !editor.isRemoving(entry) && !entry.node().equals(last)) {
                turns++;
            }
            last = entry.node();
        }
        return turns;
    }

    /** How many runs of other nodes' entries stand behind this node's last. */
    int turnsBehind() {
        int turns = 0;
        String last = "";
        for (int i = entries.size() - 1; i >= 0 && own.byId(entries.get(i).id()) == null; i--) {
            turns += entries.get(i).node().equals(last) ? 0 : 1;
            last = entries.get(i).node();
        }
        return turns;
    }

    void forgetIfIdle() {
        if (own.isEmpty() && editor.isIdle()) {
            node.names.remove(name, this);
            node.writer.forget(editor);
            node.poller.forget(this);
        }
    }

    /**
     * Starts again from the tickets alone, and may itself be cut short and repeated. After an error, holders keep their
     * names and waiters their places. After a change of session, holders have lost, and waiters queue again in their order.
     */
    void rebuild() {
        boolean sameSession = sentUnder == node.session;
        Set<ClusterTicket> kept = new LinkedHashSet<>();
        for (ClusterTicket ticket : own.all()) {
            boolean holds = ticket.token() != 0;
            if (!ticket.accepted || ticket.removed) {
                ticket.queue = null;
            } else if (ticket.early) {
                ticket.forget();
            } else if (holds && (!sameSession || ticket.loss() != null)) {
                ticket.revoke(Objects.requireNonNullElse(ticket.loss(), Reason.LEASE_EXPIRED));
                node.later(ticket::announceLoss);
                ticket.queue = null;
            } else {
                if (!sameSession) {
                    ticket.id = "";
                } else if (holds && ticket.hold().isPending()) {
                    node.later(ticket::announceGrant);
                }
                kept.add(ticket);
            }
        }
        own.rebuild(kept);
        doubt = null;
        editor.reset();
        entries = List.of();
        absent = true;
        if (sameSession) {
            editor.refresh();
        } else {
            newestVersion = StoreRecord.ABSENT;
            sentUnder = node.session;
        }
        scheduleNext();
    }
}
