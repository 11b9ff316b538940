package io.namedlocks.campaign;

import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import io.namedlocks.campaign.Verdict.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Judges what must never happen, whatever the timing. Its only allowance is for what a failover may lose. */
final class SafetyChecker {
    /** A node may begin the round after its own this much early, so that a timer's jitter misses none. */
    private static final long INTERVAL_SLACK = RoundWork.PERIOD.toNanos() / 5;

    /** A failover may lose the changes since this long before its wave began. */
    private static final long REPLICATION_LAG = Duration.ofSeconds(1).toNanos();

    private final Verdict verdict;
    private final List<Nemesis.Span> failovers;

    SafetyChecker(Verdict verdict, List<Nemesis.Span> failovers) {
        this.verdict = verdict;
        this.failovers = failovers;
    }

    /**
     * @param counts the resource's last count for a name
     * @param checkedOut the user who has a document in the end, for a name
     */
    void check(List<Event> events, IntFunction<Integer> counts, IntFunction<Optional<Long>> checkedOut) {
        Map<Integer, List<Event>> byName = events.stream()
                .filter(event -> event.outcome() == Outcome.GRANTED || event.outcome() == Outcome.CONTRADICTED)
                .collect(Collectors.groupingBy(Event::name));
        byName.forEach((name, grants) -> {
            grants.sort(Comparator.comparingLong(Event::ended));
            holds(only(
                    grants, Kind.EXCLUSIVE, Kind.SHARED, Kind.TWO_PERMITS, Kind.THREE_PERMITS, Kind.LEADER, Kind.SAVE));
            updates(grants, counts.apply(name));
            checkouts(only(grants, Kind.CHECKOUT), () -> checkedOut.apply(name));
            cronRounds(only(grants, Kind.CRON_ROUND));
            intervalRounds(only(grants, Kind.INTERVAL_ROUND));
        });
    }

    private static List<Event> only(List<Event> events, Kind first, Kind... more) {
        Set<Kind> kinds = EnumSet.of(first, more);
        return events.stream().filter(event -> kinds.contains(event.kind())).toList();
    }

    private void holds(List<Event> holds) {
        List<Event> valid = new ArrayList<>();
        Event highest = null;
        for (Event hold : holds) {
            if (hold.validUntil() == 0) {
                continue;
            }
            boolean exclusive = hold.kind().permits() == 1;
            valid.removeIf(other -> other.validUntil() <= hold.ended());
            valid.add(hold);
            verdict.require(
                    valid.stream()
                            .allMatch(holder -> valid.size() <= holder.kind().permits()),
                    Promise.EXCLUSION,
                    () -> "too many holders: " + valid);
            Event earlier = highest;
            verdict.require(
                    !exclusive || earlier == null || earlier.token() < hold.token(),
                    Promise.NOTHING_LOST,
                    () -> "the token did not rise: " + earlier + " then " + hold);
            verdict.require(
                    hold.outcome() != Outcome.CONTRADICTED,
                    Promise.NOTHING_LOST,
                    () -> "the resource refused a valid holder's token: " + hold);

            highest = greater(highest, hold, Event::token);
        }
    }

    private static Event greater(Event best, Event next, ToLongFunction<Event> by) {
        return best == null || by.applyAsLong(next) > by.applyAsLong(best) ? next : best;
    }

    private void updates(List<Event> grants, int count) {
        int[] written = grants.stream()
                .mapToInt(Event::wrote)
                .filter(wrote -> wrote > 0)
                .sorted()
                .toArray();
        for (int i = 0; i < written.length; i++) {
            int update = written[i];
            verdict.require(
                    update <= count && (i == 0 || written[i - 1] < update),
                    Promise.NOTHING_LOST,
                    () -> "update " + update + " of name " + grants.get(0).name() + " was overwritten");
        }
    }

    private void checkouts(List<Event> checkouts, Supplier<Optional<Long>> lastUser) {
        Event lastToEnd = null;
        for (Event checkout : checkouts) {
            if (mayBeLost(checkout) || checkout.validUntil() == 0) {
                continue;
            }
            Event rival = lastToEnd;
            verdict.require(
                    rival == null || rival.validUntil() <= checkout.ended(),
                    Promise.EXCLUSION,
                    () -> "two users have a document: " + rival + " and " + checkout);
            verdict.require(
                    checkout.outcome() != Outcome.CONTRADICTED
                            && (checkout.validUntil() != DocumentWork.KEPT
                                    || lastUser.get().equals(Optional.of(checkout.token()))),
                    Promise.NOTHING_LOST,
                    () -> "a document lock was lost: " + checkout);
            lastToEnd = greater(lastToEnd, checkout, Event::validUntil);
        }
    }

    private void cronRounds(List<Event> rounds) {
        Map<Long, Event> byInstant = new HashMap<>();
        for (Event round : rounds) {
            Event before = byInstant.put(round.token(), round);
            verdict.require(
                    before == null || mayBeLost(before),
                    Promise.ONE_ROUND,
                    () -> "an instant ran twice: " + before + " and " + round);
        }
    }

    /** A round was claimed between its call and its body, so only those times can show that two were too close. */
    private void intervalRounds(List<Event> rounds) {
        List<Event> claimed =
                rounds.stream().sorted(Comparator.comparingLong(Event::token)).toList();
        for (int i = 1; i < claimed.size(); i++) {
            Event before = claimed.get(i - 1);
            Event round = claimed.get(i);
            verdict.require(
                    round.ended() - before.asked() >= RoundWork.PERIOD.toNanos() - INTERVAL_SLACK || mayBeLost(before),
                    Promise.ONE_ROUND,
                    () -> "two rounds in a period: " + before + " and " + round);
        }
    }

    private boolean mayBeLost(Event change) {
        return failovers.stream()
                .anyMatch(failover ->
                        change.ended() >= failover.from() - REPLICATION_LAG && change.asked() <= failover.to());
    }
}
