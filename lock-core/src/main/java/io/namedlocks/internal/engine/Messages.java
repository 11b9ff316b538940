package io.namedlocks.internal.engine;

import io.namedlocks.DeadlockException;
import io.namedlocks.DeadlockException.Member;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockException;
import io.namedlocks.StaleSnapshotException;
import io.namedlocks.internal.engine.LockTable.Summary;
import io.namedlocks.spi.LockNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The engine's exceptions. Each names the lock and, where this node knows, who has it and how many wait. */
public final class Messages {
    static final String SHUTDOWN = "the registry is shutting down";
    static final String ERROR = "of an error on this node, such as a full heap or stack";
    static final String INTERRUPTED = "its thread was interrupted";
    private static final int SHOWN_HOLDERS = 3;

    private Messages() {}

    /** Descriptions of queues, for a timer that has fallen behind in a burst of time-outs. Only its thread touches them. */
    static final class Recent {
        private static final long KEPT = TimeUnit.MILLISECONDS.toNanos(250);

        private final Map<String, String> byName = new HashMap<>();

        String describe(Engine engine, String name) {
            if (byName.isEmpty()) {
                var unused = engine.scheduler().schedule(byName::clear, KEPT);
            }
            return byName.computeIfAbsent(name, absent -> Messages.describe(engine, name));
        }
    }

    /** Notes the facts now, and leaves the rest to the thread that reports them. */
    static Supplier<NamedLockException> timedOut(Hold hold, @Nullable Ticket awaited, boolean late) {
        Engine engine = hold.engine();
        LockStoreException failure = awaited == null ? null : engine.table().storeFailure(awaited);
        if (awaited != null && failure != null) {
            return () -> storeFailed(awaited.name, failure);
        }
        String lock = awaited == null
                ? LockNames.quote(hold.names)
                : late ? engine.recentQueues.describe(engine, awaited.name) : describe(engine, awaited.name);
        return () -> new LockTimeoutException(
                "Timed out after " + LockNames.duration(hold.options.timeoutNanos) + " waiting for lock " + lock);
    }

    static LockTimeoutException timedOutInTransaction(LockTimeoutException timeout) {
        return new LockTimeoutException(
                timeout.getMessage() + ". The caller has a transaction open. If the holder waits for a row that"
                        + " this transaction has locked, only a time-out ends the cycle: take the lock before the transaction begins.");
    }

    static StaleSnapshotException staleSnapshot(Hold hold, String snapshot) {
        return new StaleSnapshotException(
                "Lock " + LockNames.quote(hold.names) + " was refused to " + LockNames.quote(hold.owner())
                        + ", because the caller's transaction has begun to read from " + snapshot
                        + ". It would not see what earlier holders"
                        + " commit, and could overwrite that. Take the lock before the transaction begins, with all its names in one request, or"
                        + " run the transaction at READ COMMITTED."
                        + (hold.name().startsWith(LockNames.RESERVED)
                                ? ""
                                : " If the lock guards no read of this transaction, set staleReadsOk."));
    }

    static IllegalStateException unfinished(Hold hold, Object work) {
        return new IllegalStateException("The body under lock " + LockNames.quote(hold.names)
                + " returned an unfinished " + work.getClass().getName()
                + ", whose work goes on without the lock. Wait for the result in the body, or use callAsync. An annotated"
                + " method can declare its return type as CompletionStage, Mono or Flux.");
    }

    static LockTimeoutException branchTimedOut(Hold hold) {
        return new LockTimeoutException("Timed out waiting for lock " + LockNames.quote(hold.names)
                + ", held by another branch of the same transaction");
    }

    public static LockStoreException storeFailed(String name, LockStoreException cause) {
        return new LockStoreException(
                "Could not take lock " + LockNames.quote(name) + ". " + cause.getMessage(), cause);
    }

    static LockAbortedException aborted(Hold hold, String why, @Nullable Throwable cause) {
        Ticket awaited = hold.awaited();
        String lock = awaited == null ? LockNames.quote(hold.names) : describe(hold.engine(), awaited.name);
        return new LockAbortedException("A request was given up because " + why + ". It asked for lock " + lock, cause);
    }

    static LockUnavailableException tooManyWaiters(Hold hold) {
        return new LockUnavailableException("Refused to queue for lock " + LockNames.quote(hold.names)
                + ": this node has " + hold.engine().maxWaiters + " waiting requests, which is its limit (maxWaiters)");
    }

    static LockUnavailableException queueFull(Ticket ticket) {
        return new LockUnavailableException("A request with maxWaiters(" + ticket.maxWaiters()
                + ") would not queue for lock " + describe(ticket.hold.engine(), ticket.name));
    }

    /** A name with what this node knows of its queue, to follow the word "lock". */
    public static String describe(Engine engine, String name) {
        Summary state = engine.table().summary(name);
        long now = engine.scheduler().currentTimeMillis();
        String holders = state.holders().stream()
                .limit(SHOWN_HOLDERS)
                .map(info -> LockNames.quote(info.owner()) + " on node " + LockNames.quote(info.node()) + " for "
                        + LockNames.duration(TimeUnit.MILLISECONDS.toNanos(
                                Math.max(0, now - info.since().toEpochMilli()))))
                .collect(Collectors.joining(", "));
        int more = state.holders().size() - SHOWN_HOLDERS;
        return LockNames.quote(name)
                + (holders.isEmpty() ? "" : ", held by " + holders + (more > 0 ? " and " + more + " more" : ""))
                + "; " + state.waiting() + " waiting";
    }

    public static DeadlockException deadlock(List<Member> cycle) {
        StringBuilder text = new StringBuilder("Deadlock: the request for lock ")
                .append(LockNames.quote(cycle.get(0).waitsFor()))
                .append(" was failed to break this cycle:");
        for (int i = 0; i < cycle.size(); i++) {
            text.append("\n  ")
                    .append(thread(cycle.get(i)))
                    .append(" waits for ")
                    .append(LockNames.quote(cycle.get(i).waitsFor()))
                    .append(", held by ")
                    .append(thread(cycle.get((i + 1) % cycle.size())));
        }
        text.append("\nAsk for the names in one request, which takes them in a safe order.");
        if (cycle.size() == 1) {
            text.append(" A handle is not re-entered; detach() one that another thread will close.");
        }
        return new DeadlockException(text.toString(), cycle);
    }

    static DeadlockException upgrade(Hold hold, String name) {
        return selfDeadlock(
                hold, name, "in exclusive mode while it holds it in shared mode. Take it exclusively from the start.");
    }

    static DeadlockException nested(Hold hold, String name, Hold holder) {
        return selfDeadlock(
                hold,
                name,
                "inside the work of " + LockNames.quote(holder.owner())
                        + ", which holds it. An async hold is not re-entered: call a method that takes no lock.");
    }

    static DeadlockException keptForSuspended(Hold hold, String name) {
        return selfDeadlock(
                hold,
                name,
                "while it is kept for a transaction that it has suspended, as REQUIRES_NEW does."
                        + " Take the lock around both transactions, or do the work in one.");
    }

    private static DeadlockException selfDeadlock(Hold hold, String name, String rest) {
        Member member = Deadlocks.member(hold, name);
        return new DeadlockException(
                "Deadlock: " + (hold.thread == null ? LockNames.quote(hold.owner()) : thread(member))
                        + " asked for lock " + LockNames.quote(name) + " " + rest,
                List.of(member));
    }

    private static String thread(Member member) {
        return "thread " + LockNames.quote(member.thread()) + " on node " + LockNames.quote(member.node());
    }
}
