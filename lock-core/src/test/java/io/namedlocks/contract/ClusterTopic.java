package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockRequest;
import io.namedlocks.LockStoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What only a shared store can show: outages, leases, restarts and namespaces. */
abstract class ClusterTopic extends Topic {
    private static final Duration LEASE = Duration.ofSeconds(2);

    @Test
    void failsEveryFormWhileTheStoreRefusesAndRecoversByItself() {
        LockRequest request = b().request(NAME).timeout(Duration.ofMillis(300));
        a().query();
        nodes.link("b").cut();
        assertUnreachable(request);
        assertThatThrownBy(b()::query).isInstanceOf(LockStoreException.class);
        nodes.link("b").recover();
        eventually(
                () -> assertThat(catchThrowable(() -> request.run(lock -> {}))).isNull());
    }

    @Test
    void failsEveryFormByItsDeadlineWhileTheStoreIsSilent() {
        nodes.configure(builder -> builder.lease(LEASE));
        LockRequest request = b().request(NAME).timeout(Duration.ofMillis(300));
        nodes.link("b").silence();
        assertUnreachable(request);
    }

    private static void assertUnreachable(LockRequest request) {
        assertThat(List.<CompletableFuture<?>>of(
                        onThread("waits", () -> request.call(Topic::never)),
                        onThread("skips", () -> request.runIfAvailable(Topic::never)),
                        onThread("steals", request.steal()::acquire),
                        request.shared().callAsync(Topic::never),
                        request.acquireIfAvailableAsync()))
                .allSatisfy(call -> assertThat(failure(call))
                        .isInstanceOf(LockStoreException.class)
                        .hasMessageContaining(NAME));
    }

    @Test
    void doesNotFailACallWhoseReleaseFailsAndReleasesLater() {
        String result = b().request(NAME).call(lock -> {
            nodes.link("b").cut();
            return "saved";
        });
        assertThat(result).isEqualTo("saved");
        nodes.link("b").recover();
        hold(a().request(NAME)).close();
    }

    @Test
    void tellsACutOffHolderOfItsLossBeforeAnotherIsGrantedAndSweepsWhatItLeft() {
        nodes.configure(builder -> builder.lease(LEASE));
        a().query();
        HeldLock holder = hold(b().request(NAME, "never asked for again"));
        nodes.link("b").cut();

        try (HeldLock successor = hold(a().request(NAME))) {
            assertThat(holder.isHeld()).isFalse();
            assertThat(done(holder.lost()).reason()).isEqualTo(Reason.LEASE_EXPIRED);
            assertThat(successor.token()).isGreaterThan(holder.token(NAME));
        }
        eventually(() -> assertThat(a().query().held()).isEmpty());
        nodes.link("b").recover();
        holder.close();
        eventually(() -> assertThat(catchThrowable(() -> b().request(NAME).run(lock -> {})))
                .isNull());
    }

    @Test
    void handsOverAtShutdownAndRaisesTheTokenAfterARestart() {
        HeldLock holder = hold(b().request(NAME));
        var waiter = queue(a().request(NAME).timeout(Duration.ofSeconds(10)));
        b().close();
        assertThat(done(waiter).token()).isGreaterThan(holder.token());
        done(waiter).close();
        a().close();
        long afterRestart = nodes.get("restarted").request(NAME).call(HeldLock::token);
        assertThat(afterRestart).isGreaterThan(done(waiter).token());
    }

    @Test
    void excludesOnlyWithinANamespace() {
        try (HeldLock holder = hold(a().request(NAME))) {
            nodes.changeNamespace();
            assertThat(b().query().held()).isEmpty();
            assertThat(isFree(b(), holder.name())).isTrue();
        }
    }
}
