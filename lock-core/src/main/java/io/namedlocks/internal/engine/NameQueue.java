package io.namedlocks.internal.engine;

import io.namedlocks.LockLostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One name's queue in one process: a linked list with the holders at its front. The caller provides exclusion. */
final class NameQueue {
    /**
     * Shared by all registries and started from the clock in microseconds, so that tokens also rise across restarts unless
     * a process averages over a million grants a second.
     */
    private static final AtomicLong TOKENS = new AtomicLong(System.currentTimeMillis() * 1000);

    /** A ticket with its links. */
    static final class Node extends Ticket {
        private @Nullable NameQueue queue;
        private @Nullable Node previous;
        private @Nullable Node next;

        Node(Hold hold, String name) {
            super(hold, name);
        }
    }

    private @Nullable Node head;
    private @Nullable Node tail;
    private @Nullable Node firstWaiter;
    private int waiting;
    private int holding;
    private int heldPermits = GrantRule.UNLIMITED;

    /** Takes in a holder that was alone so far. It may still be about to draw its token. */
    void startWith(Node holder) {
        holder.queue = this;
        head = holder;
        tail = holder;
        holding = 1;
        heldPermits = holder.permits();
    }

    static void grant(Node node) {
        node.grant(TOKENS.incrementAndGet());
    }

    boolean isEmpty() {
        return head == null;
    }

    boolean contains(Node node) {
        return node.queue == this;
    }

    boolean admits(Node node) {
        return GrantRule.admits(firstWaiter != null, holding, heldPermits, node.permits());
    }

    private void admit(Node node) {
        holding++;
        heldPermits = Math.min(heldPermits, node.permits());
        grant(node);
    }

    /** Joins at the tail, as a holder if the rule admits it. Returns whether it does. */
    boolean add(Node node) {
        boolean admitted = admits(node);
        link(node, tail, null);
        if (admitted) {
            admit(node);
        } else {
            node.hold.markContended();
            firstWaiter = waiting++ == 0 ? node : firstWaiter;
        }
        return admitted;
    }

    /** Puts the thief in place of the holders, and returns those. */
    List<Node> steal(Node thief) {
        List<Node> evicted = holders();
        for (Node holder : evicted) {
            holder.revoke(LockLostException.Reason.STOLEN);
            unlink(holder);
        }
        link(thief, null, head);
        holding = 0;
        admit(thief);
        return evicted;
    }

    /** Takes out a holder or a waiter, if it is still there, and adds the waiters that this lets in to a list. */
    boolean remove(Node node, List<Node> admitted) {
        if (contains(node)) {
            boolean waited = node == firstWaiter || (node != head && node.token() == 0);
            unlink(node);
            if (waited) {
                waiting--;
            } else {
                holding--;
                heldPermits = fewestPermits(head, firstWaiter, heldPermits);
            }
        }
        while (firstWaiter != null && GrantRule.admits(false, holding, heldPermits, firstWaiter.permits())) {
            admitted.add(firstWaiter);
            admit(firstWaiter);
            firstWaiter = firstWaiter.next;
            waiting--;
        }
        return true;
    }

    int waiting() {
        return waiting;
    }

    List<Node> holders() {
        return upTo(firstWaiter);
    }

    List<Node> all() {
        return upTo(null);
    }

    private List<Node> upTo(@Nullable Node end) {
        List<Node> nodes = new ArrayList<>(1);
        for (Node node = head; node != null && node != end; node = node.next) {
            nodes.add(node);
        }
        return nodes;
    }

    /** The fewest permits among a waiter and those that wait ahead of it. */
    int permitsUpTo(Node waiter) {
        return contains(waiter) && waiter.token() == 0
                ? fewestPermits(firstWaiter, waiter.next, 1)
                : GrantRule.UNLIMITED;
    }

    /** Stops at {@code floor}, below which there are known to be none. */
    private static int fewestPermits(@Nullable Node start, @Nullable Node end, int floor) {
        int fewest = GrantRule.UNLIMITED;
        for (Node node = start; node != null && node != end && fewest > floor; node = node.next) {
            fewest = Math.min(fewest, node.permits());
        }
        return fewest;
    }

    private void link(Node node, @Nullable Node previous, @Nullable Node next) {
        node.queue = this;
        connect(previous, node);
        connect(node, next);
    }

    private void unlink(Node node) {
        if (node == firstWaiter) {
            firstWaiter = node.next;
        }
        connect(node.previous, node.next);
        node.queue = null;
        node.previous = null;
        node.next = null;
    }

    private void connect(@Nullable Node left, @Nullable Node right) {
        if (left == null) {
            head = right;
        } else {
            left.next = right;
        }
        if (right == null) {
            tail = left;
        } else {
            right.previous = left;
        }
    }
}
