package io.namedlocks.internal.cluster;

import io.namedlocks.internal.cluster.ClusterTicket.Stage;
import io.namedlocks.internal.engine.GrantRule;
import io.namedlocks.store.Edit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This node's tickets for one name, by stage and in order. Every change of a ticket's stage goes through here. */
final class OwnTickets {
    /** The most waiters that this node keeps in a record. The rest wait here, so that writes stay small. */
    private static final int WINDOW = 64;

    private Set<ClusterTicket> unsent = new LinkedHashSet<>(2);

    /** The sent, queued and granted tickets, by entry id, in the order of sending. */
    private Map<String, ClusterTicket> sent = new LinkedHashMap<>(2);

    private int granted;
    private int queued;
    private int heldPermits = GrantRule.UNLIMITED;

    /** How many of the unsent tickets are thieves or "if available", which never wait for room in the window. */
    private int urgent;

    void add(ClusterTicket ticket) {
        unsent.add(ticket);
        move(ticket, Stage.UNSENT);
    }

    void remove(ClusterTicket ticket) {
        move(ticket, Stage.NONE);
        if (!unsent.remove(ticket)) {
            sent.remove(ticket.id);
        }
    }

    /** Puts a sent ticket at the end of the unsent ones. */
    void unsend(ClusterTicket ticket) {
        add(ticket);
        sent.remove(ticket.id);
        ticket.id = "";
    }

    /** Starts again with these tickets, whose ids and tokens tell their stages. An error in here loses none. */
    void rebuild(Collection<ClusterTicket> tickets) {
        Set<ClusterTicket> newUnsent = new LinkedHashSet<>(2);
        Map<String, ClusterTicket> newSent = new LinkedHashMap<>(2);
        granted = 0;
        queued = 0;
        urgent = 0;
        heldPermits = GrantRule.UNLIMITED;
        for (ClusterTicket ticket : tickets) {
            if (ticket.id.isEmpty()) {
                ticket.stage = Stage.UNSENT;
                newUnsent.add(ticket);
            } else {
                ticket.stage = ticket.token() == 0 ? Stage.SENT : Stage.GRANTED;
                newSent.put(ticket.id, ticket);
            }
            count(ticket, 1);
        }
        unsent = newUnsent;
        sent = newSent;
    }

    void move(ClusterTicket ticket, Stage to) {
        count(ticket, -1);
        ticket.stage = to;
        count(ticket, 1);
    }

    private void count(ClusterTicket ticket, int step) {
        if (ticket.stage == Stage.GRANTED) {
            granted += step;
            heldPermits = step > 0 ? Math.min(heldPermits, ticket.permits()) : fewestPermitsWithout(ticket);
        } else if (ticket.stage == Stage.QUEUED) {
            queued += step;
        } else if (ticket.stage == Stage.UNSENT && (ticket.isTry() || ticket.isThief())) {
            urgent += step;
        }
    }

    private int fewestPermitsWithout(ClusterTicket leaving) {
        int fewest = GrantRule.UNLIMITED;
        if (granted > 0) {
            for (var tickets = sent.values().iterator(); fewest > heldPermits && tickets.hasNext(); ) {
                ClusterTicket ticket = tickets.next();
                if (ticket.stage == Stage.GRANTED && ticket != leaving) {
                    fewest = Math.min(fewest, ticket.permits());
                }
            }
        }
        return fewest;
    }

    /**
     * Gives entry ids to the tickets that go into the next write: thieves at once, the rest in order while there is room.
     * An "if available" ticket goes only when all before it are answered, and holds back all behind it until it is.
     */
    void send(Supplier<String> newIds) {
        for (ClusterTicket ticket : urgent()) {
            if (ticket.isThief()) {
                send(ticket, newIds);
            }
        }
        boolean more = sentTry() == null;
        while (more && hasRoomForUnsent()) {
            ClusterTicket next = unsent.iterator().next();
            more = !next.isTry();
            if (more || unanswered() == 0) {
                send(next, newIds);
            }
        }
    }

    private void send(ClusterTicket ticket, Supplier<String> newIds) {
        ticket.id = newIds.get();
        sent.put(ticket.id, ticket);
        unsent.remove(ticket);
        move(ticket, Stage.SENT);
    }

