package io.namedlocks.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One name's queue, as plainly as the rules can be put. Requests are numbers. */
final class QueueModel {
    private final List<Integer> queue = new ArrayList<>();
    private final Map<Integer, Integer> permits = new HashMap<>();

    void ask(int request, Call.Kind kind, int itsPermits) {
        permits.put(request, itsPermits);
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

    /** The longest front of the queue that each of its members accepts. */
    List<Integer> holders() {
        return IntStream.iterate(queue.size(), size -> size - 1)
                .mapToObj(size -> List.copyOf(queue.subList(0, size)))
                .filter(front -> front.stream().allMatch(request -> front.size() <= permits.get(request)))
                .findFirst()
                .orElseThrow();
    }

    List<Integer> waiters() {
        return queue.stream().skip(holders().size()).toList();
    }
}
