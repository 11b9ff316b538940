package io.namedlocks.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.testservers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PostgresPagingTest extends JdbcFixture {
    @Test
    void aPageAndASweepsStepReadOnlyTheirOwnRowsWhileTheStatisticsAreStale() throws SQLException {
        TestDatabase database = TestDatabase.emptyOn(PostgresServer.shared());
        node(database.newStore());
        database.execute(
                "ALTER TABLE named_locks_records SET (autovacuum_enabled = false)",
                "INSERT INTO named_locks_records SELECT 'shop', convert_to('d:' || i, 'UTF8'), 2, 1, NULL, repeat('x', 150)"
                        + " FROM generate_series(1, 100000) i");
        Reads reads = new Reads(new SqlText("postgresql", SqlText.DEFAULT_PREFIX), "shop");

        try (Connection connection = database.inOpenTransaction("SELECT 1")) {
            assertThat(reads.scan(connection, "d:", "", 500).records()).hasSize(500);
            assertThat(rowsRead(connection)).isBetween(500L, 600L);

            String ahead = Statements.value(connection, reads.sql().get("key-ahead"), "shop", new byte[0], 2);
            assertThat(ahead).as("after d:1 and d:10").isEqualTo("d:100");
            assertThat(rowsRead(connection)).isLessThan(700L);
        }
    }

    private static long rowsRead(Connection connection) throws SQLException {
        return Long.parseLong(
                Statements.value(
                        connection,
                        "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'named_locks_records'"));
    }
}
