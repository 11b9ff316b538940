package io.namedlocks.testservers;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;

/** A server that speaks SQL. Its JDBC driver must be on the class path. */
public abstract class SqlServer extends ServerProcess {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final String scheme;
    private final String user;
    private final String firstDatabase;

    SqlServer(String name, String scheme, String user, String firstDatabase) {
        super(name);
        this.scheme = scheme;
        this.user = user;
        this.firstDatabase = firstDatabase;
        Unprivileged.own(directory());
    }

    /** The administrator, who needs no password. */
    public final String user() {
        return user;
    }

    /** The URL of a database, without a user. */
    public final String jdbcUrl(String database) {
        return jdbcUrl(database, port());
    }

    /** The URL of a database as reached through another port, such as that of a {@link TcpProxy}. */
    public final String jdbcUrl(String database, int port) {
        return "jdbc:" + scheme + "://" + host() + ":" + port + "/" + database;
    }

    /** Makes an empty database, and returns its name. */
    public final String createDatabase() {
        String database = "db" + DATABASES.incrementAndGet();
        execute(firstDatabase, "CREATE DATABASE " + database);
        return database;
    }

    /** Connects as the administrator. */
    public final Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(database), user, "");
    }

    /** Runs statements as the administrator. */
    public final void execute(String database, String... statements) {
        Unchecked.run(() -> {
            try (Connection connection = connect(database);
                    Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
    }

    /** Starts a read-only replica that follows this server asynchronously, and waits until it is in step. */
    public SqlServer startReplica() {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no replicas");
    }

    /** Makes this replica a primary. The old primary is not told, and runs on. */
    public void promote() {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no replicas");
    }

    /** Waits until a replica has all that this server has committed so far. */
    public final void awaitReplica(SqlServer replica) {
        String marker = createDatabase();
        Waiting.until("the replica is in step", () -> replica.hasDatabase(marker));
    }

    private boolean hasDatabase(String database) {
        try (Connection connection = connect(database)) {
            return connection.isValid(10);
        } catch (SQLException notYet) {
            return false;
        }
    }

    /** Ends the server at once, so that its next {@link #start()} has to recover from its log. */
    public void crash() {
        kill();
    }

    @Override
    protected final boolean isReady() throws SQLException {
        try (Connection connection = connect(firstDatabase)) {
            return connection.isValid(10);
        }
    }
}
