package io.namedlocks.internal.leaders;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.engine.Base64Text;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.RoundInfo;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster knows of a name's last round. Times are epoch milliseconds, or 0 for none, and but for
 * {@code instant} on the store's clock. It is stored as one entry, whose id is that of the claim:
 *
 * <pre>1.&lt;node in base64url&gt;.&lt;instant&gt;.&lt;slot&gt;.&lt;slotBegan&gt;.&lt;began&gt;.&lt;ended&gt;.&lt;succeeded&gt;.&lt;period&gt;</pre>
 *
 * @param claim tells the last round from all others
 * @param node who ran it
 * @param instant the last scheduled instant that was claimed
 * @param slot the last slot of an {@link Interval} that was claimed
 * @param slotBegan when the round of that slot began
 * @param began when the last round began
 * @param ended when it ended
 * @param succeeded when any round last ended well
 * @param period the period that its node went by, to be shown
 */
record RoundRecord(
        String claim,
        String node,
        long instant,
        long slot,
        long slotBegan,
        long began,
        long ended,
        long succeeded,
        long period) {
    static final String KEY_PREFIX = "r:";
    static final RoundRecord NONE = new RoundRecord("", "", 0, 0, 0, 0, 0, 0, 0);
    private static final String FORMAT = "1";
    private static final int FIELDS = 9;

    /** Reads a record. One that has expired counts for nothing, whether or not it has been swept. */
    static RoundRecord of(StoreRecord stored, long now) {
        if (stored.readable() && stored.entries().stream().allMatch(entry -> entry.hasExpired(now))) {
            return NONE;
        }
        try {
            if (stored.entries().size() == 1) {
                Entry entry = stored.entries().get(0);
                String[] parts = entry.payload().split("\\.", -1);
                if (parts[0].equals(FORMAT) && parts.length == FIELDS) {
                    String node = Base64Text.decode(parts[1]);
                    long[] n = Arrays.stream(parts, 2, FIELDS)
                            .mapToLong(Long::parseLong)
                            .toArray();
                    return new RoundRecord(entry.id(), node, n[0], n[1], n[2], n[3], n[4], n[5], n[6]);
                }
            }
        } catch (IllegalArgumentException damaged) {
            // Reported below.
        }
        throw new LockStoreException(
                "The record of round " + LockNames.quote(nameOf(stored))
                        + " is in a format that this version does not know",
                null);
    }

    /** As {@link #of}, for a listing, which one record that can't be read must not spoil. */
    static RoundRecord shown(StoreRecord stored, long now) {
        try {
            return of(stored, now);
        } catch (LockStoreException unreadable) {
            return new RoundRecord("", "(unknown format)", 0, 0, 0, 0, 0, 0, 0);
        }
    }

    static String nameOf(StoreRecord stored) {
        return stored.key().substring(KEY_PREFIX.length());
    }

    Entry toEntry(long expiresAt) {
        String payload = LongStream.of(instant, slot, slotBegan, began, ended, succeeded, period)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(".", FORMAT + "." + Base64Text.encode(node) + ".", ""));
        return new Entry(claim, Entry.NO_NODE, 0, false, expiresAt, payload);
    }

    RoundRecord endedAt(long time, boolean success) {
        return new RoundRecord(claim, node, instant, slot, slotBegan, began, time, success ? time : succeeded, period);
    }

    RoundInfo info(String name) {
        return new RoundInfo(
                name,
                node,
                Duration.ofMillis(period),
                instantOf(instant),
                Instant.ofEpochMilli(began),
                instantOf(ended),
                instantOf(succeeded));
    }

    static @Nullable Instant instantOf(long millis) {
        return millis == 0 ? null : Instant.ofEpochMilli(millis);
    }
}
