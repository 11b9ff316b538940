package io.namedlocks.store.jdbc;

import io.namedlocks.contract.StoreContract;
import io.namedlocks.store.LockStore;
import io.namedlocks.testservers.PgBouncer;

class PgBouncerContractTest extends StoreContract {
    @Override
    protected LockStore newStore(String namespace) {
        return TestDatabase.sharedOn(PgBouncer.shared()).newStore();
    }
}
