package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.campaign.Event.Outcome;
import io.namedlocks.campaign.Verdict.Promise;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.testservers.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs five workers on one store under faults, and judges their history. */
final class Campaign {
    static final int NODES = 5;

    /** With so few, a node also rests between requests, and leaves the processors mostly idle. */
    static final int FEWEST_LANES = 6;

    private static final Duration CLEARING = Duration.ofSeconds(15);
    private static final Duration LONGEST_CALM = Duration.ofMinutes(1);
    private static final Duration LONGEST = Duration.ofMinutes(Long.getLong("campaign.minutes", 60));

    /** It runs until it has injected this many faults and seen this many grants. */
    record Size(int faults, long grants) {
        /** The more grants there are to a fault, the more requests a node keeps under way. */
        int lanes() {
            return (int) Math.max(FEWEST_LANES, Math.min(240, grants / faults / 50));
        }
    }

    record Report(Verdict verdict, int faults, long grants, String figures) {
        @Override
        public String toString() {
            return figures + verdict;
        }
    }

    private final Verdict verdict = new Verdict();
    private final Target target;
    private final Set<Option> options;
    private final Path directory;
    private final List<Node> nodes = new ArrayList<>();

    private Campaign(Target target, Set<Option> options, Path directory) {
        this.options = options;
        this.target = target;
        this.directory = directory;
    }

    /** Takes the store, the seed, the faults, the grants, and any options and sabotage. Histories and logs stay if a promise is broken. */
    public static void main(String[] args) throws IOException {
        Path directory = Files.createTempDirectory("named-locks-campaign-");
        String classPath = System.getProperty("java.class.path");
        Set<Option> options = EnumSet.noneOf(Option.class);
        for (String word : List.of(args).subList(4, args.length)) {
            String name = word.toUpperCase(Locale.ROOT).replace('-', '_');
            if (Stream.of(Option.values()).anyMatch(option -> option.name().equals(name))) {
                options.add(Option.valueOf(name));
            } else {
                classPath = Sabotage.valueOf(name).compileInto(directory) + File.pathSeparator + classPath;
            }
        }
        if (options.contains(Option.CPU_HOG)) {
            hogProcessors();
        }
        Size size = new Size(Integer.parseInt(args[2]), Long.parseLong(args[3]));
        Report report = run(args[0], Long.parseLong(args[1]), size, options, directory, classPath);
        System.out.println(String.join(" ", args) + "\n" + report);
        if (report.faults() < size.faults() || report.grants() < size.grants()) {
            System.out.println("The run ended before it had all its faults and grants.");
        }
        if (!report.verdict().broken().isEmpty()
                || report.faults() < size.faults()
                || report.grants() < size.grants()) {
            System.out.println("Histories and logs are in " + directory);
            System.exit(1);
        }
        try (Stream<Path> files = Files.walk(directory)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
        System.exit(0);
    }

    private static void hogProcessors() {
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            Thread hog = new Thread(
                    () -> {
                        while (true) {
                            Thread.onSpinWait();
                        }
                    },
                    "cpu-hog");
            hog.setDaemon(true);
            hog.start();
        }
    }

    static Report run(String store, long seed, Size size, Set<Option> options, Path directory, String classPath) {
        try (Target target = Target.start(store)) {
            Campaign campaign = new Campaign(target, options, directory);
            try {
                return campaign.run(new Random(seed), size, classPath);
            } finally {
                campaign.nodes.forEach(Node::close);
            }
        }
    }

