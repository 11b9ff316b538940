package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.NamedHostHolder;
import io.namedlocks.store.NamedHostHolder.Given;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.DnsName;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A primary that is replaced or restarted. Each test has servers of its own. */
@Execution(ExecutionMode.CONCURRENT)
abstract class FailoverCases extends JdbcFixture {
    static final Duration LEASE = Duration.ofSeconds(2);
    private static final Duration HOUR = Duration.ofHours(1);

    final SqlServer primary;
    final TestDatabase database;

    FailoverCases(SqlServer own) {
        primary = closing(own);
        database = TestDatabase.emptyOn(primary);
    }

    @Test
    void aHolderWhoseConnectionsStillReachTheOldPrimaryKnowsOfItsLossBeforeTheNewOneGrants() {
        TcpProxy address = closing(TcpProxy.to(primary.port()));
        String url = database.url(address.port(), primary.user());
        NamedLockRegistry holder = registry(store(url), LEASE);
        SqlServer replica = closing(primary.startReplica());
        HeldLock old = soon().ignoreExceptions().until(holder.request("k")::acquire, HeldLock::isHeld);

        replica.promote();
        address.retarget(replica.port());

        NamedLockRegistry rival = registry(store(url), LEASE);
        HeldLock successor = done(rival.request("k").acquireAsync());
        assertThat(old.isHeld()).isFalse();
        assertThat(successor.token()).isGreaterThan(old.token());
        soon().ignoreExceptions().until(() -> holder.query().held().get(0).token() == successor.token());
    }

    @Test
    void aHolderWhoseJvmHasCachedTheOldPrimarysAddressKnowsOfItsLossBeforeTheNewOneGrants() {
        SqlServer replica = closing(primary.startReplica());
        DnsName name = closing(new DnsName(primary.port(), replica.port()));
        String url = database.url(name.port(), primary.user());
        NamedHostHolder byUrl = closing(NamedHostHolder.start(name, Given.URL, url, namespace));
        NamedHostHolder byDataSource = closing(NamedHostHolder.start(name, Given.DATA_SOURCE, url, "other"));
        primary.awaitReplica(replica);

        replica.promote();
        name.move();
        NamedLockRegistry rival = registry(store(database.url(replica.port(), primary.user())), LEASE);
        done(rival.request("k").acquireAsync());

        assertThat(List.of(byUrl.isHeld(), byDataSource.isHeld())).containsOnly(false);
    }

    @Test
    void aHolderKeepsItsLockWhenTheNameMovesToAnotherAddressOfTheSameServer() {
        DnsName name = closing(new DnsName(primary.port(), primary.port()));
        Given given = database.isPostgres() ? Given.DATA_SOURCE : Given.URL;
        NamedHostHolder holder =
                closing(NamedHostHolder.start(name, given, database.url(name.port(), primary.user()), namespace));

        name.move();

        soon().until(() -> name.connectionsAfterMove() > 5);
        assertThat(holder.isHeld()).isTrue();
    }

    @Test
    void thePauseIsTheLongestLeaseThatMayBeAliveInTheNamespace() {
        String neighbours = "neighbours";
        closing(new StoreNode(database.newStore(), neighbours, HOUR)).join();
        StoreNode gone = node(database.newStore(), HOUR);
        get(gone.store.leave(gone.id()));
        node(database.newStore(), LONG_LEASE);
        SqlServer replica = closing(primary.startReplica());
        replica.promote();
        String url = database.url(replica.port(), replica.user());

        assertThat(closing(new StoreNode(store(url), namespace, LEASE)).join())
                .isBetween(LONG_LEASE.minusSeconds(30), LONG_LEASE);
        assertThat(closing(new StoreNode(store(url), neighbours, LEASE)).join()).isBetween(HOUR.minusSeconds(30), HOUR);
        assertThat(closing(new StoreNode(store(url), "unheard-of", LONG_LEASE)).join())
                .as("its nodes may have joined after the last write that the replica got")
                .isBetween(LONG_LEASE.minusSeconds(30), LONG_LEASE);
    }

    @Test
    void aCrashWithNoLeaseAliveNeedsNoPause() {
        StoreNode left = node(database.newStore());
        long started = left.now();
        get(left.store.leave(left.id()));
        soon().until(() -> left.now() / 1000 > started / 1000);

        primary.crash();
        primary.start();

        assertThat(closing(new StoreNode(database.newStore(), namespace, LONG_LEASE))
                        .join())
                .isZero();
    }
}
