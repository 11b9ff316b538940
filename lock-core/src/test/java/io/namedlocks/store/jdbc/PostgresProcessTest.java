package io.namedlocks.store.jdbc;

import io.namedlocks.process.ProcessContract;
import io.namedlocks.process.StoreFactory;
import io.namedlocks.testservers.PostgresServer;

class PostgresProcessTest extends ProcessContract {
    @Override
    protected StoreFactory stores() {
        return new UrlStores();
    }

    @Override
    protected String address() {
        return TestDatabase.sharedOn(PostgresServer.shared()).url();
    }
}
