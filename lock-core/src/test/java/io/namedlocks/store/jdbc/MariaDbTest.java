package io.namedlocks.store.jdbc;

import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.put;
import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.namedlocks.HeldLock;
import io.namedlocks.store.WriteReply;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.MariaDbServer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class MariaDbTest {
    @Nested
    class RowLocks extends RowLockCases {
        RowLocks() {
            super(MariaDbServer.shared());
        }
    }

    @Nested
    class Setup extends SetupCases {
        Setup() {
            super(MariaDbServer.shared());
        }
    }

    @Nested
    class Sessions extends SessionCases {
        Sessions() {
            super(MariaDbServer.shared());
        }

        @Test
        void safeUpdatesChangeNothing() {
            String url = TestDatabase.emptyOn(MariaDbServer.shared()).url() + "&sessionVariables=sql_safe_updates=1";

            assertThat(registry(store(url), LONG_LEASE).request("k").call(HeldLock::isHeld))
                    .isTrue();
        }

        @Test
        void mySqlsDriverWorksToo() {
            MysqlDataSource driver = new MysqlDataSource();
            driver.setUrl(TestDatabase.emptyOn(MariaDbServer.shared()).url().replace("jdbc:mariadb:", "jdbc:mysql:"));
            StoreNode node = node(JdbcLockStore.builder(driver).build());

            node.apply(put("k\0😀", node.entry("1")));

            assertThat(ids(node.read("k\0😀"))).containsExactly("1");
            assertThat(node.renew().renewed()).isTrue();
        }
    }

    @Nested
    class Volume extends VolumeCases {
        Volume() {
            super(MariaDbServer.shared());
        }
    }

    @Nested
    class Network extends NetworkCases {
        Network() {
            super(MariaDbServer.shared());
        }
    }

    @Nested
    class Failover extends FailoverCases {
        Failover() {
            super(MariaDbServer.startedWithBinaryLog());
        }

        @Test
        void aBinaryLogOfStatementsIsRefusedByName() {
            database.execute("SET GLOBAL binlog_format = STATEMENT");

            SetupCases.assertRefused(database.newStore(), "binlog_format", "ROW");
        }
    }

    @Nested
    class Faults extends FaultCases {
        Faults() {
            super(MariaDbServer.started());
        }

        @Test
        void aReadOnlyServerIsRefused() {
            database.execute("SET GLOBAL read_only = ON");

            SetupCases.assertRefused(database.newStore(), "read-only", "primary");
        }

        @Test
        void aServerWithAnotherIdEndsEveryLease() {
            StoreNode node = node(database.newStore());

            database.execute("UPDATE named_locks_meta SET server_id = server_id + 1");

            assertThat(node.write().status()).isEqualTo(WriteReply.Status.NO_LEASE);
            assertThat(node.renew().renewed()).isFalse();
            assertThat(node.join()).isBetween(LONG_LEASE.minusSeconds(10), LONG_LEASE);
        }
    }
}
