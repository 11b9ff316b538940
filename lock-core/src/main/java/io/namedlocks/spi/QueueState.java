package io.namedlocks.spi;

import io.namedlocks.LockInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The holders of one name, and its waiters in queue order. */
public record QueueState(String name, List<LockInfo> held, List<LockInfo> pending) {
    /** Divides a queue into those who have a token and those who wait. */
    public static QueueState of(String name, Stream<LockInfo> queue) {
        List<LockInfo> held = new ArrayList<>(1);
        List<LockInfo> pending = new ArrayList<>();
        queue.forEachOrdered(info -> (info.token() == 0 ? pending : held).add(info));
        return new QueueState(name, held, pending);
    }
}
