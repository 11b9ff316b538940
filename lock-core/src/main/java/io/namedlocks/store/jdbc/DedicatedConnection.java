package io.namedlocks.store.jdbc;

import io.namedlocks.internal.time.Daemons;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection, and the platform thread that alone uses it, for one call at a time. Callers never do I/O, so their
 * interrupts and transactions can't reach it.
 *
 * <p>A worker that hangs, even inside the data source, is abandoned with its calls and replaced. This object's monitor
 * guards which worker is the present one.
 */
final class DedicatedConnection {
    /** Work that can be repeated. */
    interface Call<T> {
        T on(Connection connection) throws SQLException;
    }

    private static final int ATTEMPTS = 4;

    /** Opening a connection takes many round trips, so it is given the time of this many calls. */
    private static final int CONNECT_TIMEOUTS = 3;

    /** An idle connection is tested this often, so that neither the server nor a load balancer drops it. */
    private static final int KEEP_ALIVE_SECONDS = 2;

    private final ThreadFactory threads;
    private final Connector connector;
    private @Nullable Worker worker;
    private boolean closed;

    /** The workers that are making their last calls. */
    private final Set<Worker> retired = ConcurrentHashMap.newKeySet();

    DedicatedConnection(String name, Connector connector) {
        this.threads = Daemons.named("named-locks-jdbc-" + name);
        this.connector = connector;
    }

    /** Queues a call, which is made again if the database rolls it back for meeting another, or had closed the connection. */
    <T> CompletableFuture<T> submit(Call<T> call) {
        Task<T> task = new Task<>(call, new CompletableFuture<>());
        Worker stuck = null;
        synchronized (this) {
            if (closed) {
                return CompletableFuture.failedFuture(new SQLException("The lock store is closed"));
            }
            if (worker == null || worker.isStuck()) {
                stuck = worker;
                worker = new Worker();
                worker.thread.start();
            }
            worker.tasks.add(task);
        }
        if (stuck != null) {
            stuck.abandon();
        }
        return task.result();
    }

    /** Has the next call open another connection. The present one is closed once its calls have been made. */
    synchronized void retire() {
        Worker old = takeWorker();
        if (old != null) {
            retired.add(old);
            old.tasks.add(RETIRE);
        }
    }

    /** Drops the connection. The next call opens another. An attempt to open one goes on for a while: it may just be slow. */
    void reset() {
        Worker old;
        synchronized (this) {
            old = worker != null && worker.isStillConnecting() ? null : takeWorker();
        }
        if (old != null) {
            old.abandon();
        }
    }

    /** Drops the connection for good, and waits a little for that. */
    void close(Duration patience) {
        Worker last;
        synchronized (this) {
            closed = true;
            last = takeWorker();
        }
        retired.forEach(Worker::abandon);
        if (last != null) {
            last.abandon();
            try {
                last.thread.join(patience.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized @Nullable Worker takeWorker() {
        Worker taken = worker;
        worker = null;
        return taken;
    }

    private record Task<T>(Call<T> call, CompletableFuture<T> result) {}

    private static final Task<?> RETIRE = new Task<>(connection -> true, new CompletableFuture<>());

    private final class Worker {
        final Thread thread = threads.newThread(this::work);
        final BlockingQueue<Task<?>> tasks = new LinkedBlockingQueue<>();
        volatile @Nullable Connection connection;
        volatile @Nullable Task<?> running;
        volatile long runningSince;
        volatile boolean abandoned;

        /** Whether the thread hangs, or an error has ended it. */
        boolean isStuck() {
            return !thread.isAlive()
                    || (running != null
                            && System.nanoTime() - runningSince
                                    > connector.startTimeout().toNanos());
        }

        boolean isStillConnecting() {
            return running != null
                    && connection == null
                    && System.nanoTime() - runningSince
                            < CONNECT_TIMEOUTS * connector.timeout().toNanos();
        }

        void abandon() {
            abandoned = true;
            thread.interrupt();
            Connection busy = connection;
            Task<?> cutShort = running;
            SQLException dropped = new SQLRecoverableException("The connection was dropped");
            if (cutShort != null) {
                if (busy != null) {
                    Connector.abort(busy);
                }
                cutShort.result().completeExceptionally(dropped);
            }
            for (Task<?> task; (task = tasks.poll()) != null; ) {
                task.result().completeExceptionally(dropped);
            }
        }

        @SuppressWarnings("ReferenceEquality") // RETIRE is a marker.
        void work() {
            try {
                while (!abandoned) {
                    try {
                        Task<?> task = tasks.poll(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS);
                        if (task == RETIRE) {
                            return;
                        } else if (task == null) {
                            keepAlive();
                        } else {
                            run(task);
                        }
                    } catch (InterruptedException e) {
                        // The loop looks at the flag.
                    }
                }
            } finally {
                retired.remove(this);
                disconnect();
            }
        }

        void keepAlive() {
            Connection open = connection;
            try {
                if (open != null && !open.isValid(1)) {
                    disconnect();
                }
            } catch (SQLException e) {
                disconnect();
            }
        }

        <T> void run(Task<T> task) {
            runningSince = System.nanoTime();
            running = task;
            try {
                T answer = attempt(task.call());
                running = null;
                task.result().complete(answer);
            } catch (Throwable e) {
                // Whatever it was, a new connection may fix it: the server may have become a replica, for one.
                disconnect();
                running = null;
                task.result().completeExceptionally(e);
            }
        }

        <T> T attempt(Call<T> call) throws SQLException {
            boolean mayBeStale = connection != null;
            for (int attempt = 1; !abandoned; attempt++) {
                Connection open = connection;
                if (open == null) {
                    open = connector.open();
                    connection = open;
                    if (abandoned) {
                        break;
                    }
                }
                try {
                    return call.on(open);
                } catch (SQLException e) {
                    boolean inTime = System.nanoTime() - runningSince
                            < connector.timeout().toNanos();
                    if (mayBeStale && inTime && open.isClosed()) {
                        mayBeStale = false;
                        disconnect();
                    } else if (attempt >= ATTEMPTS || !Statements.isContention(e)) {
                        throw e;
                    }
                }
            }
            throw new SQLRecoverableException("The connection was dropped");
        }

        void disconnect() {
            Connection open = connection;
            connection = null;
            if (open != null) {
                Connector.close(open);
            }
        }
    }
}
