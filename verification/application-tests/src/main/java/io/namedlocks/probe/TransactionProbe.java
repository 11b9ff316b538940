package io.namedlocks.probe;

import io.namedlocks.NamedLockRegistry;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Looks at the locks after a locked method has returned into an open transaction. */
@Component
record TransactionProbe(TransactionTemplate transactions, Counters counters, NamedLockRegistry locks) implements Probe {
    @Override
    public String run() {
        return transactions.execute(status -> {
            counters.count("kept");
            return "transaction " + Probe.held(locks);
        });
    }
}
