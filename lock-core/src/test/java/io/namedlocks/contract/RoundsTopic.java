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
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.leaders.Interval;
import io.namedlocks.internal.leaders.Round;
import io.namedlocks.internal.leaders.RoundInfo;
import io.namedlocks.internal.leaders.Rounds;
import io.namedlocks.internal.leaders.Schedule;
import io.namedlocks.internal.leaders.Timetable;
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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** At most one round a period, and never two at once. Each call of an hourly round says what its node's clock shows. */
abstract class RoundsTopic extends Topic {
    private static final Schedule EVERY_HOUR = new Schedule(null, Interval.fixedRate(Duration.ofHours(1)));

    @Override
    protected boolean mayRemain(Entry entry) {
        return entry.expiresAt() != Entry.NEVER;
    }

    private static Rounds rounds(NamedLockRegistry node) {
        return ((DefaultRegistry) node).rounds();
    }

    private static Schedule onTheHour(String time) {
        Clock clock = Clock.fixed(Instant.parse("2030-01-01T" + time + ":00Z"), ZoneOffset.UTC);
        return new Schedule(
                new Timetable(clock, after -> after.truncatedTo(HOURS).plus(1, HOURS)), null);
    }

    private static Round at(String time, NamedLockRegistry node) {
        return rounds(node).define(NAME, onTheHour(time), null);
    }

    private static boolean runs(Round round) {
        return !round.run(lock -> true).skipped();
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
        for (Schedule schedule : List.of(onTheHour("10:00"), EVERY_HOUR)) {
            CyclicBarrier together = new CyclicBarrier(8);
            List<? extends CompletableFuture<Boolean>> calls = IntStream.range(0, together.getParties())
                    .mapToObj(i -> rounds(node(i)).define(NAME, schedule, null))
                    .map(round -> onThread("tick", () -> together.await() >= 0 && runs(round)))
                    .toList();

            assertThat(calls.stream().filter(Waits::done)).hasSize(1);
        }
    }

    @Test
    void aFailedRoundIsNotRepeatedAndTheNextOneRuns() {
        IOException failure = new IOException("no mail server");

        assertThatThrownBy(() -> at("10:00", a()).run(lock -> {
                    throw failure;
                }))
                .isSameAs(failure);

        Round again = at("10:01", b());
        assertThat(runs(again)).isFalse();
        assertThat(again.lastSuccess()).isNull();
        assertThat(runs(at("11:00", b()))).isTrue();
    }

    @Test
    void aRoundLongerThanItsPeriodIsNotOverlappedEvenByItself() {
        Round everyCall = rounds(a()).define(NAME, new Schedule(null, null), null);

        Attempt<List<Boolean>> meanwhile = at("10:00", a())
                .run(lock -> List.of(
                        runs(everyCall),
                        done(onThread("here", () -> runs(at("11:00", a())))),
                        done(onThread("there", () -> runs(at("12:00", b()))))));

        assertThat(meanwhile.value()).containsOnly(false);
        assertThat(runs(at("12:30", b()))).isTrue();
        assertThat(runs(everyCall)).isTrue();
    }

    @Test
    void aRoundPastItsMaxHoldIsInterruptedAndIsNoSuccess() {
        Round stuck = rounds(a()).define(NAME, onTheHour("10:00"), SHORT);

        assertThatThrownBy(() -> stuck.run(lock -> {
                    new CountDownLatch(1).await();
                    return true;
                }))
                .isInstanceOfSatisfying(
                        LockLostException.class,
                        loss -> assertThat(loss.reason()).isEqualTo(LockLostException.Reason.MAX_HOLD));

        assertThat(stuck.lastSuccess()).isNull();
        assertThat(runs(at("11:00", b()))).isTrue();
    }

    @Test
    void everyNodeLearnsOfTheLastSuccessAndCanListRounds() {
        String odd = "mail:c é'%_\n";
        Stream.of("mail:a", "mail:b", odd, "other")
                .forEach(name -> runs(rounds(a()).define(name, EVERY_HOUR, null)));
        Round elsewhere = rounds(b()).define("mail:a", EVERY_HOUR, null);

        assertThat(runs(elsewhere)).isFalse();

        List<RoundInfo> page = rounds(b()).page("mail:", "", 2);
        assertThat(page).map(RoundInfo::name).containsExactly("mail:a", "mail:b");
        assertThat(page.get(0).node()).isEqualTo(nodes.nameOf("a"));
        assertThat(page.get(0).period()).hasHours(1);
        assertThat(page.get(0).lastSuccess())
                .isEqualTo(elsewhere.lastSuccess())
                .isAfterOrEqualTo(page.get(0).started());
        assertThat(rounds(b()).page("mail:", "mail:b", 2)).map(RoundInfo::name).containsExactly(odd);
        assertThat(b().query().held()).isEmpty();
    }

    @Test
    void theRecordExpiresSoonAfterTwoPeriods() {
        runs(rounds(a()).define(NAME, EVERY_HOUR, null));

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

        assertThatThrownBy(() -> at("10:00", b()).run(Topic::never))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining(NAME, "format");
    }
}
