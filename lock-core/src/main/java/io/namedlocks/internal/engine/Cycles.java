package io.namedlocks.internal.engine;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds a cycle in a graph of waits. */
public final class Cycles {
    private Cycles() {}

    /** The shortest cycle through {@code start}, beginning with it; empty if there is none. */
    public static <N> List<N> through(N start, Function<N, ? extends Collection<N>> successors) {
        Map<N, N> reachedFrom = new HashMap<>();
        Deque<N> frontier = new ArrayDeque<>(List.of(start));
        while (!frontier.isEmpty()) {
            N node = frontier.remove();
            for (N next : successors.apply(node)) {
                if (next.equals(start)) {
                    Deque<N> cycle = new ArrayDeque<>();
                    for (N member = node; member != null; member = reachedFrom.get(member)) {
                        cycle.addFirst(member);
                    }
                    return List.copyOf(cycle);
                }
                if (reachedFrom.putIfAbsent(next, node) == null) {
                    frontier.add(next);
                }
            }
        }
        return List.of();
    }
}
