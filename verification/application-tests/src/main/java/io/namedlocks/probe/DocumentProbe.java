package io.namedlocks.probe;

import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import org.springframework.stereotype.Component;

/** Checks a document out. */
@Component
record DocumentProbe(DocumentLocks documents) implements Probe {
    @Override
    public String run() {
        documents.lock("contract:7", LockUser.of("alice"));
        return "document " + documents.holders("contract:7");
    }
}
