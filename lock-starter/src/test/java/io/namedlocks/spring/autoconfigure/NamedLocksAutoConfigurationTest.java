package io.namedlocks.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.namedlocks.LockMode;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.Databases;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.UrlResource;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

@ExtendWith(OutputCaptureExtension.class)
class NamedLocksAutoConfigurationTest {
    static class Service {
        @NamedLock("job")
        void run(Runnable work) {
            work.run();
        }

        @NamedLock(name = "source", mode = LockMode.SHARED)
        @NamedLock("target")
        void copy(Runnable work) {
            work.run();
        }
    }

    private final ApplicationContextRunner app = Apps.runner(Service.class);

    @Test
    void saysThatTheDefaultStoreCoversOneJvm(CapturedOutput output) {
        app.run(context -> assertThat(context).hasSingleBean(NamedLockRegistry.class));
        assertThat(output).containsOnlyOnce("memory store, which covers this JVM only");
    }

    @Test
    void usesTheApplicationsOwnRegistryWithTransactionsAndMeters() {
        NamedLockRegistry own = NamedLockRegistry.inMemory();
        app.withBean(NamedLockRegistry.class, () -> own)
                .withBean(SimpleMeterRegistry.class)
                .withUserConfiguration(Databases.Notes.class)
                .withPropertyValues("spring.main.cloud-platform=kubernetes")
                .run(context -> {
                    assertThat(context).getBean(NamedLockRegistry.class).isSameAs(own);
                    new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                            .executeWithoutResult(status -> {
                                context.getBean(Service.class).run(() -> {});
                                assertThat(Apps.held(own)).containsExactly("job");
                            });
                    assertThat(context.getBean(MeterRegistry.class)
                                    .get("named.lock.hold")
                                    .tags("name", "job", "outcome", "released")
                                    .timer()
                                    .count())
                            .isOne();
                });
    }

