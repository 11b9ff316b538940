package io.namedlocks.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * One connection, and the platform thread that alone uses it, for one call at a time. Callers never do I/O, so their
 * interrupts and transactions can't reach it.
 *
 * <p>A worker that hangs, even inside the data source, is abandoned with its calls and replaced. This object's monitor
 * guards which worker is the present one.
 */
final class Lane {
    interface Call<T> {
        T on(Connection connection) throws SQLException;
    }

    private static final int ATTEMPTS = 4;

    /** Opening a connection takes many round trips, so it is given the time of this many calls. */
    private static final int CONNECT_TIMEOUTS = 3;

    private final String name;
    private final Connector connector;
    private @Nullable Worker worker;
    private boolean closed;

    Lane(String name, Connector connector) {
        this.name = name;
        this.connector = connector;
    }

    /** Queues a call, which is made again if the database rolls it back for meeting another. */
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

    private final class Worker {
        final Thread thread = Connector.daemon(name, this::work);
        final BlockingQueue<Task<?>> tasks = new LinkedBlockingQueue<>();
        volatile @Nullable Connection connection;
        volatile @Nullable Task<?> running;
        volatile long runningSince;
        volatile boolean abandoned;

        boolean isStuck() {
            return running != null
                    && System.nanoTime() - runningSince
                            > connector.startTimeout().toNanos();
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

        void work() {
            while (!abandoned) {
                try {
                    run(tasks.take());
                } catch (InterruptedException e) {
                    // Only abandoning ends the worker.
                }
            }
            disconnect();
        }

        <T> void run(Task<T> task) {
            runningSince = System.nanoTime();
            running = task;
            try {
                T answer = attempt(task.call());
                running = null;
                task.result().complete(answer);
            } catch (Throwable e) {
                // Whatever it was, a new connection may mend it: the server may have become a replica, for one.
                disconnect();
                running = null;
                task.result().completeExceptionally(e);
            }
        }

        <T> T attempt(Call<T> call) throws SQLException {
            Connection open = connection;
            if (open == null) {
                open = connector.open();
                connection = open;
            }
            for (int attempt = 1; !abandoned; attempt++) {
                try {
                    return call.on(open);
                } catch (SQLException e) {
                    if (attempt == ATTEMPTS || !Jdbc.isContention(e)) {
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
