package io.namedlocks.spring.internal.observe;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockPage;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.leaders.RoundInfo;
import io.namedlocks.internal.leaders.Rounds;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.QueueState;
import java.util.List;

/** One page of each thing that the cluster has. Each method blocks for the store's answer. */
record Listings(DefaultRegistry registry, PageRequest asked) {
    Page<LockView> locks() {
        return queues(
                asked.prefix().startsWith(LockNames.RESERVED)
                        ? List.of()
                        : registry.engine().page(asked.prefix(), asked.after(), asked.limit() + 1));
    }

    Page<LockView> leaders() {
        return queues(registry.elections().page(asked.prefix(), asked.after(), asked.limit() + 1));
    }

    Page<RoundInfo> rounds() {
        return Page.of(
                registry.rounds().page(asked.prefix(), asked.after(), asked.limit() + 1),
                asked.limit(),
                RoundInfo::name);
    }

    /** Apart from {@link #rounds}, because the lock of a round that is stuck outlasts its record. */
    Page<LockView> running() {
        String prefix = Rounds.LOCK_PREFIX;
        return queues(
                registry.engine().page(prefix + asked.prefix(), prefix + asked.after(), asked.limit() + 1).stream()
                        .map(state ->
                                new QueueState(state.name().substring(prefix.length()), state.held(), state.pending()))
                        .toList());
    }

    Page<DocumentLock> documents() {
        DocumentLocks documents = registry.documents();
        if (!documents.isEnabled()) {
            return new Page<>(List.of(), null, null);
        }
        DocumentLockPage page = documents.list(asked.prefix(), asked.after(), asked.limit());
        return new Page<>(page.locks(), page.next().orElse(null), null);
    }

    private Page<LockView> queues(List<QueueState> states) {
        long now = registry.engine().scheduler().currentTimeMillis();
        return Page.of(states.stream().map(state -> LockView.of(state, now)).toList(), asked.limit(), LockView::name);
    }
}