    @Test
    void appliesTheSettingsHoweverTheyAreSpelled() {
        app.withPropertyValues(
                        "named-locks.store=Memory",
                        "named-locks.timeout=PT0.02S",
                        "named-locks.nodeName=web-1",
                        "named-locks.max-waiters=1")
                .run(context -> {
                    NamedLockRegistry locks = context.getBean(NamedLockRegistry.class);
                    Runnable call = () -> context.getBean(Service.class).run(() -> {});
                    Apps.occupy(locks, "job");
                    assertThatThrownBy(call::run)
                            .isInstanceOf(LockTimeoutException.class)
                            .hasMessageContainingAll("20 ms", "web-1");
                    assertThat(locks.request("job").waitForever().acquireAsync())
                            .isNotDone();
                    assertThatThrownBy(call::run).isInstanceOf(LockUnavailableException.class);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"lease=15", "timeout=0s", "max-waiters=0", "shutdown-grace=-1s", "namespace=a b"})
    void refusesABadSettingByName(String setting) {
        String property = "named-locks." + setting.substring(0, setting.indexOf('='));
        Analyses.assertFails(app.withPropertyValues("named-locks." + setting), property, property + " is not valid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"store=reddis", "slow-hold=0s", "meters.max-names=-1", "timeout=soon"})
    void refusesASettingThatDoesNotBind(String setting) {
        app.withPropertyValues("named-locks." + setting)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("named-locks." + setting.substring(0, setting.indexOf('='))));
    }

    @Test
    void asksForAChoiceOfStoreOnACloudPlatform() {
        ApplicationContextRunner cloud = app.withPropertyValues("spring.main.cloud-platform=kubernetes");
        Analyses.assertFails(cloud, "named-locks.store=memory", "KUBERNETES");
        cloud.withPropertyValues("named-locks.store=memory")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void neverFallsBackToMemory() {
        ApplicationContextRunner named = app.withPropertyValues("named-locks.namespace=shop");
        Analyses.assertFails(
                named.withPropertyValues("named-locks.store=redis"), "spring-boot-starter-data-redis", "is redis");
        Analyses.assertFails(named.withPropertyValues("named-locks.store=JDBC"), "spring.datasource", "is jdbc");
    }

    private ApplicationContextRunner on(LockStore store) {
        return app.withBean(LockStore.class, () -> store, definition -> definition.setDestroyMethodName(""));
    }

    @Test
    void aSharedStoreNeedsANamespace() {
        Analyses.assertFails(on(Mockito.mock(LockStore.class)), "Set named-locks.namespace", "namespace is not set");
    }

    @Test
    void locksAcrossNodesThroughAStoreBean(CapturedOutput output) {
        MemoryServer server = new MemoryServer(new SystemScheduler("store-clock"));
        try (NamedLockRegistry other = NamedLockRegistry.builder()
                .store(server.connect())
                .namespace("shop")
                .build()) {
            on(server.connect())
                    .withPropertyValues("named-locks.namespace=shop", "named-locks.node-name=web-1")
                    .run(context -> context.getBean(Service.class).copy(() -> {
                        assertThat(other.request("source").shared().runIfAvailable(lock -> {}))
                                .isTrue();
                        assertThat(other.request("source").runIfAvailable(lock -> {}))
                                .isFalse();
                        assertThat(other.request("target").shared().runIfAvailable(lock -> {}))
                                .isFalse();
                    }));
        }
        assertThat(output).contains("in namespace 'shop', as node 'web-1'").doesNotContain("this JVM only");
    }

    @Test
    void reportsAStoreThatCannotBeUsed() {
        LockStore store = Mockito.mock(LockStore.class);
        Mockito.doThrow(new StoreSetupException("It evicts keys.", "Stop that.", null))
                .when(store)
                .open(Mockito.any(), Mockito.any(), Mockito.any(), Mockito.any());
        Analyses.assertFails(
                on(store).withPropertyValues("named-locks.namespace=shop"), "Stop that.", "It evicts keys.");
    }

    @Test
    void refusesARegistryThatCannotKeepTheRules() {
        Analyses.assertFails(
                app.withBean(NamedLockRegistry.class, () -> Mockito.mock(NamedLockRegistry.class)),
                "builder()",
                "NamedLockRegistry bean");
    }

    @Test
    void aMockOfALockedBeanNeedsNoProxy() {
        Apps.runner()
                .withInitializer(
                        context -> context.getBeanFactory().registerSingleton("service", Mockito.mock(Service.class)))
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void bootPrintsTheAnalysis(CapturedOutput output) {
        SpringApplicationBuilder application = new SpringApplicationBuilder(
                        NamedLocksAutoConfiguration.class, BadDeclarationsTest.Private.class)
                .web(WebApplicationType.NONE)
                .properties("named-locks.store=memory");
        assertThatThrownBy(application::run).hasMessageContaining("it is private");
        assertThat(output).contains("APPLICATION FAILED TO START", "Action:", "Make it a public instance method");
    }

    /** Notes, as it stops, whether locks can still be taken. */
    static class Neighbour implements SmartLifecycle {
        private final NamedLockRegistry locks;
        private final int phase;
        private boolean running;
        boolean couldLock;

        Neighbour(NamedLockRegistry locks, int phase) {
            this.locks = locks;
            this.phase = phase;
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
            couldLock = catchThrowable(() -> locks.request("last").run(lock -> {})) == null;
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        @Override
        public int getPhase() {
            return phase;
        }
    }

    static class Neighbours {
        @Bean
        Neighbour scheduler(NamedLockRegistry locks) {
            return new Neighbour(locks, ExecutorConfigurationSupport.DEFAULT_PHASE);
        }

        @Bean
        Neighbour connections(ObjectProvider<NamedLockRegistry> locks) {
            return new Neighbour(locks.getObject(), 0);
        }
    }

    @Test
    void closesAfterSchedulersAndBeforeConnectionsButNotOnAPause() {
        app.withUserConfiguration(Neighbours.class).run(context -> {
            Neighbour scheduler = context.getBean("scheduler", Neighbour.class);
            Neighbour connections = context.getBean("connections", Neighbour.class);
            context.stop();
            assertThat(connections.couldLock).isTrue();
            context.start();
            context.close();
            assertThat(scheduler.couldLock).isTrue();
            assertThat(connections.couldLock).isFalse();
        });
    }

    @Test
    void theSettingsHaveMetadataForEditors() throws IOException {
        URL classes =
                NamedLocksProperties.class.getProtectionDomain().getCodeSource().getLocation();
        String metadata = new UrlResource(classes)
                .createRelative("META-INF/spring-configuration-metadata.json")
                .getContentAsString(StandardCharsets.UTF_8);
        assertThat(metadata)
                .contains(
                        "named-locks.slow-hold",
                        "named-locks.documents.enabled",
                        "named-locks.meters.name-patterns",
                        "How long a silent node",
                        "\"defaultValue\": \"memory\"");
    }
}
