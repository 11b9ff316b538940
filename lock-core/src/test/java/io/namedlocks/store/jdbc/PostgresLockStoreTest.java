package io.namedlocks.store.jdbc;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.UnknownFormatContract;
import io.namedlocks.test.WakingLockStoreContract;
import io.namedlocks.testservers.PostgresServer;

class PostgresLockStoreTest extends WakingLockStoreContract implements UnknownFormatContract {
    private final TestDatabase database = TestDatabase.sharedOn(PostgresServer.shared());

    @Override
    protected LockStore newStore() {
        return database.newStore();
    }

    @Override
    public void makeUnreadable(String key) {
        database.makeUnreadable(namespace, key);
    }
}
