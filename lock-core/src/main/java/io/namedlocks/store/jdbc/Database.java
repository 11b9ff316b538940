package io.namedlocks.store.jdbc;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The parts of an open store. Leases, writes and reads have a connection each, so that none waits for another. */
record Database(
        DedicatedConnection writing,
        DedicatedConnection reading,
        Leases leases,
        Writes writes,
        Reads reads,
        Sweeper sweeper,
        WakeUpListener listener) {
    private static final Duration CLOSE_PATIENCE = Duration.ofMillis(300);

    static Database open(
            Connector connector, boolean createSchema, String namespace, Duration lease, LockStore.WakeUps wakeUps) {
        DedicatedConnection leasing = new DedicatedConnection("lease", connector);
        DedicatedConnection writing = new DedicatedConnection("write", connector);
        DedicatedConnection reading = new DedicatedConnection("read", connector);
        try {
            Dialect dialect = await(connector, "can't use its database", checkSchema(connector, reading, createSchema));
            await(
                    connector,
                    "needs three connections of its own, and did not get them",
                    CompletableFuture.allOf(leasing.submit(opened -> true), writing.submit(opened -> true)));
            WakeUpListener listener = new WakeUpListener(connector, reading, wakeUps);
            if (dialect.notifies()) {
                listener.start();
            }
            return new Database(
                    writing,
                    reading,
                    new Leases(leasing, dialect, namespace, lease),
                    new Writes(dialect, namespace),
                    new Reads(dialect.sql(), namespace),
                    new Sweeper(dialect, namespace),
                    listener);
        } catch (RuntimeException e) {
            close(List.of(leasing, writing, reading));
            throw e;
        }
    }

    void reconnect() {
        leases.dedicated().retire();
        writing.reset();
        reading.reset();
        listener.reconnect();
    }

    void close() {
        listener.close();
        close(List.of(leases.dedicated(), writing, reading));
    }

    private static void close(List<DedicatedConnection> connections) {
        connections.forEach(dedicated -> dedicated.close(CLOSE_PATIENCE));
    }

    private static CompletableFuture<Dialect> checkSchema(
            Connector connector, DedicatedConnection dedicated, boolean create) {
        return dedicated.submit(connection -> {
            Connector.limit(connection, connector.startTimeout());
            new Schema(connector.dialect(), create).ensure(connection);
            Connector.limit(connection, connector.timeout());
            return connector.dialect();
        });
    }

    private static <T> T await(Connector connector, String problem, CompletableFuture<T> step) {
        Throwable cause;
        String detail;
        try {
            return step.get(connector.startTimeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof StoreSetupException known) {
                throw known;
            }
            cause = e.getCause() != null ? e.getCause() : e;
            detail = Schema.firstLine(cause);
        } catch (TimeoutException e) {
            cause = e;
            detail = "there was no answer within " + connector.startTimeout().toMillis() + " ms.";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cause = e;
            detail = "start-up was interrupted.";
        }
        throw new StoreSetupException(
                "The JDBC lock store " + problem + ": " + detail,
                "Check that the database is up, that the URL, user and password are right, "
                        + "and that a pool given to the locks has four connections to spare.",
                cause);
    }
}
