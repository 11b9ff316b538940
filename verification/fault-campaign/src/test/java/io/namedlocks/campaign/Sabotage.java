package io.namedlocks.campaign;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** A bug put into a copy of one of the engine's classes, which workers then load in its place. The checker must find it. */
enum Sabotage {
    /** An exclusive request joins shared holders. */
    WRITER_JOINS_READERS("engine/GrantRule", "Math.min(heldPermits, askedPermits)", "heldPermits"),
    /** A name with permits lets in one too many. */
    ONE_PERMIT_TOO_MANY("cluster/Payloads", "Math.max(1, Integer.parseInt(", "Math.max(1, 1 + Integer.parseInt("),
    /** A node trusts its lease until the store says otherwise. Only a fault shows it. */
    LEASE_OUTLIVES_SILENCE("cluster/Session", "remaining() <= 0", "remaining() <= -60_000_000_000L"),
    /** Successive grants may share a token. */
    COARSE_TOKENS("cluster/ClusterQueue", "ticket.grant(entry.stamp())", "ticket.grant(entry.stamp() | 1023)"),
    /** A node that is asked about a lazy release answers as if the hold were over. */
    DOUBT_FREES_THE_NAME(
            "cluster/ClusterQueue",
            "own.sent().stream().filter(ticket -> ticket.lazy).forEach(this::confirmReleaseOf);",
            "own.holders().stream().filter(ticket -> ticket.lazy).forEach(this::drop);"),
    /** The instant that ran last may run again. */
    ROUND_REPEATS("leaders/RoundCall", "instant <= last.instant()", "instant < last.instant()"),
    /** A time-out comes three times too late. */
    LATE_TIMEOUTS(
            "engine/Request",
            "public Request timeout(Duration timeout) {",
            "public Request timeout(Duration asked) { Duration timeout = asked.multipliedBy(3);");

    private static final Path SOURCES = Path.of("../../lock-core/src/main/java/io/namedlocks/internal");

    private final String type;
    private final String right;
    private final String wrong;

    Sabotage(String type, String right, String wrong) {
        this.type = type;
        this.right = right;
        this.wrong = wrong;
    }

    /** Returns the class path entry that has the broken class. */
    Path compileInto(Path directory) throws IOException {
        Path original = SOURCES.resolve(type + ".java");
        String source = Files.readString(original);
        if (!source.contains(right)) {
            throw new IllegalStateException(original + " no longer contains " + right);
        }
        Path classes = Files.createDirectory(directory.resolve("sabotage"));
        Path copy = Files.writeString(classes.resolve(original.getFileName()), source.replace(right, wrong));
        if (ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                "-d",
                                classes.toString(),
                                copy.toString())
                != 0) {
            throw new IllegalStateException(this + " does not compile");
        }
        return classes;
    }
}
