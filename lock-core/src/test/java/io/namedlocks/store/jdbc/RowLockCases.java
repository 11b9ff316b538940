package io.namedlocks.store.jdbc;

import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.nodeless;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import io.namedlocks.store.WriteReply.Outcome;
import io.namedlocks.store.WriteReply.Result;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Calls that meet each other in the database. An open transaction stands in for a call in flight. */
abstract class RowLockCases extends JdbcFixture {
    private final TestDatabase database;
    private final StoreNode a;

    RowLockCases(SqlServer server) {
        database = TestDatabase.sharedOn(server);
        a = node(database.newStore());
    }

    @Test
    void aStampIsAboveThatOfAHolderWhoCameAndWentBeforeTheKeyWasWon() {
        TestDatabase own = TestDatabase.emptyOn(database.server());
        StoreNode node = node(own.newStore());
        own.execute("CREATE TABLE drawn (stamp BIGINT)");
        if (own.isPostgres()) {
            own.beforeEachNewRecord("INSERT INTO drawn VALUES (nextval('named_locks_stamps'));");
        } else {
            own.beforeEachNewRecord("CALL named_locks_draw(@drawn); INSERT INTO drawn VALUES (@drawn);");
        }

        for (Edit edit : List.of(put("one", node.entry("1")), put("two", node.entry("1"), node.entry("2")))) {
            StoreRecord record = node.apply(edit);

            assertThat(record.entries().get(0).stamp()).isGreaterThan(own.number("SELECT max(stamp) FROM drawn"));
            assertThat(node.read(edit.key())).isEqualTo(record);
        }
        for (Result result :
                node.write(put("x", node.entry("1")), put("y", node.entry("1"))).results()) {
            assertThat(result.record().entries().get(0).stamp())
                    .isGreaterThan(own.number("SELECT max(stamp) FROM drawn"));
            assertThat(node.read(result.record().key())).isEqualTo(result.record());
        }
    }

    @Test
    void freeKeysAreTakenAndFreedInOneStepBesideKeysThatAreNot() {
        StoreNode b = node(database.newStore());
        a.write(put("alone", a.entry("1")), put("alone too", a.entry("1")), put("queue", a.entry("1")));
        b.write(
                put("queue", b.entry("2")),
                put("held", b.entry("2")),
                put("tried", b.entry("2")),
                put("other", b.entry("2")));

        List<Result> results = a.write(
                        put("new", a.entry("3")),
                        remove("queue", "1"),
                        put("held", a.entry("3")),
                        remove("alone", "1"),
                        put("two", a.entry("3"), a.entry("4")),
                        new Edit("tried", StoreRecord.ABSENT, List.of(), List.of(a.entry("3")), List.of()),
                        remove("other", "1"),
                        remove("never", "1"),
                        remove("alone too", "1"),
                        put("new too", a.entry("4")))
                .results();

        assertThat(results)
                .extracting(result -> result.outcome().name().charAt(0) + String.join("", ids(result.record())))
                .containsExactly("A3", "A2", "A23", "A", "A34", "R2", "A2", "A", "A", "A4");
        assertThat(results)
                .allSatisfy(result -> assertThat(a.read(result.record().key())).isEqualTo(result.record()));
        assertThat(results.get(9).record().version())
                .as("one stamp for the set")
                .isEqualTo(results.get(0).record().version());
    }

