package io.namedlocks.store.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gives the client to connect with. An {@link Error}, as from a full heap, can end one of Netty's I/O threads for good, and
 * Netty goes on handing connections to it. The store then makes a client with the same settings and new threads.
 */
final class Clients {
    private static final System.Logger LOG = System.getLogger(RedisLockStore.class.getName());

    private RedisClient client;
    private boolean ownsClient;
    private boolean ownsResources;
    private boolean closed;
    private @Nullable EventLoopGroup threads;

    /** Starts with a client that stays the caller's. */
    Clients(RedisClient client) {
        this.client = client;
    }

    /** Starts with a client of its own, on the caller's threads. */
    Clients(ClientResources resources, ClientOptions options) {
        this(RedisClient.create(resources));
        client.setOptions(options);
        ownsClient = true;
    }

    synchronized RedisClient get() {
        if (threads != null
                && StreamSupport.stream(threads.spliterator(), false).anyMatch(EventExecutor::isShuttingDown)) {
            ClientResources old = client.getResources();
            RedisClient next = RedisClient.create(ClientResources.builder()
                    .socketAddressResolver(old.socketAddressResolver())
                    .addressResolverGroup(old.addressResolverGroup())
                    .nettyCustomizer(old.nettyCustomizer())
                    .build());
            next.setOptions(client.getOptions());
            letGo();
            client = next;
            ownsClient = true;
            ownsResources = true;
            LOG.log(Level.WARNING, "An I/O thread of the Redis client has ended. The locks go on with a new client.");
        }
        if (threads == null && !closed) {
            threads = client.getResources().eventLoopGroupProvider().allocate(Transports.eventLoopGroupClass());
        }
        return client;
    }

    synchronized void close() {
        if (!closed) {
            closed = true;
            letGo();
        }
    }

    /** Does not wait, since a thread that has ended confirms nothing. */
    private void letGo() {
        EventLoopGroup held = threads;
        threads = null;
        if (held != null) {
            var unused = client.getResources().eventLoopGroupProvider().release(held, 0, 2, TimeUnit.SECONDS);
        }
        if (ownsClient) {
            var unused = client.shutdownAsync();
        }
        if (ownsResources) {
            var unused = client.getResources().shutdown();
        }
    }
}
