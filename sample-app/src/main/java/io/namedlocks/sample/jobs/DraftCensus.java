package io.namedlocks.sample.jobs;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.sample.drafts.DraftRepository;
import io.namedlocks.spring.NamedLock;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Work that every node may do, but never two at once. A tick that finds the lock taken is skipped and counted. */
@Component
class DraftCensus {
    private final AtomicLong counted = new AtomicLong();
    private final DraftRepository drafts;

    DraftCensus(DraftRepository drafts, MeterRegistry meters) {
        this.drafts = drafts;
        Gauge.builder("sample.drafts", counted::get).register(meters);
    }

    @Scheduled(fixedRateString = "${sample.census-period:2s}")
    @NamedLock(name = "job:census", ifAvailable = true)
    @Transactional(readOnly = true)
    public void count() {
        counted.set(drafts.count());
    }
}
