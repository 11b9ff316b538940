package io.namedlocks.probe;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLock;
import java.util.List;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Looks at the locks from inside a pipeline. */
@Component
record ReactiveProbe(Feed feed, NamedLockRegistry locks) implements Probe {
    @Component
    static class Feed {
        @NamedLock("feed")
        public Mono<List<String>> heldDuringWork(NamedLockRegistry locks) {
            return Mono.fromCallable(() -> Probe.held(locks)).subscribeOn(Schedulers.boundedElastic());
        }
    }

    @Override
    public String run() {
        return "reactive " + feed.heldDuringWork(locks).block();
    }
}
