package io.namedlocks.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;

/** The keys and channels of a namespace. The hash tag puts all keys in one slot of a cluster. */
final class Keyspace {
    final String state;
    final List<byte[]> keys;

    Keyspace(String namespace) {
        String prefix = "named-locks:{" + namespace + "}:";
        state = prefix + "state";
        keys = Stream.of("state", "index", "leases", "expiries")
                .map(name -> (prefix + name).getBytes(UTF_8))
                .toList();
    }

    String channel(String node) {
        return state + ":" + node;
    }
}
