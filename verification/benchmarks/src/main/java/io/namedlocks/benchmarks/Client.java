package io.namedlocks.benchmarks;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** One node's way of running a body under a lock. A contender has only the methods that its loads need. */
interface Client extends AutoCloseable {
    void exclusive(String name, Runnable body);

    default void ifAvailable(String name, Runnable body) {
        throw new UnsupportedOperationException();
    }

    default void shared(String name, Runnable body) {
        throw new UnsupportedOperationException();
    }

    default void withPermit(String name, int permits, Runnable body) {
        throw new UnsupportedOperationException();
    }

    /** Takes the names one inside the other, as a user of a library without such a call would. */
    default void several(List<String> names, Runnable body) {
        exclusive(names.get(0), names.size() == 1 ? body : () -> several(names.subList(1, names.size()), body));
    }

    default CompletionStage<?> async(String name, Runnable body) {
        throw new UnsupportedOperationException();
    }

    @Override
    void close();
}
