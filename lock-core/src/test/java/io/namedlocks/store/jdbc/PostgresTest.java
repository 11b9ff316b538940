package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.Entry;
import io.namedlocks.store.WriteReply;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.io.IOException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTest {
    @Nested
    class RowLocks extends RowLockCases {
        RowLocks() {
            super(PostgresServer.shared());
        }
    }

    @Nested
    class Setup extends SetupCases {
        Setup() {
            super(PostgresServer.shared());
        }

        @ParameterizedTest
        @ValueSource(booleans = {false, true})
        void theRoutinesUseTheirOwnSchemaWhateverTheCallersSearchPath(boolean madeByHand) throws IOException {
            node(database.newStore());
            database.execute("CREATE SCHEMA s");
            if (madeByHand) {
                database.execute("SET search_path = s", script("schema-postgresql.sql"));
            }
            NamedLockRegistry byPath = registry(store(database.url() + "&currentSchema=s"), LONG_LEASE);
            NamedLockRegistry byPrefix = registry(
                    JdbcLockStore.builder(database.dataSource())
                            .tablePrefix("s.named_locks_")
                            .build(),
                    LONG_LEASE);

            done(byPath.request("k").acquireAsync());

            assertThat(byPrefix.request("k").acquireIfAvailable()).isEmpty();
        }

        @Test
        void lockTablesInTwoSchemasOfTheSearchPathAreRefused() {
            node(database.newStore());
            database.execute("CREATE SCHEMA \"Odd one\"");
            node(store(database.url() + "&currentSchema=%22Odd one%22"));

            assertRefused(
                    store(database.url() + "&currentSchema=%22Odd one%22,public"), "Odd one", "public", "table prefix");
        }
    }

    @Nested
    class Sessions extends SessionCases {
        Sessions() {
            super(PostgresServer.shared());
        }

        @Test
        void writesAreFlushedAndReadCommittedWhateverTheDatabasesDefaults() {
            TestDatabase database = TestDatabase.emptyOn(PostgresServer.shared());
            database.execute(
                    "ALTER DATABASE " + database.name() + " SET synchronous_commit = off",
                    "ALTER DATABASE " + database.name() + " SET default_transaction_isolation = serializable",
                    "CREATE TABLE seen (flush text, level text)");
            StoreNode node = node(database.newStore());
            database.beforeEachNewRecord(
                    "INSERT INTO seen VALUES (current_setting('synchronous_commit'), current_setting('transaction_isolation'));");

            node.apply(put("k", node.entry("1")));

            assertThat(database.number("SELECT count(*) FROM seen WHERE flush = 'on' AND level = 'read committed'"))
                    .isOne();
        }

        @Test
        void onlyAWriteThatMerelyRemovesEntriesOfNodesIsNotFlushed() {
            TestDatabase database = TestDatabase.emptyOn(PostgresServer.shared());
            StoreNode node = node(database.newStore());
            node.write(
                    put("alone", node.entry("1")),
                    put("beside a put", node.entry("1")),
                    put("queue", node.entry("1"), node.entry("2")),
                    put("document", new Entry("1", Entry.NO_NODE, 0, false, Entry.NEVER, "p")));
            database.execute(
                    "CREATE TABLE seen (record_key bytea, flush text)",
                    "CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO seen"
                            + " VALUES (OLD.record_key, current_setting('synchronous_commit')); RETURN NULL; END $$",
                    "CREATE CONSTRAINT TRIGGER watch AFTER UPDATE OR DELETE ON named_locks_records"
                            + " INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION watch()");

            node.apply(remove("document", "1"));
            node.apply(remove("alone", "1"));
            node.apply(remove("queue", "1"));
            node.write(remove("beside a put", "1"), put("new", node.entry("1")));

            String seen = "SELECT count(*) FROM seen WHERE ";
            assertThat(database.number(seen + "flush = 'off' AND record_key IN ('alone', 'queue')"))
                    .isEqualTo(2);
            assertThat(database.number(seen + "flush = 'on' AND record_key IN ('document', 'beside a put')"))
                    .isEqualTo(2);
        }

        @Test
        void aJoinRaisesACounterThatARestoreHasSetBack() {
            TestDatabase database = TestDatabase.emptyOn(PostgresServer.shared());
            StoreNode node = node(database.newStore());
            long before = node.apply(put("k", node.entry("1"))).version();
            node.apply(remove("k", "1"));
            database.execute("SELECT setval('named_locks_stamps', 1)");

            node.join();

            assertThat(node.apply(put("k", node.entry("1"))).version()).isGreaterThan(before);
        }
    }

    @Nested
    class Volume extends VolumeCases {
        Volume() {
            super(PostgresServer.shared());
        }

        @Test
        void aRenewalReadsNoRecordsBeforeTheTableHasStatistics() {
            TestDatabase fresh = TestDatabase.emptyOn(PostgresServer.shared());
            StoreNode node = node(fresh.newStore());
            fresh.execute(
                    "ALTER TABLE named_locks_records SET (autovacuum_enabled = false)",
                    "INSERT INTO named_locks_records SELECT '%s', int4send(i), 1, 1, NULL, '' FROM generate_series(1, 5000) i"
                            .formatted(namespace),
                    // A session keeps its counts to itself until a statement ends.
                    """
                    DO $$ DECLARE reply text; BEGIN
                      CALL named_locks_renew('%s', '%s', reply);
                      CREATE TABLE seen AS SELECT reply, pg_stat_get_xact_tuples_returned('named_locks_records_pkey'::regclass) AS passed;
                    END $$""".formatted(namespace, node.id()));

            assertThat(fresh.number("SELECT passed FROM seen WHERE reply = 'RENEWED'"))
                    .isZero();
        }
    }

    @Nested
    class Network extends NetworkCases {
        Network() {
            super(PostgresServer.shared());
        }
    }

    @Nested
    class Failover extends FailoverCases {
        Failover() {
            super(PostgresServer.started());
        }

        @Test
        void aFailoverThatTheUnloggedTableSurvivesStillEndsEveryLease() {
            TcpProxy address = closing(TcpProxy.to(primary.port()));
            StoreNode node = node(store(database.url(address.port(), primary.user())));
            database.execute("ALTER TABLE named_locks_writers SET LOGGED");
            SqlServer replica = closing(primary.startReplica());
            replica.promote();

            address.retarget(replica.port());
            node.store.reconnect();

            assertThat(node.write(put("k", node.entry("1"))).status()).isEqualTo(WriteReply.Status.NO_LEASE);
            assertThat(node.renew().renewed()).isFalse();
            assertThat(node.join()).isBetween(LONG_LEASE.minusSeconds(30), LONG_LEASE);
        }
    }

    @Nested
    class Faults extends FaultCases {
        Faults() {
            super(PostgresServer.started());
        }

        @Test
        void aReplicaIsRefusedAndOncePromotedGrantsNothingThatItNeverHeardOf() {
            TcpProxy address = closing(TcpProxy.to(server.port()));
            String url = database.url(address.port(), server.user());
            NamedLockRegistry holder = registry(database.newStore(), LEASE);
            NamedLockRegistry rival = registry(store(url), LEASE);
            PostgresServer replica = closing(((PostgresServer) server).startReplica());
            SetupCases.assertRefused(store(database.url(replica.port(), server.user())), "read-only", "primary");
            replica.execute("postgres", "SELECT pg_promote()");
            HeldLock unheardOf = done(holder.request("k").acquireAsync());

            server.kill();
            address.retarget(replica.port());

            rival.request("k").run(lock -> {
                assertThat(unheardOf.isHeld()).isFalse();
                assertThat(lock.token()).isGreaterThan(unheardOf.token());
            });
        }

        @Test
        void leasesOutliveAnOrderlyRestartAndWakeUpsComeBack() {
            StoreNode node = node(database.newStore());
            soon().until(node.store::deliversWakeUps);

            server.stop("INT");
            soon().until(() -> !node.store.deliversWakeUps());
            server.start();

            soon().ignoreExceptions().until(() -> node.renew().renewed());
            soon().until(node.store::deliversWakeUps);
        }
    }
}
