package io.namedlocks.internal.leaders;

import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.spi.LockNames;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.StoreRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a registry's rounds, and lists the whole cluster's. */
public final class Rounds {
    /** Starts the name of the lock that a round holds while it runs. */
    public static final String LOCK_PREFIX = LockNames.RESERVED + Round.LOCK_KIND;

    private static final int MAX_SCAN = 1000;

    private final Engine engine;
    private final Records records;

    public Rounds(Engine engine, Records records) {
        this.engine = engine;
        this.records = records;
    }

    /** This node's part in a round. Make one for a name and keep it: it knows whether this node ran the last round. */
    public Round define(String name, Schedule schedule, @Nullable Duration maxHold) {
        Request request = engine.reservedRequest(Round.LOCK_KIND + LockNames.check(name));
        return new Round(
                engine,
                maxHold == null ? request : request.maxHold(maxHold),
                schedule,
                new RoundStore(records, engine.scheduler(), name, schedule));
    }

    /**
     * The first {@code limit} rounds whose names start with {@code prefix} and follow {@code after}, which is empty for
     * the first page. A round is listed from its first run until its record expires. Blocks for I/O.
     */
    public List<RoundInfo> page(String prefix, String after, int limit) {
        List<RoundInfo> found = new ArrayList<>();
        String cursor = after.isEmpty() ? "" : RoundRecord.KEY_PREFIX + after;
        for (boolean more = true; more && found.size() < limit; ) {
            int wanted = Math.min(MAX_SCAN, limit - found.size());
            ReadReply reply = Futures.await(records.scan(RoundRecord.KEY_PREFIX + prefix, cursor, wanted));
            for (StoreRecord stored : reply.records()) {
                cursor = stored.key();
                RoundRecord record = RoundRecord.of(stored, reply.now());
                if (!record.equals(RoundRecord.NONE)) {
                    found.add(RoundInfo.of(RoundRecord.nameOf(stored), record));
                }
            }
            more = reply.records().size() == wanted;
        }
        return found;
    }
}
