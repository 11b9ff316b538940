package io.namedlocks.internal.engine;

import io.namedlocks.LockListener;
import io.namedlocks.LockLostException;
import io.namedlocks.LockUse;
import io.namedlocks.spi.LockNames;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The registry's listeners as one. What a listener throws is logged, and reaches neither the engine nor the next one. */
final class Listeners implements LockListener {
    private static final System.Logger LOG = System.getLogger(LockListener.class.getName());

    private volatile LockListener[] all = {};

    synchronized void add(LockListener listener) {
        LockListener[] more = Arrays.copyOf(all, all.length + 1);
        more[all.length] = listener;
        all = more;
    }

    /** Whether anybody hears of this hold. Re-entry and the library's own names are not reported. */
    boolean hear(Hold hold) {
        return all.length > 0 && !hold.isReentry() && !hold.name().startsWith(LockNames.RESERVED);
    }

    @Override
    public void waitStarted(LockUse use) {
        tell(use, listener -> listener.waitStarted(use));
    }

    @Override
    public void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {
        tell(use, listener -> listener.waitEnded(use, outcome, nanos));
    }

    @Override
    public void skipped(LockUse use) {
        tell(use, listener -> listener.skipped(use));
    }

    @Override
    public void holdEnded(LockUse use, long nanos, LockLostException.@Nullable Reason loss) {
        tell(use, listener -> listener.holdEnded(use, nanos, loss));
    }

    private void tell(LockUse use, Consumer<LockListener> event) {
        if (!hear((Hold) use)) {
            return;
        }
        for (LockListener listener : all) {
            try {
                event.accept(listener);
            } catch (Throwable failure) {
                LOG.log(Level.WARNING, "A lock listener failed on lock " + LockNames.quote(use.names()), failure);
            }
        }
    }
}
