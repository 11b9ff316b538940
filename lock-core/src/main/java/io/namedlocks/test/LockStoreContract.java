package io.namedlocks.test;

import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.nodeless;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import io.namedlocks.store.WriteReply.Outcome;
import io.namedlocks.store.WriteReply.Result;
import io.namedlocks.store.WriteReply.Status;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What {@link LockStore} promises, as JUnit tests that run on a real server and the real clock. Extend it, or {@link
 * WakingLockStoreContract} for a store with wake-ups. It needs JUnit Jupiter, AssertJ and Awaitility on the class path.
 */
@SuppressWarnings("NullAway.Init") // JUnit sets the first node before each test
public abstract class LockStoreContract {
    private static final Duration LONG_LEASE = Duration.ofMinutes(2);
    private static final Duration SHORT_LEASE = Duration.ofSeconds(1);
    private static final List<String> ODD_KEYS = List.of(
            "a",
            "A",
            "a ",
            " a",
            "a\0",
            "a\0b",
            "\0",
            "{a}",
            "}{",
            "a:b",
            "a,b;c|d",
            "a\nb",
            "é",
            "e\u0301",
            "\uffff",
            "😀",
            "😁",
            "%",
            "_",
            "*",
            "[a]",
            "\\",
            "'\"",
            "1",
            "01",
            "😀".repeat(525),
            "😀".repeat(524) + "😁");

    /** This test's own namespace. */
    protected final String namespace = "t-" + UUID.randomUUID();

    private final List<StoreNode> nodes = new ArrayList<>();

    /** A node that has joined. */
    protected StoreNode a;

    /** A store that is not yet open. All stores of one test share their data. */
    protected abstract LockStore newStore();

    /** Runs before the first node joins a namespace. A store whose first start pauses must get past that here. */
    protected void prepare(String namespace) {}

    @BeforeEach
    void joinFirstNode() {
        prepare(namespace);
        a = node();
    }

    @AfterEach
    void closeStores() {
        nodes.forEach(StoreNode::close);
    }

    /** A further node that has joined this test's namespace. */
    public StoreNode node() {
        return node(namespace, LONG_LEASE);
    }

    private StoreNode node(String namespace, Duration lease) {
        StoreNode node = new StoreNode(newStore(), namespace, lease);
        nodes.add(node);
        assertThat(node.join()).as("the pause of a store that has lost nothing").isZero();
        return node;
    }

    @Test
    void aKeyNeverWrittenIsAbsent() {
        assertThat(a.read("k")).isEqualTo(StoreRecord.absent("k"));
        assertThat(a.apply(remove("k", "x"))).isEqualTo(StoreRecord.absent("k"));
        assertThat(a.scanKeys("", "", 10)).isEmpty();
    }

    @Test
    void entriesComeBackAsPutInOrderWithRisingStamps() {
        StoreNode b = node();
        long expiry = a.now() + 3_600_000;
        a.apply(put("k", new Entry("Az09_.-", b.id(), 7, true, expiry, "Az09_.-"), nodeless("2", Entry.NEVER)));
        StoreRecord record = b.apply(put("k", b.entry("1")));

        assertThat(record.entries())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("stamp")
                .containsExactly(
                        new Entry("Az09_.-", b.id(), 0, true, expiry, "Az09_.-"),
                        nodeless("2", Entry.NEVER),
                        b.entry("1"));
        assertThat(record.entries().stream().map(Entry::stamp).toList())
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(stamp -> stamp > 0 && stamp < 1L << 53);
        assertThat(a.read("k")).isEqualTo(record);
    }

    @Test
    void aRemovalTakesOnlyTheIdThatItNames() {
        a.apply(put("k", a.entry("1"), a.entry("11"), a.entry("1.1"), a.entry("1-1"), a.entry("121"), a.entry("p")));

        assertThat(ids(a.apply(remove("k", "1.1", "unknown")))).containsExactly("1", "11", "1-1", "121", "p");
        assertThat(ids(a.apply(remove("k", "p", "1")))).containsExactly("11", "1-1", "121");
    }

    @Test
    void puttingAnIdAgainReplacesOnlyItsPayload() {
        Entry first = a.apply(put("k", a.entry("1"), a.entry("2"))).entries().get(0);

        StoreRecord record = a.apply(put("k", new Entry("1", Entry.NO_NODE, 0, true, 5, "other")));

        assertThat(ids(record)).containsExactly("1", "2");
        assertThat(record.entries().get(0)).isEqualTo(new Entry("1", a.id(), first.stamp(), false, 0, "other"));
    }

