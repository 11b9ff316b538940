package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.engine.Deadlocks;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.GrantRule;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.LockTable;
import io.namedlocks.internal.engine.LockTable.Admission;
import io.namedlocks.internal.engine.LockTable.Summary;
import io.namedlocks.internal.engine.Messages;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Ticket;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.QueueState;
import io.namedlocks.spi.StoreStatus;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The queues of a cluster, as one of its nodes sees them. It joins the parts; the protocol is in {@link ClusterQueue}. */
public final class ClusterTable implements LockTable {
    private final Node node;
    private final Lease lease;
    private final Scheduler leaseScheduler;
    private final ClusterRecords records;
    private final Inspection inspection;
    private volatile boolean closed;

    /** When the store was last seen to work, and when its waiters were last checked for an outage. */
    private long workedAt;

    private long checkedAt;

    /** Opens the store. {@code leaseScheduler} serves the lease alone, and {@code timeout} bounds edits of plain records. */
    public ClusterTable(
            LockStore store,
            String namespace,
            String nodeName,
            Duration leaseTime,
            Duration timeout,
            Scheduler scheduler,
            Scheduler leaseScheduler) {
        Timing timing = new Timing(leaseTime.toNanos());
        this.node = new Node(store, nodeName, timing, scheduler, this::rebuild);
        this.leaseScheduler = leaseScheduler;
        this.lease = new Lease(store, node.calls, timing, leaseScheduler, this::followLease, this::onAlerts);
        this.records = new ClusterRecords(node, timeout);
        this.inspection = new Inspection(node, records);
        this.workedAt = scheduler.nanoTime();
        this.checkedAt = workedAt;
        try {
            store.open(namespace, leaseTime, Duration.ofNanos(timing.callTimeout()), this::onWakeUp);
        } catch (LockStoreException e) {
            store.close();
            throw e;
        }
    }

    /** Joins the cluster, in the background. Requests wait until that is done. */
    public void start(Deadlocks localDeadlocks) {
        lease.start();
        ClusterDeadlocks deadlocks = new ClusterDeadlocks(node, records, localDeadlocks);
        node.scheduler.repeat(() -> tick(deadlocks), Timing.TICK);
    }

    /** Waits a short while for the join, so that a first request with a small time-out does not pay for it. */
    public void awaitJoin() {
        long start = System.nanoTime();
        while (lease.open() == null
                && lease.pause() == 0
                && System.nanoTime() - start < 2 * node.timing.callTimeout()) {
            LockSupport.parkNanos(Timing.millis(1));
        }
    }

    /** For the test kit, in which every node sees a release at once. */
    public void confirmAllReleases() {
        node.locked(() -> node.releases.confirmsAll = true);
    }

    public Records records() {
        return records;
    }

    public StoreStatus status() {
        Session session = lease.open();
        LockStoreException failure;
        synchronized (node) {
            failure = trouble();
        }
        return new StoreStatus(
                node.store.name(),
                Duration.ofNanos(session == null || !session.isValid() ? 0 : session.remaining()),
                Duration.ofNanos(lease.pause()),
                failure == null ? null : failure.getMessage(),
                node.store.deliversWakeUps());
    }

    // Events from the store and the clock

    private void followLease() {
        node.locked(() -> {
            Session open = lease.open();
            if (open != node.session) {
                node.session = open;
                rebuild();
            }
        });
    }

    private void rebuild() {
        node.writer.reset();
        node.poller.reset();
        records.resend();
        List.copyOf(node.names.values()).forEach(ClusterQueue::rebuild);
    }

    private void onWakeUp(String key, @Nullable StoreRecord record) {
        node.locked(() -> {
            ClusterQueue name = key.startsWith(Queues.KEY_PREFIX) ? node.names.get(Queues.nameOf(key)) : null;
            if (name == null) {
                return;
            }
            if (name.isAlert(record)) {
                name.answerDoubt();
            }
            if (record != null) {
                name.onWakeUp(record);
            } else {
                name.editor.refresh();
            }
        });
    }

    private void onAlerts(List<String> keys) {
        node.locked(() -> keys.stream()
                .filter(key -> key.startsWith(Queues.KEY_PREFIX))
                .map(Queues::nameOf)
                .forEach(name -> {
                    node.releases.asked.add(name);
                    node.named(name).answerDoubt();
                    node.named(name).editor.refresh();
                }));
    }

    private boolean tick(ClusterDeadlocks deadlocks) {
        followLease();
        long now = node.scheduler.nanoTime();
        node.locked(() -> {
            node.retry();
            node.releases.tick(now, node.store.deliversWakeUps());
            node.writer.tick(now);
            node.poller.readWhatIsDue();
            LockStoreException trouble = trouble();
            records.tick(now, trouble);
            failWaitersInOutage(now, trouble);
        });
        Session session = lease.open();
        if (session != null) {
            deadlocks.tick(now, session);
        }
        return !closed;
    }

    private @Nullable LockStoreException trouble() {
        LockStoreException trouble = node.writer.failure();
        return trouble != null ? trouble : lease.trouble();
    }

