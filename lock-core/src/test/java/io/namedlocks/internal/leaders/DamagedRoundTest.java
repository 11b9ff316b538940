package io.namedlocks.internal.leaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.Damage;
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

    private static RoundRecord read(String payload) {
        return RoundRecord.of(Damage.recordOf("r:census", payload), 0);
    }
}
