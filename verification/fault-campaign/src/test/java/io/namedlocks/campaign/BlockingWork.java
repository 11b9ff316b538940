package io.namedlocks.campaign;

import io.namedlocks.HeldLock;
import io.namedlocks.Leadership;
import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.util.Random;

/** The work that takes a thread: nested calls, which re-enter and may deadlock across nodes, and an election. */
final class BlockingWork {
    private final Workload work;
    private final Random random;

    BlockingWork(Workload work, Random random) {
        this.work = work;
        this.random = random;
    }

    void nest() {
        call(() -> call(() -> Workload.rest(2)));
    }

    private void call(Runnable inside) {
        int name = Workload.NESTED + random.nextInt(8);
        boolean joins = HeldLock.current()
                .filter(outer -> outer.name().equals(Workload.lockName(name)))
                .isPresent();
        // A hold that is joined is the outer call's, and has its line already.
        History.Line line = work.history.begin(Kind.EXCLUSIVE, name, Workload.TIMEOUT_MILLIS);
        try {
            work.locks.request(Workload.lockName(name)).run(lock -> {
                if (joins) {
                    line.granted(lock.token());
                } else {
                    Use use = new Use(line, work.resource, lock.token(), true, lock::isHeld);
                    inside.run();
                    use.finish();
                }
            });
        } catch (RuntimeException | VirtualMachineError e) {
            line.end(Outcome.of(e));
        }
    }

    /** Stands until it has had one term of up to a second. */
    void lead() {
        Leadership candidate = work.locks.elect("leader");
        try {
            while (!candidate.isLeader()) {
                if (work.isStopping()) {
                    return;
                }
                Workload.rest(25);
            }
            long term = candidate.term();
            Use use = new Use(
                    work.history.begin(Kind.LEADER, Workload.ELECTION, 0),
                    work.resource,
                    term,
                    true,
                    () -> candidate.isLeader() && candidate.term() == term);
            for (int checks = random.nextInt(40); checks > 0 && use.check(); checks--) {
                Workload.rest(25);
            }
            use.finish();
        } finally {
            close(candidate);
        }
    }

    private static void close(Leadership candidate) {
        while (true) {
            try {
                candidate.close();
                return;
            } catch (VirtualMachineError e) {
                Workload.tolerateFullHeap(e);
                Workload.rest(25);
            }
        }
    }
}