    /** A waiter sits out a short outage. One that never queues does not, and nobody sits out a long one. */
    private void failWaitersInOutage(long now, @Nullable LockStoreException trouble) {
        if (trouble == null) {
            workedAt = now;
            checkedAt = now;
            return;
        }
        if (now - checkedAt < Timing.SHORT_PATIENCE / 4) {
            return;
        }
        checkedAt = now;
        boolean lasting = now - workedAt >= node.timing.longPatience();
        for (ClusterQueue name : node.names.values()) {
            for (ClusterTicket ticket : name.own.all()) {
                if (ticket.token() == 0
                        && (lasting || ticket.isTry())
                        && ticket.hold().age() >= Timing.SHORT_PATIENCE) {
                    node.later(() -> ticket.hold().fail(Messages.storeFailed(ticket.name(), trouble)));
                }
            }
        }
    }

    // LockTable

    @Override
    public Ticket newTicket(Hold hold, String name) {
        return new ClusterTicket(hold, name);
    }

    @Override
    public Admission enqueue(Ticket ticket) {
        ClusterTicket own = (ClusterTicket) ticket;
        return node.compute(() -> {
            own.early = false;
            if (own.accepted) { // It was sent ahead, or an error has had the last grant announced again.
                return own.stage == ClusterTicket.Stage.GRANTED ? Admission.GRANTED : Admission.QUEUED;
            }
            boolean lookAhead =
                    own.next() != null && looksFree(own) && !own.isThief() && own.maxWaiters() == Integer.MAX_VALUE;
            Admission admission = node.named(own.name()).enqueue(own);
            if (lookAhead) {
                sendAheadOf(own);
            }
            return admission;
        });
    }

    private boolean looksFree(ClusterTicket ticket) {
        ClusterQueue queue = node.names.get(ticket.name());
        return (queue == null || queue.own.isEmpty()) && !node.releases.contested.contains(ticket.name());
    }

    /** Has a hold's next names go in the same write. If one turns out to be taken, those after it are taken back. */
    private void sendAheadOf(ClusterTicket first) {
        ClusterTicket next = (ClusterTicket) first.next();
        for (int i = 0;
                i < first.lookAhead && next != null && !next.removed && !next.accepted && looksFree(next);
                i++) {
            next.early = true;
            var unused = node.named(next.name()).enqueue(next);
            next = (ClusterTicket) next.next();
        }
        if (next != null) {
            next.lookAhead = Math.min(2 * first.lookAhead, 4096);
        }
    }

    @Override
    public @Nullable CompletableFuture<Void> remove(Ticket ticket) {
        ClusterTicket own = (ClusterTicket) ticket;
        own.removed = true;
        try {
            node.locked(() -> {
                if (own.queue != null) {
                    own.queue.remove(own);
                }
            });
        } catch (Error e) {
            synchronized (node) {
                node.damaged = true; // The rebuild finishes the removal.
            }
            return null;
        }
        return own.released;
    }

    @Override
    public List<? extends Ticket> holders(String name) {
        synchronized (node) {
            ClusterQueue queue = node.names.get(name);
            return queue == null ? List.of() : queue.own.holders();
        }
    }

    @Override
    public boolean isBlocked(Ticket ticket) {
        ClusterTicket own = (ClusterTicket) ticket;
        synchronized (node) {
            return own.queue != null && own.queue.isBlocked(own);
        }
    }

    @Override
    public int permitsUpTo(Ticket waiter) {
        ClusterTicket own = (ClusterTicket) waiter;
        synchronized (node) {
            return own.queue == null ? GrantRule.UNLIMITED : own.queue.own.permitsUpTo(own);
        }
    }

    @Override
    public List<Ticket> tickets() {
        List<Ticket> tickets = new ArrayList<>();
        synchronized (node) {
            node.names.values().forEach(name -> tickets.addAll(name.own.all()));
        }
        return tickets;
    }

    @Override
    public Summary summary(String name) {
        synchronized (node) {
            ClusterQueue queue = node.names.get(name);
            return queue == null ? new Summary(List.of(), 0) : queue.summary();
        }
    }

    @Override
    public @Nullable LockStoreException storeFailure(Ticket ticket) {
        long pause = lease.pause();
        String causeOfPause = lease.causeOfPause();
        boolean overdue = lease.isOverdue();
        synchronized (node) {
            LockStoreException trouble = trouble();
            if (trouble != null) {
                return trouble;
            }
            if (pause > 0) {
                return node.calls.problem(
                        causeOfPause + ", and grants none for another " + LockNames.duration(pause), null);
            }
            ClusterQueue queue = ((ClusterTicket) ticket).queue;
            boolean answered = ticket.hold().contended() || (queue != null && queue.doubt != null);
            return overdue || node.session == null || !answered ? node.calls.silence() : null;
        }
    }

    @Override
    public List<QueueState> page(String prefix, String after, int limit) {
        return inspection.page(prefix, after, limit);
    }

    @Override
    public boolean evict(String name, long token) {
        for (Ticket holder : holders(name)) {
            if (holder.token() == token) {
                return holder.hold().evict(holder);
            }
        }
        return inspection.evict(name, token);
    }

    @Override
    public void close() {
        // The releases go first, because they wake the next nodes at once. Whatever fails here ends with the lease.
        CompletableFuture<Void> written =
                node.compute(() -> trouble() == null ? node.writer.barrier() : CompletableFuture.completedFuture(null));
        Futures.awaitEnd(written, node.timing.callTimeout());
        CompletableFuture<?> left = lease.stop();
        closed = true;
        followLease();
        Futures.awaitEnd(left, node.timing.callTimeout());
        node.store.close();
        leaseScheduler.close();
    }
}
