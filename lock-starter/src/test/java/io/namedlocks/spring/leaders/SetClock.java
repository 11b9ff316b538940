package io.namedlocks.spring.leaders;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** A node's wall clock, which stands wherever a test puts it. */
final class SetClock extends Clock {
    private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

    void set(Instant time) {
        now = time;
    }

    /** A scheduler that goes by this clock. */
    ThreadPoolTaskScheduler scheduler() {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setClock(this);
        return scheduler;
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneId.of("Asia/Tokyo");
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return Clock.fixed(now, zone);
    }
}
