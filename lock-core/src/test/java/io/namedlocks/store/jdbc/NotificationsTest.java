package io.namedlocks.store.jdbc;

import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.LockStore;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.PgBouncer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.TcpProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class NotificationsTest extends JdbcFixture {
    private final TestDatabase database = TestDatabase.sharedOn(PostgresServer.shared());

    @Test
    void eachNotificationIsHandedOnWithoutWaitingForTheNext() throws SQLException {
        Connection listening = closing(database.dataSource().getConnection());
        Statements.execute(listening, "LISTEN prompt");
        Notifications notifications = new Notifications(listening);
        assertThat(notifications.next(Duration.ofMillis(10))).isEmpty();

        database.execute("NOTIFY prompt, 'one'; NOTIFY prompt, 'two'");

        assertThat(notifications.next(LONG_LEASE)).containsExactly("one");
        assertThat(notifications.next(LONG_LEASE)).containsExactly("two");
        assertThat(listening.isValid(30)).as("the driver's stream is in step").isTrue();
    }

    @Test
    void behindPgBouncerTheStoreFindsThatListenDeliversNothing() {
        TestDatabase pooled = TestDatabase.sharedOn(PgBouncer.shared());
        TcpProxy network = closing(TcpProxy.to(pooled.server().port()));
        LockStore store =
                closing(store(pooled.url(network.port(), pooled.server().user())));
        store.open(namespace, LONG_LEASE, Duration.ofSeconds(2), (key, record) -> {});
        soon().until(() -> network.connections() == 4);

        soon().until(() -> store.deliversWakeUps() || network.connections() == 3);

        assertThat(store.deliversWakeUps()).isFalse();
    }

    @Test
    void aListenThatFailsIsTriedLessAndLessOften() throws InterruptedException {
        TcpProxy network = closing(TcpProxy.to(database.server().port()));
        network.rewrite("LISTEN ", "XISTEN ");
        node(store(database.url(network.port(), database.server().user())));

        Thread.sleep(3000);

        assertThat(network.connectionsOpened()).isLessThanOrEqualTo(3 + 4);
    }

    @Test
    void wakeUpsComeBackAfterAnError() {
        AtomicBoolean heapIsFull = new AtomicBoolean(true);
        StoreNode node = node(JdbcLockStore.builder(SessionCases.opening(() -> {
                    if (Thread.currentThread().getName().contains("listen") && heapIsFull.getAndSet(false)) {
                        throw new OutOfMemoryError();
                    }
                    return database.dataSource().getConnection();
                }))
                .build());

        soon().until(node.store::deliversWakeUps);

        assertThat(heapIsFull).isFalse();
    }
}
