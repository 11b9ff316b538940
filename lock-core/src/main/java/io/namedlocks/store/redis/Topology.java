package io.namedlocks.store.redis;

import java.util.concurrent.Executor;

/** Finds the primary: at a plain address, through Sentinels, or in a cluster. */
interface Topology {
    /** Blocks until it has found the server that holds the key. It may run blocking work on {@code threads}. */
    Primary locate(String key, Executor threads);
}
