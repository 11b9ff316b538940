package io.namedlocks.store.jdbc;

import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.nodeless;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.Entry;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction that stays open keeps every dead row. It would do so for other tests too, so these have their own server. */
class PostgresOpenTransactionTest extends JdbcFixture {
    private static final PostgresServer SERVER = PostgresServer.started();

    private final TestDatabase database = TestDatabase.emptyOn(SERVER);
    private final StoreNode node = node(database.newStore());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    private void useOneName(int times) {
        for (int i = 0; i < times; i++) {
            node.apply(put("busy", node.entry("e" + i)));
            node.apply(remove("busy", "e" + i));
        }
    }

    private long lap() {
        return database.number("SELECT named_locks_lap('" + namespace + "')");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT txid_current()", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1"})
    void aLookUpDoesNotPassAllOfANamesDeadRows(String elsewhere) throws SQLException {
        closing(database.inOpenTransaction(elsewhere));

        useOneName(1_280);

        Reads reads = new Reads(new SqlText("postgresql", SqlText.DEFAULT_PREFIX), namespace);
        try (Connection connection = database.inOpenTransaction("SET enable_seqscan = off")) {
            assertThat(reads.read(connection, List.of("busy")).records().get(0).entries())
                    .isEmpty();
            String passed = Statements.value(
                    connection, "SELECT pg_stat_get_xact_tuples_returned('named_locks_records_pkey'::regclass)");
            assertThat(Long.parseLong(passed)).isLessThan(600);
        }
    }

    /** The statistics then show a large index with two live rows, for which a bitmap scan seems as good as any. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM named_locks_read('%s', ARRAY['busy'::bytea])",
                "SELECT count(*) FROM named_locks_page('%s', '', 'z', 10)",
                "SELECT named_locks_settle('1s'); SELECT * FROM named_locks_lap('%s')"
            })
    void aLookUpDoesNotPassTheDeadRowsOfEarlierLapsAfterAnAnalyze(String lookUp) throws SQLException {
        closing(database.inOpenTransaction("SELECT txid_current()"));
        useOneName(800);
        node.apply(put("held", node.entry("1")));
        database.execute("INSERT INTO named_locks_records SELECT ' " + namespace
                + "', '', 0, 0, NULL, '', -n FROM generate_series(1, 100000) n");
        database.execute("DELETE FROM named_locks_records WHERE lap < 0");
        database.execute("ANALYZE named_locks_records");

        try (Connection connection = database.inOpenTransaction(lookUp.formatted(namespace))) {
            String passed = Statements.value(
                    connection, "SELECT pg_stat_get_xact_tuples_returned('named_locks_records_pkey'::regclass)");
            assertThat(Long.parseLong(passed)).isBetween(1L, 600L);
        }
    }

    @Test
    void recordsAreFoundWholeInALaterLap() throws SQLException {
        StoreNode leaving = node(database.newStore());
        var held = leaving.apply(put("held", leaving.entry("1")));
        var document = node.apply(put("document", nodeless("1", Entry.NEVER)));
        closing(database.inOpenTransaction("SELECT txid_current()"));

        useOneName(800);

        assertThat(lap()).isPositive();
        assertThat(node.read("held")).isEqualTo(held);
        assertThat(node.read("document")).isEqualTo(document);
        assertThat(node.scanKeys("", "", 10)).containsExactly("document", "held");
        assertThat(ids(node.apply(put("held", node.entry("2"))))).containsExactly("1", "2");
        StoreNode.get(leaving.store.leave(leaving.id()));
        node.sweep();
        assertThat(ids(node.read("held"))).containsExactly("2");
    }

    @Test
    void aNodeThatJoinsInALaterLapFindsTheHolder() throws SQLException {
        node.apply(put("held", node.entry("1")));
        closing(database.inOpenTransaction("SELECT txid_current()"));
        useOneName(800);
        assertThat(lap()).isPositive();

        StoreNode late = node(database.newStore());

        assertThat(ids(late.apply(put("held", late.entry("2"))))).containsExactly("1", "2");
    }

    @Test
    void nodesAgreeOnTheLapAfterItsRowIsLost() throws SQLException {
        closing(database.inOpenTransaction("SELECT txid_current()"));
        useOneName(800);
        assertThat(lap()).isPositive();

        database.execute("DELETE FROM named_locks_records");
        StoreNode late = node(database.newStore());
        node.apply(put("held", node.entry("1")));

        assertThat(ids(late.apply(put("held", late.entry("2"))))).containsExactly("1", "2");
    }

    @Test
    void nodesExcludeEachOtherWhileTheLapsChange() throws SQLException {
        closing(database.inOpenTransaction("SELECT txid_current()"));
        AtomicInteger holders = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();

        List<Thread> threads = IntStream.range(0, 3)
                .mapToObj(i -> node(database.newStore()))
                .map(rival -> new Thread(() -> {
                    for (int turn = 0; turn < 800; turn++) {
                        String id = rival.id() + turn;
                        if (ids(rival.apply(put("k", rival.entry(id)))).get(0).equals(id)) {
                            most.accumulateAndGet(holders.incrementAndGet(), Math::max);
                            rival.read("k");
                            holders.decrementAndGet();
                        }
                        rival.apply(remove("k", id));
                    }
                }))
                .toList();
        threads.forEach(Thread::start);
        StoreNode.soon().until(() -> threads.stream().noneMatch(Thread::isAlive));

        assertThat(most).hasValue(1);
        assertThat(lap()).isGreaterThan(1);
        assertThat(database.number("SELECT count(*) FROM named_locks_records WHERE namespace = '" + namespace + "'"))
                .isZero();
    }
}
