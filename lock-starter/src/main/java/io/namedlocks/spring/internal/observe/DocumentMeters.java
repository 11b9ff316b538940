package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockListener;
import io.namedlocks.documents.DocumentLockListener.Operation;
import io.namedlocks.documents.DocumentLockListener.Outcome;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Counts outcomes, breaks, promotions and conflicts. Every counter exists from the start; no tag holds an id or a name. */
final class DocumentMeters implements DocumentLockListener {
    private record Ending(Operation operation, Outcome outcome) {}

    private final Map<Ending, Counter> calls = new HashMap<>();
    private final Counter breaks;
    private final Counter promotions;
    private final Counter conflicts;

    DocumentMeters(MeterRegistry meters) {
        for (Operation operation : Operation.values()) {
            for (Outcome outcome : operation.outcomes()) {
                calls.put(
                        new Ending(operation, outcome),
                        counter("calls", "Calls to lock, write or unlock a document")
                                .tag("operation", NameTags.valueOf(operation))
                                .tag("outcome", NameTags.valueOf(outcome))
                                .register(meters));
            }
        }
        breaks = counter("breaks", "Document locks that were broken").register(meters);
        promotions = counter("promotions", "Provisional locks that became persistent")
                .register(meters);
        conflicts = counter("conflicts", "Provisional locks that were dropped").register(meters);
    }

    private static Counter.Builder counter(String name, String description) {
        return Counter.builder("named.lock.document." + name).description(description);
    }

    @Override
    public void onEvent(DocumentLockEvent event) {
        if (event instanceof DocumentLockEvent.Broken) {
            breaks.increment();
        } else if (event instanceof DocumentLockEvent.Conflict) {
            conflicts.increment();
        } else {
            promotions.increment();
        }
    }

    @Override
    public void callEnded(Operation operation, Outcome outcome) {
        Objects.requireNonNull(calls.get(new Ending(operation, outcome))).increment();
    }
}
