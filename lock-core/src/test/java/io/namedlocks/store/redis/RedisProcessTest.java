package io.namedlocks.store.redis;

import io.namedlocks.process.ProcessContract;
import io.namedlocks.process.StoreFactory;
import io.namedlocks.store.LockStore;
import io.namedlocks.testservers.RedisServer;

class RedisProcessTest extends ProcessContract {
    public static final class Stores implements StoreFactory {
        @Override
        public LockStore connect(String address) {
            return TestRedis.store(address);
        }
    }

    @Override
    protected StoreFactory stores() {
        return new Stores();
    }

    @Override
    protected String address() {
        return RedisServer.shared().uri();
    }
}
