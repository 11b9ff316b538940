package io.namedlocks.spi;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A name's last round in the cluster. Times are on the store's clock.
 *
 * @param name the round's name
 * @param node the node that ran it
 * @param period the period that this node went by
 * @param scheduled the last cron instant that was run, if there is one
 * @param started when it began
 * @param ended when it ended; null while it runs, and if its node died
 * @param lastSuccess when a round of this name last ended well, if that is known
 */
public record RoundInfo(
        String name,
        String node,
        Duration period,
        @Nullable Instant scheduled,
        Instant started,
        @Nullable Instant ended,
        @Nullable Instant lastSuccess) {}
