package io.namedlocks.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.DeadlockException;
import io.namedlocks.LockInfo;
import io.namedlocks.LockMode;
import io.namedlocks.internal.engine.GrantRule;
import io.namedlocks.store.Damage;
import io.namedlocks.store.Entry;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DamagedPayloadsTest {
    @Test
    void aDamagedRequestStillKeepsWritersOutAndCanBeShown() {
        String intact = "1Xlabc.bm9kZQ.bWFpbg";
        assertThat(Payloads.info("a", Damage.recordOf("l:a", intact).entries().get(0), true))
                .isEqualTo(new LockInfo(
                        "a",
                        LockMode.EXCLUSIVE,
                        "node",
                        "main",
                        Instant.ofEpochMilli(Long.parseLong("labc", 36)),
                        7,
                        1));
        Damage.check(intact, payload -> {
            List<Entry> queue = Damage.recordOf("l:a", payload).entries();
            assertThat(Queues.admits(queue, 1)).isFalse();
            assertThat(Queues.admits(queue, GrantRule.UNLIMITED)).isEqualTo(payload.startsWith("1S"));
            assertThat(Queues.stateOf("a", queue).held()).hasSize(payload.startsWith("1M") ? 0 : 1);
        });
    }

    @Test
    void damagedPermitsStillKeepWritersOutAndCanBeShown() {
        String intact = "1Plabc.bm9kZQ.bWFpbg.5";
        assertThat(Payloads.info("a", Damage.recordOf("l:a", intact).entries().get(0), true))
                .extracting(LockInfo::owner, LockInfo::mode, LockInfo::permits)
                .containsExactly("main", LockMode.SHARED, 5);
        Damage.check(intact, payload -> {
            List<Entry> queue = Damage.recordOf("l:a", payload).entries();
            assertThat(Queues.admits(queue, 1)).isFalse();
            assertThat(Queues.stateOf("a", queue).held()).hasSize(payload.startsWith("1M") ? 0 : 1);
        });
    }

    @Test
    void damagedWaitNotesAreReadOrLeftOut() {
        String intact = "1.bm9kZQ.bWFpbg.YQ.w1.1.2.e1.e2.bm9kZQ.dA.Yg.w2.0.1.e3";
        assertThat(BlockedThread.decode(intact))
                .containsExactly(
                        new BlockedThread(
                                new DeadlockException.Member("node", "main", "a"), "w1", true, List.of("e1", "e2")),
                        new BlockedThread(new DeadlockException.Member("node", "t", "b"), "w2", false, List.of("e3")));
        Damage.check(intact, payload -> {
            List<BlockedThread> notes = BlockedThread.decode(payload);
            assertThat(BlockedThread.decode(BlockedThread.encode(notes))).isEqualTo(notes);
        });
    }
}
