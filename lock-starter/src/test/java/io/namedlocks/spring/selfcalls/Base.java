package io.namedlocks.spring.selfcalls;

import io.namedlocks.LockMode;
import io.namedlocks.spring.NamedLock;
import java.util.concurrent.CompletableFuture;

/** The locked methods that the examples inherit and call. */
public class Base {
    public record Draft(long id, long parent) {}

    @NamedLock("draft:#{#draftId}")
    public void update(long draftId) {}

    @NamedLock(name = "draft:#{#draftId}", mode = LockMode.SHARED)
    public long read(long draftId) {
        return draftId;
    }

    @NamedLock("draft:#{#draft.id}")
    public void save(Draft draft) {}

    @NamedLock("draft:#{#draftId}")
    public CompletableFuture<Long> updateLater(long draftId) {
        return CompletableFuture.completedFuture(draftId);
    }
}