    @Test
    void anIdRemovedAndPutInOneEditGoesToTheBack() {
        StoreRecord before = a.apply(put("k", a.entry("1"), a.entry("2")));

        StoreRecord after = a.apply(new Edit("k", Edit.ANY_VERSION, List.of("1"), List.of(a.entry("1")), List.of()));

        assertThat(ids(after)).containsExactly("2", "1");
        assertThat(after.entries().get(1).stamp()).isGreaterThan(before.version());
    }

    @Test
    void anEditWithVeryManyChangesKeepsTheSameRules() {
        int count = Edit.MAX_CHANGES;
        List<Entry> first =
                IntStream.range(0, count).mapToObj(i -> a.entry("e" + i)).toList();
        List<Entry> before = a.apply(new Edit("k", Edit.ANY_VERSION, List.of(), first, List.of()))
                .entries();
        List<String> gone =
                IntStream.range(0, count / 2).mapToObj(i -> "e" + 2 * i).toList();
        List<Entry> again = first.stream()
                .map(entry -> new Entry(entry.id(), entry.node(), 0, false, Entry.NEVER, "changed"))
                .toList();

        List<Entry> after =
                a.apply(new Edit("k", Edit.ANY_VERSION, gone, again, List.of())).entries();

        assertThat(before)
                .extracting(Entry::id)
                .isEqualTo(first.stream().map(Entry::id).toList());
        assertThat(after).hasSize(count).allMatch(entry -> entry.payload().equals("changed"));
        assertThat(after.stream().map(Entry::stamp)).isSorted().doesNotHaveDuplicates();
        assertThat(after.get(0).stamp()).isEqualTo(before.get(1).stamp());
        assertThat(after.stream().skip(count - gone.size()).map(Entry::id)).isEqualTo(gone);
        get(a.store.leave(a.id()));
        node().sweep();
        assertThat(a.read("k").entries()).isEmpty();
    }

    @Test
    void editsOfAnySizeAndOrderChangeARecordAsTheyWouldAnOrderedMap() {
        Random random = new Random(1);
        List<String> ids = IntStream.range(0, 1200).mapToObj(i -> "e" + i).collect(Collectors.toList());
        Map<String, Entry> expected = new LinkedHashMap<>();
        for (int turn = 0; turn < 60; turn++) {
            List<String> inUse = ids.subList(0, turn < 30 ? 12 : ids.size());
            int most = turn % 2 == 0 ? 8 : inUse.size();
            Collections.shuffle(inUse, random);
            List<String> gone = List.copyOf(inUse.subList(0, random.nextInt(most)));
            Collections.shuffle(inUse, random);
            List<Entry> puts = new ArrayList<>();
            for (String id : inUse.subList(0, random.nextInt(most))) {
                puts.add(new Entry(id, a.id(), 0, id.endsWith("1"), Entry.NEVER, "p".repeat(1 + random.nextInt(99))));
            }

            List<Entry> after = a.apply(new Edit("k", Edit.ANY_VERSION, gone, puts, List.of()))
                    .entries();

            gone.forEach(expected::remove);
            Map<String, Long> stamps = after.stream().collect(Collectors.toMap(Entry::id, Entry::stamp));
            for (Entry put : puts) {
                Entry old = expected.get(put.id());
                long stamp = old != null ? old.stamp() : stamps.getOrDefault(put.id(), 0L);
                expected.put(put.id(), new Entry(put.id(), a.id(), stamp, put.together(), Entry.NEVER, put.payload()));
            }
            assertThat(after).as("after edit %d", turn).isEqualTo(List.copyOf(expected.values()));
            assertThat(after.stream().map(Entry::stamp)).isSorted().doesNotHaveDuplicates();
        }
    }

    @Test
    void versionsAndStampsRiseAcrossIdlePeriods() {
        long highest = 0;
        for (int round = 0; round < 20; round++) {
            StoreRecord both = a.apply(put("k", a.entry("1"), a.entry("2")));
            assertThat(both.version()).isGreaterThan(highest);
            assertThat(both.entries().get(0).stamp()).isGreaterThan(highest);
            StoreRecord one = a.apply(remove("k", "1"));
            assertThat(one.version()).isGreaterThan(both.version());
            highest = Math.max(one.version(), one.entries().get(0).stamp());
            assertThat(a.apply(remove("k", "2"))).isEqualTo(StoreRecord.absent("k"));
        }
        assertThat(a.scanKeys("", "", 10)).isEmpty();
    }

