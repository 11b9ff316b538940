package io.namedlocks.internal.leaders;

import io.namedlocks.Round;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Listeners;
import io.namedlocks.internal.engine.Pages;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.PreparedRequest;
import io.namedlocks.spi.RoundInfo;
import io.namedlocks.spi.RoundListener;
import io.namedlocks.store.ReadReply;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a registry's rounds, and lists the whole cluster's. */
public final class Rounds {
    final Engine engine;
    final Records records;
    final UnaryOperator<Clock> timetableClock;
    final Listeners<RoundListener> listeners = new Listeners<>(RoundListener.class);

    /** The slots that this node has claimed, with the time of its last call, for as long as they can decide one. */
    final Map<Slot, AtomicLong> ownSlots = new ConcurrentHashMap<>();

    record Slot(String name, long time) {}

    public Rounds(Engine engine, Records records, UnaryOperator<Clock> timetableClock) {
        this.timetableClock = timetableClock;
        this.engine = engine;
        this.records = records;
    }

    public Round round(String name) {
        return new DefaultRound(
                this,
                name,
                new Schedule(null, null),
                engine.request(LockAdmin.Kind.ROUND, LockNames.check(name)),
                null);
    }

    public PreparedRequest prepare(UnaryOperator<Round> options, @Nullable String transactionName) {
        DefaultRound round = (DefaultRound) options.apply(round("unnamed"));
        return round.with(round.request().inTransaction(transactionName));
    }

    public void addListener(RoundListener listener) {
        listeners.add(listener);
    }

    /** Each call to the store has a limit of its own. This one is for when an error has cut it short, and allows for two. */
    long lastLimit() {
        return records.lastLimit()
                + Math.max(records.lastLimit(), TimeUnit.MILLISECONDS.toNanos(Timetable.LONGEST_WAIT));
    }

    <T> T await(CompletableFuture<T> answer) {
        return Futures.await(answer, lastLimit());
    }

    /** The slot is forgotten after this long. */
    void claimed(Slot slot, long calledAt, long keepMillis) {
        ownSlots.put(slot, new AtomicLong(calledAt));
        var unused =
                engine.scheduler().schedule(() -> ownSlots.remove(slot), TimeUnit.MILLISECONDS.toNanos(keepMillis));
    }

    /** As {@link LockAdmin#rounds}. */
    public List<RoundInfo> page(String prefix, String after, int limit) {
        record Found(String key, RoundRecord record) {}
        String kind = RoundRecord.KEY_PREFIX;
        return Pages.collect(
                        after.isEmpty() ? "" : kind + after,
                        limit,
                        Pages.MAX_SCAN,
                        (cursor, wanted) -> {
                            ReadReply reply = await(records.scan(kind + prefix, cursor, wanted));
                            return reply.records().stream()
                                    .map(stored -> new Found(stored.key(), RoundRecord.shown(stored, reply.now())))
                                    .toList();
                        },
                        Found::key,
                        found -> !found.record().equals(RoundRecord.NONE))
                .stream()
                .map(found -> found.record().info(found.key().substring(kind.length())))
                .toList();
    }
}
