package io.namedlocks.benchmarks;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.internal.observe.NamedLocksEndpoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** The other features, each through the interface that users call, in a Boot application with default settings. */
final class FeatureSuite {
    private static final int LARGE = 100_000;

    private FeatureSuite() {}

    /** The bean under test. */
    public static class Service {
        @NamedLock("draft:#{#id}")
        public void annotated(long id) {}

        @NamedLock("draft:#{#id}")
        @Transactional
        public void inTransaction(long id) {}

        @NamedLock("draft:#{#id}")
        public Mono<Long> reactive(long id) {
            return Mono.just(id);
        }

        @NamedLock(name = "partner:#{#id}", permits = "5")
        public void limited(long id) {}

        @LeaderRound(name = "report:daily", period = "24h")
        public void mostlySkipped() {}

        @LeaderRound(name = "report:busy", period = "1ms")
        public Attempt<Boolean> frequent() {
            return Attempt.of(true);
        }
    }

    /** A bean with nothing to lock. */
    public static class Plain {
        public int work(int value) {
            return value + 1;
        }
    }

    static void run(Predicate<String> wanted) {
        Table table = new Table("Features, one caller", "Store", "Call", "µs");
        for (Site site :
                Site.all().stream().filter(site -> wanted.test(site.name())).toList()) {
            try (var application = site.start(Service.class)) {
                BiConsumer<String, Runnable> time =
                        (what, action) -> table.row(site.name(), what, Timed.micros(action));
                warmUp(application.getBean(Service.class));
                annotations(application.getBean(Service.class), time);
                inCode(application.getBean(NamedLockRegistry.class), time);
                looking(application, time);
                documents(application.getBean(DocumentLocks.class), time);
            }
        }
        if (wanted.test("start-up")) {
            Table startUp = new Table("Start-up with 2,000 beans, 200 of them locked, in a warm JVM", "Starter", "ms");
            Timed.micros(() -> start(true));
            startUp.row("present", Timed.micros(() -> start(true)) / 1e3);
            startUp.row("excluded", Timed.micros(() -> start(false)) / 1e3);
        }
    }

    /** With many callers, since one alone would take minutes to get all the code compiled. */
    private static void warmUp(Service service) {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
        inParallel(16, caller -> {
            while (System.nanoTime() - end < 0) {
                service.annotated(caller);
                service.inTransaction(caller);
                service.reactive(caller).block();
            }
        });
    }

    private static void inParallel(int count, IntConsumer task) {
        ExecutorService callers = Executors.newFixedThreadPool(64);
        IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.runAsync(() -> task.accept(i), callers))
                .toList()
                .forEach(CompletableFuture::join);
        callers.shutdown();
    }

    private static void annotations(Service service, BiConsumer<String, Runnable> time) {
        AtomicLong ids = new AtomicLong();
        time.accept("annotated", () -> service.annotated(ids.incrementAndGet()));
        time.accept("annotated, in a transaction", () -> service.inTransaction(ids.incrementAndGet()));
        time.accept(
                "annotated `Mono`",
                () -> service.reactive(ids.incrementAndGet()).block());
        time.accept("annotated, with permits", () -> service.limited(ids.incrementAndGet()));
        time.accept("round, skipped", service::mostlySkipped);
        time.accept("round, run, with the rest of its 1 ms period", () -> {
            while (service.frequent().skipped()) {
                Thread.onSpinWait();
            }
        });
    }

    private static void inCode(NamedLockRegistry locks, BiConsumer<String, Runnable> time) {
        AtomicLong ids = new AtomicLong();
        time.accept("`asLock`", () -> Clients.OfLocks.under(locks.asLock("draft:" + ids.incrementAndGet()), () -> {}));
        time.accept(
                "round in code, skipped",
                () -> locks.round("invoices:1").every(Duration.ofDays(1)).runIfDue(lock -> {}));
        time.accept("round in code, `runNow`", () -> locks.round("invoices:2").runNow(lock -> {}));
    }

    private static void looking(ConfigurableApplicationContext application, BiConsumer<String, Runnable> time) {
        NamedLockRegistry locks = application.getBean(NamedLockRegistry.class);
        NamedLocksEndpoint endpoint = application.getBean(NamedLocksEndpoint.class);
        for (int count : List.of(10, LARGE)) {
            List<HeldLock> held = Site.hold(locks, "held:", count);
            time.accept("`query()`, " + count + " locks", locks::query);
            time.accept("`query(prefix)` for one of " + count, () -> locks.query("held:" + (count - 1)));
            time.accept("endpoint, " + count + " locks", () -> endpoint.overview(null, null, null));
            Site.release(held);
        }
    }

    private static void documents(DocumentLocks documents, BiConsumer<String, Runnable> time) {
        LockUser user = LockUser.of("editor");
        time.accept("document lock and unlock", () -> {
            documents.lock("contract:1", user);
            documents.unlock("contract:1", user);
        });
        documents.lock("contract:2", user);
        time.accept("document write", () -> documents.write("contract:2", user, lock -> true));
        inParallel(LARGE, i -> documents.lock("file:" + i, user));
        time.accept("first 100 of " + LARGE + " documents", () -> documents.list("file:", 100));
        time.accept("100 near their end", () -> documents.list("file:", "file:998", 100));
    }

    private static void start(boolean withStarter) {
        String ours = withStarter ? "" : autoConfigurations();
        Applications.of()
                .properties("spring.autoconfigure.exclude=" + ours, "named-locks.store=memory")
                .initializers((GenericApplicationContext context) -> IntStream.range(0, 2000)
                        .forEach(i -> context.registerBeanDefinition(
                                "bean" + i, new RootBeanDefinition(i % 10 == 0 ? Locked.class : Plain.class))))
                .run()
                .close();
    }

    /** A bean with one locked method. */
    public static class Locked {
        @NamedLock("draft:#{#id}")
        public void update(long id) {}
    }

    private static String autoConfigurations() {
        return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("io.namedlocks."))
                .collect(Collectors.joining(","));
    }
}
