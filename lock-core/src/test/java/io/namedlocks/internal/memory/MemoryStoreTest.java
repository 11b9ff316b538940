package io.namedlocks.internal.memory;

import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.store.LockStore;
import io.namedlocks.test.WakingLockStoreContract;
import org.junit.jupiter.api.AfterEach;

class MemoryStoreTest extends WakingLockStoreContract {
    private final SystemScheduler clock = new SystemScheduler("memory-store-test");
    private final MemoryServer server = new MemoryServer(clock);

    @Override
    protected LockStore newStore() {
        return server.connect();
    }

    @AfterEach
    void stopClock() {
        clock.close();
    }
}
