package io.namedlocks.testservers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** A host name that a test moves between two loopback addresses. It exists for a child JVM with {@link #jvmOption()}. */
public final class DnsName implements AutoCloseable {
    /** The name. */
    public static final String HOST = "db.test";

    private final int port = Ports.free();
    private final Path file = Unchecked.get(() -> Files.createTempFile("named-locks-hosts", ""));
    private final TcpProxy first;
    private final TcpProxy second;

    /** The name leads to the first of these loopback ports, and after {@link #move()} to the second. */
    public DnsName(int firstPort, int secondPort) {
        first = TcpProxy.at("127.0.0.2", port, firstPort);
        second = TcpProxy.at("127.0.0.3", port, secondPort);
        pointAt(first);
    }

    /** The port that goes with the name. */
    public int port() {
        return port;
    }

    /** Has a JVM look names up here. Its cache works as it does for DNS. */
    public String jvmOption() {
        return "-Djdk.net.hosts.file=" + file;
    }

    /** Gives the name its second address. The first goes on answering. */
    public void move() {
        pointAt(second);
    }

    /** How many connections have been opened to the second address. */
    public long connectionsAfterMove() {
        return second.connectionsOpened();
    }

    /** DNS ignores letter case and the JDK's reader of this file does not, so the file has every spelling. */
    private void pointAt(TcpProxy address) {
        List<String> spellings = List.of("");
        for (int i = 0; i < HOST.length(); i++) {
            char letter = HOST.charAt(i);
            spellings = spellings.stream()
                    .flatMap(start -> Stream.of(start + letter, start + Character.toUpperCase(letter)))
                    .distinct()
                    .toList();
        }
        String line = address.host() + " " + String.join(" ", spellings) + "\n";
        Unchecked.run(() ->
                Files.move(Files.writeString(Path.of(file + ".new"), line), file, StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public void close() {
        first.close();
        second.close();
        Unchecked.run(() -> Files.delete(file));
    }
}
