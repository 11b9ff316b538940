package io.namedlocks.simulation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One name's queue, as plainly as the rules can be put. Requests are numbers. */
final class QueueModel {
    private final List<Integer> queue = new ArrayList<>();
    private final Set<Integer> shared = new HashSet<>();

    void ask(int request, Call.Kind kind, boolean isShared) {
        if (isShared) {
            shared.add(request);
        }
        if (kind == Call.Kind.STEAL) {
            queue.removeAll(holders());
            queue.add(0, request);
            return;
        }
        queue.add(request);
        if (kind == Call.Kind.IF_AVAILABLE && !holders().contains(request)) {
            end(request);
        }
    }

    void end(Integer request) {
        queue.remove(request);
    }

    List<Integer> holders() {
        List<Integer> readers = queue.stream().takeWhile(shared::contains).toList();
        return readers.isEmpty() ? queue.stream().limit(1).toList() : readers;
    }

    List<Integer> waiters() {
        return queue.stream().skip(holders().size()).toList();
    }
}