    /** Whether the tickets that the store has confirmed leave a later one a chance to be granted now. */
    boolean admit(ClusterTicket later) {
        return GrantRule.admits(queued > 0, granted, heldPermits, later.permits());
    }

    /** Whether a ticket that is yet to be added would find its {@code maxWaiters} waiting. */
    boolean isFullFor(ClusterTicket later) {
        if (sent.size() - granted + unsent.size() < later.maxWaiters()) {
            return false;
        } else if (queued > 0) {
            return true;
        }
        List<ClusterTicket> tickets = all();
        tickets.add(later);
        return pastMaxWaiters(tickets).contains(later);
    }

    /** The tickets that are sure to wait behind their {@code maxWaiters} or more. The store may yet admit those it has not seen. */
    List<ClusterTicket> pastMaxWaiters(List<ClusterTicket> tickets) {
        List<ClusterTicket> excess = new ArrayList<>();
        int holders = granted;
        int fewest = heldPermits;
        int waiters = 0;
        for (ClusterTicket ticket : tickets) {
            if (ticket.stage == Stage.GRANTED || ticket.isTry() || ticket.isThief()) {
                continue;
            }
            if (GrantRule.admits(queued > 0 || waiters > 0, holders, fewest, ticket.permits())) {
                holders++;
                fewest = Math.min(fewest, ticket.permits());
            } else if (waiters >= ticket.maxWaiters()) {
                excess.add(ticket);
            } else {
                waiters++;
            }
        }
        return excess;
    }

    /** The fewest permits among a waiter and those that wait ahead of it. */
    int permitsUpTo(ClusterTicket waiter) {
        return Stream.concat(sent.values().stream(), unsent.stream())
                .takeWhile(ticket -> ticket != waiter)
                .filter(ticket -> ticket.stage != Stage.GRANTED && !ticket.isTry())
                .mapToInt(ClusterTicket::permits)
                .reduce(waiter.permits(), Math::min);
    }

    boolean hasRoomForUnsent() {
        // While nobody waits, holders may double with each write: the record is that large in any case.
        return !unsent.isEmpty()
                && sent.size() - granted
                        < (queued > 0 ? WINDOW : Math.max(WINDOW, Math.min(granted, Edit.MAX_CHANGES)));
    }

    /** Whether unsent tickets should not wait for company: the first may be granted, or many wait and the window runs low. */
    boolean mustSendNow() {
        return hasRoomForUnsent()
                && (admit(unsent.iterator().next()) || (unsent.size() >= WINDOW / 2 && queued <= WINDOW / 2));
    }

    /** The "if available" ticket that has been sent and not yet decided. */
    @Nullable
    ClusterTicket sentTry() {
        if (unanswered() > 0) {
            for (ClusterTicket ticket : sent.values()) {
                if (ticket.stage == Stage.SENT && ticket.isTry()) {
                    return ticket;
                }
            }
        }
        return null;
    }

    /** A copy of the unsent thieves and "if available" tickets. */
    List<ClusterTicket> urgent() {
        if (urgent == 0) {
            return List.of();
        }
        List<ClusterTicket> tickets = new ArrayList<>(urgent);
        for (ClusterTicket ticket : unsent) {
            if (ticket.isTry() || ticket.isThief()) {
                tickets.add(ticket);
            }
        }
        return tickets;
    }

    @Nullable
    ClusterTicket byId(String id) {
        return sent.get(id);
    }

    Collection<ClusterTicket> sent() {
        return sent.values();
    }

    Collection<ClusterTicket> unsent() {
        return unsent;
    }

    /** A copy of all tickets, in this node's order. */
    List<ClusterTicket> all() {
        List<ClusterTicket> all = new ArrayList<>(sent.values());
        all.addAll(unsent);
        return all;
    }

    List<ClusterTicket> holders() {
        return sent.values().stream()
                .filter(ticket -> ticket.stage == Stage.GRANTED)
                .toList();
    }

    /** Whether there are holders, and the fewest permits among them are these. */
    boolean holdsWith(int permits) {
        return granted > 0 && heldPermits == permits;
    }

    /** How many wait in the record. */
    int queued() {
        return queued;
    }

    /** How many have been sent, and not yet seen in the record. */
    int unanswered() {
        return sent.size() - granted - queued;
    }

    boolean isEmpty() {
        return sent.isEmpty() && unsent.isEmpty();
    }
}
