package io.namedlocks.probe;

import io.namedlocks.spring.NamedLock;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Self-invocation in bytecode that only a newer compiler writes. */
@Component
@Profile("self-invocation")
public class Shapes {
    record Circle(long id) {}

    public long draw(Object shape) {
        return switch (shape) {
            case Circle(long id) when id > 0 -> update(id);
            case null, default -> 0;
        };
    }

    @NamedLock("shape:#{#id}")
    public long update(long id) {
        return id;
    }
}
