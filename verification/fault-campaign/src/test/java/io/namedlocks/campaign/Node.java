package io.namedlocks.campaign;

import io.namedlocks.testservers.JavaProcess;
import io.namedlocks.testservers.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** One of a campaign's nodes: its process of the moment, and its own network to the store. */
final class Node implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final List<TcpProxy> network;
    final List<History> histories = new CopyOnWriteArrayList<>();
    private final int number;
    private final Target target;
    private final Path directory;
    private final String classPath;
    private final int lanes;
    private final Set<Option> options;
    private final Random seeds;
    private JavaProcess process;

    Node(int number, Target target, Path directory, String classPath, int lanes, Set<Option> options, long seed) {
        this.options = options;
        this.number = number;
        this.target = target;
        this.directory = directory;
        this.classPath = isOld()
                ? Objects.requireNonNull(System.getProperty("campaign.last-release"), "campaign.last-release")
                : classPath;
        this.lanes = lanes;
        this.seeds = new Random(seed);
        this.network = target.ports().stream().map(TcpProxy::to).toList();
        target.onMove(network.get(0)::retarget);
        start();
    }

    private boolean isOld() {
        return options.contains(Option.LAST_RELEASE) && number % 2 == 1;
    }

    boolean canFillHeap() {
        return options.contains(Option.FULL_HEAPS) && !isOld();
    }

    void fillHeap(Duration length) {
        String command = "fill=" + length.toMillis();
        process.send(command);
        awaitDone(command);
    }

    void start() {
        Path file = directory.resolve(name() + ".history");
        histories.add(new History(file));
        String address = target.address(network.stream().map(TcpProxy::port).toList());
        Duration lease = seeds.nextInt(3) == 0 || (number == 0 && histories.size() == 1)
                ? Stores.longestLease(options)
                : Stores.LEASE;
        process = JavaProcess.main(WorkerMain.class.getName(), classPath)
                .jvmOptions("-Xmx256m", "-Xmn96m", "-XX:" + (canFillHeap() ? "-" : "+") + "ExitOnOutOfMemoryError")
                .args(
                        address,
                        directory.toString(),
                        file.toString(),
                        "" + number,
                        "" + seeds.nextLong(),
                        "" + lanes,
                        "" + lease)
                .start();
    }

    JavaProcess process() {
        return process;
    }

    void awaitReady() {
        process.awaitLine("ready");
    }

    /** When the worker finished a command that it was sent, if it did so in time. */
    Optional<Long> awaitDone(String command) {
        try {
            String line = process.awaitLine(printed -> printed.startsWith(command + " done "), PATIENCE);
            return Optional.of(Long.valueOf(line.substring(line.lastIndexOf(' ') + 1)));
        } catch (IllegalStateException never) {
            return Optional.empty();
        }
    }

    /** Kills the process, and keeps its output. */
    void kill() {
        String end = process.isAlive() ? "" : "\nThe process had ended, with code " + process.awaitExit();
        process.close();
        try {
            Files.writeString(
                    directory.resolve("node-" + number + ".log"),
                    process.output() + end + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Tells the process of the moment from all others. */
    int processId() {
        return processId(histories.size() - 1);
    }

    void readInto(List<Event> events) {
        for (int i = 0; i < histories.size(); i++) {
            histories.get(i).readInto(events, processId(i));
        }
    }

    private int processId(int start) {
        return 10_000 * number + start;
    }

    private String name() {
        return "process-" + processId(histories.size());
    }

    @Override
    public void close() {
        kill();
        network.forEach(TcpProxy::close);
    }
}
