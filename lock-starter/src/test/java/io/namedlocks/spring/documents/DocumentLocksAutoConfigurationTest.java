package io.namedlocks.spring.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.spring.autoconfigure.DocumentLocksAutoConfiguration;
import io.namedlocks.spring.support.Apps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.AuthenticationCredentialsNotFoundException;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;

class DocumentLocksAutoConfigurationTest {
    private static final LockUser ALICE = LockUser.of("alice");
    private static final Logger LOG = Logger.getLogger(DocumentLocks.class.getName());

    private final ApplicationContextRunner runner = Apps.runner(Heard.class, SimpleMeterRegistry.class)
            .withConfiguration(AutoConfigurations.of(DocumentLocksAutoConfiguration.class));

    static class Heard {
        final List<DocumentLockEvent> events = new CopyOnWriteArrayList<>();

        @EventListener
        void on(DocumentLockEvent event) {
            events.add(event);
        }
    }

    @AfterEach
    void reset() {
        LOG.setFilter(null);
        SecurityContextHolder.clearContext();
    }

    @Test
    void aBreakIsLoggedPublishedAndCounted() {
        List<String> log = new ArrayList<>();
        LOG.setFilter(line -> log.add(line.getLevel() + " " + line.getMessage()));
        runner.run(context -> {
            DocumentLocks docs = context.getBean(DocumentLocks.class);
            assertThat(docs).isSameAs(context.getBean(NamedLockRegistry.class).documents());
            DocumentLock lock = docs.lock("contract:7", ALICE).lock();
            assertThat(lock.expiresAt()).isNull();
            LockUser admin = LockUser.of("ad\nmin").withBreakRights();
            docs.unlock("contract:7", admin);
            assertThat(context.getBean(Heard.class).events).containsExactly(new DocumentLockEvent.Broken(lock, admin));
            assertThat(log)
                    .singleElement()
                    .asString()
                    .startsWith(
                            "WARNING User 'ad\\u000amin' broke the lock on document 'contract:7', held by user 'alice'");
            assertThat(counts(context.getBean(MeterRegistry.class)))
                    .containsOnlyKeys("calls lock acquired", "calls unlock broken", "breaks");
        });
    }

    @Test
    void countsEachOutcome() {
        runner.run(context -> {
            DocumentLocks docs = context.getBean(DocumentLocks.class);
            LockUser bob = LockUser.of("bob");
            docs.lockProvisional("a", ALICE);
            docs.lock("a", ALICE);
            docs.lock("a", bob);
            docs.write("a", ALICE, DocumentLock::id);
            assertThatThrownBy(() -> docs.write("a", bob, DocumentLock::id)).isInstanceOf(NotHolderException.class);
            assertThatThrownBy(() -> docs.write("a", ALICE, VersionCheck.unchangedSince(1, () -> 2), DocumentLock::id))
                    .isInstanceOf(DocumentChangedException.class);
            assertThatThrownBy(() -> docs.write("a", ALICE, lock -> Integer.parseInt(lock.id())))
                    .isInstanceOf(NumberFormatException.class);
            docs.unlock("a", ALICE);
            docs.unlock("a", ALICE);
            AtomicInteger moving = new AtomicInteger();
            docs.lockProvisional("b", bob, DocumentLockOptions.defaults().unchangedSince(1, moving::incrementAndGet));
            Apps.eventually(() -> context.getBean(Heard.class).events.size() == 2);
            assertThat(counts(context.getBean(MeterRegistry.class)))
                    .containsOnly(
                            Map.entry("calls lock provisional", 2),
                            Map.entry("calls lock renewed", 1),
                            Map.entry("calls lock refused", 1),
                            Map.entry("calls write saved", 1),
                            Map.entry("calls write refused", 1),
                            Map.entry("calls write changed", 1),
                            Map.entry("calls write error", 1),
                            Map.entry("calls unlock released", 1),
                            Map.entry("calls unlock free", 1),
                            Map.entry("promotions", 1),
                            Map.entry("conflicts", 1));
        });
    }

    /** The counters that have moved, by the end of their name and their tags. */
    private static Map<String, Integer> counts(MeterRegistry meters) {
        Map<String, Integer> counts = new HashMap<>();
        meters.forEachMeter(meter -> {
            int count = (int) meter.measure().iterator().next().getValue();
            if (count > 0) {
                StringBuilder key = new StringBuilder(meter.getId().getName().replace("named.lock.document.", ""));
                meter.getId().getTags().forEach(tag -> key.append(' ').append(tag.getValue()));
                counts.put(key.toString(), count);
            }
        });
        return counts;
    }

    @Test
    void canBeTurnedOff() {
        runner.withPropertyValues("named-locks.documents.enabled=FALSE").run(context -> {
            DocumentLocks docs = context.getBean(DocumentLocks.class);
            assertThat(docs.isEnabled()).isFalse();
            assertThatThrownBy(() -> docs.lock("a", ALICE)).hasMessageContaining("named-locks.documents.enabled");
        });
    }

    @Test
    void takesTheDefaultExpiryFromTheSettings() {
        for (String typed : List.of("30m", "PT30M")) {
            runner.withPropertyValues("named-locks.documents.expires-after=" + typed)
                    .run(context -> {
                        DocumentLock lock = context.getBean(DocumentLocks.class)
                                .lock("a", ALICE)
                                .lock();
                        assertThat(lock.expiresAt()).isEqualTo(lock.since().plus(Duration.ofMinutes(30)));
                    });
        }
    }

    @Test
    void refusesAnExpiryWithoutAUnit() {
        runner.withPropertyValues("named-locks.documents.expires-after=30")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("named-locks.documents.expires-after", "unit"));
    }

    @Test
    void makesTheUserOfTheCurrentAuthentication() {
        runner.withPropertyValues("named-locks.documents.break-authority=ROLE_ADMIN")
                .run(context -> {
                    LockUsers users = context.getBean(LockUsers.class);
                    SecurityContextHolder.getContext()
                            .setAuthentication(new TestingAuthenticationToken(
                                    "alice", "", "ROLE_EDITOR", "BREAK_DOCUMENT_LOCKS", "x".repeat(513)));
                    assertThat(users.current()).isEqualTo(ALICE.inGroups("ROLE_EDITOR", "BREAK_DOCUMENT_LOCKS"));
                    assertThat(users.of(new TestingAuthenticationToken("root", "", "ROLE_ADMIN"))
                                    .breakRights())
                            .isTrue();
                });
    }

    @Test
    void refusesWhoeverIsNotSignedIn() {
        LockUsers users = new LockUsers("ROLE_ADMIN");
        assertThatThrownBy(users::current).isInstanceOf(AuthenticationCredentialsNotFoundException.class);
        Stream.of(
                        new AnonymousAuthenticationToken(
                                "key", "anonymousUser", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS")),
                        new TestingAuthenticationToken("unchecked", ""))
                .forEach(nobody -> assertThatThrownBy(() -> users.of(nobody))
                        .isInstanceOf(AuthenticationCredentialsNotFoundException.class));
    }

    @Test
    void worksWithoutSpringSecurity() {
        runner.withClassLoader(new FilteredClassLoader("org.springframework.security"))
                .run(context ->
                        assertThat(context).hasSingleBean(DocumentLocks.class).doesNotHaveBean("lockUsers"));
    }
}
