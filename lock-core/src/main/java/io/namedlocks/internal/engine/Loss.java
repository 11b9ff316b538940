package io.namedlocks.internal.engine;

import io.namedlocks.LockLostException;
import io.namedlocks.spi.LockNames;
import java.util.function.Supplier;

/** How a hold was lost. A lease may take very many holds with it, so an exception is made only for whoever asks. */
public record Loss(String name, LockLostException.Reason reason, String owner, long heldNanos, long maxHoldNanos)
        implements Supplier<LockLostException> {
    @Override
    public LockLostException get() {
        String why = switch (reason) {
            case STOLEN -> "another request stole it";
            case LEASE_EXPIRED -> "this node's lease ran out";
            case MAX_HOLD -> "it outlasted its maxHold of " + LockNames.duration(maxHoldNanos);
            case EVICTED -> "an operator evicted its holder";
            case SHUTDOWN -> "the registry shut down";
        };
        return new LockLostException(
                "Lock " + LockNames.quote(name) + " was lost by " + LockNames.quote(owner) + " after "
                        + LockNames.duration(heldNanos) + ": " + why,
                reason);
    }
}
