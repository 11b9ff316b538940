package io.namedlocks.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import io.namedlocks.campaign.Verdict.Promise;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Histories that break one promise each, beside their nearest good neighbours. Times are in milliseconds. */
class CheckerTest {
    private static final long MILLI = 1_000_000;

    private static Event hold(Kind kind, long from, long until, long token) {
        return new Event(
                1,
                kind,
                Outcome.GRANTED,
                0,
                0,
                from * MILLI,
                from * MILLI,
                until == DocumentWork.KEPT ? until : until * MILLI,
                token,
                0);
    }

    private static Event update(int count) {
        return new Event(1, Kind.EXCLUSIVE, Outcome.GRANTED, 0, 0, 1, 1, 0, 1, count);
    }

    private static Event wait(Kind kind, int limit, long from, long until) {
        return new Event(1, kind, Outcome.TIMED_OUT, 0, limit, from * MILLI, until * MILLI, 0, 0, 0);
    }

    private static Set<Promise> broken(Event... events) {
        return broken(List.of(), List.of(), events);
    }

    /** In the end the resource counts 2, and user 7 has every document. */
    private static Set<Promise> broken(
            List<Nemesis.Span> failovers, List<Nemesis.Recovery> recoveries, Event... events) {
        Verdict verdict = new Verdict();
        new SafetyChecker(verdict, failovers).check(List.of(events), name -> 2, name -> Optional.of(7L));
        new ProgressChecker(verdict, List.of(events)).check(recoveries, Stores.LEASE);
        return verdict.broken();
    }

    @Test
    void onlySharedHoldsMayOverlap() {
        assertThat(broken(hold(Kind.SHARED, 1, 9, 1), hold(Kind.SHARED, 2, 3, 2), hold(Kind.EXCLUSIVE, 9, 10, 3)))
                .isEmpty();
        assertThat(broken(hold(Kind.SHARED, 1, 9, 1), hold(Kind.SHARED, 2, 3, 2), hold(Kind.EXCLUSIVE, 8, 10, 3)))
                .containsExactly(Promise.EXCLUSION);
        assertThat(broken(hold(Kind.EXCLUSIVE, 1, 9, 1), hold(Kind.SHARED, 2, 3, 2)))
                .containsExactly(Promise.EXCLUSION);
        assertThat(broken(hold(Kind.CHECKOUT, 1, 9, 1), hold(Kind.CHECKOUT, 2, 3, 2)))
                .containsExactly(Promise.EXCLUSION);
    }

    @Test
    void noHolderHasMoreCompanyThanItsPermits() {
        Event first = hold(Kind.THREE_PERMITS, 1, 9, 1);
        Event last = hold(Kind.THREE_PERMITS, 4, 9, 3);
        assertThat(broken(first, hold(Kind.SHARED, 2, 9, 2), last)).isEmpty();
        assertThat(broken(first, hold(Kind.TWO_PERMITS, 2, 4, 2), last)).isEmpty();
        assertThat(broken(first, hold(Kind.TWO_PERMITS, 2, 5, 2), last)).containsExactly(Promise.EXCLUSION);
    }

    @Test
    void aTokenMustRise() {
        assertThat(broken(hold(Kind.LEADER, 1, 2, 5), hold(Kind.LEADER, 3, 4, 5)))
                .containsExactly(Promise.NOTHING_LOST);
    }

    @Test
    void anUpdateMustBeNeitherRepeatedNorMissing() {
        assertThat(broken(update(1), update(2))).isEmpty();
        assertThat(broken(update(1), update(1))).containsExactly(Promise.NOTHING_LOST);
        assertThat(broken(update(3))).containsExactly(Promise.NOTHING_LOST);
    }

    @Test
    void onlyAFailoverAtThatTimeMayLoseADocumentLock() {
        Event kept = hold(Kind.CHECKOUT, 1000, DocumentWork.KEPT, 8);
        assertThat(broken(hold(Kind.CHECKOUT, 1000, DocumentWork.KEPT, 7))).isEmpty();
        assertThat(broken(List.of(new Nemesis.Span(1500 * MILLI, 4000 * MILLI)), List.of(), kept))
                .isEmpty();
        assertThat(broken(List.of(new Nemesis.Span(3000 * MILLI, 4000 * MILLI)), List.of(), kept))
                .containsExactly(Promise.NOTHING_LOST);
    }

    @Test
    void aPeriodHasOneRound() {
        assertThat(broken(hold(Kind.INTERVAL_ROUND, 1, 0, 1), hold(Kind.INTERVAL_ROUND, 501, 0, 2)))
                .isEmpty();
        assertThat(broken(hold(Kind.INTERVAL_ROUND, 1, 0, 1), hold(Kind.INTERVAL_ROUND, 300, 0, 2)))
                .containsExactly(Promise.ONE_ROUND);
        assertThat(broken(hold(Kind.CRON_ROUND, 1, 0, 500), hold(Kind.CRON_ROUND, 900, 0, 500)))
                .containsExactly(Promise.ONE_ROUND);
    }

    @Test
    void onlyAStallExcusesALateEnd() {
        Event late = wait(Kind.EXCLUSIVE, 100, 0, 3000);
        assertThat(broken(late, wait(Kind.STALL, 0, 50, 2900))).isEmpty();
        assertThat(broken(late)).containsExactly(Promise.PROGRESS);
        assertThat(broken(wait(Kind.EXCLUSIVE, 100, 0, 0), hold(Kind.LIFE, 1, 3000, 0)))
                .containsExactly(Promise.PROGRESS);
    }

    @Test
    void workMustResumeWithinALeaseAndTwoSeconds() {
        assertThat(broken(List.of(), List.of(new Nemesis.Recovery(1, 0, 3900 * MILLI, "a cut"))))
                .isEmpty();
        assertThat(broken(List.of(), List.of(new Nemesis.Recovery(1, 0, 4100 * MILLI, "a cut"))))
                .containsExactly(Promise.PROGRESS);
    }
}
