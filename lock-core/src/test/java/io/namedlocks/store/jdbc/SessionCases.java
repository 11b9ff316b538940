package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.test.StoreNode.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.LockStore;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** The store's connections, and what it makes of the defaults that they come with. */
abstract class SessionCases extends JdbcFixture {
    private final TestDatabase database;

    SessionCases(SqlServer server) {
        database = TestDatabase.sharedOn(server);
    }

    @Test
    void isolationAutoCommitAndTimeZonesChangeNothing() {
        LockStore east = JdbcLockStore.builder(odd(Connection.TRANSACTION_SERIALIZABLE, "+13:00"))
                .build();
        LockStore west = JdbcLockStore.builder(odd(Connection.TRANSACTION_READ_UNCOMMITTED, "-11:00"))
                .build();
        NamedLockRegistry one = registry(east, LONG_LEASE);
        NamedLockRegistry other = registry(west, LONG_LEASE);
        HeldLock kept = done(other.request("kept").acquireAsync());

        try (Contenders load = new Contenders(one, other)) {
            load.awaitGrants(50);
        }

        assertThat(kept.isHeld()).isTrue();
        assertThat(one.request("kept").acquireIfAvailable()).isEmpty();
        for (LockStore store : List.of(east, west)) {
            assertThat(get(store.read(List.of())).now()).isCloseTo(System.currentTimeMillis(), within(60_000L));
        }
    }

    @Test
    void holdersAndWaitersPinNoConnectionAndCallersDoNoIo() {
        TcpProxy network = closing(TcpProxy.to(database.server().port()));
        DataSource proxied = UrlStores.dataSource(
                database.url(network.port(), database.server().user()));
        List<String> openers = new CopyOnWriteArrayList<>();
        NamedLockRegistry locks = registry(
                JdbcLockStore.builder(opening(() -> {
                            openers.add(Thread.currentThread().getName());
                            return proxied.getConnection();
                        }))
                        .build(),
                LONG_LEASE);

        List<CompletableFuture<HeldLock>> requests = IntStream.range(0, 400)
                .mapToObj(i -> locks.request("name" + i % 200).acquireAsync())
                .toList();
        requests.subList(0, 200).forEach(request -> done(request));

        int expected = database.isPostgres() ? 4 : 3;
        eventually(() -> assertThat(network.connections()).isEqualTo(expected));
        assertThat(openers)
                .as("with the one that the join replaced")
                .hasSize(expected + 1)
                .allMatch(thread -> thread.startsWith("named-locks-jdbc-"));
        locks.close();
        eventually(() -> assertThat(network.connections()).isZero());
    }

    /** Hands out connections as a pool with unusual defaults would. */
    private DataSource odd(int isolation, String zone) {
        return opening(() -> {
            Connection connection = database.dataSource().getConnection();
            Statements.execute(
                    connection, (database.isPostgres() ? "SET TIME ZONE '" : "SET time_zone = '") + zone + "'");
            connection.setTransactionIsolation(isolation);
            connection.setAutoCommit(false);
            return connection;
        });
    }

    static DataSource opening(Callable<Connection> connections) {
        return (DataSource) Proxy.newProxyInstance(
                SessionCases.class.getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, getConnection, arguments) -> connections.call());
    }
}
