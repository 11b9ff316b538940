package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.Attempt;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.Round;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.RoundInfo;
import io.namedlocks.spi.RoundListener;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.ReadReply;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** At most one round a period, and never two at once. Each call of an hourly round says what its node's clock shows. */
abstract class RoundsTopic extends Topic {
    private static Round hourly(NamedLockRegistry node, String name) {
        return node.round(name).atFixedRate(Duration.ofHours(1));
    }

    @Override
    protected boolean mayRemain(Entry entry) {
        return entry.expiresAt() != Entry.NEVER;
    }

    private static LockAdmin admin(NamedLockRegistry node) {
        return node.spi().admin();
    }

    /** The calls that a node's listeners hear of from now on. */
    private static List<RoundListener.Call> callsOn(NamedLockRegistry node) {
        List<RoundListener.Call> calls = new CopyOnWriteArrayList<>();
        admin(node).addRoundListener(calls::add);
        return calls;
    }

    private static Round at(String time, NamedLockRegistry node) {
        Clock clock = Clock.fixed(Instant.parse("2030-01-01T" + time + ":00Z"), ZoneOffset.UTC);
        return node.round(NAME).at(clock, after -> after.truncatedTo(HOURS).plus(1, HOURS));
    }

    private static boolean runs(Round round) {
        return round.runIfDue(lock -> {});
    }

    @Test
    void anInstantIsRunOnceHoweverLateOrSlowTheOtherNodesAre() {
        assertThat(runs(at("10:00", a()))).isTrue();
        assertThat(runs(at("10:00", b()))).isFalse();
        assertThat(runs(at("10:59", b()))).isFalse();
        assertThat(runs(at("11:40", b()))).isTrue();
        assertThat(runs(at("10:00", a()))).isFalse();
        assertThat(runs(at("12:00", a()))).isTrue();
    }

    @Test
    void ofCallsAtTheSameMomentExactlyOneRuns() {
        for (boolean cron : List.of(true, false)) {
            CyclicBarrier together = new CyclicBarrier(8);
            List<? extends CompletableFuture<Boolean>> calls = IntStream.range(0, together.getParties())
                    .mapToObj(i -> cron ? at("10:00", node(i)) : hourly(node(i), NAME))
                    .map(round -> onThread("tick", () -> together.await() >= 0 && runs(round)))
                    .toList();

            assertThat(calls.stream().filter(Waits::done)).hasSize(1);
        }
    }

    @Test
    void aFailedRoundIsNotRepeatedAndTheNextOneRuns() {
        IOException failure = new IOException("no mail server");

        assertThatThrownBy(() -> at("10:00", a()).callIfDue(lock -> {
                    throw failure;
                }))
                .isSameAs(failure);

        List<RoundListener.Call> calls = callsOn(b());
        assertThat(runs(at("10:01", b()))).isFalse();
        assertThat(calls)
                .singleElement()
                .extracting(RoundListener.Call::lastSuccess)
                .isNull();
        assertThat(runs(at("11:00", b()))).isTrue();
    }

    @Test
    void aRoundLongerThanItsPeriodIsNotOverlappedEvenByItself() {
        Guard everyCall = a().spi().prepareRound(round -> round, null).forName(NAME);

        Attempt<List<Boolean>> meanwhile = at("10:00", a())
                .callIfDue(lock -> List.of(
                        !everyCall.call(inner -> true).skipped(),
                        done(onThread("here", () -> runs(at("11:00", a())))),
                        done(onThread("there", () -> runs(at("12:00", b()))))));

        assertThat(meanwhile.value()).containsOnly(false);
        assertThat(runs(at("12:30", b()))).isTrue();
        assertThat(everyCall.call(lock -> true).skipped()).isFalse();
    }

    @Test
    void aRoundPastItsMaxHoldIsInterruptedAndIsNoSuccess() {
        Round stuck = at("10:00", a()).maxHold(SHORT);
        List<RoundListener.Call> calls = callsOn(a());

        assertThatThrownBy(() -> stuck.callIfDue(lock -> {
                    new CountDownLatch(1).await();
                    return true;
                }))
                .isInstanceOfSatisfying(
                        LockLostException.class,
                        loss -> assertThat(loss.reason()).isEqualTo(LockLostException.Reason.MAX_HOLD));

        assertThat(calls)
                .singleElement()
                .extracting(RoundListener.Call::outcome, RoundListener.Call::lastSuccess)
                .containsExactly(RoundListener.Outcome.FAILURE, null);
        assertThat(runs(at("11:00", b()))).isTrue();
    }

    @Test
    void everyNodeLearnsOfTheLastSuccessAndCanListRounds() {
        String odd = "mail:c é'%_\n";
        Stream.of("mail:a", "mail:b", odd, "other").forEach(name -> runs(hourly(a(), name)));
        List<RoundListener.Call> elsewhere = callsOn(b());

        assertThat(runs(hourly(b(), "mail:a"))).isFalse();

        List<RoundInfo> page = admin(b()).rounds("mail:", "", 2);
        assertThat(page).map(RoundInfo::name).containsExactly("mail:a", "mail:b");
        assertThat(page.get(0).node()).isEqualTo(nodes.nameOf("a"));
        assertThat(page.get(0).period()).hasHours(1);
        assertThat(page.get(0).lastSuccess())
                .isEqualTo(elsewhere.get(0).lastSuccess())
                .isAfterOrEqualTo(page.get(0).started());
        assertThat(admin(b()).rounds("mail:", "mail:b", 2)).map(RoundInfo::name).containsExactly(odd);
        assertThat(b().query().held()).isEmpty();
    }

    @Test
    void theRecordExpiresSoonAfterTwoPeriods() {
        runs(hourly(a(), NAME));

        ReadReply reply = done(((DefaultRegistry) b()).records().read(List.of("r:" + NAME)));

        assertThat(reply.records().get(0).entries())
                .singleElement()
                .satisfies(entry -> assertThat(Duration.ofMillis(entry.expiresAt() - reply.now()))
                        .isBetween(Duration.ofMinutes(120), Duration.ofMinutes(122)));
    }

    @Test
    void aRecordOfALaterFormatStopsTheRound() {
        Entry entry = new Entry("x", Entry.NO_NODE, 0, false, System.currentTimeMillis() + 3_600_000, "2.new");
        done(((DefaultRegistry) a())
                .records()
                .edit(new Edit("r:" + NAME, Edit.ANY_VERSION, List.of(), List.of(entry), List.of())));

        assertThatThrownBy(() -> at("10:00", b()).callIfDue(Topic::never))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining(NAME, "format");
        runs(hourly(a(), "readable"));
        assertThat(admin(b()).rounds("", "", 10))
                .map(RoundInfo::node)
                .containsExactly("(unknown format)", nodes.nameOf("a"));
    }
}
