package io.namedlocks.spring.internal.observe;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockPage;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.RoundInfo;
import java.util.List;

/** One page of each thing that the cluster has. Each method blocks for the store's answer. */
record Listings(NamedLockRegistry registry, LockAdmin admin, PageRequest asked) {

    Page<LockView> queues(LockAdmin.Kind kind) {
        long now = admin.now().toEpochMilli();
        return Page.of(
                admin.queues(kind, asked.prefix(), asked.after(), asked.limit() + 1).stream()
                        .map(state -> LockView.of(state, now))
                        .toList(),
                asked.limit(),
                LockView::name);
    }

    Page<RoundInfo> rounds() {
        return Page.of(admin.rounds(asked.prefix(), asked.after(), asked.limit() + 1), asked.limit(), RoundInfo::name);
    }

    Page<DocumentLock> documents() {
        DocumentLocks documents = registry.documents();
        if (!documents.isEnabled()) {
            return new Page<>(List.of(), null, null);
        }
        DocumentLockPage page = documents.list(asked.prefix(), asked.after(), asked.limit());
        return new Page<>(page.locks(), page.next().orElse(null), null);
    }
}
