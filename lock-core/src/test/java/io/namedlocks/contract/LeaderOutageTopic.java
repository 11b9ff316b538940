package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.Leadership;
import io.namedlocks.LockStoreException;
import io.namedlocks.Round;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.store.Entry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Leaders and rounds on a node that has lost its way to the store. */
abstract class LeaderOutageTopic extends Topic {

    @Override
    protected boolean mayRemain(Entry entry) {
        return entry.expiresAt() != Entry.NEVER;
    }

    @Test
    void aLeaderThatIsCutOffStepsDownBeforeItsSuccessorLeadsAndStandsAgainLater() {
        nodes.configure(builder -> builder.lease(Duration.ofSeconds(2)));
        Terms told = new Terms();
        CompletableFuture<Boolean> bothLed = new CompletableFuture<>();
        try (Leadership first = a().elect(NAME, told.of("1"))) {
            told.await("1 elected");
            try (Leadership second = b().elect(NAME, (leadership, term) -> bothLed.complete(first.isLeader()))) {
                nodes.link("a").silence();

                assertThat(done(bothLed)).isFalse();
                told.await("1 elected", "1 revoked");
                assertThat(second.term()).isGreaterThan(first.term());
            }
            nodes.link("a").recover();
            told.await("1 elected", "1 revoked", "1 elected");
        }
    }

    @Test
    void aRoundThatCannotAskTheStoreFailsWithoutRunningOrUsingUpItsPeriod() {
        Round round = hourly();
        nodes.link("a").cut();

        assertThatThrownBy(() -> round.callIfDue(Topic::never)).isInstanceOf(LockStoreException.class);

        nodes.link("a").recover();
        assertThat(round.callIfDue(lock -> "ran").value()).isEqualTo("ran");
    }

    @Test
    void anOutageAtTheEndOfARoundDoesNotFailItOrRepeatIt() {
        Round round = hourly();

        assertThat(round.callIfDue(lock -> {
                            nodes.link("a").cut();
                            return "ran";
                        })
                        .value())
                .isEqualTo("ran");

        nodes.link("a").recover();
        eventually(() -> assertThat(b().spi().admin().queues(LockAdmin.Kind.ROUND, "", "", 1))
                .isEmpty());
        assertThat(round.callIfDue(Topic::never).skipped()).isTrue();
    }

    private Round hourly() {
        return a().round(NAME).atFixedRate(Duration.ofHours(1));
    }
}
