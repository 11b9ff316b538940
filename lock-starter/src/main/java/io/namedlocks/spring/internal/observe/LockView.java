package io.namedlocks.spring.internal.observe;

import io.namedlocks.LockInfo;
import io.namedlocks.LockMode;
import io.namedlocks.spi.QueueState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One name's queue, as the endpoint shows it.
 *
 * @param held the first holders
 * @param pending the first waiters, in queue order
 * @param holding how many hold
 * @param waiting how many wait
 */
public record LockView(String name, List<Request> held, List<Request> pending, int holding, int waiting) {
    private static final int SHOWN = 200;

    /** A holder, or a waiter, which has no token. It has permits if it shares the name with a limited number. */
    public record Request(
            LockMode mode,
            @Nullable Integer permits,
            String node,
            String owner,
            Instant since,
            long ageMillis,
            @Nullable Long token) {}

    static LockView of(QueueState state, long nowMillis) {
        return new LockView(
                state.name(),
                show(state.held(), nowMillis),
                show(state.pending(), nowMillis),
                state.held().size(),
                state.pending().size());
    }

    private static List<Request> show(List<LockInfo> requests, long nowMillis) {
        return requests.stream()
                .limit(SHOWN)
                .map(info -> new Request(
                        info.mode(),
                        info.permits() > 1 && info.permits() < Integer.MAX_VALUE ? info.permits() : null,
                        info.node(),
                        info.owner(),
                        info.since(),
                        Math.max(0, nowMillis - info.since().toEpochMilli()),
                        info.token() == 0 ? null : info.token()))
                .toList();
    }
}
