package io.namedlocks.campaign;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The broken promises that a checker has found. */
final class Verdict {
    enum Promise {
        /** No two conflicting holds both believed themselves valid. */
        EXCLUSION,
        /** Tokens only rise, and no acknowledged update or persistent document lock is lost. */
        NOTHING_LOST,
        /** No round runs twice in a period. */
        ONE_ROUND,
        /** Every request ends by its deadline, work resumes in time, and the store ends empty. */
        PROGRESS
    }

    private static final int EXAMPLES = 12;

    private final Map<Promise, List<String>> findings = new EnumMap<>(Promise.class);

    void require(boolean kept, Promise promise, Supplier<String> finding) {
        if (!kept) {
            findings.computeIfAbsent(promise, first -> new ArrayList<>()).add(finding.get());
        }
    }

    Set<Promise> broken() {
        return findings.keySet();
    }

    @Override
    public String toString() {
        return Arrays.stream(Promise.values())
                .map(promise -> {
                    List<String> found = findings.getOrDefault(promise, List.of());
                    return promise
                            + (found.isEmpty() ? ": kept" : ": BROKEN " + found.size() + " times")
                            + IntStream.range(0, found.size())
                                    .filter(i -> i < EXAMPLES / 2 || i >= found.size() - EXAMPLES / 2)
                                    .mapToObj(found::get)
                                    .map(finding -> "\n  " + finding)
                                    .collect(Collectors.joining());
                })
                .collect(Collectors.joining("\n"));
    }
}
