package io.namedlocks.store.redis;

import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.namedlocks.LockStoreException;
import io.namedlocks.internal.time.Daemons;
import io.namedlocks.store.redis.Primary.Topology;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one {@link Session}. A failed call ends it, since the server may be primary no more; the next call opens one. */
final class Connector {
    /** The link for records and wake-ups, to the server process that was checked when it opened. */
    record Session(Link link, StatefulRedisPubSubConnection<String, String> wakeUps, String process) {}

    static final Duration FIRST_ATTEMPT = Duration.ofSeconds(15);
    private static final Duration LATER_ATTEMPT = Duration.ofSeconds(5);
    private static final long ATTEMPT_SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long RACE_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(800);

    final Keyspace keyspace;
    final Duration timeout;

    /** Only for connecting and for asking other servers, which block. */
    final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("named-locks-redis-connect"));

    private final Topology topology;
    private final Epoch epoch;
    private volatile @Nullable Session session;
    private @Nullable CompletableFuture<Session> attempt;
    private long nextAttemptAt = System.nanoTime();
    private boolean closed;

    Connector(Topology topology, Keyspace keyspace, Epoch epoch, Duration timeout) {
        this.topology = topology;
        this.keyspace = keyspace;
        this.epoch = epoch;
        this.timeout = timeout.compareTo(LATER_ATTEMPT) > 0 ? timeout : LATER_ATTEMPT;
    }

    /** Opens a link apart from the session, to this server or else to the primary. */
    CompletableFuture<Link> openLink(@Nullable Primary known) {
        return CompletableFuture.supplyAsync(
                () -> new Link(known != null ? known : topology.locate(keyspace.state, threads), keyspace, timeout),
                threads);
    }

    /** Whether the session, if there is one, is with this server process. */
    boolean leadsTo(ServerInfo server) {
        Session current = session;
        return current == null || current.process().equals(server.process());
    }

    /** Runs a script on the connection for records. */
    <T> CompletableFuture<T> run(Script script, String[] arguments, Function<List<String>, T> reader) {
        return call(open -> open.link().run(script, arguments).thenApply(reader));
    }

    <T> CompletableFuture<T> call(Function<Session, CompletableFuture<T>> work) {
        Session current = session;
        if (current != null && current.link().isOpen()) {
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
            var unused = session.link().close();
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
            if (!pending.isDone() && now - nextAttemptAt >= Math.max(RACE_AFTER_NANOS, epoch.lease.toNanos() / 15)) {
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
        Link link = null;
        try {
            link = new Link(topology.locate(keyspace.state, threads), keyspace, timeout);
            var wakeUps = link.addSubscriber();
            ServerInfo server = ServerInfo.read(link.connection, "server", "replication", "memory")
                    .join()
                    .check(epoch.trustFailover);
            link.run(Script.CONNECT, epoch.arguments(server, "", false).toArray(String[]::new))
                    .join();
            Session opened = new Session(link, wakeUps, server.process());
            if (adopt(opened, result) && result.complete(opened)) {
                link = null;
            }
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        } finally {
            if (link != null) {
                var unused = link.close();
            }
        }
    }

    private boolean hasSession() {
        Session current = session;
        return current != null && current.link().isOpen();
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
        return current == null
                ? CompletableFuture.completedFuture(null)
                : current.link().close();
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        drop().exceptionally(failure -> null)
                .completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        threads.shutdown();
    }
}
