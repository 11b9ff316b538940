package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the candidates of one test have been told, in order. */
final class Terms {
    final List<String> events = new CopyOnWriteArrayList<>();
    final List<Long> terms = new CopyOnWriteArrayList<>();

    LeadershipListener of(String candidate) {
        return of(candidate, leadership -> {}, leadership -> {});
    }

    /** A listener that does more: after it has noted an election, and before it notes a revocation. */
    LeadershipListener of(String candidate, Step onElected, Step onRevoked) {
        return new LeadershipListener() {
            @Override
            public void elected(Leadership leadership, long term) {
                terms.add(term);
                events.add(candidate + " elected");
                onElected.take(leadership);
            }

            @Override
            public void revoked(Leadership leadership, long term) {
                onRevoked.take(leadership);
                events.add(candidate + (terms.contains(term) ? " revoked" : " revoked from a term it never had"));
            }
        };
    }

    void await(String... expected) {
        eventually(() -> assertThat(events).containsExactly(expected));
    }

    interface Step {
        void take(Leadership leadership);
    }
}
