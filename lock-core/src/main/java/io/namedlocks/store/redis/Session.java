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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Three connections to one server process: for records, for the lease, and for wake-ups.
 *
 * <p>A session never reconnects. Lettuce would, and would re-send commands to what may be another server with older data.
 * Here the loss of one connection closes all three, on the I/O thread and before Lettuce's reconnect timer is set off. So
 * the epoch needs checking only when a connection opens, and a write needs no {@code INFO}.
 */
final class Session implements RedisConnectionStateListener {
    final Primary primary;
    final StatefulRedisConnection<String, String> records;
    final StatefulRedisConnection<String, String> leases;
    final StatefulRedisPubSubConnection<String, String> wakeUps;

    private final Keyspace keyspace;
    private final List<StatefulRedisConnection<String, String>> opened = new ArrayList<>();
    private volatile boolean closed;

    /** Blocks while it connects, and runs {@link Script#CONNECT} with the given arguments. */
    Session(Primary primary, Keyspace keyspace, Duration timeout, String... epochArguments) {
        this.primary = primary;
        this.keyspace = keyspace;
        try {
            records = watch(primary.connect(), timeout);
            leases = watch(primary.connect(), timeout);
            wakeUps = watch(primary.connectPubSub(), timeout);
            List<String> one = run(records, Script.CONNECT, epochArguments).join();
            List<String> other = run(leases, Script.CONNECT, epochArguments).join();
            if (!one.equals(other)) {
                throw new RedisConnectionException("The address leads to more than one Redis server");
            }
        } catch (RuntimeException e) {
            var unused = close();
            throw e;
        }
    }

    private synchronized <C extends StatefulRedisConnection<String, String>> C watch(C connection, Duration timeout) {
        connection.setTimeout(timeout);
        connection.addListener(this);
        opened.add(connection);
        if (closed || !connection.isOpen()) {
            throw new RedisConnectionException("Redis closed a new connection");
        }
        return connection;
    }

    /** Runs a script, and sends its source if the server does not have it. */
    CompletableFuture<List<String>> run(
            StatefulRedisConnection<String, String> connection, Script script, String... arguments) {
        return send(connection, CommandType.EVALSHA, script.digest, arguments)
                .exceptionallyCompose(failure -> failure instanceof RedisNoScriptException
                        ? send(connection, CommandType.EVAL, script.source, arguments)
                        : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<List<String>> send(
            StatefulRedisConnection<String, String> connection, CommandType type, byte[] script, String[] arguments) {
        CommandArgs<String, String> args = new CommandArgs<>(StringCodec.UTF8);
        args.add(script).add(keyspace.keys.size());
        for (byte[] key : keyspace.keys) {
            args.add(key);
        }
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
