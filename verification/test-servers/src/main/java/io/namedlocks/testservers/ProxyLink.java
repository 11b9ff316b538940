package io.namedlocks.testservers;

import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;

/** One connection through a {@link TcpProxy}. Each direction reads ahead into a queue, so a delay does not slow the flow. */
final class ProxyLink {
    private final Direction requests;
    private final Direction replies;
    private final LongSupplier delayNanos;
    private final UnaryOperator<byte[]> rewrite;
    private final Consumer<ProxyLink> onClose;

    ProxyLink(
            Socket client,
            Socket server,
            LongSupplier delayNanos,
            UnaryOperator<byte[]> rewrite,
            Consumer<ProxyLink> onClose)
            throws IOException {
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        this.requests = new Direction(client, server);
        this.replies = new Direction(server, client);
        this.delayNanos = delayNanos;
        this.rewrite = rewrite;
        this.onClose = onClose;
    }

    static void daemon(Runnable work) {
        Thread thread = new Thread(work, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    void start(AtomicLong requestPackets) {
        daemon(() -> requests.read(requestPackets));
        daemon(requests::write);
        daemon(() -> replies.read(new AtomicLong()));
        daemon(replies::write);
    }

    void silence() {
        requests.silent = true;
        silenceReplies();
    }

    void silenceReplies() {
        replies.silent = true;
    }

    void stallReplies() {
        replies.stalled = true;
    }

    void close() {
        Unchecked.run(requests.from::close);
        Unchecked.run(replies.from::close);
        onClose.accept(this);
    }

    /** Bytes on their way; none at all mark the end of the stream. */
    private static final class Chunk {
        final byte[] bytes;
        final long due;

        Chunk(byte[] bytes, long due) {
            this.bytes = bytes;
            this.due = due;
        }
    }

    private final class Direction {
        final Socket from;
        final Socket to;
        final BlockingQueue<Chunk> inFlight = new LinkedBlockingQueue<>();
        volatile boolean silent;
        volatile boolean stalled;

        Direction(Socket from, Socket to) {
            this.from = from;
            this.to = to;
        }

        void read(AtomicLong packets) {
            byte[] buffer = new byte[65_536];
            try {
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    packets.incrementAndGet();
                    send(rewrite.apply(Arrays.copyOf(buffer, count)));
                    while (stalled && !from.isClosed()) {
                        LockSupport.parkNanos(10_000_000);
                    }
                }
            } catch (IOException closed) {
                // A reset ends the stream as a close does.
            }
            send(new byte[0]);
        }

        void send(byte[] bytes) {
            inFlight.add(new Chunk(bytes, System.nanoTime() + delayNanos.getAsLong()));
        }

        void write() {
            try {
                for (Chunk chunk = next(); chunk.bytes.length > 0; chunk = next()) {
                    if (!silent) {
                        to.getOutputStream().write(chunk.bytes);
                    }
                }
                if (!silent) {
                    close();
                }
            } catch (IOException | InterruptedException e) {
                close();
            }
        }

        Chunk next() throws InterruptedException {
            Chunk chunk = inFlight.take();
            for (long left; (left = chunk.due - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(left);
            }
            return chunk;
        }
    }
}
