package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.Programs;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** The schema, and what fails start-up. */
abstract class SetupCases extends JdbcFixture {
    private final SqlServer server;
    final TestDatabase database;

    SetupCases(SqlServer server) {
        this.server = server;
        this.database = TestDatabase.emptyOn(server);
    }

    @Test
    void tenNodesCreateTheSchemaAtOnce() {
        CyclicBarrier together = new CyclicBarrier(10);
        var nodes = Stream.generate(() -> onThread("starting", () -> {
                    together.await();
                    StoreNode node = node(database.newStore());
                    node.apply(put("k", node.entry(node.id())));
                    return node;
                }))
                .limit(10)
                .toList();

        assertThat(nodes.stream().map(node -> done(node).id()).toList())
                .containsExactlyInAnyOrderElementsOf(ids(done(nodes.get(0)).read("k")));
    }

    @Test
    void theShippedScriptRunsInTheDatabasesOwnClient() throws URISyntaxException {
        Path script = Path.of(SqlText.class
                .getResource(database.isPostgres() ? "schema-postgresql.sql" : "schema-mysql.sql")
                .toURI());
        String host = "--host=" + server.host();
        String port = "--port=" + server.port();
        Programs.run(
                database.isPostgres()
                        ? List.of(
                                Programs.find("psql").toString(),
                                "-X",
                                host,
                                port,
                                "-U" + server.user(),
                                "-vON_ERROR_STOP=1",
                                "-f" + script,
                                database.name())
                        : List.of(
                                "sh",
                                "-c",
                                "exec \"$@\" < \"$0\"",
                                script.toString(),
                                Programs.find("mariadb").toString(),
                                "--no-defaults",
                                host,
                                port,
                                "-u" + server.user(),
                                database.name()));

        StoreNode node = node(
                JdbcLockStore.builder(database.dataSource()).createSchema(false).build());

        assertThat(ids(node.apply(put("k", node.entry("1"))))).containsExactly("1");
    }

    @Test
    void aPrefixSetsTablesApartAndMayNameASchema() {
        String schema = "infra_" + database.name();
        database.execute("CREATE SCHEMA " + schema);
        StoreNode plain = node(database.newStore());
        StoreNode prefixed = node(JdbcLockStore.builder(database.dataSource())
                .tablePrefix(schema + ".My" + "x".repeat(38))
                .build());

        prefixed.apply(put("k", prefixed.entry("1")));

        assertThat(plain.read("k").entries()).isEmpty();
        assertThat(database.number("SELECT count(*) FROM " + schema + ".my" + "x".repeat(38) + "records"))
                .isOne();
    }

    @Test
    void aMissingSchemaOrTableIsRefused() {
        assertRefused(
                JdbcLockStore.builder(database.dataSource()).createSchema(false).build(),
                "is missing",
                "as a migration");

        node(database.newStore()).close();
        database.execute("DROP PROCEDURE named_locks_apply");
        assertRefused(database.newStore(), "incomplete", "named_locks_apply");
        database.execute("DROP TABLE named_locks_notes");
        assertRefused(database.newStore(), "incomplete", "named_locks_notes");
    }

    @Test
    void theSchemaOfTheFirstReleaseIsUpgradedUnderItsRunningNodes() throws IOException, SQLException {
        installFirstRelease();
        Connection old = closing(server.connect(database.name()));
        Dialect.of(old, "named_locks_").prepare(old);
        Statements.value(old, "CALL named_locks_join(?, 'old', 120000, 'channel')", namespace);
        String take = "CALL named_locks_write(?, 'old', ?, TRUE, ?)";
        Statements.value(old, take, namespace, 1L, "TAKE 6b -1  ;1@old,0#:p  ");
        assertRefused(
                JdbcLockStore.builder(database.dataSource()).createSchema(false).build(), "older", "as a migration");

        StoreNode node = closing(new StoreNode(database.newStore(), namespace, LONG_LEASE));

        assertThat(node.join()).isZero();
        node.sweep();
        assertThat(ids(node.apply(put("k", node.entry("2"))))).containsExactly("1", "2");
        assertThat(Statements.value(old, "CALL named_locks_renew(?, 'old')", namespace))
                .isEqualTo("RENEWED");
        assertThat(Statements.value(old, take, namespace, 2L, "FREE 6b -1 ;1@   /TAKE 6c -1  ;3@old,0#:p  "))
                .matches("TAKEN/APPLIED \\d+ ;2@[^;/]+/APPLIED \\d+ ;3@old,0#\\d+:p");
        assertThat(ids(node.read("k"))).containsExactly("2");
        assertThat(database.number("SELECT schema_version FROM named_locks_meta WHERE id = 1"))
                .as("what the first release checks when it starts")
                .isOne();
    }

