package io.namedlocks.store.jdbc;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.UnknownFormatContract;
import io.namedlocks.test.LockStoreContract;
import io.namedlocks.testservers.MariaDbServer;

class MariaDbLockStoreTest extends LockStoreContract implements UnknownFormatContract {
    private final TestDatabase database = TestDatabase.sharedOn(MariaDbServer.shared());

    @Override
    protected LockStore newStore() {
        return database.newStore();
    }

    @Override
    public void makeUnreadable(String key) {
        database.makeUnreadable(namespace, key);
    }
}
