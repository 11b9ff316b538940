package io.namedlocks.spring.recipes;

import io.namedlocks.spring.LeaderRound;

class Billing {
    interface Ledger {
        void bill(String tenant);
    }

    private final Ledger ledger;

    Billing(Ledger ledger) {
        this.ledger = ledger;
    }

    @LeaderRound(name = "billing:#{#tenant}", period = "1h")
    public void bill(String tenant) {
        ledger.bill(tenant);
    }
}
