package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import io.namedlocks.campaign.Verdict.Promise;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;

/** Judges what must happen in time. The time for which a process did not run at all is not held against it. */
final class ProgressChecker {
    /** For the timer, the executor and the wait for a processor. */
    private static final long LATENESS = Duration.ofSeconds(1).toNanos();

    final LongSummaryStatistics lateMillis = new LongSummaryStatistics();
    final LongSummaryStatistics resumeMillis = new LongSummaryStatistics();
    private final Verdict verdict;
    private final List<Event> events;
    private final Map<Integer, List<Event>> stalls;
    private final Map<Integer, Long> lastSigns;

    ProgressChecker(Verdict verdict, List<Event> events) {
        this.verdict = verdict;
        this.events = events;
        stalls = events.stream()
                .filter(event -> event.kind() == Kind.STALL && event.ended() != 0)
                .collect(Collectors.groupingBy(Event::process));
        lastSigns = events.stream()
                .filter(event -> event.kind() == Kind.LIFE)
                .collect(Collectors.toMap(Event::process, Event::validUntil));
    }

    void check(List<Nemesis.Recovery> recoveries, Duration longestLease) {
        for (Event event : events) {
            verdict.require(
                    event.outcome() != Outcome.UNEXPECTED,
                    Promise.PROGRESS,
                    () -> "an unexpected exception, which the node's log shows: " + event);
            long deadline = event.asked() + MILLISECONDS.toNanos(event.limit());
            long ended = event.ended() != 0 ? event.ended() : lastSigns.getOrDefault(event.process(), 0L);
            if (event.limit() > 0 && ended > deadline) {
                long late = running(event.process(), event.asked(), ended) - (deadline - event.asked());
                lateMillis.accept(NANOSECONDS.toMillis(late));
                verdict.require(
                        late <= LATENESS,
                        Promise.PROGRESS,
                        () -> NANOSECONDS.toMillis(late) + " ms past its deadline: " + event);
            }
        }
        for (Nemesis.Recovery recovery : recoveries) {
            long took = Math.max(0, running(recovery.process(), recovery.storeGrants(), recovery.resumed()));
            resumeMillis.accept(NANOSECONDS.toMillis(took));
            verdict.require(
                    took <= longestLease.plusSeconds(2).toNanos(),
                    Promise.PROGRESS,
                    () -> "no work for " + NANOSECONDS.toMillis(took) + " ms: " + recovery);
        }
    }

    private long running(int process, long from, long to) {
        long time = to - from;
        long counted = from;
        for (Event stall : stalls.getOrDefault(process, List.of())) {
            time -= Math.max(0, Math.min(to, stall.ended()) - Math.max(counted, stall.asked()));
            counted = Math.max(counted, stall.ended());
        }
        return time;
    }
}
