package io.namedlocks.process;

import io.namedlocks.Leadership;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.Round;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.LockSupport;

/** A candidate in a process of its own, in the middle of an endless round. It keeps printing whether it leads, and when. */
public final class CandidateMain {
    private CandidateMain() {}

    /** A daily round, on a node whose clock shows this day. */
    static Round roundOfDay(NamedLockRegistry locks, int day) {
        Clock clock = Clock.fixed(Instant.EPOCH.plus(day, ChronoUnit.DAYS), ZoneOffset.UTC);
        return locks.round(NodeMain.NAME)
                .at(clock, after -> after.truncatedTo(ChronoUnit.DAYS).plus(1, ChronoUnit.DAYS));
    }

    /** Takes the arguments of {@link NodeMain#main}. */
    public static void main(String[] args) throws ReflectiveOperationException {
        NamedLockRegistry locks = NodeMain.registry(args);
        Runtime.getRuntime().addShutdownHook(new Thread(locks::close));
        roundOfDay(locks, 1).callIfDue(lock -> {
            Leadership leadership = locks.elect(NodeMain.NAME);
            while (true) {
                long before = System.currentTimeMillis();
                System.out.println((leadership.isLeader() ? "leads " : "follows ") + before);
                Thread.interrupted(); // The round's loss must not end the report.
                LockSupport.parkNanos(5_000_000);
            }
        });
    }
}
