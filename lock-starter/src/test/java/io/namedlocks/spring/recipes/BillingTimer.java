package io.namedlocks.spring.recipes;

import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.scheduling.annotation.Scheduled;

class BillingTimer {
    private final Log log = LogFactory.getLog(BillingTimer.class);
    private final List<String> tenants = List.of("acme", "globex", "initech");
    private final Billing billing;

    BillingTimer(Billing billing) {
        this.billing = billing;
    }

    @Scheduled(fixedDelayString = "1m")
    public void billAll() {
        for (String tenant : tenants) {
            try {
                billing.bill(tenant);
            } catch (RuntimeException failure) {
                log.error("Could not bill " + tenant, failure);
            }
        }
    }
}
