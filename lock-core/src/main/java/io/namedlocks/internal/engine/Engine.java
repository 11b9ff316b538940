package io.namedlocks.internal.engine;

import io.namedlocks.LockListener;
import io.namedlocks.LockLostException;
import io.namedlocks.internal.time.Daemons;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.spi.BlockingHooks;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.Transactions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all requests of one registry share, and its shutdown. */
public final class Engine {

    private static final long DRAIN_POLL = TimeUnit.MILLISECONDS.toNanos(5);

    final Listeners<LockListener> listeners = new Listeners<>(LockListener.class);
    volatile @Nullable BlockingHooks hooks;
    /** Grows with demand, because a body or a completion that blocks must not hold up another's. */
    private final ThreadPoolExecutor ownExecutor = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Daemons.named("named-locks-async"));

    /** Where async requests that have failed are ended. Many fail at once, and the user's executor may be the very thing that is stuck. */
    final Executor failures;

    /** The first of the holds, and of the futures, for {@link Recovery}. This monitor guards both lists. */
    @Nullable
    Hold toRepair;

    @Nullable
    AsyncCall<?> toFail;

    final Messages.Recent recentQueues = new Messages.Recent();

    final AtomicInteger waiters = new AtomicInteger();
    final int maxWaiters;
    private final String nodeName;
    private final Options defaults;
    private final Scheduler scheduler;
    private final Executor executor;
    private final LockTable table;
    private final Deadlocks deadlocks;
    private volatile boolean closed;

    public Engine(
            String nodeName,
            Duration timeout,
            int maxWaiters,
            Scheduler scheduler,
            @Nullable Executor executor,
            @Nullable Executor failures,
            LockTable table) {
        this.nodeName = nodeName;
        this.maxWaiters = maxWaiters;
        this.scheduler = scheduler;
        this.executor = Objects.requireNonNullElse(executor, ownExecutor);
        this.failures = failures != null ? failures : this::execute;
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

    /** A request for one of the library's own names, which queries and listeners don't see. */
    public Request request(LockAdmin.Kind kind, String name) {
        return new Request(defaults, List.of(prefixOf(kind) + name));
    }

    /** What the names of a kind start with in the table. */
    public static String prefixOf(LockAdmin.Kind kind) {
        return switch (kind) {
            case LOCK -> "";
            case ROUND -> "-round:";
            case LEADER -> "-leader:";
            case DOCUMENT -> "-document:";
        };
    }

    public void assertHeld(String name) {
        Hold scoped = Scope.takerOf(ThreadHolds.current().innermost, this, LockNames.check(name));
        if (scoped != null) {
            scoped.checkNotLost();
        } else if (table.holders(name).stream()
                .noneMatch(ticket -> ticket.hold.thread() == Thread.currentThread() && ticket.hold.loss() == null)) {
            throw new IllegalStateException("Thread " + LockNames.quote(LockNames.of(Thread.currentThread()))
                    + " does not hold lock " + Messages.describe(this, name));
        }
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
        Recovery.forget(this);
        ownExecutor.setKeepAliveTime(50, TimeUnit.MILLISECONDS); // Not a shutdown: completions may still come.
    }

    /** Runs user code away from the engine's own threads. A grant must be delivered even if the user's executor is gone. */
    public void execute(Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException e) {
            ownExecutor.execute(task);
        }
    }

    public void addListener(LockListener listener) {
        listeners.add(listener);
    }

    public void setHooks(BlockingHooks hooks) {
        this.hooks = hooks;
    }

    /** The calling thread's transactions. */
    Transactions transactions() {
        BlockingHooks source = hooks;
        return source == null ? Transactions.NONE : source.transactions();
    }

    /** A store's confirmation, moved off the thread that brings it. */
    CompletableFuture<Void> after(@Nullable CompletableFuture<Void> confirmed) {
        return confirmed == null
                ? CompletableFuture.completedFuture(null)
                : confirmed.thenRunAsync(() -> {}, this::execute);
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
