package io.namedlocks.store.jdbc;

import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.Outages;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Connections that die while the database lives. */
@Execution(ExecutionMode.CONCURRENT)
abstract class NetworkCases extends JdbcFixture {
    private final TestDatabase database;
    private final TcpProxy network;
    private final String url;

    NetworkCases(SqlServer server) {
        database = TestDatabase.sharedOn(server);
        network = closing(TcpProxy.to(server.port()));
        url = database.url(network.port(), server.user());
    }

    @Test
    void callsOutliveSilentConnections() {
        Outages.callsOutliveSilentConnections(registry(store(url), Duration.ofSeconds(15)), network);
    }

    @Test
    void aHolderOutlivesNineSecondsOfSilence() throws InterruptedException {
        Outages.aHolderOutlivesNineSecondsOfSilence(registry(store(url), Duration.ofSeconds(15)), network);
    }

    @Test
    void callsOutliveClosedConnections() {
        StoreNode node = node(store(url));

        network.cut();
        network.restore();

        assertThat(node.read("k").entries()).isEmpty();
        assertThat(node.apply(put("k", node.entry("1"))).entries()).hasSize(1);
        assertThat(node.renew().renewed()).isTrue();
    }

    @Test
    void idleConnectionsAreKeptAlive() throws InterruptedException {
        String idleLimit =
                database.isPostgres() ? "&options=-c%20idle_session_timeout=4s" : "&sessionVariables=wait_timeout=4";
        StoreNode node = node(store(url + idleLimit));
        soon().until(() -> node.store.deliversWakeUps() == database.isPostgres());
        long opened = network.connectionsOpened();

        Thread.sleep(5000);

        assertThat(node.apply(put("k", node.entry("1")))).isEqualTo(node.read("k"));
        assertThat(network.connectionsOpened()).isEqualTo(opened);
    }
}
