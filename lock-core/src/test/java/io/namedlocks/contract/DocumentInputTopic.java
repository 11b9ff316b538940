package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.DocumentLocksDisabledException;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Ids, names, limits, stored formats and the switch. */
abstract class DocumentInputTopic extends DocumentTopic {
    @Test
    void keepsIdsAndNamesAsTheyAreUpToTheLimits() {
        String longest = "😀".repeat(512);
        List<LockHolder> most = IntStream.range(0, DocumentLockOptions.MAX_HOLDERS)
                .mapToObj(i -> LockHolder.group(longest.substring(2) + Character.toString(0x1F600 + i)))
                .toList();
        LockUser user = LockUser.of(longest).inGroups(most.get(7).name());
        onA().lock(longest, user, OPTIONS.holders(most));
        List<LockHolder> seen = onB().write(longest, user, DocumentLock::holders);
        assertThat(seen).isEqualTo(most);
        for (String text : List.of("a", "A", "a ", "-a", "a\0b", "'; DROP TABLE x; --", "%_*[a].", "\n{x}")) {
            assertThat(onA().lock(text, LockUser.of(text)).acquired()).isTrue();
            assertThat(onB().holders(text)).containsExactly(text);
        }
    }

    @Test
    void refusesBlankOverLongAndMalformedText() {
        DocumentLocks docs = onA();
        Map.of("", "blank", " \t", "blank", "x".repeat(513), "at most 512", "\ud800", "surrogate")
                .forEach((bad, why) -> {
                    for (ThrowingCallable call : calls(docs, bad)) {
                        assertThatIllegalArgumentException()
                                .isThrownBy(call)
                                .withMessageContainingAll("document id", why);
                    }
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> LockUser.of(bad))
                            .withMessageContainingAll("user name", why);
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> BOB.inGroups(bad))
                            .withMessageContainingAll("group name", why);
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> LockHolder.user(bad))
                            .withMessageContaining(why);
                });
        assertThat(docs.list("", 10).locks()).isEmpty();
    }

    @Test
    void refusesWhatIsPastALimit() {
        List<LockHolder> crowd =
                IntStream.range(0, 101).mapToObj(i -> LockHolder.user("u" + i)).toList();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OPTIONS.holders(crowd))
                .withMessageContaining("1 to 100");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OPTIONS.holders(List.of()))
                .withMessageContaining("1 to 100");
        for (Duration bad : List.of(Duration.ZERO, Duration.ofSeconds(-1), Duration.ofSeconds(Long.MAX_VALUE))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> OPTIONS.expiresAfter(bad))
                    .withMessageContaining("expiry");
        }
        for (int bad : List.of(0, 1001)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> onA().list("", bad))
                    .withMessageContaining("1 to 1000");
        }
    }

    @Test
    void idsDoNotCollideWithLockNames() {
        try (HeldLock named = hold(b().request(DOC, "document:" + DOC))) {
            assertThat(onA().lock(DOC, ALICE).acquired()).isTrue();
            assertCanSave(onA(), ALICE);
            assertThat(named.isHeld()).isTrue();
        }
        assertThat(isFree(a(), DOC)).isTrue();
        onA().unlock(DOC, ALICE);
    }

    @Test
    void leavesAnUnknownFormatAlone() {
        Entry future = new Entry("x", Entry.NO_NODE, 0, false, Entry.NEVER, "2LOCK.x.1.0.0.YQ.uYQ");
        done(records().edit(new Edit("d:" + DOC, Edit.ANY_VERSION, List.of(), List.of(future), List.of())));
        for (ThrowingCallable call : calls(onA(), DOC)) {
            assertThatThrownBy(call)
                    .isInstanceOf(LockStoreException.class)
                    .hasMessageContainingAll(DOC, "unknown format");
        }
        assertThat(onA().list("", 10).locks())
                .flatMap(DocumentLock::holderNames)
                .containsExactly("(unknown format)");
        assertThat(stored()).extracting(Entry::payload).containsExactly(future.payload());
        done(records().edit(new Edit("d:" + DOC, Edit.ANY_VERSION, List.of("x"), List.of(), List.of())));
    }

    @Test
    void everyCallNamesThePropertyWhileTurnedOff() {
        nodes.configure(builder -> builder.documentsEnabled(false));
        assertThat(onA().isEnabled()).isFalse();
        assertAllFail(onA(), DocumentLocksDisabledException.class, "named-locks.documents.enabled");
    }

    @Test
    void everyCallFailsOnceTheRegistryIsClosed() {
        assertThat(onA().isEnabled()).isTrue();
        a().close();
        assertAllFail(onA(), LockAbortedException.class, "closed");
    }

    private static void assertAllFail(DocumentLocks docs, Class<? extends Throwable> type, String message) {
        Stream.concat(calls(docs, DOC).stream(), Stream.of(() -> docs.list("", 1)))
                .forEach(call -> assertThatThrownBy(call).isInstanceOf(type).hasMessageContaining(message));
    }

    private static List<ThrowingCallable> calls(DocumentLocks docs, String id) {
        return List.of(
                () -> docs.lock(id, ALICE),
                () -> docs.lock(id, ALICE, OPTIONS.provisionalOk()),
                () -> docs.lockProvisional(id, ALICE),
                () -> docs.write(id, ALICE, DocumentLock::id),
                () -> docs.write(id, ALICE, VersionCheck.unchangedSince(1, () -> 1), DocumentLock::id),
                () -> docs.unlock(id, ADMIN),
                () -> docs.holders(id),
                () -> docs.find(id));
    }
}
