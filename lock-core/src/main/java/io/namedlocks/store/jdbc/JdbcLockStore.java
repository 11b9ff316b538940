package io.namedlocks.store.jdbc;

import io.namedlocks.store.Edit;
import io.namedlocks.store.HostNames;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps locks in PostgreSQL, MariaDB or MySQL.
 *
 * <pre>{@code
 * NamedLockRegistry locks = NamedLockRegistry.builder()
 *         .store(JdbcLockStore.builder(url, properties).build())
 *         .namespace("orders")
 *         .build();
 * }</pre>
 *
 * <p>The store keeps three connections for as long as it is open, and on PostgreSQL a fourth for wake-ups, however many
 * locks are held or awaited. It uses them on threads of its own, and so never takes part in a caller's transaction. Give
 * it a URL, or a data source without pooling: the store replaces one connection every few seconds to see whether the address
 * has moved to another server, and a pool would hide that.
 */
public final class JdbcLockStore implements LockStore {
    private final Connector.Source source;
    private final String tablePrefix;
    private final boolean createSchema;
    private volatile @Nullable Database database;

    private JdbcLockStore(Builder builder) {
        this.source = builder.source;
        this.tablePrefix = builder.tablePrefix;
        this.createSchema = builder.createSchema;
    }

    /** Starts a store on the database at a JDBC URL, with the driver's properties, such as {@code user} and {@code password}. */
    public static Builder builder(String url, Properties properties) {
        Objects.requireNonNull(url, "url");
        Objects.requireNonNull(properties, "properties");
        return new Builder(dialect -> DriverManager.getConnection(HostNames.inUrl(url), properties));
    }

    /**
     * Starts a store on this data source, which the store never closes. Unless it is a {@code PGSimpleDataSource} or uses
     * {@link HostNames#inUrl}, the node loses its locks whenever the database's host name gets another address.
     */
    public static Builder builder(DataSource dataSource) {
        Objects.requireNonNull(dataSource, "dataSource");
        return new Builder(
                dialect -> (dialect == null ? dataSource : dialect.pastDnsCache(dataSource)).getConnection());
    }

    @Override
    public String name() {
        return "jdbc";
    }

    @Override
    public void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps) {
        if (database != null) {
            throw new IllegalStateException("This store belongs to another registry. Build one store for each.");
        }
        database = Database.open(new Connector(source, tablePrefix, timeout), createSchema, namespace, lease, wakeUps);
    }

    @Override
    public CompletableFuture<Duration> join(String node) {
        return database().leases().join(node, database().listener().channel());
    }

    @Override
    public CompletableFuture<Renewal> renew(String node) {
        return database().leases().renew(node);
    }

    @Override
    public CompletableFuture<Void> leave(String node) {
        return database().leases().leave(node);
    }

    @Override
    public CompletableFuture<WriteReply> write(String node, long number, List<Edit> edits) {
        Database open = database();
        return open.writing().submit(connection -> open.writes().send(connection, node, number, edits));
    }

    @Override
    public CompletableFuture<ReadReply> read(List<String> keys) {
        return database().reading().submit(connection -> database().reads().read(connection, keys));
    }

    @Override
    public CompletableFuture<List<StoreRecord>> peek(List<String> keys) {
        return database().reading().submit(connection -> database().reads().peek(connection, keys));
    }

    @Override
    public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
        return database().reading().submit(connection -> database().reads().scan(connection, prefix, after, limit));
    }

    @Override
    public CompletableFuture<Boolean> sweep() {
        return database().reading().submit(database().sweeper()::step);
    }

    @Override
    public boolean deliversWakeUps() {
        return database().listener().isDelivering();
    }

    @Override
    public void reconnectLease() {
        database().leases().dedicated().retire();
    }

    @Override
    public void reconnect() {
        database().reconnect();
    }

    @Override
    public void close() {
        Database open = database;
        if (open != null) {
            open.close();
        }
    }

    private Database database() {
        return Objects.requireNonNull(database, "The store has not been opened");
    }

    /** The settings of a store. */
    public static final class Builder {
        private final Connector.Source source;
        private String tablePrefix = SqlText.DEFAULT_PREFIX;
        private boolean createSchema = true;

        private Builder(Connector.Source source) {
            this.source = source;
        }

        /**
         * Sets how the names of the tables and routines start, such as {@code locks_} or, in a schema that exists,
         * {@code infra.locks_}. Letter case is ignored. The default is {@code named_locks_}.
         *
         * @throws IllegalArgumentException unless it is 1 to 40 ASCII letters, digits or {@code _}, not starting with a
         *     digit, and the schema likewise
         */
        public Builder tablePrefix(String tablePrefix) {
            if (!tablePrefix.matches("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,39}")) {
                throw new IllegalArgumentException("The table prefix '" + tablePrefix
                        + "' must be 1 to 40 ASCII letters, digits or _ and not start with a digit. "
                        + "A schema and a dot may come before it.");
            }
            this.tablePrefix = tablePrefix.toLowerCase(Locale.ROOT);
            return this;
        }

        /** Sets whether a missing schema is created, which is the default, or fails start-up. */
        public Builder createSchema(boolean createSchema) {
            this.createSchema = createSchema;
            return this;
        }

        /** Builds a store for one registry, which opens and closes it. */
        public JdbcLockStore build() {
            return new JdbcLockStore(this);
        }
    }
}
