package io.namedlocks.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One node of a campaign. It works until it is told to drain, and ends with its input. */
final class WorkerMain {
    private WorkerMain() {}

    /** Takes the store's address, the directory, the history's file, the node's number, a seed, the number of lanes and the lease. */
    public static void main(String[] args) throws IOException {
        History history = new History(Path.of(args[2]));
        ExecutorService executor = Executors.newFixedThreadPool(2);
        Stalls stalls = new Stalls(history, executor);
        NamedLockRegistry locks = Stores.patiently(
                () -> Stores.registry(args[0]).lease(Duration.parse(args[6])).executor(executor));
        stalls.watchTimer();
        int lanes = Integer.parseInt(args[5]);
        Workload work = new Workload(
                locks,
                history,
                new Resource(Path.of(args[1])),
                new Workload.Pace(lanes, lanes > Campaign.FEWEST_LANES ? 0 : 25, 20_000, true));
        work.start(Integer.parseInt(args[3]), Long.parseLong(args[4]));
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String command; (command = input.readLine()) != null; ) {
            switch (command.split("=", 2)[0]) {
                case "fill" -> work.fillHeap(Long.parseLong(command.split("=", 2)[1]));
                case "probe" -> probe(locks);
                case "drain" -> work.drain();
                case "close" -> locks.close();
                default -> throw new IllegalArgumentException(command);
            }
            System.out.println(command + " done " + System.nanoTime());
        }
        Runtime.getRuntime().halt(0);
    }

    /** Goes once through the queue of a name that every node wants, and so past whatever the dead have left in it. */
    private static void probe(NamedLockRegistry locks) {
        while (true) {
            try {
                locks.request(Workload.lockName(Workload.HOT))
                        .waitForever()
                        .acquire()
                        .closeAsync();
                return;
            } catch (LockStoreException | LockLostException e) {
                Workload.rest(10);
            }
        }
    }
}
