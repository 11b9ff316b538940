package io.namedlocks.sample.jobs;

import io.namedlocks.sample.drafts.DraftRepository;
import io.namedlocks.spring.LeaderRound;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Work that must happen once a period, however many nodes there are and however their timers are offset. */
@Component
class NotificationRound {
    private static final Logger LOG = LoggerFactory.getLogger(NotificationRound.class);

    private final DraftRepository drafts;

    NotificationRound(DraftRepository drafts) {
        this.drafts = drafts;
    }

    @Scheduled(fixedRateString = "${sample.notification-period:10s}")
    @LeaderRound(name = "job:notifications")
    public void send() {
        int changed = drafts.markNotified();
        if (changed > 0) {
            LOG.info("Notification: {} changed draft(s)", changed);
        }
    }
}
