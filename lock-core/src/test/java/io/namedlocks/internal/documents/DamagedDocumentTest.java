package io.namedlocks.internal.documents;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.internal.documents.DocumentState.UnknownFormatException;
import io.namedlocks.store.Damage;
import org.junit.jupiter.api.Test;

class DamagedDocumentTest {
    @Test
    void aDamagedLockIsStillALockOrIsRefused() {
        String intact = "1LOCK.c1.1000.0.0.YWxpY2U.uYWxpY2U.gZWRpdG9ycw";
        assertThat(read(intact).lock().orElseThrow().holderNames()).containsExactly("alice", "editors");
        Damage.check(intact, payload -> {
            try {
                assertThat(read(payload).lock().orElseThrow().holders()).isNotEmpty();
            } catch (UnknownFormatException refused) {
                assertThat(refused).hasMessageContaining("'contract:7'");
            }
        });
    }

    /** Read before any time that damage could turn into an expiry. */
    private static DocumentState read(String payload) {
        return DocumentState.of("contract:7", Damage.recordOf("d:contract:7", payload), Long.MIN_VALUE);
    }
}
