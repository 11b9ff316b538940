package io.namedlocks.store.jdbc;

import io.namedlocks.contract.StoreContract;
import io.namedlocks.store.LockStore;
import io.namedlocks.testservers.PostgresServer;

class PostgresContractTest extends StoreContract {
    @Override
    protected LockStore newStore(String namespace) {
        return TestDatabase.sharedOn(PostgresServer.shared()).newStore();
    }
}
