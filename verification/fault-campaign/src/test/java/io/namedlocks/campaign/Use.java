package io.namedlocks.campaign;

import io.namedlocks.campaign.Event.Outcome;
import java.util.function.BooleanSupplier;

/** What a holder does with one name: it reads the resource at the start, and writes at the end, lost or not. */
final class Use {
    private final History.Line line;
    private final Resource resource;
    private final long token;
    private final BooleanSupplier valid;
    private final boolean writes;
    private final int read;

    Use(History.Line line, Resource resource, long token, boolean writes, BooleanSupplier valid) {
        this.line = line;
        this.resource = resource;
        this.token = token;
        this.valid = valid;
        this.writes = writes;
        line.granted(token);
        check();
        read = writes ? resource.read(line.name, token) : 0;
    }

    boolean check() {
        return line.check(valid);
    }

    void finish() {
        boolean accepted = writes && read != Resource.REFUSED && resource.write(line.name, token, read + 1);
        if (accepted) {
            line.wrote(read + 1);
        }
        if (check() && writes && !accepted) {
            line.mark(Outcome.CONTRADICTED);
        }
    }
}
