package io.namedlocks.spring.permits;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLock;

class Quotes {
    interface Partner {
        String quote(String tenant);
    }

    private final Partner partner;

    Quotes(Partner partner) {
        this.partner = partner;
    }

    @NamedLock(name = "partner:#{#tenant}", permits = "${partner.calls}", maxWaiters = "20", timeout = "5s")
    public String quote(String tenant) {
        return partner.quote(tenant);
    }

    String quoteInCode(NamedLockRegistry locks, String tenant) {
        return locks.request("partner:" + tenant).permits(5).maxWaiters(20).call(lock -> partner.quote(tenant));
    }

    @NamedLock(name = "partner:#{#tenant}", permits = "${partner.calls}")
    @NamedLock(name = "order:#{#order}")
    public String quoteOrder(String tenant, long order) {
        return partner.quote(tenant);
    }
}
