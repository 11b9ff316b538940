package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.nodeless;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.WriteReply.Status;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A database that crashes, hangs or can't be reached. Each test has a server of its own. */
@Execution(ExecutionMode.CONCURRENT)
abstract class FaultCases extends JdbcFixture {
    static final Duration LEASE = Duration.ofSeconds(2);

    final SqlServer server;
    final TestDatabase database;

    FaultCases(SqlServer own) {
        server = closing(own);
        database = TestDatabase.emptyOn(server);
    }

    @Test
    void crashesUnderLoadGiveNoTwoHoldersAndNoFallingToken() {
        try (Contenders load = new Contenders(
                registry(database.newStore(), LEASE),
                registry(database.newStore(), LEASE),
                registry(database.newStore(), LEASE))) {
            for (int crash = 0; crash < 2; crash++) {
                load.awaitGrants(20);
                server.crash();
                server.start();
            }
            load.awaitGrants(20);
        }
    }

    @Test
    void aCrashEndsEveryLeaseAndNothingIsWrittenOrSweptUntilTheyWouldHaveRunOut() {
        StoreNode a = node(database.newStore());
        a.apply(put("k", a.entry("1"), nodeless("document", Entry.NEVER)));
        // A server is told from its successor by the second in which it started.
        long started = a.now();
        soon().until(() -> a.now() / 1000 > started / 1000);

        server.crash();
        server.start();
        a.store.reconnect();

        assertThat(a.write().status()).isEqualTo(Status.NO_LEASE);
        assertThat(a.renew().renewed()).isFalse();
        a.sweep();
        StoreNode b = closing(new StoreNode(database.newStore(), namespace, Duration.ofMinutes(1)));
        assertThat(b.join()).as("the longest lease, not its own").isBetween(LONG_LEASE.minusSeconds(50), LONG_LEASE);
        assertThat(b.renew().renewed()).isTrue();
        assertThatThrownBy(() -> get(b.send(put("j", b.entry("1"))))).hasMessageContaining("takes no writes");
        b.sweep();
        assertThat(ids(b.read("k"))).containsExactly("1", "document");
    }

    @Test
    void aDatabaseThatIsDownOrFrozenFailsRequestsByTheirDeadlineAndTheNodeRecovers() {
        NamedLockRegistry locks = registry(database.newStore(), LEASE);

        assertOutage(locks, server::freeze, server::thaw);
        assertOutage(locks, server::crash, server::start);
    }

    @Test
    void connectionsThatFallSilentAreReplaced() {
        TcpProxy network = closing(TcpProxy.to(server.port()));
        NamedLockRegistry locks = registry(store(database.url(network.port(), server.user())), LEASE);

        assertOutage(locks, network::blackHole, network::restore);
    }

    @Test
    void recoversAlthoughOpeningAConnectionTakesLongerThanACallMay() {
        DataSource real = UrlStores.dataSource(database.url(server.port(), server.user()));
        AtomicLong delayMillis = new AtomicLong();
        DataSource slow = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    Thread.sleep(delayMillis.get());
                    return method.invoke(real, arguments);
                });
        LockStore store = JdbcLockStore.builder(slow).build();
        NamedLockRegistry locks = registry(store, Duration.ofSeconds(6)); // A call may take two seconds.
        delayMillis.set(2100);
        store.reconnect();

        soon().ignoreExceptionsInstanceOf(NamedLockException.class)
                .until(() -> locks.request("asked").timeout(LEASE).call(HeldLock::isHeld));
    }

    private static void assertOutage(NamedLockRegistry locks, Runnable fault, Runnable repair) {
        LockRequest request = locks.request("asked").timeout(Duration.ofSeconds(1));
        HeldLock held = done(locks.request("held").acquireAsync());

        fault.run();
        long start = System.nanoTime();
        assertThatThrownBy(request::acquire).isInstanceOf(LockStoreException.class);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(3));
        assertThatThrownBy(request::acquireIfAvailable).isInstanceOf(LockStoreException.class);
        done(held.lost());
        repair.run();

        soon().ignoreException(LockStoreException.class)
                .until(() -> locks.request("held").call(lock -> lock.token() > held.token()));
        assertThat(locks.query().pending()).isEmpty();
    }
}
