package io.namedlocks.contract;

import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.store.LockStore;

/** The cluster engine, on the in-process store. */
class MemoryStoreContractTest extends StoreContract {
    private final MemoryServer server = new MemoryServer(new SystemScheduler("store-clock"));

    @Override
    protected LockStore newStore(String namespace) {
        return server.connect();
    }
}
