package io.namedlocks.internal.engine;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Finds a deadlock in a graph of waits. A cycle is not enough where a name has permits, since a holder outside the cycle may
 * make room. So it counts only among the waits that could not end even if every other holder left.
 */
public final class Cycles {
    private Cycles() {}

    /** A holder whose thread is itself in a wait. */
    public record Blocker<N>(N blockedIn, int permits) {}

    /**
     * The shortest deadlocked cycle through {@code start}, beginning with it; empty if there is none.
     *
     * @param blockers gives the blocked holders of the name that a wait is for
     * @param permits gives the fewest permits among a wait and those ahead of it, which must all have their turns first
     */
    public static <N> List<N> deadlock(N start, Function<N, List<Blocker<N>>> blockers, ToIntFunction<N> permits) {
        Map<N, List<Blocker<N>>> stuck = new HashMap<>();
        if (through(start, wait -> waitsOf(stuck.computeIfAbsent(wait, blockers)))
                .isEmpty()) {
            return List.of();
        }
        Map<N, Integer> asked = new HashMap<>();
        for (Deque<N> open = new ArrayDeque<>(List.of(start)); !open.isEmpty(); ) {
            N wait = open.remove();
            if (!asked.containsKey(wait)) {
                asked.put(wait, permits.applyAsInt(wait));
                open.addAll(waitsOf(stuck.computeIfAbsent(wait, blockers)));
            }
        }
        for (boolean shrunk = true; shrunk; ) {
            shrunk = stuck.entrySet().removeIf(wait -> {
                int[] staying = wait.getValue().stream()
                        .filter(holder -> stuck.containsKey(holder.blockedIn()))
                        .mapToInt(Blocker::permits)
                        .toArray();
                return GrantRule.admits(
                        false,
                        staying.length,
                        Arrays.stream(staying).min().orElse(GrantRule.UNLIMITED),
                        Objects.requireNonNull(asked.get(wait.getKey())));
            });
        }
        return through(start, wait -> waitsOf(stuck.getOrDefault(wait, List.of())));
    }

    private static <N> List<N> waitsOf(List<Blocker<N>> blockers) {
        return blockers.stream().map(Blocker::blockedIn).toList();
    }

    private static <N> List<N> through(N start, Function<N, ? extends Collection<N>> successors) {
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
