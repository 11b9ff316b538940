package io.namedlocks.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.test.LockCluster;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.context.annotation.Import;

/** Any slice would do. The application's store is one that does not exist. */
@JsonTest(properties = {"named-locks.store=redis", "named-locks.timeout=700ms"})
@AutoConfigureNamedLocks
class AutoConfigureNamedLocksTest {
    @SpringBootConfiguration
    @Import(Drafts.class)
    static class Application {}

    static class Drafts {
        @NamedLock("draft:#{#id}")
        public String update(long id, Runnable edit) {
            edit.run();
            return HeldLock.current().orElseThrow().name();
        }
    }

    @Autowired
    Drafts drafts;

    @Autowired
    LockCluster cluster;

    @Test
    void anAnnotatedMethodHoldsItsLockAgainstOtherNodes() {
        assertThat(drafts.update(
                        1,
                        () -> assertThat(
                                        cluster.node("other").request("draft:1").acquireIfAvailable())
                                .isEmpty()))
                .isEqualTo("draft:1");
    }

    @Test
    void theApplicationsTimeOutAppliesToALockThatIsHeldElsewhere() {
        cluster.holdElsewhere("draft:1");
        assertThatThrownBy(() -> drafts.update(1, () -> {}))
                .isInstanceOf(LockTimeoutException.class)
                .hasMessageContaining("700");
    }

    @Test
    void aMethodCanBeMadeToLoseItsLock() {
        assertThatThrownBy(() -> drafts.update(1, () -> cluster.lose("draft:1")))
                .isInstanceOf(LockLostException.class);
    }

    @RepeatedTest(2)
    void theFaultsOfOneTestAreGoneInTheNext() {
        assertThat(drafts.update(1, () -> {})).isEqualTo("draft:1");
        cluster.holdElsewhere("draft:1");
        cluster.disconnect(AutoConfigureNamedLocks.NODE);
        assertThatThrownBy(() -> drafts.update(2, () -> {})).isInstanceOf(LockStoreException.class);
    }
}
