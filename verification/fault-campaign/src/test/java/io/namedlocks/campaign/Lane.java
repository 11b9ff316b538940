package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.namedlocks.HeldLock;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.LockStoreException;
import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** One async request after another, each with options drawn from a seed. */
final class Lane {
    private static final int HOT_NAMES = 3;
    private static final int BUSY_NAMES = 8;
    private static final int CHECK_MILLIS = 25;
    private static final List<Kind> USUAL = List.of(Kind.EXCLUSIVE, Kind.EXCLUSIVE, Kind.EXCLUSIVE, Kind.SHARED);
    private static final List<Kind> ANY =
            List.of(Kind.EXCLUSIVE, Kind.EXCLUSIVE, Kind.EXCLUSIVE, Kind.SHARED, Kind.TWO_PERMITS, Kind.THREE_PERMITS);

    /** Long enough that a holder is still there, and asking, when its lease has run out. */
    private static final int LONG_HOLD_MILLIS = 4 * (int) Stores.LEASE.toMillis();

    private final Workload work;
    private final Random random;
    private final ToLongFunction<Random> names;
    private final int longestHold;
    private final int stealsPerThousand;
    private final List<Kind> kinds;
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile boolean replaced;

    // The latest request: its line, the registry's future, and the stage of its body.
    private volatile History.Line line;
    private volatile CompletableFuture<?> asked;
    private volatile CompletableFuture<Void> body;

    private Lane(
            Workload work,
            Random seeds,
            ToLongFunction<Random> names,
            int longestHold,
            int stealsPerThousand,
            List<Kind> kinds) {
        this.kinds = kinds;
        this.work = work;
        this.random = new Random(seeds.nextLong());
        this.names = names;
        this.longestHold = longestHold;
        this.stealsPerThousand = stealsPerThousand;
        work.partBegan();
    }

    static void startAll(Workload work, int node, Random seeds) {
        for (int i = 0; i < work.pace.lanes(); i++) {
            int group = i % BUSY_NAMES;
            if (i % 15 == 0) {
                new Lane(work, seeds, random -> Workload.WIDE + random.nextInt(work.pace.wideNames()), 0, 5, USUAL)
                        .start();
            } else {
                // Busy names pass among the lanes of one node, and every five seconds move on to another node.
                new Lane(
                                work,
                                seeds,
                                random -> Workload.BUSY
                                        + BUSY_NAMES * ((node + System.nanoTime() / 5_000_000_000L) % Campaign.NODES)
                                        + group,
                                0,
                                0,
                                USUAL)
                        .start();
            }
        }
        // A node confirms its releases of a name once it has been asked about it, so lazy ones need new names.
        new Lane(work, seeds, random -> Workload.FLEETING + System.nanoTime() / 100_000_000 % 10_000, 20, 0, USUAL)
                .start();
        // No steal on these names, the first of which shows whether work resumes: a thief would pass a queue that is
        // stuck.
        for (int i = 0; i < 2; i++) {
            new Lane(work, seeds, random -> Workload.HOT + random.nextInt(HOT_NAMES), 3, 0, USUAL).start();
            new Lane(work, seeds, random -> Workload.HOT + HOT_NAMES + random.nextInt(HOT_NAMES), 10, 60, ANY).start();
            new Lane(work, seeds, random -> Workload.LONG_HELD + random.nextInt(5), LONG_HOLD_MILLIS, 30, ANY).start();
            // As in a roll-out, the nodes differ on the number.
            new Lane(
                            work,
                            seeds,
                            random -> Workload.PERMITS,
                            40,
                            0,
                            List.of(node == 0 ? Kind.TWO_PERMITS : Kind.THREE_PERMITS))
                    .start();
        }
    }

    private void start() {
        work.lanes.add(this);
        next();
    }

    static IntStream namesWithPermitsAndSteals() {
        return IntStream.concat(
                IntStream.range(Workload.HOT + HOT_NAMES, Workload.HOT + 2 * HOT_NAMES),
                IntStream.range(Workload.LONG_HELD, Workload.LONG_HELD + 5));
    }

    /** Starts another lane, and does for this one's last request what a full heap may have kept its callbacks from doing. */
    Lane replace() {
        replaced = true;
        new Thread(() -> {
                    CompletableFuture<?> last;
                    do {
                        Workload.rest(CHECK_MILLIS);
                        Optional.ofNullable(body).ifPresent(stage -> stage.complete(null));
                        last = asked;
                    } while (last != null && !last.isDone());
                    if (last != null && !last.isCompletedExceptionally() && last.join() instanceof HeldLock handle) {
                        handle.close();
                    }
                    line.end(Outcome.OUT_OF_MEMORY);
                    end();
                })
                .start();
        Lane next = new Lane(work, random, names, longestHold, stealsPerThousand, kinds);
        next.next();
        return next;
    }

