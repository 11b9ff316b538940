package io.namedlocks.internal.cluster;

import io.namedlocks.LockInfo;
import io.namedlocks.LockMode;
import io.namedlocks.internal.engine.Base64Text;
import io.namedlocks.internal.engine.GrantRule;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.time.Instant;

/**
 * The stored form of a queue entry. The first character is the format's version.
 *
 * <pre>
 * 1X&lt;since&gt;.&lt;node&gt;.&lt;owner&gt;   an exclusive request; since in epoch milliseconds, base 36; the texts in base64url
 * 1X00&lt;since&gt;.&lt;node&gt;.&lt;owner&gt; a thief that is still to be moved to the head; to release 0.1.0, any exclusive request
 * 1S&lt;since&gt;.&lt;node&gt;.&lt;owner&gt;   a shared request
 * 1P&lt;since&gt;.&lt;node&gt;.&lt;owner&gt;.&lt;n&gt; a request with n permits, which release 0.1.0 refuses as an unknown format
 * 1X0&lt;since&gt;…, 1S0…, 1P0…       as those three, with a lazy release; release 0.1.0 does not see the difference
 * 1M                          a mark by a thief: every holder on the entry's node must go
 * 1M&lt;entry id&gt;                a mark by an operator: that one holder must go
 * </pre>
 *
 * A mark counts as an exclusive request, so nobody passes it until its node has evicted the holders and removed it.
 */
final class Payloads {
    private static final String EXCLUSIVE = "1X";
    private static final String THIEF = EXCLUSIVE + "00";
    private static final String SHARED = "1S";
    private static final String PERMITS = "1P";
    private static final String MARK = "1M";
    private static final int KIND_LENGTH = 2;
    private static final int MAX_OWNER = 200;

    private Payloads() {}

    static Entry request(ClusterTicket ticket, String session, String encodedNode) {
        int permits = ticket.permits();
        boolean counts = GrantRule.counts(permits);
        String kind =
                counts ? PERMITS : permits > 1 ? SHARED : ticket.isThief() && ticket.token() == 0 ? THIEF : EXCLUSIVE;
        String owner = ticket.hold().owner();
        String payload = kind
                + (ticket.lazy ? "0" : "")
                + Long.toString(Math.max(1, ticket.hold().since().toEpochMilli()), Character.MAX_RADIX)
                + '.'
                + encodedNode
                + '.'
                + Base64Text.encode(owner.length() > MAX_OWNER ? owner.substring(0, MAX_OWNER) : owner)
                + (counts ? "." + permits : "");
        return new Entry(ticket.id, session, 0, permits > 1, Entry.NEVER, payload);
    }

    /** A mark for the holder with this entry id, or for all of the node's holders if the id is empty. */
    static Entry mark(String id, String node, String target) {
        return new Entry(id, node, 0, true, Entry.NEVER, MARK + target);
    }

    static boolean isKnown(StoreRecord record) {
        for (Entry entry : record.entries()) {
            if (!isRequest(entry) && !isMark(entry)) {
                return false;
            }
        }
        return record.readable();
    }

    private static boolean isRequest(Entry entry) {
        String payload = entry.payload();
        return payload.startsWith(EXCLUSIVE) || payload.startsWith(SHARED) || payload.startsWith(PERMITS);
    }

    static boolean isLazy(Entry entry) {
        return entry.payload().startsWith("0", KIND_LENGTH) && !isThief(entry) && isRequest(entry);
    }

    static boolean isThief(Entry entry) {
        return entry.payload().startsWith(THIEF);
    }

    /** The entry without its claim to the head. */
    static Entry ordinary(Entry entry) {
        return isThief(entry)
                ? new Entry(
                        entry.id(),
                        entry.node(),
                        0,
                        false,
                        Entry.NEVER,
                        EXCLUSIVE + entry.payload().substring(THIEF.length()))
                : entry;
    }

    static boolean isMark(Entry entry) {
        return entry.payload().startsWith(MARK);
    }

    static String targetOf(Entry mark) {
        return mark.payload().substring(KIND_LENGTH);
    }

    /** An entry that can't be read counts as exclusive. */
    static int permitsOf(Entry entry) {
        String payload = entry.payload();
        if (!payload.startsWith(PERMITS)) {
            return payload.startsWith(SHARED) ? GrantRule.UNLIMITED : 1;
        }
        try {
            return Math.max(1, Integer.parseInt(payload, payload.lastIndexOf('.') + 1, payload.length(), 10));
        } catch (NumberFormatException damaged) {
            return 1;
        }
    }

    /** An entry as a query shows it. One that can't be read still has its place in the queue, and is shown as unknown. */
    static LockInfo info(String name, Entry entry, boolean holds) {
        long token = holds ? entry.stamp() : 0;
        int permits = permitsOf(entry);
        LockMode mode = GrantRule.modeOf(permits);
        String[] parts = entry.payload().split("\\.", -1);
        try {
            if (isRequest(entry) && parts.length == (parts[0].startsWith(PERMITS) ? 4 : 3)) {
                Instant since =
                        Instant.ofEpochMilli(Long.parseLong(parts[0].substring(KIND_LENGTH), Character.MAX_RADIX));
                return new LockInfo(
                        name, mode, Base64Text.decode(parts[1]), Base64Text.decode(parts[2]), since, token, permits);
            }
        } catch (IllegalArgumentException damaged) {
            // Shown as unknown, below.
        }
        return new LockInfo(name, mode, entry.node(), "(unknown format)", Instant.EPOCH, token, permits);
    }
}