    @Test
    void anEditWithAnotherVersionIsRefusedAndTheRestOfItsWriteIsApplied() {
        StoreRecord record = a.apply(put("k", a.entry("1")));

        WriteReply reply = a.write(
                new Edit("k", StoreRecord.ABSENT, List.of("1"), List.of(a.entry("2")), List.of()),
                new Edit("gone", record.version(), List.of(), List.of(a.entry("2")), List.of()),
                new Edit("free", StoreRecord.ABSENT, List.of(), List.of(a.entry("3")), List.of()));

        assertThat(reply.results().get(0)).isEqualTo(new Result(Outcome.REFUSED, record));
        assertThat(reply.results().get(1)).isEqualTo(new Result(Outcome.REFUSED, StoreRecord.absent("gone")));
        assertThat(reply.results().get(2)).isEqualTo(new Result(Outcome.APPLIED, a.read("free")));
        assertThat(ids(a.apply(new Edit("k", record.version(), List.of("1"), List.of(a.entry("2")), List.of()))))
                .containsExactly("2");
    }

    @Test
    void ofRacingEditsThatExpectAFreeKeyExactlyOneWins() {
        List<StoreNode> racers = List.of(a, node(), node());
        for (int round = 0; round < 20; round++) {
            String key = "k" + round;
            List<CompletableFuture<Result>> results = racers.stream()
                    .map(node -> CompletableFuture.supplyAsync(
                            () -> node.edit(new Edit(
                                    key, StoreRecord.ABSENT, List.of(), List.of(node.entry(node.id())), List.of())),
                            task -> new Thread(task).start()))
                    .toList();

            assertThat(results.stream().map(result -> get(result).outcome()))
                    .containsExactlyInAnyOrder(Outcome.APPLIED, Outcome.REFUSED, Outcome.REFUSED);
            assertThat(a.read(key).entries()).hasSize(1);
        }
    }

    @Test
    void aRepeatedOrLateWriteChangesNothing() {
        assertThat(get(a.store.write(a.id(), 10, List.of(put("k", a.entry("1")))))
                        .status())
                .isEqualTo(Status.TAKEN);

        for (long number : new long[] {10, 9}) {
            assertThat(get(a.store.write(a.id(), number, List.of(remove("k", "1")))))
                    .isEqualTo(WriteReply.refused(Status.OLD_NUMBER));
        }
        assertThat(ids(a.read("k"))).containsExactly("1");
    }

    @Test
    void aWriteWithoutEditsShutsOutLowerNumbersAndARenewalDoesNotLetThemIn() {
        assertThat(get(a.store.write(a.id(), 5, List.of()))).isEqualTo(new WriteReply(Status.TAKEN, List.of()));
        a.renew();

        assertThat(a.write(put("k", a.entry("1"))).status()).isEqualTo(Status.OLD_NUMBER);
    }

    @Test
    void aNodeThatNeverJoinedCanNeitherWriteNorRenew() {
        assertThat(get(a.store.write("stranger", 1, List.of(put("k", a.entry("1"))))))
                .isEqualTo(WriteReply.refused(Status.NO_LEASE));
        assertThat(get(a.store.renew("stranger")).renewed()).isFalse();
        assertThat(a.read("k").entries()).isEmpty();
    }

    @Test
    void aNodeThatLeftHasNoLeaseAndOnlyItsEntriesAreSwept() {
        StoreNode b = node();
        b.apply(put("mixed", b.entry("b"), a.entry("a"), nodeless("n", Entry.NEVER)));
        a.apply(put("written-by-a", b.entry("b")));
        long version = a.read("mixed").version();
        assertThat(a.renew()).isEqualTo(new Renewal(true, false, List.of()));

        get(b.store.leave(b.id()));

        assertThat(b.renew().renewed()).isFalse();
        assertThat(b.write(put("k", b.entry("1"))).status()).isEqualTo(Status.NO_LEASE);
        assertThat(a.renew().sweepDue()).isTrue();
        a.sweep();
        assertThat(a.scanKeys("", "", 10)).containsExactly("mixed");
        assertThat(ids(a.read("mixed"))).containsExactly("a", "n");
        assertThat(a.read("mixed").version()).isGreaterThan(version);
        assertThat(a.renew().sweepDue()).isFalse();
    }

