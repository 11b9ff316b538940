package io.namedlocks.simulation;

import io.namedlocks.simulation.Arrivals.Arrival;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks each grant against the rules. It notes what is broken, since what a callback throws goes unseen. */
final class Referee {
    /** Many round trips, but less than a waiter takes to make up for a lost wake-up. */
    private static final int STALL = 600;

    /** The calls that may still wait or hold, by id, in the order in which they were made. */
    final Map<String, Call> open = new LinkedHashMap<>();

    final List<String> violations = new ArrayList<>();

    private boolean strict;
    private final Map<String, Long> unsettledUntil = new HashMap<>();
    private final World world;
    private final Map<String, Long> usedAt = new HashMap<>();
    private final Map<String, Long> highestTokens = new HashMap<>();
    private final Map<String, Long> exclusiveTokens = new HashMap<>();

    Referee(World world) {
        this.world = world;
    }

    void require(boolean met, String rule, Object... details) {
        if (!met) {
            violations.add("at " + world.now() + " ms: " + rule + " " + Arrays.toString(details));
        }
    }

    /** A hold never comes back once it has ended, so any overlap shows at the later of the two grants. */
    void granted(Call call) {
        for (String name : call.names) {
            for (Call other : open.values()) {
                require(!(other.conflictsWith(call, name) && other.holds()), "two holders", call, other);
            }
            List<Call> holders = open.values().stream()
                    .filter(other -> other.names.contains(name) && other.holds())
                    .toList();
            require(
                    holders.stream().allMatch(holder -> holders.size() <= holder.permits),
                    "more holders than permits",
                    holders);
            usedAt.put(name, world.now());
            checkToken(call, name);
            checkOrderInStore(call, name);
            checkOrderOnNode(call, name);
        }
    }

    /** Where nothing is lost or late, a skip needs another request for one of the names that was not over when this one began. */
    void skipped(Call call) {
        require(!strict || call.rivalled, "skipped with no rival", call);
    }

    /** Notes a new call, and which calls have met. */
    void made(Call call) {
        for (Call other : open.values()) {
            if (!Collections.disjoint(call.names, other.names)) {
                call.rivalled = true;
                other.rivalled = true;
            }
        }
        call.rivalled |= call.names.stream().anyMatch(name -> world.now() < unsettledUntil.getOrDefault(name, 0L));
        open.put(call.id, call);
    }

    /** Only the end of a hold is promised to count at once. A withdrawn waiter's entry, or a mark, takes a moment to go. */
    void disturbed(List<String> names) {
        names.forEach(name -> unsettledUntil.put(name, world.now() + STALL));
        open.values().forEach(call -> call.rivalled |= !Collections.disjoint(call.names, names));
    }

    /** From now on, a name that is awaited must not stay unused for long. Holds only where nothing is lost or late. */
    void watchForStalls() {
        strict = true;
        for (String name : Workload.NAMES) {
            List<Call> calls = open.values().stream()
                    .filter(call -> call.names.contains(name))
                    .toList();
            boolean mayBeInUse = calls.stream().anyMatch(call -> call.lock != null || call.names.size() > 1);
            if (mayBeInUse || calls.isEmpty()) {
                usedAt.put(name, world.now());
            }
            long oldest = calls.stream().mapToLong(call -> call.madeAt).min().orElse(0);
            require(
                    world.now() - Math.max(oldest, usedAt.getOrDefault(name, 0L)) < STALL,
                    "a free name went unused",
                    calls);
        }
        world.after(STALL / 4, this::watchForStalls);
    }

    private void checkToken(Call call, String name) {
        long token = call.lock.token(name);
        boolean exclusive = call.permits == 1;
        long floor = (exclusive ? highestTokens : exclusiveTokens).getOrDefault(name, 0L);
        require(token > floor, "the token did not rise", call, token, floor);
        highestTokens.merge(name, token, Math::max);
        if (exclusive) {
            exclusiveTokens.put(name, token);
        }
    }

    private void checkOrderInStore(Call call, String name) {
        List<Arrival> arrived = world.arrivals.of(world.entries(name));
        require(
                arrived.stream().anyMatch(arrival -> arrival.owner().equals(call.id)),
                "granted without an entry",
                call);
        if (call.kind != Call.Kind.STEAL) {
            arrived.stream()
                    .takeWhile(arrival -> !arrival.owner().equals(call.id))
                    .forEach(arrival -> {
                        Call earlier = open.get(arrival.owner());
                        if (earlier != null && earlier.conflictsWith(call, name)) {
                            require(!earlier.waitsWith(arrival.entryId()), "passed an earlier arrival", call, earlier);
                        }
                    });
        }
    }

    /** A request for several names asks for the later ones later, so only the first has a known place. */
    private void checkOrderOnNode(Call call, String name) {
        if (call.kind != Call.Kind.STEAL) {
            open.values().stream()
                    .takeWhile(earlier -> earlier != call)
                    .filter(earlier -> earlier.node == call.node && earlier.kind == Call.Kind.WAIT)
                    .filter(earlier -> earlier.names.get(0).equals(name) && earlier.conflictsWith(call, name))
                    .forEach(earlier -> require(!earlier.waits(), "passed a request of its node", call, earlier));
        }
    }
}
