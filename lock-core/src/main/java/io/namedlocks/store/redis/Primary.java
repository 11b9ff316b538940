package io.namedlocks.store.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.namedlocks.store.HostNames;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The server that was found to hold a namespace.
 *
 * @param uri where it is; null for the client's own address
 * @param leastReplicas how many replicas it must be assumed to have, even if it has seen none
 * @param voters asks whether the servers that decide on a failover still have this one as their healthy primary; null if
 *     there are none beside it
 */
record Primary(
        Supplier<RedisClient> client,
        @Nullable RedisURI uri,
        boolean inCluster,
        int leastReplicas,
        @Nullable Supplier<CompletableFuture<Boolean>> voters) {
    /** A server behind a plain address. */
    static Primary at(Supplier<RedisClient> client, @Nullable RedisURI uri) {
        return new Primary(client, uri, false, 0, null);
    }

    StatefulRedisConnection<String, String> connect() {
        return uri == null
                ? client.get().connect(StringCodec.UTF8)
                : client.get().connect(StringCodec.UTF8, pastDnsCache(uri));
    }

    StatefulRedisPubSubConnection<String, String> connectPubSub() {
        return uri == null
                ? client.get().connectPubSub(StringCodec.UTF8)
                : client.get().connectPubSub(StringCodec.UTF8, pastDnsCache(uri));
    }

    /** Lettuce's own resolver keeps an answer only for as long as DNS allows, but a client may have been given the JVM's. */
    private static RedisURI pastDnsCache(RedisURI uri) {
        if (uri.getHost() == null) {
            return uri;
        }
        String host = HostNames.current(uri.getHost());
        return host.equals(uri.getHost())
                ? uri
                : RedisURI.builder(uri).withHost(host).build();
    }

    /** Connects to {@code host:port} with this server's credentials and TLS settings. */
    StatefulRedisConnection<String, String> connectToReplica(String address) {
        int colon = address.lastIndexOf(':');
        RedisURI.Builder replica =
                RedisURI.Builder.redis(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
        if (uri != null) {
            replica.withSsl(uri).withAuthentication(uri).withDatabase(uri.getDatabase());
        }
        return client.get()
                .connect(StringCodec.UTF8, replica.withTimeout(Quorum.PATIENCE).build());
    }

    /** Finds the primary: at a plain address, through Sentinels, or in a cluster. */
    interface Topology {
        /** Blocks until it has found the server that holds the key. It may run blocking work on {@code threads}. */
        Primary locate(String key, Executor threads);
    }
}
