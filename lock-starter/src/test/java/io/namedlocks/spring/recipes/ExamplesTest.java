package io.namedlocks.spring.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.namedlocks.HeldLock;
import io.namedlocks.Leadership;
import io.namedlocks.LockMode;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.Round;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLockResult;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.spring.LeaderElectedEvent;
import io.namedlocks.spring.LeaderRevokedEvent;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.autoconfigure.DocumentLocksAutoConfiguration;
import io.namedlocks.spring.autoconfigure.NamedLocksWatchAutoConfiguration;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** The short examples of the pages on the annotation, the registry, leaders, documents and the checks. */
@Timeout(120)
class ExamplesTest {
    private final LockCluster cluster = LockCluster.start();
    private final NamedLockRegistry locks = cluster.node("a");
    private final List<String> done = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        cluster.close();
    }

    static class Repository {
        private final Map<Long, String> texts = new ConcurrentHashMap<>();
        private final AtomicLong version = new AtomicLong();

        String load(long id) {
            return texts.getOrDefault(id, "");
        }

        String save(long id, String text) {
            texts.put(id, text);
            version.incrementAndGet();
            return text;
        }

        Mono<Long> touch(long id, long token) {
            return Mono.just(token);
        }

        long versionOf(long id) {
            return version.get();
        }

        void copy(long from, long to) {
            save(to, load(from));
        }
    }

    static class Drafts {
        private final Repository repository = new Repository();

        @NamedLock("draft:#{#id}")
        @Transactional
        public String append(long id, String line) {
            return repository.save(id, repository.load(id) + line);
        }

        @NamedLock(name = "draft:#{#from}", mode = LockMode.SHARED)
        @NamedLock(name = "draft:#{#to}")
        public void copy(long from, long to) {
            repository.copy(from, to);
        }

        @NamedLock("draft:#{#id}")
        public Mono<Long> touch(long id) {
            return Mono.deferContextual(
                    context -> repository.touch(id, context.get(HeldLock.class).token()));
        }
    }

    @Test
    void annotatedMethods() {
        Apps.runner(Drafts.class).withBean(NamedLockRegistry.class, () -> locks).run(context -> {
            Drafts drafts = context.getBean(Drafts.class);
            drafts.append(1, "a");
            cluster.holdElsewhere("draft:1", LockMode.SHARED);
            drafts.copy(1, 2);
            assertThat(drafts.append(2, "b")).isEqualTo("ab");
            assertThat(drafts.touch(2).block()).isPositive();
        });
    }

    static class Tariffs {
        @NamedLock("one:#{#key.toString()}")
        @NamedLock("each:#{#keys.![toString()]}")
        public List<String> names(BigDecimal key, List<BigDecimal> keys) {
            return HeldLock.current().orElseThrow().names();
        }
    }

    @Test
    void theChangelogsExpressionsKeepADecimalsZeros() {
        Apps.runner(Tariffs.class)
                .run(context -> assertThat(context.getBean(Tariffs.class)
                                .names(new BigDecimal("1.50"), List.of(new BigDecimal("2.0"))))
                        .containsExactlyInAnyOrder("one:1.50", "each:2.0"));
    }

    @Test
    void preLaunchChecks() {
        Apps.runner(Drafts.class)
                .withConfiguration(AutoConfigurations.of(NamedLocksWatchAutoConfiguration.class))
                .withBean(SimpleMeterRegistry.class)
                .run(context -> {
                    Drafts drafts = context.getBean(Drafts.class);
                    PreLaunchChecks checks = context.getBean(PreLaunchChecks.class);
                    drafts.append(1, "A line"); // a lock that has never been held is UNKNOWN
                    checks.report().assertNoFailures(); // fails on any FAIL, and prints the whole report
                });
    }

    @Test
    void requests() {
        Repository repository = new Repository();
        Runnable inbox = () -> done.add("pulled");

        String saved = locks.request("draft:42").call(lock -> repository.save(42, repository.load(42) + "A line"));

        boolean ran = locks.request("mail:pull").runIfAvailable(lock -> inbox.run());

        try (HeldLock lock = locks.request("draft:1", "draft:2")
                .timeout(Duration.ofSeconds(5))
                .acquire()) {
            repository.copy(1, 2);
        }

        assertThat(saved).isEqualTo("A line");
        assertThat(ran).isTrue();
        assertThat(done).containsExactly("pulled");
        assertThat(locks.query().held()).isEmpty();
    }

    @Test
    void anAsyncRequest() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        Supplier<CompletableFuture<String>> partner = () -> answer;

        CompletableFuture<String> quote = locks.request("partner:quotes").callAsync(lock -> partner.get());

        Apps.eventually(() -> Apps.held(locks).contains("partner:quotes"));
        answer.complete("12.50");
        assertThat(quote.join()).isEqualTo("12.50");
    }

    @Test
    void aRegistryWithoutSpring() {
        try (NamedLockRegistry locks = NamedLockRegistry.inMemory()) {
            locks.request("report:daily").run(lock -> printReport());
        }
        assertThat(done).containsExactly("report");
    }

    private void printReport() {
        done.add("report");
    }

    static class Digests {
        @Autowired
        Runnable mailer;

        @Scheduled(cron = "0 0 6 * * MON-FRI", zone = "Europe/Berlin")
        @LeaderRound(name = "daily-digest")
        public void sendDigest() {
            mailer.run();
        }
    }

    @Test
    void anAnnotatedRound() {
        Apps.runner(Digests.class)
                .withBean(Runnable.class, () -> () -> done.add("digest"))
                .run(context -> {
                    context.getBean(Digests.class).sendDigest();
                    context.getBean(Digests.class).sendDigest();
                    assertThat(done).containsExactly("digest");
                    context.getBean(NamedLockRegistry.class)
                            .round("daily-digest")
                            .runNow(lock -> printReport());
                    assertThat(done).containsExactly("digest", "report");
                });
    }

    @Test
    void aRoundInCode() {
        Round report = locks.round("report").every(Duration.ofHours(1));
        boolean ran = report.runIfDue(lock -> printReport()); // from a timer, on every node
        report.runNow(lock -> printReport()); // from an operator's button

        assertThat(ran).isTrue();
        assertThat(report.runIfDue(lock -> printReport())).isFalse();
        assertThat(done).hasSize(2);
    }

    record Indexer(List<String> calls) {
        void start(long term) {
            calls.add("start");
        }

        void stop() {
            calls.add("stop");
        }
    }

    static class Indexing {
        @Autowired
        Indexer indexer;

        @Bean
        Leadership indexerLeadership(NamedLockRegistry locks) {
            return locks.elect("indexer");
        }

        @EventListener(condition = "#event.name() == 'indexer'")
        void start(LeaderElectedEvent event) {
            indexer.start(event.term());
        }

        @EventListener(condition = "#event.name() == 'indexer'")
        void stop(LeaderRevokedEvent event) {
            indexer.stop();
        }
    }

    @Test
    void aLastingLeader() {
        Apps.runner(Indexing.class)
                .withPropertyValues("named-locks.shutdown-grace=30s")
                .withBean(Indexer.class, () -> new Indexer(done))
                .run(context -> Apps.eventually(() -> done.contains("start")));
        assertThat(done).containsExactly("start", "stop");
    }

    @Test
    void aCheckOut() {
        Repository repository = new Repository();
        DocumentLocks docs = locks.documents();
        docs.lock("contract:7", LockUser.of("bob"));
        assertThat(checkOutAndSave(docs, repository, "Terms")).startsWith("Locked by [bob] since ");
        docs.unlock("contract:7", LockUser.of("bob"));
        assertThat(checkOutAndSave(docs, repository, "Terms")).isEqualTo("Terms");
        assertThat(docs.find("contract:7")).isEmpty();
    }

    private static String checkOutAndSave(DocumentLocks docs, Repository repository, String text) {
        LockUser alice = LockUser.of("alice").inGroups("editors");

        DocumentLockResult result = docs.lock("contract:7", alice); // check out
        if (!result.acquired()) {
            return "Locked by " + result.lock().holderNames() + " since "
                    + result.lock().since();
        }
        docs.write("contract:7", alice, lock -> repository.save(7, text)); // in a later request, on any node
        docs.unlock("contract:7", alice); // check in
        return repository.load(7);
    }

    @Test
    void holdersExpiryAndVersions() {
        Repository repository = new Repository();
        DocumentLocks docs = locks.documents();
        LockUser alice = LockUser.of("alice");
        long shownVersion = 0;
        String text = "Terms";

        docs.lock(
                "contract:7",
                alice,
                DocumentLockOptions.defaults()
                        .holders(LockHolder.user("alice"), LockHolder.group("editors"))
                        .expiresAfter(Duration.ofMinutes(30)));

        VersionCheck unchanged = VersionCheck.unchangedSince(shownVersion, () -> repository.versionOf(7));
        docs.write("contract:7", alice, unchanged, lock -> repository.save(7, text));

        LockUser editor = LockUser.of("bob").inGroups("editors");
        assertThatThrownBy(() -> docs.write("contract:7", editor, unchanged, lock -> repository.save(7, "Stale")))
                .isInstanceOf(DocumentChangedException.class);
        cluster.advance(Duration.ofMinutes(31));
        assertThat(docs.find("contract:7")).isEmpty();
    }

    static class Notices {
        @Autowired
        BiConsumer<List<String>, String> mail;

        @EventListener
        void on(DocumentLockEvent.Broken event) {
            mail.accept(event.lock().holderNames(), event.brokenBy().name() + " has broken your lock.");
        }
    }

    @Test
    void aBreakIsPublished() {
        BiConsumer<List<String>, String> mail = (to, text) -> done.add(to + ": " + text);
        Apps.runner(Notices.class)
                .withConfiguration(AutoConfigurations.of(DocumentLocksAutoConfiguration.class))
                .withBean(BiConsumer.class, () -> mail)
                .run(context -> {
                    DocumentLocks docs = context.getBean(DocumentLocks.class);
                    docs.lock("contract:7", LockUser.of("alice"));
                    docs.unlock("contract:7", LockUser.of("carol").withBreakRights());
                    assertThat(done).containsExactly("[alice]: carol has broken your lock.");
                });
    }
}