    @Test
    void aPauseOfTheFirstReleaseOutlastsTheUpgrade() throws IOException {
        installFirstRelease();
        database.execute("UPDATE named_locks_meta SET paused_until = " + (System.currentTimeMillis() + 600_000));

        assertThat(closing(new StoreNode(database.newStore(), namespace, LONG_LEASE))
                        .join())
                .isGreaterThan(Duration.ofMinutes(9));
    }

    private void installFirstRelease() throws IOException {
        database.execute(
                database.isPostgres()
                        ? new String[] {script("release-0.1.0/schema-postgresql.sql")}
                        : script("release-0.1.0/schema-mysql.sql")
                                .replaceAll("(?m)^(--|DELIMITER ).*$", "")
                                .strip()
                                .split("(?m) //$"));
    }

    static String script(String name) throws IOException {
        try (InputStream in = SqlText.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void aDataSourceThatLeadsElsewhereLaterDoesNotMoveTheLocks() {
        TestDatabase other = TestDatabase.emptyOn(server);
        node(other.newStore());
        AtomicReference<TestDatabase> tenant = new AtomicReference<>(database);
        StoreNode node = node(JdbcLockStore.builder(
                        SessionCases.opening(() -> tenant.get().dataSource().getConnection()))
                .build());

        tenant.set(other);
        node.store.reconnect();

        assertThatThrownBy(node::join).hasMessageContainingAll(database.name(), other.name());
    }

    @Test
    void aNewerSchemaIsRefused() {
        node(database.newStore()).close();
        database.execute("UPDATE named_locks_meta SET schema_version = 2 WHERE id = 1");

        assertRefused(database.newStore(), "has version 2", "Upgrade");
    }

    @Test
    void aMissingRightIsRefusedAndTheDocumentedOnesAreEnough() {
        String user = "user_" + database.name();
        String on = database.isPostgres()
                ? " ON ALL TABLES IN SCHEMA public TO " + user
                : " ON " + database.name() + ".* TO " + user;
        String url = database.url(server.port(), user);
        database.execute("CREATE USER " + user, "GRANT SELECT" + on);
        assertRefused(store(url), "could not be created", "let this user create");

        node(database.newStore()).close();
        database.execute("GRANT SELECT, INSERT, UPDATE" + on);
        assertRefused(store(url), "lacks a right", "named_locks_records");
        database.execute("GRANT DELETE" + on);
        assertRefused(store(url), "lacks a right", "Grant");
        if (database.isPostgres()) {
            database.execute("GRANT USAGE ON named_locks_stamps TO " + user);
            assertRefused(store(url), "UPDATE on its sequence");
        }
        database.execute(
                database.isPostgres() ? "GRANT UPDATE ON named_locks_stamps TO " + user : "GRANT EXECUTE" + on);

        StoreNode node = node(store(url));
        assertThat(ids(node.apply(put("k", node.entry("1"))))).containsExactly("1");
        assertThat(node.renew().renewed()).isTrue();
    }

    @Test
    void aDatabaseThatIsDownOrHangsIsRefusedAndNoConnectionIsLeft() {
        assertRefused(store(database.url(Ports.free(), server.user())), "can't use its database", "is up");

        TcpProxy network = closing(TcpProxy.to(server.port()));
        String url = database.url(network.port(), server.user());
        assertRefused(
                JdbcLockStore.builder(UrlStores.dataSource(url))
                        .createSchema(false)
                        .build(),
                "is missing");
        soon().until(() -> network.connections() == 0);

        network.blackHole();
        assertThatExceptionOfType(StoreSetupException.class)
                .isThrownBy(() -> store(url).open(namespace, LONG_LEASE, Duration.ofMillis(50), (key, record) -> {}))
                .withMessageContaining("no answer within 500 ms");
    }

    @Test
    void aPoolWithTooFewConnectionsIsRefused() {
        Semaphore pool = new Semaphore(2);
        DataSource small = SessionCases.opening(() -> {
            if (!pool.tryAcquire()) {
                throw new SQLException("Connection is not available");
            }
            return database.dataSource().getConnection();
        });

        assertRefused(JdbcLockStore.builder(small).build(), "three connections of its own", "is not available");
    }

    static void assertRefused(LockStore store, String... parts) {
        assertThatExceptionOfType(StoreSetupException.class)
                .isThrownBy(() -> new StoreNode(store, "refused", LONG_LEASE))
                .withMessageContainingAll(parts);
    }
}