    @Test
    void anEntryPutForANodeThatIsAlreadyGoneIsSweptToo() {
        StoreNode b = node();
        get(b.store.leave(b.id()));
        a.sweep();

        a.apply(put("k", b.entry("late")));

        assertThat(a.renew().sweepDue()).isTrue();
        a.sweep();
        assertThat(a.read("k")).isEqualTo(StoreRecord.absent("k"));
    }

    @Test
    void aNodeIsSweptFromAKeyOnWhichItHadRemovedOneOfTwoEntries() {
        StoreNode b = node();
        b.apply(put("k", b.entry("1"), b.entry("2")));
        b.apply(remove("k", "1"));
        get(b.store.leave(b.id()));

        a.sweep();

        assertThat(a.read("k")).isEqualTo(StoreRecord.absent("k"));
    }

    @Test
    void aLeaseLastsFromItsLastRenewalAndOnceRunOutIsNeverRenewed() {
        StoreNode b = node(namespace, SHORT_LEASE);
        b.apply(put("k", b.entry("1")));
        long joined = a.now();
        soon().until(() -> b.renew().renewed() && a.now() > joined + 300);
        long renewed = a.now();
        assertThat(b.renew().renewed()).isTrue();

        soon().until(() -> a.renew().sweepDue());

        assertThat(a.now()).isGreaterThanOrEqualTo(renewed + SHORT_LEASE.toMillis());
        assertThat(b.renew().renewed()).as("before any sweep").isFalse();
        assertThat(b.write(put("other", b.entry("2"))).status()).isEqualTo(Status.NO_LEASE);
        a.sweep();
        assertThat(a.read("k")).isEqualTo(StoreRecord.absent("k"));
        assertThat(b.renew().renewed()).isFalse();
        assertThat(b.join()).isZero();
        assertThat(ids(b.apply(put("k", b.entry("3"))))).containsExactly("3");
    }

    @Test
    void aSweepTakesEntriesPastTheirExpiryAndNoOthers() {
        long now = a.now();
        assertThat(now).isBetween(System.currentTimeMillis() - 60_000, System.currentTimeMillis() + 60_000);
        a.apply(put("k", nodeless("late", now + 3_600_000), nodeless("soon", now + 300), a.entry("never")));
        a.apply(put("j", new Entry("past", a.id(), 0, false, now - 1, "p")));

        soon().until(() -> {
            if (a.renew().sweepDue()) {
                a.sweep();
            }
            return a.read("k").entries().size() < 3;
        });

        assertThat(a.now()).isGreaterThanOrEqualTo(now + 300);
        assertThat(ids(a.read("k"))).containsExactly("late", "never");
        assertThat(a.read("j")).isEqualTo(StoreRecord.absent("j"));
        assertThat(a.renew().sweepDue()).isFalse();
    }

    @Test
    void anExpiryGoesWithItsEntry() {
        a.apply(put("k", nodeless("past", a.now() - 1), a.entry("stays")));
        a.apply(remove("k", "past"));

        assertThat(a.renew().sweepDue()).isFalse();
    }

    @Test
    void twoSweepersClearANodeWithManyKeys() {
        StoreNode b = node();
        StoreNode c = node();
        WriteReply reply = b.write(IntStream.range(0, 1200)
                .mapToObj(i -> put("k" + i, b.entry("1")))
                .toArray(Edit[]::new));
        assertThat(reply.results()).hasSize(1200).allMatch(result -> result.outcome() == Outcome.APPLIED);
        get(b.store.leave(b.id()));

        CompletableFuture<Void> other = CompletableFuture.runAsync(c::sweep, task -> new Thread(task).start());
        a.sweep();
        get(other);
        a.sweep();

        assertThat(a.scanKeys("", "", 10)).isEmpty();
        assertThat(a.renew().sweepDue()).isFalse();
    }

    @Test
    void anAlertReachesItsNodeAtTheNextRenewalOnly() {
        StoreNode b = node();
        a.apply(new Edit("k\0😀", Edit.ANY_VERSION, List.of(), List.of(a.entry("1")), List.of(b.id(), "stranger")));
        a.edit(new Edit("refused", 1, List.of(), List.of(a.entry("1")), List.of(b.id())));

        assertThat(a.renew()).isEqualTo(new Renewal(true, false, List.of()));
        assertThat(b.renew().alerts()).containsExactly("k\0😀");
        assertThat(b.renew().alerts()).isEmpty();
    }

