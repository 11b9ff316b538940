package io.namedlocks.store.redis;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions.DisconnectedBehavior;
import io.lettuce.core.RedisClient;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.Transports;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A client with the settings of the caller's, and one I/O thread of its own. So application code that blocks an event loop
 * can't cost the lease, and a wake-up and the write that follows it need no second thread.
 *
 * <p>An {@link Error}, as from a full heap, can end that thread or leave it asleep for good. The next connection then gets a new
 * client.
 */
final class OwnClient {
    private static final System.Logger LOG = System.getLogger(RedisLockStore.class.getName());

    private record Started(RedisClient client, EventLoopGroupProvider threads, EventExecutor thread) {
        boolean responds() {
            try {
                return !thread.isShuttingDown() && thread.submit(() -> {}).awaitUninterruptibly(1, TimeUnit.SECONDS);
            } catch (RejectedExecutionException ended) {
                return false;
            }
        }

        /** Does not wait, since a thread that has ended confirms nothing. */
        void shutDown() {
            var unused = client.shutdownAsync();
            var unusedResources = client.getResources().shutdown();
            var unusedThreads = threads.shutdown(0, 2, TimeUnit.SECONDS);
        }
    }

    private final AbstractRedisClient model;
    private @Nullable Started started;
    private boolean closed;

    OwnClient(AbstractRedisClient model) {
        this.model = Objects.requireNonNull(model, "client");
    }

    /** Blocks while it makes sure that the thread still works. */
    synchronized RedisClient get() {
        if (closed) {
            throw new IllegalStateException("The Redis store is closed");
        }
        Started last = started;
        if (last != null && last.responds()) {
            return last.client();
        }
        Started next = start();
        started = next;
        if (last != null) {
            last.shutDown();
            LOG.log(
                    Level.WARNING,
                    "The I/O thread of the Redis lock store has stopped. The locks go on with a new one.");
        }
        return next.client();
    }

    private Started start() {
        ClientResources given = model.getResources();
        EventLoopGroupProvider threads =
                new DefaultEventLoopGroupProvider(1, pool -> new DefaultThreadFactory("named-locks-redis-io", true));
        RedisClient client = RedisClient.create(ClientResources.builder()
                .eventLoopGroupProvider(threads)
                .eventExecutorGroup(given.eventExecutorGroup())
                .timer(given.timer())
                .socketAddressResolver(given.socketAddressResolver())
                .addressResolverGroup(given.addressResolverGroup())
                .nettyCustomizer(given.nettyCustomizer())
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .build());
        // After a handshake with a password, Lettuce may hand out a connection just before it counts as connected.
        client.setOptions(model.getOptions()
                .mutate()
                .autoReconnect(false)
                .disconnectedBehavior(DisconnectedBehavior.ACCEPT_COMMANDS)
                .build());
        return new Started(
                client,
                threads,
                threads.allocate(Transports.eventLoopGroupClass()).next());
    }

    synchronized void close() {
        if (!closed && started != null) {
            started.shutDown();
        }
        closed = true;
    }
}
