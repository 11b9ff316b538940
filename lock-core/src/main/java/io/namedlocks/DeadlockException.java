package io.namedlocks;

import java.util.List;

/** The request could never be granted. It was failed so that the other members of its cycle can go on. */
public final class DeadlockException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    /**
     * One member of a cycle.
     *
     * @param node the member's node
     * @param thread the member's thread
     * @param waitsFor the name that it waits for, which the next member holds
     */
    public record Member(String node, String thread, String waitsFor) implements java.io.Serializable {}

    private final List<Member> cycle;

    /** Takes a message that prints the cycle, and the cycle with the failed member first. */
    public DeadlockException(String message, List<Member> cycle) {
        super(message);
        this.cycle = List.copyOf(cycle);
    }

    /** The cycle, starting with the failed member. The last member waits for a name that the first holds. */
    public List<Member> cycle() {
        return cycle;
    }
}
