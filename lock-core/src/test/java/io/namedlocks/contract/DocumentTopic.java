package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.QueueState;
import io.namedlocks.store.Entry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** The base of the topics on document locks. Only check-outs may outlive a test. */
@Tag("documents")
abstract class DocumentTopic extends Topic {
    static final String DOC = "contract:7";
    static final LockUser ALICE = LockUser.of("alice").inGroups("editors");
    static final LockUser BOB = LockUser.of("bob");
    static final LockUser ADMIN = LockUser.of("admin").withBreakRights();
    static final DocumentLockOptions OPTIONS = DocumentLockOptions.defaults();
    static final DocumentLockOptions FOR_EDITORS = OPTIONS.holders(LockHolder.group("editors"));

    final List<DocumentLockEvent> events = new CopyOnWriteArrayList<>();

    @BeforeEach
    final void listen() {
        nodes.configure(builder -> builder.documentListener(events::add));
    }

    @Override
    protected boolean mayRemain(Entry entry) {
        return entry.payload().startsWith("1LOCK.") && entry.node().equals(Entry.NO_NODE);
    }

    final DocumentLocks onA() {
        return a().documents();
    }

    final DocumentLocks onB() {
        return b().documents();
    }

    final Records records() {
        return ((DefaultRegistry) b()).records();
    }

    /** What the store has for the document. */
    final List<Entry> stored() {
        return done(records().read(List.of("d:" + DOC))).records().get(0).entries();
    }

    final <T extends DocumentLockEvent> List<T> events(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Waits until this many saves and unlocks queue for the document. */
    final void awaitQueued(int count) {
        LockAdmin admin = b().spi().admin();
        eventually(() -> assertThat(admin.queues(LockAdmin.Kind.DOCUMENT, DOC, "", 10))
                .flatMap(QueueState::pending)
                .hasSize(count));
    }

    /** Starts a save that lasts until {@code end} completes, and returns once it runs. */
    static CompletableFuture<String> slowSave(DocumentLocks docs, LockUser user, CompletableFuture<?> end) {
        CompletableFuture<Object> running = new CompletableFuture<>();
        CompletableFuture<String> save = onThread(
                "saves",
                () -> docs.write(DOC, user, lock -> {
                    running.complete(lock);
                    end.get();
                    return "saved";
                }));
        done(CompletableFuture.anyOf(running, save));
        return save;
    }

    static void assertCannotSave(DocumentLocks docs, LockUser user, Class<? extends Throwable> refusal) {
        AtomicBoolean ran = new AtomicBoolean();
        assertThatThrownBy(() -> docs.write(DOC, user, lock -> ran.getAndSet(true)))
                .isInstanceOf(refusal)
                .hasMessageContaining(DOC);
        assertThat(ran).isFalse();
    }

    static void assertCanSave(DocumentLocks docs, LockUser user) {
        String saved = docs.write(DOC, user, DocumentLock::id);
        assertThat(saved).isEqualTo(DOC);
    }
}
