package io.namedlocks.testservers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A network between a client and a loopback server that a test can break. */
public final class TcpProxy implements AutoCloseable {
    private enum State {
        OPEN,
        CUT,
        BLACK_HOLE
    }

    private final ServerSocket listener;
    private final Set<ProxyLink> links = ConcurrentHashMap.newKeySet();
    private final AtomicLong packetsToServer = new AtomicLong();
    private volatile int targetPort;
    private volatile long delayNanos;
    private final Map<String, String> rewrites = new ConcurrentHashMap<>();
    private final AtomicLong accepted = new AtomicLong();
    private State state = State.OPEN;

    private TcpProxy(String host, int port, int targetPort) {
        this.targetPort = targetPort;
        this.listener = Unchecked.get(() -> new ServerSocket(port, 200, InetAddress.getByName(host)));
    }

    /** Starts a proxy to a loopback port. */
    public static TcpProxy to(int targetPort) {
        return at(Ports.HOST, Ports.free(), targetPort);
    }

    /** Starts a proxy on another loopback address, such as {@code 127.0.0.2}, so that several can have the same port. */
    public static TcpProxy at(String host, int port, int targetPort) {
        TcpProxy proxy = new TcpProxy(host, port, targetPort);
        ProxyLink.daemon(proxy::accept);
        return proxy;
    }

    /** The address for clients. */
    public String host() {
        return listener.getInetAddress().getHostAddress();
    }

    /** The port for clients. */
    public int port() {
        return listener.getLocalPort();
    }

    /** Closes every connection, and each new one at once, until {@link #restore()}. */
    public synchronized void cut() {
        state = State.CUT;
        links.forEach(ProxyLink::close);
    }

    /**
     * Swallows all traffic and closes nothing, until {@link #restore()}. The connections that it has touched stay silent for
     * good, as after a firewall has forgotten them.
     */
    public synchronized void blackHole() {
        state = State.BLACK_HOLE;
        links.forEach(ProxyLink::silence);
    }

    /** Lets requests on the present connections through, but swallows their replies for good. */
    public synchronized void dropReplies() {
        links.forEach(ProxyLink::silenceReplies);
    }

    /** Stops reading the replies on the present connections, as a frozen client does, so that the server blocks. */
    public synchronized void stallReplies() {
        links.forEach(ProxyLink::stallReplies);
    }

    /** Lets new connections through again. */
    public synchronized void restore() {
        state = State.OPEN;
    }

    /** Adds this much to each round trip, half in each direction, without limiting throughput. */
    public void latency(Duration roundTrip) {
        delayNanos = roundTrip.toNanos() / 2;
    }

    /** Sends new connections to another loopback port and leaves the open ones as they are, as a change in DNS does. */
    public void retarget(int port) {
        targetPort = port;
    }

    /** Replaces text in both directions with other text of the same length, to imitate a server that lacks something. */
    public void rewrite(String text, String replacement) {
        rewrites.put(text, replacement);
    }

    private byte[] rewritten(byte[] bytes) {
        byte[] result = bytes;
        for (Map.Entry<String, String> rewrite : rewrites.entrySet()) {
            result = new String(result, ISO_8859_1)
                    .replace(rewrite.getKey(), rewrite.getValue())
                    .getBytes(ISO_8859_1);
        }
        return result;
    }

    /** How many connections clients have opened so far. */
    public long connectionsOpened() {
        return accepted.get();
    }

    /** How many connections are open. */
    public int connections() {
        return links.size();
    }

    /** How many times bytes have come from a client: one for each request, unless requests are pipelined. */
    public long packetsToServer() {
        return packetsToServer.get();
    }

    @Override
    public void close() {
        Unchecked.run(listener::close);
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                link(listener.accept());
            } catch (IOException closedOrServerDown) {
                // The client sees its connection end.
            }
        }
    }

    private synchronized void link(Socket client) throws IOException {
        accepted.incrementAndGet();
        if (state == State.CUT) {
            client.close();
            return;
        }
        Socket server = new Socket();
        try {
            // With a full backlog the kernel would try again ever more rarely, long after the server is back.
            server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort), 200);
        } catch (IOException e) {
            server.close();
            client.close();
            throw e;
        }
        ProxyLink link = new ProxyLink(client, server, () -> delayNanos, this::rewritten, links::remove);
        links.add(link);
        if (state == State.BLACK_HOLE) {
            link.silence();
        }
        link.start(packetsToServer);
    }
}
