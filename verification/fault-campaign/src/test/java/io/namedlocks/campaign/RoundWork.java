package io.namedlocks.campaign;

import io.namedlocks.Round;
import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;

/** Offers a timetable's round and an interval's round, far more often than they are due. */
final class RoundWork {
    static final Duration PERIOD = Duration.ofMillis(500);

    private final Workload work;
    private final Round cron;
    private final Round interval;

    /** The timetable's clock stands at this instant during a call, so the body knows which round it is. */
    private volatile Instant scheduled = Instant.EPOCH;

    RoundWork(Workload work) {
        this.work = work;
        InstantSource standing = () -> scheduled;
        cron = work.locks
                .round("cron")
                .at(standing.withZone(ZoneOffset.UTC), time -> latest(time).plus(PERIOD));
        interval = work.locks.round("interval").every(PERIOD);
    }

    void offer() {
        scheduled = latest(Instant.now());
        offer(cron, Kind.CRON_ROUND, Workload.ROUNDS);
        offer(interval, Kind.INTERVAL_ROUND, Workload.ROUNDS + 1);
        Workload.rest(50);
    }

    private void offer(Round round, Kind kind, int name) {
        // A call reads, locks and claims, each within the time-out.
        History.Line line = work.history.begin(kind, name, 3 * Workload.TIMEOUT_MILLIS);
        try {
            var unused = round.callIfDue(lock -> {
                line.granted(kind == Kind.CRON_ROUND ? scheduled.toEpochMilli() : lock.token());
                Use use = new Use(
                        work.history.begin(Kind.EXCLUSIVE, name, 0), work.resource, lock.token(), true, lock::isHeld);
                Workload.rest(20);
                use.finish();
                return true;
            });
            line.end(Outcome.SKIPPED);
        } catch (RuntimeException | VirtualMachineError e) {
            line.end(Outcome.of(e));
        }
    }

    private static Instant latest(Instant time) {
        return Instant.ofEpochMilli(time.toEpochMilli() / PERIOD.toMillis() * PERIOD.toMillis());
    }
}