    private Report run(Random seeds, Size size, String classPath) {
        for (int i = 0; i < NODES; i++) {
            nodes.add(new Node(i, target, directory, classPath, size.lanes(), options, seeds.nextLong()));
        }
        nodes.forEach(Node::awaitReady);
        // Classes are loaded and compiled before the first fault.
        Await.within(
                LONGEST_CALM,
                () -> nodes.stream().allMatch(node -> node.histories.get(0).grants() > 20L * size.lanes()));
        Nemesis nemesis = new Nemesis(target, nodes, Stores.longestLease(options), seeds.nextLong());
        long began = System.nanoTime();
        boolean working = true;
        while (working
                && (nemesis.faults() < size.faults() || grants() < size.grants())
                && System.nanoTime() - began < LONGEST.toNanos()) {
            if (options.contains(Option.OPEN_TRANSACTION)) {
                target.keepTransactionOpen();
            }
            working = nemesis.wave();
            // A calm, if the grants have fallen behind the faults.
            Await.within(
                    LONGEST_CALM,
                    () -> grants() >= size.grants() * Math.min(nemesis.faults(), size.faults()) / size.faults());
        }
        long seconds = NANOSECONDS.toSeconds(System.nanoTime() - began);
        Map<String, Long> checkedOut = finish();

        List<Event> events = new ArrayList<>();
        nodes.forEach(node -> node.readInto(events));
        new SafetyChecker(verdict, nemesis.failovers)
                .check(
                        events,
                        new Resource(directory)::count,
                        name -> Optional.ofNullable(checkedOut.get(DocumentWork.id(name))));
        ProgressChecker progress = new ProgressChecker(verdict, events);
        progress.check(nemesis.recoveries, Stores.longestLease(options));

        List<Event> requests =
                events.stream().filter(event -> event.limit() > 0).toList();
        String figures =
                "%d faults in %d s: %s%n%d requests: %s%ngrants by kind: %s%n%d document locks kept to the end%nlatest request: %d ms past its deadline%nwork resumed after %.0f ms on average, %d ms at most%n"
                        .formatted(
                                nemesis.faults(),
                                seconds,
                                nemesis.injected,
                                requests.size(),
                                tally(requests.stream(), Event::outcome),
                                tally(events.stream().filter(event -> event.outcome() == Outcome.GRANTED), Event::kind),
                                checkedOut.size(),
                                Math.max(0, progress.lateMillis.getMax()),
                                progress.resumeMillis.getAverage(),
                                progress.resumeMillis.getMax());
        return new Report(verdict, nemesis.faults(), grants(), figures);
    }

    private long grants() {
        return nodes.stream()
                .flatMap(node -> node.histories.stream())
                .mapToLong(History::grants)
                .sum();
    }

    private static <K> Map<K, Long> tally(Stream<Event> events, Function<Event, K> by) {
        return events.collect(Collectors.groupingBy(by, TreeMap::new, Collectors.counting()));
    }

    /** Lets the work end and empties the store. Returns the user of each document that was still locked. */
    private Map<String, Long> finish() {
        Map<String, Long> checkedOut = new HashMap<>();
        tell("drain");
        // The workers still have their leases, so no sweep hides an entry that one of them has forgotten.
        Await.within(CLEARING, () -> leftoversOfLocks().isEmpty());
        List<String> forgotten = leftoversOfLocks();
        verdict.require(
                forgotten.isEmpty(), Promise.PROGRESS, () -> "idle nodes left these in the store: " + forgotten);
        try (NamedLockRegistry inspector = Stores.patiently(() ->
                Stores.registry(target.address()).lease(Duration.ofSeconds(10)).timeout(CLEARING))) {
            DocumentLocks documents = inspector.documents();
            List<DocumentLock> page;
            do {
                page = documents.list("", DocumentLocks.MAX_PAGE_SIZE).locks();
                for (DocumentLock lock : page) {
                    checkedOut.put(lock.id(), Long.valueOf(lock.lockedBy()));
                    documents.unlock(lock.id(), LockUser.of(lock.lockedBy()));
                }
            } while (!page.isEmpty());
            tell("close");
        } catch (LockTimeoutException e) {
            verdict.require(false, Promise.PROGRESS, () -> "a document can't be unlocked: " + e);
        }
        List<String> left = target.leftovers();
        verdict.require(left.isEmpty(), Promise.PROGRESS, () -> "the store did not end empty: " + left);
        return checkedOut;
    }

    private List<String> leftoversOfLocks() {
        return target.leftovers().stream()
                .filter(left -> left.startsWith("l:") || left.startsWith("kl:"))
                // A node of 0.1.0 can't read a queue that has permits, and so misses a thief's mark for it there.
                .filter(left -> !options.contains(Option.LAST_RELEASE)
                        || Lane.namesWithPermitsAndSteals()
                                .noneMatch(name -> left.endsWith("l:" + Workload.lockName(name))))
                .toList();
    }

    private void tell(String command) {
        nodes.stream().map(Node::process).filter(JavaProcess::isAlive).forEach(process -> process.send(command));
        for (Node node : nodes) {
            verdict.require(
                    node.awaitDone(command).isPresent(),
                    Promise.PROGRESS,
                    () -> "process " + node.processId() + " did not " + command);
        }
    }
}
