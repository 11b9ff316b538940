package io.namedlocks.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * A connection to one server process, which may have a second one for wake-ups beside it.
 *
 * <p>A link never reconnects. A caller's client would, and would re-send commands to what may be another server with older data. Here
 * the loss of a connection closes the link, on the I/O thread and before Lettuce's reconnect timer is set off. So the epoch
 * needs checking only when a link opens, and a write needs no {@code INFO}.
 */
final class Link implements RedisConnectionStateListener {
    final Primary primary;
    final StatefulRedisConnection<String, String> connection;

    private final Keyspace keyspace;
    private final Duration timeout;
    private final List<StatefulRedisConnection<String, String>> opened = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    /** Blocks while it connects. */
    Link(Primary primary, Keyspace keyspace, Duration timeout) {
        this.primary = primary;
        this.keyspace = keyspace;
        this.timeout = timeout;
        this.connection = watch(primary.connect());
    }

    /** Blocks while it opens the connection for wake-ups. */
    StatefulRedisPubSubConnection<String, String> addSubscriber() {
        return watch(primary.connectPubSub());
    }

    /** Fails unless each connection answers in time. */
    CompletableFuture<Void> ping() {
        return CompletableFuture.allOf(opened.stream()
                        .map(each -> each.async().ping().toCompletableFuture())
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized <C extends StatefulRedisConnection<String, String>> C watch(C connection) {
        connection.setTimeout(timeout);
        connection.addListener(this);
        opened.add(connection);
        if (closed || !connection.isOpen()) {
            var unused = close();
            throw new RedisConnectionException("Redis closed a new connection");
        }
        return connection;
    }

    /** Runs a script, and sends its source if the server does not have it. */
    CompletableFuture<List<String>> run(Script script, String... arguments) {
        return send(CommandType.EVALSHA, withKeys(script.digest), arguments)
                .exceptionallyCompose(failure -> failure instanceof RedisNoScriptException
                        ? send(CommandType.EVAL, withKeys(script.source), arguments)
                        : CompletableFuture.failedFuture(failure));
    }

    /** Reads fields of the namespace's hash, with null for one that is absent. */
    CompletableFuture<List<String>> get(String[] fields) {
        return send(CommandType.HMGET, new CommandArgs<>(StringCodec.UTF8).add(keyspace.keys.get(0)), fields);
    }

    private CommandArgs<String, String> withKeys(byte[] script) {
        CommandArgs<String, String> args = new CommandArgs<>(StringCodec.UTF8);
        args.add(script).add(keyspace.keys.size());
        keyspace.keys.forEach(args::add);
        return args;
    }

    private CompletableFuture<List<String>> send(
            CommandType type, CommandArgs<String, String> args, String[] arguments) {
        for (String argument : arguments) {
            args.add(argument.getBytes(UTF_8));
        }
        var command = new AsyncCommand<>(new Command<>(type, new ValueListOutput<>(StringCodec.UTF8), args));
        try {
            connection.dispatch(command);
        } catch (RuntimeException e) {
            command.completeExceptionally(e);
        }
        return command;
    }

    @Override
    public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
        var unused = close();
    }

    boolean isOpen() {
        return !closed;
    }

    /** Fails the calls in flight. Does not block. */
    CompletableFuture<Void> close() {
        List<StatefulRedisConnection<String, String>> connections;
        synchronized (this) {
            closed = true;
            connections = List.copyOf(opened);
            opened.clear();
        }
        return CompletableFuture.allOf(
                connections.stream().map(StatefulRedisConnection::closeAsync).toArray(CompletableFuture<?>[]::new));
    }
}
