package io.namedlocks.store.redis;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.UnknownFormatContract;
import io.namedlocks.test.WakingLockStoreContract;
import io.namedlocks.testservers.RedisCluster;

class RedisClusterLockStoreTest extends WakingLockStoreContract implements UnknownFormatContract {
    private final RedisCluster cluster = RedisCluster.shared();

    @Override
    protected LockStore newStore() {
        return TestRedis.store(cluster);
    }

    @Override
    protected void prepare(String namespace) {
        TestRedis.skipFirstPause(newStore(), namespace);
    }

    @Override
    public void makeUnreadable(String key) {
        String state = TestRedis.stateKey(namespace);
        cluster.primaryOf(state).cli("HSET", state, "k" + key, "2:{\"entries\":[]}");
    }
}
