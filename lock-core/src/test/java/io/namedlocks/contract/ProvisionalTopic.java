package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.namedlocks.LockStoreException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLockResult;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.documents.ProvisionalLockException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Document locks while the store is away. */
abstract class ProvisionalTopic extends DocumentTopic {
    private static final DocumentLockOptions OR_PROVISIONAL = OPTIONS.provisionalOk();

    @Test
    void failsWithoutTheStoreUnlessAProvisionalLockWillDo() {
        nodes.link("a").cut();
        assertThatThrownBy(() -> onA().lock(DOC, ALICE))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining(DOC);
        assertThatThrownBy(() -> onA().holders(DOC)).isInstanceOf(LockStoreException.class);
        assertThatThrownBy(() -> onA().unlock(DOC, ALICE)).isInstanceOf(LockStoreException.class);
        DocumentLockResult claim = onA().lock(DOC, ALICE, OR_PROVISIONAL);
        assertThat(claim.acquired()).isTrue();
        assertThat(claim.lock().provisional()).isTrue();
        assertThat(onA().find(DOC)).contains(claim.lock());
        assertThat(onB().find(DOC)).isEmpty();
        assertThat(onA().lock(DOC, BOB, OR_PROVISIONAL)).isEqualTo(new DocumentLockResult(false, claim.lock()));
        assertThat(onA().lockProvisional(DOC, ALICE)).isEqualTo(claim);
        assertCannotSave(onA(), ALICE, ProvisionalLockException.class);

        nodes.link("a").recover();
        eventually(() -> assertThat(events).hasSize(1));
        assertThat(events)
                .containsExactly(new DocumentLockEvent.Promoted(onB().find(DOC).orElseThrow()));
        assertThat(onA().find(DOC).orElseThrow().provisional()).isFalse();
        assertCanSave(onA(), ALICE);
    }

    @Test
    void aSilentStoreCountsAsAway() {
        nodes.configure(builder -> builder.lease(Duration.ofSeconds(3)));
        nodes.link("a").silence();
        assertThat(onA().lock(DOC, ALICE, OR_PROVISIONAL).lock().provisional()).isTrue();
        nodes.link("a").recover();
        eventually(() -> assertThat(events(DocumentLockEvent.Promoted.class)).hasSize(1));
    }

    @Test
    void twoClaimsOfOneOutageEndInOnePromotionAndOneConflict() {
        nodes.link("a").cut();
        nodes.link("b").cut();
        assertThat(onA().lock(DOC, ALICE, OR_PROVISIONAL).acquired()).isTrue();
        assertThat(onB().lockProvisional(DOC, BOB).acquired()).isTrue();
        nodes.link("a").recover();
        nodes.link("b").recover();
        eventually(() -> assertThat(events).hasSize(2));
        DocumentLock winner = onA().find(DOC).orElseThrow();
        assertThat(onB().find(DOC)).contains(winner);
        assertThat(events(DocumentLockEvent.Promoted.class)).containsExactly(new DocumentLockEvent.Promoted(winner));
        DocumentLockEvent.Conflict conflict =
                events(DocumentLockEvent.Conflict.class).get(0);
        assertThat(conflict.winner()).isEqualTo(winner);
        assertThat(conflict.lock().provisional()).isTrue();
        assertThat(conflict.lock().holders()).isNotEqualTo(winner.holders());
        assertCannotSave(onB(), LockUser.of(conflict.lock().lockedBy()), NotHolderException.class);
    }

    @Test
    void aClaimNeverOverridesALockThatIsKnown() {
        DocumentLock bobs = onB().lock(DOC, BOB).lock();
        assertThat(onA().lockProvisional(DOC, ALICE)).isEqualTo(new DocumentLockResult(false, bobs));
        nodes.link("a").cut();
        assertThat(onA().lockProvisional(DOC, ALICE)).isEqualTo(new DocumentLockResult(false, bobs));
        assertThat(onA().lock(DOC, ALICE, OR_PROVISIONAL).acquired()).isFalse();
        assertThat(onA().lock(DOC, BOB, OR_PROVISIONAL).lock().since()).isEqualTo(bobs.since());
        assertThatThrownBy(() -> onA().unlock(DOC, BOB)).isInstanceOf(LockStoreException.class);
    }

    @Test
    void aClaimIsProvisionalEvenWithTheStoreThereAndTheNextCallPromotesIt() {
        assertThat(onA().lockProvisional(DOC, ALICE).lock().provisional()).isTrue();
        assertThat(onA().lock(DOC, BOB).acquired()).isFalse();
        assertThat(onB().holders(DOC)).containsExactly("alice");
    }

    @Test
    void claimsThatWereUnlockedBrokenOrOutlivedAreNotPromoted() {
        nodes.link("a").cut();
        List.of("unlocked", "broken", "kept").forEach(id -> onA().lockProvisional(id, ALICE));
        onA().lockProvisional("outlived", ALICE, OPTIONS.expiresAfter(SHORT));
        assertThatThrownBy(() -> onA().unlock("kept", BOB)).isInstanceOf(NotHolderException.class);
        onA().unlock("unlocked", ALICE);
        onA().unlock("broken", ADMIN);
        eventually(
                () -> assertThat(catchThrowable(() -> onA().find("outlived"))).isInstanceOf(LockStoreException.class));
        nodes.link("a").recover();
        eventually(() -> assertThat(events).hasSize(2));
        a().close();
        assertThat(events)
                .map(event ->
                        event.getClass().getSimpleName() + " " + event.lock().id())
                .containsExactly("Broken broken", "Promoted kept");
        assertThat(onB().list("", 10).locks()).map(DocumentLock::id).containsExactly("kept");
    }

    @Test
    void aClaimOnADocumentThatChangedDuringTheOutageIsDropped() {
        AtomicInteger version = new AtomicInteger(1);
        nodes.link("a").cut();
        assertThatThrownBy(() -> onA().lock(DOC, BOB, OR_PROVISIONAL.unchangedSince(0, version::get)))
                .isInstanceOf(DocumentChangedException.class);
        assertThat(onA().lock(DOC, ALICE, OR_PROVISIONAL.unchangedSince(1, version::get))
                        .acquired())
                .isTrue();
        version.set(2);
        nodes.link("a").recover();
        eventually(() -> assertThat(events(DocumentLockEvent.Conflict.class)).hasSize(1));
        assertThat(events(DocumentLockEvent.Conflict.class).get(0).cause())
                .isInstanceOf(DocumentChangedException.class);
        assertThat(onA().find(DOC)).isEmpty();
    }

    @Test
    void aNodeKeepsABoundedNumberOfClaimsAndReportsThemWhenItCloses() {
        DocumentLocks docs = onA();
        nodes.link("a").cut();
        IntStream.range(0, 10_000).forEach(i -> docs.lockProvisional("many:" + i, ALICE));
        assertThatThrownBy(() -> docs.lockProvisional(DOC, ALICE))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("10000");
        IntStream.range(1, 10_000).forEach(i -> docs.unlock("many:" + i, ALICE));
        a().close();
        assertThat(events(DocumentLockEvent.Conflict.class))
                .map(event -> event.lock().id())
                .containsExactly("many:0");
    }
}
