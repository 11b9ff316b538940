package io.namedlocks.spring.recipes;

import io.namedlocks.NamedLockRegistry;
import java.util.function.Function;

class Exports {
    record Tenant(String id, int exportsAtOnce) {}

    private final NamedLockRegistry locks;
    private final Function<Tenant, String> reports;

    Exports(NamedLockRegistry locks, Function<Tenant, String> reports) {
        this.locks = locks;
        this.reports = reports;
    }

    public String export(Tenant tenant) {
        return locks.request("export:" + tenant.id())
                .permits(tenant.exportsAtOnce())
                .maxWaiters(2)
                .call(lock -> reports.apply(tenant));
    }
}
