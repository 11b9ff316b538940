package io.namedlocks.internal.engine;

import io.namedlocks.LockInfo;
import io.namedlocks.LockListener;
import io.namedlocks.LockLostException;
import io.namedlocks.LockSnapshot;
import io.namedlocks.internal.time.Daemons;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.QueueState;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all requests of one registry share, and its shutdown. */
public final class Engine {
    /** Grows with demand, because a body or a completion that blocks must not hold up another's. */
    public static final Executor DEFAULT_EXECUTOR = Executors.newCachedThreadPool(Daemons.named("named-locks-async"));

    private static final long DRAIN_POLL = TimeUnit.MILLISECONDS.toNanos(5);

    final Listeners listeners = new Listeners();
    private final AtomicInteger waiters = new AtomicInteger();
    private final String nodeName;
    private final int maxWaiters;
    private final Options defaults;
    private final Scheduler scheduler;
    private final Executor executor;
    private final LockTable table;
    private final Deadlocks deadlocks;
    private volatile @Nullable Transactions transactions;
    private volatile boolean closed;

    public Engine(
            String nodeName,
            Duration timeout,
            int maxWaiters,
            Scheduler scheduler,
            Executor executor,
            LockTable table) {
        this.nodeName = nodeName;
        this.maxWaiters = maxWaiters;
        this.scheduler = scheduler;
        this.executor = executor;
        this.table = table;
        this.deadlocks = new Deadlocks(table);
        this.defaults = new Options(this, timeout);
    }

    public Request request(String name) {
        return new Request(defaults, List.of(LockNames.check(name)));
    }

    public Request request(Collection<String> names) {
        return new Request(defaults, Request.ordered(names));
    }

    /** A request for one of the library's own names, which queries and listeners don't see. The name gets the reserved prefix. */
    public Request reservedRequest(String name) {
        return new Request(defaults, List.of(LockNames.RESERVED + name));
    }

    /** The names with this prefix; the reserved ones only if the prefix asks for them. */
    public LockSnapshot query(String prefix) {
        List<LockInfo> held = new ArrayList<>();
        List<LockInfo> pending = new ArrayList<>();
        for (QueueState state : page(prefix, "", Integer.MAX_VALUE)) {
            held.addAll(state.held());
            pending.addAll(state.pending());
        }
        return new LockSnapshot(held, pending);
    }

    /** The first {@code limit} names of {@link #query} that follow {@code after}, which is empty for the first page. */
    public List<QueueState> page(String prefix, String after, int limit) {
        List<QueueState> found = new ArrayList<>();
        String cursor = after;
        while (found.size() < limit) {
            int wanted = limit - found.size();
            List<QueueState> states = table.page(prefix, cursor, wanted);
            for (QueueState state : states) {
                cursor = state.name();
                if (!(prefix.isEmpty() && cursor.startsWith(LockNames.RESERVED))
                        && !(state.held().isEmpty() && state.pending().isEmpty())) {
                    found.add(state);
                }
            }
            if (states.size() < wanted) {
                break;
            }
        }
        return found;
    }

    public void assertHeld(String name) {
        Hold scoped = ThreadHolds.current().scopedTaker(this, LockNames.check(name));
        if (scoped != null) {
            scoped.checkNotLost();
        } else if (table.holders(name).stream()
                .noneMatch(ticket -> ticket.hold.thread() == Thread.currentThread() && ticket.hold.loss() == null)) {
            throw new IllegalStateException("Thread " + LockNames.quote(LockNames.of(Thread.currentThread()))
                    + " does not hold lock " + Messages.describe(this, name));
        }
    }

    /** This node's holds and waiting requests, without the library's own. */
    public List<Hold> activity() {
        return table.tickets().stream()
                .filter(ticket -> !ticket.name.startsWith(LockNames.RESERVED))
                .map(Ticket::hold)
                .distinct()
                .toList();
    }

    /** Refuses new requests and aborts the waiting ones. */
    public void stopTaking() {
        closed = true;
        endEach(hold -> hold.abort(Messages.SHUTDOWN, null));
    }

    /** Lets go of each hold as it is ended: all their exceptions together could fill the heap. */
    private void endEach(Consumer<Hold> end) {
        Queue<Ticket> tickets = new ArrayDeque<>(table.tickets());
        for (Ticket ticket; (ticket = tickets.poll()) != null; ) {
            end.accept(ticket.hold);
        }
    }

    /** Lets the holds of other threads finish within the grace period, takes away what is left, and closes the table. */
    public void drain(Duration grace) {
        long start = System.nanoTime();
        Thread self = Thread.currentThread();
        while (System.nanoTime() - start < TimeUnit.NANOSECONDS.convert(grace)
                && !self.isInterrupted()
                && table.tickets().stream().anyMatch(ticket -> ticket.hold.thread() != self)) {
            LockSupport.parkNanos(DRAIN_POLL);
        }
        endEach(hold -> hold.takeAway(LockLostException.Reason.SHUTDOWN));
        table.close();
    }

    /** Runs user code away from the engine's own threads. A grant must be delivered even if the user's executor is gone. */
    public void execute(Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException e) {
            DEFAULT_EXECUTOR.execute(task);
        }
    }

    public void addListener(LockListener listener) {
        listeners.add(Objects.requireNonNull(listener, "listener"));
    }

    public void useTransactions(Transactions source) {
        transactions = source;
    }

    Transactions.@Nullable Transaction currentTransaction() {
        Transactions source = transactions;
        return source == null ? null : source.current();
    }

    boolean followsTransactions() {
        return transactions != null;
    }

    void grantedToThisThread() {
        Transactions source = transactions;
        if (source != null) {
            source.granted();
        }
    }

    /** Counts a waiter, and returns whether it is within the limit. */
    boolean addWaiter() {
        return waiters.incrementAndGet() <= maxWaiters;
    }

    void removeWaiter() {
        waiters.decrementAndGet();
    }

    int maxWaiters() {
        return maxWaiters;
    }

    public boolean isClosed() {
        return closed;
    }

    public String nodeName() {
        return nodeName;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public LockTable table() {
        return table;
    }

    public Deadlocks deadlocks() {
        return deadlocks;
    }
}
