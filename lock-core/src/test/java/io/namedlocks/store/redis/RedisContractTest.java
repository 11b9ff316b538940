package io.namedlocks.store.redis;

import io.namedlocks.contract.StoreContract;
import io.namedlocks.store.LockStore;
import io.namedlocks.testservers.RedisServer;

class RedisContractTest extends StoreContract {
    @Override
    protected LockStore newStore(String namespace) {
        return TestRedis.ready(() -> TestRedis.store(RedisServer.shared().uri()), namespace);
    }
}
