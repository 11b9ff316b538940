package io.namedlocks.probe;

import io.namedlocks.LockInfo;
import io.namedlocks.NamedLockRegistry;
import java.util.List;

/** One thing that the application tries. */
interface Probe {
    /** Tries it, and returns what was seen. */
    String run();

    static List<String> held(NamedLockRegistry locks) {
        return locks.query().held().stream().map(LockInfo::name).toList();
    }
}
