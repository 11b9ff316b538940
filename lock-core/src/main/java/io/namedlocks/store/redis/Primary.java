package io.namedlocks.store.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The server that was found to hold a namespace.
 *
 * @param uri where it is; null for the client's own address
 * @param leastReplicas how many replicas it must be assumed to have, even if it has seen none
 * @param vouched asks whether those who decide on a failover still have this server as their healthy primary
 */
record Primary(
        RedisClient client, @Nullable RedisURI uri, int leastReplicas, Supplier<CompletableFuture<Boolean>> vouched) {

    /** A server behind a plain address, for which nobody can vouch. */
    static Primary at(RedisClient client, @Nullable RedisURI uri) {
        return new Primary(client, uri, 0, () -> CompletableFuture.completedFuture(false));
    }

    StatefulRedisConnection<String, String> connect() {
        return uri == null ? client.connect(StringCodec.UTF8) : client.connect(StringCodec.UTF8, uri);
    }

    StatefulRedisPubSubConnection<String, String> connectPubSub() {
        return uri == null ? client.connectPubSub(StringCodec.UTF8) : client.connectPubSub(StringCodec.UTF8, uri);
    }
}