    private void end() {
        if (ended.compareAndSet(false, true)) {
            work.partEnded();
        }
    }

    private void next() {
        if (replaced) {
            return;
        } else if (work.isStopping()) {
            end();
            return;
        }
        // The lanes that never steal and never linger are there for volume, and mostly make plain requests.
        boolean plain = longestHold == 0 && stealsPerThousand == 0 && random.nextInt(10) > 0;
        int[] wanted = plain || random.nextInt(16) > 0
                ? new int[] {draw()}
                : IntStream.of(draw(), draw(), draw()).distinct().toArray();
        int roll = plain ? 0 : random.nextInt(1000);
        boolean steals = roll < stealsPerThousand;
        Kind kind = steals ? Kind.EXCLUSIVE : kinds.get(random.nextInt(kinds.size()));
        int limit = !plain && random.nextInt(20) == 0 ? 1 + random.nextInt(50) : 1000 + random.nextInt(2000);
        int holdMillis = longestHold == 0 ? 0 : random.nextInt(longestHold);
        LockRequest request = (wanted.length == 1
                        ? work.locks.request(Workload.lockName(wanted[0]))
                        : work.locks.request(Arrays.stream(wanted)
                                .mapToObj(Workload::lockName)
                                .toList()))
                .timeout(Duration.ofMillis(limit));
        History.Line[] lines = new History.Line[wanted.length];
        asked = null;
        line = work.history.begin(kind, wanted[0], limit);
        Arrays.setAll(lines, i -> i == 0 ? line : work.history.begin(kind, wanted[i], 0));
        AtomicBoolean ran = new AtomicBoolean();
        Function<HeldLock, CompletionStage<Void>> body = lock -> {
            ran.set(true);
            return hold(lock, lines, holdMillis);
        };
        CompletableFuture<?> call = send(steals ? request.steal() : request.permits(kind.permits()), roll, body);
        boolean endedAtOnce = call.isDone();
        var unused = call.whenComplete((result, failure) -> {
            Outcome outcome = failure == null ? Outcome.SKIPPED : Outcome.of(failure);
            lines[0].end(outcome);
            if (outcome == Outcome.OUT_OF_MEMORY && asked != null && !asked.isCompletedExceptionally()) {
                return; // It may have a handle still, and is about to be replaced.
            }
            int rest = work.pace.restMillis() + (ran.get() ? 0 : failure instanceof LockStoreException ? 200 : 10);
            if (rest > 0 || endedAtOnce) {
                after(rest, this::next);
            } else {
                next();
            }
        });
    }

    private int draw() {
        return (int) names.applyAsLong(random);
    }

    private CompletableFuture<?> send(LockRequest request, int roll, Function<HeldLock, CompletionStage<Void>> body) {
        if (roll >= 990) {
            CompletableFuture<?> call = request.callAsync(body::apply);
            asked = call;
            after(random.nextInt(10), () -> call.cancel(false));
        } else if (roll >= 980) {
            CompletableFuture<Void> signal = new CompletableFuture<>();
            after(random.nextInt(10), () -> signal.complete(null));
            asked = request.signal(signal).callAsync(body::apply);
        } else if (roll >= 970) {
            asked = request.maxHold(Duration.ofMillis(1 + longestHold / 2)).callAsync(body::apply);
        } else if (roll >= 940) {
            asked = request.callIfAvailableAsync(body::apply);
        } else if (roll >= 900) {
            CompletableFuture<HeldLock> handle = request.acquireAsync();
            asked = handle;
            return handle.thenCompose(lock -> body.apply(lock).thenCompose(done -> lock.closeAsync()));
        } else {
            asked = (roll >= 870 ? request.maxWaiters(roll % 3) : request).callAsync(body::apply);
        }
        return asked;
    }

    private CompletableFuture<Void> hold(HeldLock lock, History.Line[] lines, int millis) {
        List<Use> uses = new ArrayList<>(lines.length);
        for (History.Line line : lines) {
            uses.add(new Use(
                    line,
                    work.resource,
                    lock.token(Workload.lockName(line.name)),
                    lock.mode() == LockMode.EXCLUSIVE,
                    lock::isHeld));
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        body = done;
        keep(uses, millis, done);
        return done;
    }

    private void keep(List<Use> uses, int millis, CompletableFuture<Void> done) {
        if (millis <= 0 || work.isStopping()) {
            uses.forEach(Use::finish);
            done.complete(null);
        } else {
            uses.forEach(Use::check);
            after(Math.min(millis, CHECK_MILLIS), () -> keep(uses, millis - CHECK_MILLIS, done));
        }
    }

    private void after(int millis, Runnable task) {
        var unused = work.timer.schedule(task, millis, MILLISECONDS);
    }
}
