package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.store.StoreNode.put;
import static io.namedlocks.store.StoreNode.remove;
import static io.namedlocks.store.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.StoreNode;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.TcpProxy;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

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
