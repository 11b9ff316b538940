package io.namedlocks.store.redis;

import io.namedlocks.LockStoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one {@link Session}. A failed call ends it, since the server may be primary no more; the next call opens one. */
final class Connector {
    private static final Duration FIRST_ATTEMPT = Duration.ofSeconds(15);
    private static final Duration LATER_ATTEMPT = Duration.ofSeconds(5);
    private static final long ATTEMPT_SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long RACE_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(800);

    final Keyspace keyspace;
    final Duration lease;
    private final Duration timeout;
    private final Topology topology;
    private final AtomicLong highestSeen = new AtomicLong();

    /** Only for connecting and for polls, which block. */
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "named-locks-redis-connect");
        thread.setDaemon(true);
        return thread;
    });

    private volatile @Nullable Session session;
    private @Nullable CompletableFuture<Session> attempt;
    private long nextAttemptAt = System.nanoTime();
    private boolean closed;

    Connector(Topology topology, Keyspace keyspace, Duration lease, Duration timeout) {
        this.topology = topology;
        this.keyspace = keyspace;
        this.lease = lease;
        this.timeout = timeout.compareTo(LATER_ATTEMPT) > 0 ? timeout : LATER_ATTEMPT;
    }

    /** Notes a value of the counter, which a later epoch must start above whatever the server's clock says. */
    void saw(long number) {
        if (number > highestSeen.get()) {
            highestSeen.accumulateAndGet(number, Math::max);
        }
    }

    /** What epoch.lua takes, followed by {@code more}. */
    String[] epochArguments(String... more) {
        String[] arguments = new String[2 + more.length];
        arguments[0] = Long.toString(lease.toMillis());
        arguments[1] = Long.toString(highestSeen.get());
        System.arraycopy(more, 0, arguments, 2, more.length);
        return arguments;
    }

    /** Runs a script on the connection for records. */
    <T> CompletableFuture<T> run(Script script, String[] arguments, Function<List<String>, T> reader) {
        return call(open -> open.run(open.records, script, arguments).thenApply(reader));
    }

    <T> CompletableFuture<T> call(Function<Session, CompletableFuture<T>> work) {
        Session current = session;
        if (current != null && current.isOpen()) {
            return callOn(current, work);
        }
        return connect()
                .exceptionally(failure -> {
                    throw Failures.explain(failure);
                })
                .thenCompose(opened -> callOn(opened, work));
    }

    private static <T> CompletableFuture<T> callOn(Session session, Function<Session, CompletableFuture<T>> work) {
        return work.apply(session).exceptionally(failure -> {
            var unused = session.close();
            throw Failures.explain(failure);
        });
    }

    synchronized CompletableFuture<Session> connect() {
        if (closed) {
            return CompletableFuture.failedFuture(new LockStoreException("The Redis store is closed."));
        }
        long now = System.nanoTime();
        if (attempt != null && (!attempt.isDone() || hasSession())) {
            CompletableFuture<Session> pending = attempt;
            // The attempt may be slow, or its packets lost for good. So it goes on, and another one races it.
            if (!pending.isDone() && now - nextAttemptAt >= Math.max(RACE_AFTER_NANOS, lease.toNanos() / 3)) {
                nextAttemptAt = now + ATTEMPT_SPACING_NANOS;
                threads.execute(() -> open(pending));
            }
            return pending;
        }
        CompletableFuture<Session> next = new CompletableFuture<>();
        Duration limit = attempt == null ? FIRST_ATTEMPT : timeout;
        attempt = next;
        long delay = Math.max(0, nextAttemptAt - now);
        nextAttemptAt = now + delay + ATTEMPT_SPACING_NANOS;
        threads.execute(() -> {
            LockSupport.parkNanos(delay);
            open(next);
        });
        return next.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void open(CompletableFuture<Session> result) {
        try {
            Session opened = new Session(topology.locate(keyspace.state, threads), keyspace, timeout, epochArguments());
            if (!adopt(opened, result) || !result.complete(opened)) {
                var unused = opened.close();
            }
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        }
    }

    private boolean hasSession() {
        Session current = session;
        return current != null && current.isOpen();
    }

    private synchronized boolean adopt(Session opened, CompletableFuture<Session> result) {
        if (closed || result.isDone() || hasSession()) {
            return false;
        }
        session = opened;
        return true;
    }

    /** Ends the session. An attempt to open one goes on: on a slow network it may take longer than any call waits. */
    CompletableFuture<Void> drop() {
        Session current = session;
        return current == null ? CompletableFuture.completedFuture(null) : current.close();
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        drop().exceptionally(failure -> null)
                .completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        threads.shutdown();
        topology.close();
    }
}