    @Test
    void aPeekShowsWhatAReadDoes() {
        StoreRecord record = a.apply(put("k\0😀", a.entry("1")));

        assertThat(get(a.store.peek(List.of("free", "k\0😀")))).containsExactly(StoreRecord.absent("free"), record);
    }

    @Test
    void keysAreComparedAndOrderedByTheirBytes() {
        ODD_KEYS.forEach(key -> a.apply(put(key, a.entry("e" + ODD_KEYS.indexOf(key)))));

        List<StoreRecord> records = get(a.store.read(ODD_KEYS)).records();

        assertThat(records).extracting(StoreRecord::key).isEqualTo(ODD_KEYS);
        assertThat(records).allSatisfy(r -> assertThat(ids(r)).containsExactly("e" + ODD_KEYS.indexOf(r.key())));
        List<String> sorted = new ArrayList<>(ODD_KEYS);
        sorted.sort(Comparator.comparing(key -> key.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned));
        assertThat(a.scanKeys("", "", 100)).isEqualTo(sorted);
        for (String prefix : ODD_KEYS) {
            assertThat(a.scanKeys(prefix, "", 100))
                    .isEqualTo(sorted.stream()
                            .filter(key -> key.startsWith(prefix))
                            .toList());
        }
    }

    @Test
    void aScanPagesThroughItsPrefix() {
        List.of("o", "p", "p1", "p2", "p3", "p4", "q").forEach(key -> a.apply(put(key, a.entry("1"))));
        a.apply(remove("p2", "1"));

        assertThat(a.scanKeys("p", "", 2)).containsExactly("p", "p1");
        assertThat(a.scanKeys("p", "p", 1)).containsExactly("p1");
        assertThat(a.scanKeys("p", "p1", 2)).containsExactly("p3", "p4");
        assertThat(a.scanKeys("p", "p4", 2)).isEmpty();
        assertThat(a.scanKeys("p", "a", 1)).containsExactly("p");
        assertThat(a.scanKeys("p", "z", 1)).isEmpty();
        assertThat(get(a.store.scan("q", "", 5)).records()).containsExactly(a.read("q"));
    }

    @Test
    void aPayloadOfAMegabyteIsKept() {
        String payload = "x".repeat(1_000_000);

        a.apply(put("k", new Entry("i".repeat(64), a.id(), 0, false, Entry.NEVER, payload), a.entry("2")));

        assertThat(a.read("k").entries().get(0).payload().equals(payload)).isTrue();
        assertThat(ids(a.apply(remove("k", "i".repeat(64))))).containsExactly("2");
    }

    @Test
    void namespacesShareNothing() {
        String otherCase = namespace.replace("t-", "T-");
        prepare(otherCase);
        StoreNode other = node(otherCase, LONG_LEASE);
        a.apply(put("k", a.entry("1")));

        assertThat(other.read("k")).isEqualTo(StoreRecord.absent("k"));
        assertThat(other.scanKeys("", "", 10)).isEmpty();
        assertThat(get(other.store.renew(a.id())).renewed()).isFalse();
        other.sweep();
        assertThat(ids(a.read("k"))).containsExactly("1");
    }

    @Test
    void aLeaseAndItsEntriesOutliveAReconnect() {
        a.apply(put("k", a.entry("1")));

        a.store.reconnect();

        soon().ignoreExceptions().until(() -> a.renew().renewed());
        soon().ignoreExceptions().until(() -> a.write().status() == Status.TAKEN);
        assertThat(ids(a.apply(put("k", a.entry("2"))))).containsExactly("1", "2");
    }

    @Test
    void aLeaseIsRenewedOnANewConnectionWhileAnEarlierRenewalIsInFlight() {
        CompletableFuture<Renewal> earlier = a.store.renew(a.id());

        a.store.reconnectLease();

        assertThat(a.renew().renewed()).isTrue();
        assertThat(get(earlier).renewed()).isTrue();
        assertThat(ids(a.apply(put("k", a.entry("1"))))).containsExactly("1");
    }

    @Test
    void leavingTwiceOrWithoutHavingJoinedChangesNothing() {
        StoreNode b = node();

        for (String node : List.of(b.id(), b.id(), "stranger")) {
            get(a.store.leave(node));
        }

        assertThat(b.renew().renewed()).isFalse();
        assertThat(a.renew().renewed()).isTrue();
    }
}
