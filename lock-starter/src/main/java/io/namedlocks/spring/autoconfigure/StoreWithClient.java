package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.redis.RedisLockStore;

/** Keeps the store's client out of the application's reach, and shuts it down with the context. */
record StoreWithClient(RedisLockStore store, Runnable shutDownClient) implements AutoCloseable {
    @Override
    public void close() {
        shutDownClient.run();
    }
}
