package io.namedlocks.internal.leaders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.spi.RoundInfo;
import io.namedlocks.store.Damage;
import io.namedlocks.store.Entry;
import io.namedlocks.test.StoreNode;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DamagedRoundTest {
    @Test
    void aDamagedRecordIsStillARoundThatRanOrIsRefused() {
        String intact = "1.bm9kZQ.1000.2000.2001.2002.2003.2004.500";
        assertThat(read(intact)).isEqualTo(new RoundRecord("e", "node", 1000, 2000, 2001, 2002, 2003, 2004, 500));
        Damage.check(intact, payload -> {
            try {
                RoundRecord record = read(payload);
                assertThat(record).isNotEqualTo(RoundRecord.NONE);
                assertThat(record.info("census").started()).isNotNull();
            } catch (LockStoreException refused) {
                assertThat(refused).hasMessageContaining("'census'");
            }
        });
    }

    @Test
    void aRecordThatCannotBeReadIsListedBesideTheOthers() {
        MemoryServer server = new MemoryServer(new SystemScheduler("store-clock"));
        try (StoreNode newer = new StoreNode(server.connect(), "test", Duration.ofMinutes(1));
                NamedLockRegistry locks = NamedLockRegistry.builder()
                        .store(server.connect())
                        .namespace("test")
                        .nodeName("a")
                        .build()) {
            newer.join();
            newer.apply(StoreNode.put("r:census", StoreNode.nodeless("e", Entry.NEVER)));
            locks.round("invoices").every(Duration.ofHours(1)).runIfDue(lock -> {});

            assertThat(locks.spi().admin().rounds("", "", 10))
                    .extracting(RoundInfo::name, RoundInfo::node)
                    .containsExactly(tuple("census", "(unknown format)"), tuple("invoices", "a"));
        }
    }

    private static RoundRecord read(String payload) {
        return RoundRecord.of(Damage.recordOf("r:census", payload), 0);
    }
}
