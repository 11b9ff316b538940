package io.namedlocks.internal.engine;

import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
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

    NameQueue() {}

    /** A queue for a holder that was alone so far. It may still be about to draw its token. */
    NameQueue(Node holder) {
        holder.queue = this;
        head = holder;
        tail = holder;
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

    boolean admits(LockMode mode) {
        return GrantRule.admits(firstWaiter != null, heldMode(), mode);
    }

    /** Joins at the tail, as a holder if the rule admits it. Returns whether it does. */
    boolean add(Node node) {
        boolean admitted = admits(node.mode());
        link(node, tail, null);
        if (admitted) {
            grant(node);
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
        grant(thief);
        return evicted;
    }

    /** Takes out a holder or a waiter, and returns the waiters that this lets in. */
    List<Node> remove(Node node) {
        if (node == firstWaiter || (node != head && node.token() == 0)) {
            waiting--;
        }
        unlink(node);
        if (firstWaiter == null) {
            return List.of();
        }
        List<Node> admitted = new ArrayList<>(1);
        while (firstWaiter != null && GrantRule.admits(false, heldMode(), firstWaiter.mode())) {
            grant(firstWaiter);
            admitted.add(firstWaiter);
            firstWaiter = firstWaiter.next;
            waiting--;
        }
        return admitted;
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

    private @Nullable LockMode heldMode() {
        return head == null || head == firstWaiter ? null : head.mode();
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
