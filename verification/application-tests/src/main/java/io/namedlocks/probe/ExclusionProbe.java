package io.namedlocks.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Component;

/** Counts on many threads at once. */
@Component
record ExclusionProbe(Counters counters) implements Probe {
    @Override
    public String run() {
        List<CompletableFuture<Thread>> calls = new ArrayList<>();
        try {
            for (int i = 0; i < 100; i++) {
                calls.add(counters.increment(new Counters.Counter("a")));
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        List<String> kinds = calls.stream()
                .map(call -> call.join().getClass().getSimpleName().equals("VirtualThread") ? "virtual" : "platform")
                .distinct()
                .toList();
        return "counted " + counters.count("a") + " on " + kinds;
    }
}
