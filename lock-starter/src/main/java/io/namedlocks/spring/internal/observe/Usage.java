package io.namedlocks.spring.internal.observe;

import io.namedlocks.LockLostException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What one annotated method has done with its lock on this node. Unlike a timer's maximum, it never forgets. */
public final class Usage {
    private final LongAdder holds = new LongAdder();
    private final LongAccumulator longest = new LongAccumulator(Math::max, 0);
    private final Map<LockLostException.Reason, Long> losses = new TreeMap<>();
    private volatile boolean tokenRead;

    void ended(long nanos, boolean withToken, LockLostException.@Nullable Reason loss) {
        lasted(nanos);
        if (withToken && !tokenRead) {
            tokenRead = true;
        }
        if (loss != null) {
            synchronized (losses) {
                losses.merge(loss, 1L, Long::sum);
            }
        }
        holds.increment();
    }

    void lasted(long nanos) {
        longest.accumulate(nanos);
    }

    /** The holds that have ended. */
    public long holds() {
        return holds.sum();
    }

    /** The longest hold, counting slow ones that still go on. */
    public long longestNanos() {
        return longest.get();
    }

    /** Whether any hold has read its token. A body may return before it writes, so not every one must. */
    public boolean tokenRead() {
        return tokenRead;
    }

    public Map<LockLostException.Reason, Long> losses() {
        synchronized (losses) {
            return new TreeMap<>(losses);
        }
    }
}
