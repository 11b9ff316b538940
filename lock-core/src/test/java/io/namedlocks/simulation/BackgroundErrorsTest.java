package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.LockUser;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that no caller waits for goes on after an {@link Error}. Here the executor fails, as when no thread can be made. */
class BackgroundErrorsTest {
    private final World world = new World();
    private final SimulatedNode a = world.start("a");
    private final List<String> heard = new ArrayList<>();
    private int tasks;

    private void failTask(int number) {
        a.failsExecutor = () -> tasks++ == number;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void aCandidateHearsOfEachTermAndStandsAgain(int failing) {
        failTask(failing);
        Leadership candidate = a.locks.elect("job", new LeadershipListener() {
            @Override
            public void elected(Leadership leadership, long term) {
                heard.add("elected");
            }

            @Override
            public void revoked(Leadership leadership, long term) {
                heard.add("revoked");
            }
        });
        world.pass(3000);
        assertThat(heard).containsExactly("elected");

        a.clock.run(() -> a.locks.evictLeader("job", candidate.term()));
        world.pass(3000);
        assertThat(heard).containsExactly("elected", "revoked", "elected");
        assertThat(candidate.isLeader()).isTrue();
        assertThat(tasks).isGreaterThan(failing);
    }

    @Test
    void aProvisionalLockIsStillPromoted() {
        a.link.makeInstant();
        failTask(0);
        assertThat(a.locks
                        .documents()
                        .lockProvisional("contract", LockUser.of("alice"))
                        .lock()
                        .provisional())
                .isTrue();
        world.pass(1000);
        assertThat(a.locks.documents().find("contract").map(DocumentLock::provisional))
                .contains(false);
    }
}