    @Test
    void nodesThatSwapKeysAtTheSameTimeLoseNothing() {
        List<StoreNode> nodes = List.of(a, node(database.newStore()));
        for (int round = 0; round < 30; round++) {
            List<String> keys = List.of(round + "x", round + "y");
            List<List<Edit>> swaps = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                StoreNode node = nodes.get(i);
                node.apply(put(keys.get(i), node.entry("old")));
                swaps.add(List.of(remove(keys.get(i), "old"), put(keys.get(1 - i), node.entry("new"))));
            }

            var replies = IntStream.range(0, 2)
                    .mapToObj(i -> nodes.get(i).send(swaps.get(i).toArray(Edit[]::new)))
                    .toList();

            for (int i = 0; i < 2; i++) {
                for (int edit = 0; edit < 2; edit++) {
                    if (get(replies.get(i)).results().get(edit).outcome() == Outcome.BUSY) {
                        get(replies.get(1 - i));
                        nodes.get(i).apply(swaps.get(i).get(edit));
                    }
                }
            }
            assertThat(keys).allSatisfy(key -> assertThat(ids(a.read(key))).containsExactly("new"));
        }
    }

    @Test
    void anOldNumberIsRefusedHoweverFarTheNumbersHaveJumped() {
        for (long number : List.of(63L, 64L, 200L, 100_000L)) {
            assertThat(get(a.store.write(a.id(), number, List.of())).status()).isEqualTo(WriteReply.Status.TAKEN);
            assertThat(List.of(1L, number - 1, number))
                    .extracting(
                            old -> get(a.store.write(a.id(), old, List.of())).status())
                    .containsOnly(WriteReply.Status.OLD_NUMBER);
        }
    }

    @Test
    void stampsStartAtTheClockInMicroseconds() {
        long before = a.now();
        StoreNode b = node(TestDatabase.emptyOn(database.server()).newStore());

        assertThat(b.apply(put("k", b.entry("1"))).entries().get(0).stamp())
                .isBetween(before * 1000, (b.now() + 2000) * 1000);
    }

    @Test
    void aLockedKeyIsBusyAndTheRestOfItsWriteIsApplied() throws SQLException {
        a.apply(put("b", a.entry("1")));
        try (Connection other = lockRow("records", "record_key", "b")) {
            for (String id : List.of("2", "3")) {
                WriteReply reply = a.write(put("c", a.entry(id)), remove("b", "1"), put("a", a.entry(id)));

                assertThat(reply.results())
                        .extracting(Result::outcome)
                        .containsExactly(Outcome.APPLIED, Outcome.BUSY, Outcome.APPLIED);
            }
            other.rollback();
        }
        assertThat(ids(a.read("a"))).containsExactly("2", "3");
        assertThat(a.apply(remove("b", "1"))).isEqualTo(StoreRecord.absent("b"));
    }

    @Test
    void aKeyThatAnotherIsStillInsertingIsBusyToo() throws SQLException {
        closing(database.inOpenTransaction(
                "INSERT INTO named_locks_records VALUES ('" + namespace + "', 'b', 1, 0, NULL, '')"));

        assertThat(a.write(put("a", a.entry("1")), put("b", a.entry("1")), put("c", a.entry("1")))
                        .results())
                .extracting(Result::outcome)
                .containsExactly(Outcome.APPLIED, Outcome.BUSY, Outcome.APPLIED);
        assertThat(a.scanKeys("", "", 10)).containsExactly("a", "c");
    }

    @Test
    void firstAppendsToAbsentKeysInOppositeOrdersLoseNothing() {
        StoreNode b = node(database.newStore());
        for (int round = 0; round < 20; round++) {
            String prefix = round + ":";
            List<String> keys = IntStream.range(0, 10).mapToObj(i -> prefix + i).toList();
            List<String> reversed = new ArrayList<>(keys);
            Collections.reverse(reversed);

            List<CompletableFuture<WriteReply>> writes = List.of(appendTo(keys, a), appendTo(reversed, b));

            long applied = writes.stream()
                    .flatMap(write -> get(write).results().stream())
                    .filter(result -> result.outcome() == Outcome.APPLIED)
                    .count();
            assertThat(get(a.store.read(keys)).records().stream().flatMap(record -> record.entries().stream()))
                    .hasSize((int) applied)
                    .hasSizeGreaterThanOrEqualTo(keys.size());
        }
    }

    @Test
    void aNodeThatStopsReadingALargeReplyHoldsNoRowLock() {
        TcpProxy network = closing(TcpProxy.to(database.server().port()));
        StoreNode frozen =
                node(store(database.url(network.port(), database.server().user())));
        List<String> keys =
                Stream.concat(Stream.of("k"), largeRecords(12).stream()).toList();

        network.stallReplies();
        CompletableFuture<WriteReply> unread = appendTo(keys, frozen);

        soon().until(() -> !a.read("k").entries().isEmpty());
        assertThat(ids(a.apply(put("k", a.entry("2"))))).containsExactly(frozen.id(), "2");
        assertThat(unread).isNotDone();
    }

    @Test
    void aRenewalDoesNotWaitForTheNodesWriteNorForAnAlertInFlight() throws SQLException {
        a.apply(new Edit("k", Edit.ANY_VERSION, List.of(), List.of(), List.of(a.id())));
        closing(lockRow("writers", "node", a.id()));
        closing(database.inOpenTransaction(
                "INSERT INTO named_locks_notes VALUES (-1, '" + namespace + "', '" + a.id() + "', 'j')"));
        var unused = a.send(put("k", a.entry("1")));

        assertThat(a.renew().alerts()).containsExactly("k");
        assertThat(a.renew().alerts()).isEmpty();
        assertThat(a.renew().renewed()).isTrue();
    }

    @Test
    void aNodeIsNotSweptWhileItsWriteIsInFlight() throws SQLException {
        StoreNode b = node(database.newStore());
        try (Connection write = lockRow("writers", "node", b.id())) {
            get(b.store.leave(b.id()));
            a.sweep();
            Statements.execute(
                    write,
                    "INSERT INTO named_locks_records VALUES ('" + namespace + "', 'k', 1, 1, NULL, ';1@" + b.id()
                            + ",0#1:p')");
            write.commit();
        }
        assertThat(a.renew().sweepDue()).isTrue();

        a.sweep();

        assertThat(a.read("k")).isEqualTo(StoreRecord.absent("k"));
    }

    @Test
    void aLeaseIsNotRevokedUnderARenewalInFlight() throws SQLException {
        StoreNode b = node(database.newStore());
        b.apply(put("k", b.entry("1")));
        database.execute(setExpiry(b, 1));

        try (Connection renewal = database.inOpenTransaction(setExpiry(b, a.now() + 60_000))) {
            a.sweep();
            renewal.commit();
        }
        a.sweep();

        assertThat(ids(a.read("k"))).containsExactly("1");
        assertThat(b.renew().renewed()).isTrue();
    }

    @Test
    void aRevokedLeaseStaysOverThoughTheClockGoesBack() {
        StoreNode b = node(database.newStore());
        database.execute(setExpiry(b, 1));
        assertThat(b.renew().renewed()).isFalse();

        database.execute(setExpiry(b, a.now() + 60_000));

        assertThat(b.renew().renewed()).isFalse();
        assertThat(b.write().status()).isEqualTo(WriteReply.Status.NO_LEASE);
    }

    @Test
    void aRenewalReadsTheClockOnlyOnceItHasItsRow() throws SQLException {
        StoreNode b = node(database.newStore(), Duration.ofMillis(400));
        long over = a.now() + 400;
        CompletableFuture<Boolean> renewed;
        try (Connection other = lockRow("leases", "node", b.id())) {
            renewed = b.store.renew(b.id()).thenApply(renewal -> renewal.renewed());
            soon().until(() -> a.now() > over);
            other.rollback();
        }
        assertThat(get(renewed)).isFalse();
    }

    @Test
    void anEvictionSparesAnEntryThatWasPutAnewSinceTheSweepReadIt() throws SQLException {
        List<Entry> seen = a.apply(put("k", nodeless("1", 1))).entries();
        StoreRecord renewed =
                a.apply(new Edit("k", Edit.ANY_VERSION, List.of("1"), List.of(nodeless("1", 1)), List.of()));
        WriteText eviction = new WriteText();
        eviction.addEviction("k", seen);
        Connector connector =
                new Connector(any -> database.dataSource().getConnection(), SqlText.DEFAULT_PREFIX, LONG_LEASE);

        try (Connection connection = connector.open()) {
            WriteReply reply = new Writes(connector.dialect(), namespace).send(connection, Writes.SWEEPER, 0, eviction);

            assertThat(reply.results()).containsExactly(new Result(Outcome.APPLIED, renewed));
        }
    }

    @Test
    void aSweepPassesABusyKeyAndComesBackForIt() throws SQLException {
        StoreNode b = node(database.newStore());
        b.write(put("a", b.entry("1")), put("b", b.entry("1")));
        get(b.store.leave(b.id()));
        try (Connection other = lockRow("records", "record_key", "a")) {
            a.sweep();
            assertThat(a.scanKeys("", "", 10)).containsExactly("a");
            other.rollback();
        }
        assertThat(a.renew().sweepDue()).isTrue();

        a.sweep();

        assertThat(a.scanKeys("", "", 10)).isEmpty();
    }

    @Test
    void aSweepFindsADeadNodesEntryBehindManyOtherRecords() {
        StoreNode b = node(database.newStore());
        insertMany(12_000, Entry.NO_NODE);
        b.apply(put("z", b.entry("1")));
        get(b.store.leave(b.id()));

        assertThat(get(a.store.sweep())).as("more after one bounded step").isTrue();
        a.sweep();

        assertThat(a.read("z")).isEqualTo(StoreRecord.absent("z"));
        assertThat(a.renew().sweepDue()).isFalse();
    }

    @Test
    void aDeadNodesManyNamesGoInAFewStepsWhichSpareLiveEntriesAndPassABusyKey() throws SQLException {
        StoreNode b = node(database.newStore());
        insertMany(12_000, b.id());
        a.write(put("k1", a.entry("waiter")), put("k1a", a.entry("holder")));
        get(b.store.leave(b.id()));

        try (Connection other = lockRow("records", "record_key", "k2")) {
            int steps = 1;
            while (get(a.store.sweep())) {
                steps++;
            }
            assertThat(steps).isLessThan(5);
            assertThat(a.scanKeys("", "", 10)).containsExactly("k1", "k1a", "k2");
            other.rollback();
        }
        a.sweep();

        assertThat(a.scanKeys("", "", 10)).containsExactly("k1", "k1a");
        assertThat(ids(a.read("k1"))).containsExactly("waiter");
    }

    @Test
    void anAlertOutlivesARenewalWhoseAnswerIsLost() {
        TcpProxy network = closing(TcpProxy.to(database.server().port()));
        StoreNode b = node(store(database.url(network.port(), database.server().user())));
        a.apply(new Edit("k", Edit.ANY_VERSION, List.of(), List.of(), List.of(b.id())));
        String expiry = "SELECT expires_at FROM named_locks_leases WHERE node = '" + b.id() + "'";
        long before = database.number(expiry);

        network.dropReplies();
        var unused = b.store.renew(b.id());
        soon().until(() -> database.number(expiry) > before);
        b.store.reconnect();

        assertThat(b.renew().alerts()).containsExactly("k");
    }

    @Test
    void aWriteOrAReplyTooLargeForOnePacketIsDoneInPart() {
        List<String> keys = largeRecords(20);
        WriteReply largeReply = get(appendTo(keys, a));
        WriteReply largeWrite =
                a.write(keys.stream().map(key -> put("new " + key, megabyte())).toArray(Edit[]::new));

        assertThat(largeReply.results().get(0).outcome()).isEqualTo(Outcome.APPLIED);
        assertThat(largeWrite.results().stream().filter(result -> result.outcome() != Outcome.BUSY))
                .extracting(result -> result.record().key())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(a.scanKeys("new ", "", 20));
    }

    /** Gives the keys from {@code k1} on one entry each. */
    private void insertMany(int count, String node) {
        database.execute("INSERT INTO named_locks_records SELECT '" + namespace + "', "
                + (database.isPostgres() ? "('k' || seq)::bytea" : "CONCAT('k', seq)")
                + ", 1, 1, NULL, ';1@" + node + ",0#1:p' FROM "
                + (database.isPostgres()
                        ? "generate_series(1, " + count + ") seq"
                        : "JSON_TABLE(CONCAT('[0', REPEAT(',0', " + (count - 1)
                                + "), ']'), '$[*]' COLUMNS (seq FOR ORDINALITY)) numbers"));
    }

    private List<String> largeRecords(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> a.apply(put("large" + i, megabyte())).key())
                .toList();
    }

    private Entry megabyte() {
        return new Entry("1", a.id(), 0, false, Entry.NEVER, "x".repeat(1_000_000));
    }

    private static CompletableFuture<WriteReply> appendTo(List<String> keys, StoreNode node) {
        return node.send(
                keys.stream().map(key -> put(key, node.entry(node.id()))).toArray(Edit[]::new));
    }

    private Connection lockRow(String table, String column, String value) throws SQLException {
        return database.inOpenTransaction("SELECT 1 FROM named_locks_" + table + " WHERE namespace = '" + namespace
                + "' AND " + column + " = '" + value + "' FOR UPDATE");
    }

    private String setExpiry(StoreNode node, long at) {
        return "UPDATE named_locks_leases SET expires_at = " + at + " WHERE namespace = '" + namespace
                + "' AND node = '" + node.id() + "'";
    }
}
