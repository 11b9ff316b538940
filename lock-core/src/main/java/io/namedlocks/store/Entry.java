package io.namedlocks.store;

/**
 * One element of a record.
 *
 * @param id unique in its record
 * @param node the node with whose lease the entry ends, not always the writer; or {@link #NO_NODE}
 * @param stamp given by the store when the entry is appended, and ignored in an edit: positive, below 2<sup>53</sup>, and
 *     above every stamp and version that the key has had, also before an idle period or a loss of data
 * @param together a hint for wake-ups: the entry's turn may come along with that of its neighbours
 * @param expiresAt when a sweep may remove the entry, in epoch milliseconds on the store's clock; or {@link #NEVER}
 * @param payload opaque to the store; never empty
 */
public record Entry(String id, String node, long stamp, boolean together, long expiresAt, String payload) {
    /** The node of an entry that outlives every lease. */
    public static final String NO_NODE = "-";

    /** The expiry of an entry that has none. */
    public static final long NEVER = 0;

    /** Whether the entry is past its expiry at this time of the store's clock. */
    public boolean hasExpired(long now) {
        return expiresAt != NEVER && expiresAt <= now;
    }
}
