package io.namedlocks.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.LockInfo;
import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.spi.RoundInfo;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What version 1 wrote must open for as long as that version is supported. */
@Execution(ExecutionMode.CONCURRENT)
class StoredFormatsTest {
    @ParameterizedTest
    @EnumSource
    void queuesAndLeadersAreRead(Fixture fixture) throws IOException {
        // The restored store pauses for this lease, and so keeps the old node's entries.
        try (NamedLockRegistry locks =
                Stores.registry(fixture.load()).lease(Duration.ofMinutes(10)).build()) {
            LockSnapshot snapshot = locks.query();

            assertThat(snapshot.held())
                    .map(StoredFormatsTest::describe)
                    .containsExactly("draft:42 EXCLUSIVE old-node writer");
            assertThat(snapshot.pending())
                    .map(StoredFormatsTest::describe)
                    .containsExactly("draft:42 SHARED old-node reader");
            assertThat(snapshot.held().get(0).token()).isGreaterThan(Fixture.COUNTER);
            assertThat(locks.leader("chief").orElseThrow().node()).isEqualTo("old-node");
        }
    }

    @ParameterizedTest
    @EnumSource
    void tokensDocumentLocksAndRoundsCarryOn(Fixture fixture) throws IOException {
        try (NamedLockRegistry locks =
                Stores.registry(fixture.load()).timeout(Duration.ofMinutes(1)).build()) {
            locks.request("draft:42").run(lock -> assertThat(lock.token()).isGreaterThan(Fixture.COUNTER));

            DocumentLocks documents = locks.documents();
            DocumentLock shared = documents.find("contract:7").orElseThrow();
            assertThat(shared.holders()).containsExactly(LockHolder.user("zoë"), LockHolder.group("editors"));
            assertThat(shared.lockedBy()).isEqualTo("alice");
            assertThat(shared.expiresAt()).isNull();
            DocumentLock expiring = documents.find("contract:8").orElseThrow();
            assertThat(expiring.expiresAt()).isEqualTo(expiring.since().plus(Duration.ofDays(36_500)));
            assertThat(documents.lock("contract:7", LockUser.of("bob")).acquired())
                    .isFalse();
            documents.unlock("contract:7", LockUser.of("bob").inGroups("editors"));
            assertThat(documents.list("", 10).locks()).map(DocumentLock::id).containsExactly("contract:8");

            assertThat(Fixture.round(locks).callIfDue(lock -> true).skipped()).isTrue();
            assertThat(locks.spi().admin().rounds("", "", 10))
                    .map(RoundInfo::scheduled)
                    .containsExactly(Fixture.ROUND);
        }
    }

    private static String describe(LockInfo info) {
        return String.join(" ", info.name(), info.mode().name(), info.node(), info.owner());
    }
}
