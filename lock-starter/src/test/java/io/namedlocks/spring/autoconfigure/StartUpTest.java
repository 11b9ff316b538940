package io.namedlocks.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.Leadership;
import io.namedlocks.LockListener;
import io.namedlocks.LockLostException;
import io.namedlocks.LockUse;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.NamedLockRegistryCustomizer;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.Databases;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.SqlServer;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What an application gets, or is told, when it starts. */
@ExtendWith(OutputCaptureExtension.class)
class StartUpTest {

    @Test
    void aStoreMustBeChosenBesideANamespace() {
        Analyses.assertFails(
                Apps.runner().withPropertyValues("named-locks.stroe=redis", "named-locks.namespace=shop"),
                "named-locks.store=redis\n    named-locks.namespace=shop",
                "named-locks.namespace is");
    }

    @Test
    void aStoreMustBeChosenBesideADatabaseThatIsNotEmbedded() {
        SqlServer server = PostgresServer.shared();
        ApplicationContextRunner runner = Apps.runner()
                .withPropertyValues("spring.application.name=My Shop")
                .withBean(
                        DataSource.class,
                        () -> new DriverManagerDataSource(server.jdbcUrl("postgres"), server.user(), ""));

        Analyses.assertFails(runner, "named-locks.store=jdbc\n    named-locks.namespace=My-Shop", "has a database");
        runner.withPropertyValues("named-locks.store=memory")
                .run(context -> assertThat(context).hasNotFailed());
        Apps.runner(Databases.Notes.class).run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void aStoreMustBeChosenBesideARedis() {
        Analyses.assertFails(
                Apps.runner().withConfiguration(AutoConfigurations.of(DataRedisAutoConfiguration.class)),
                "named-locks.store=redis",
                "has a Redis");
    }

    static class Candidate {
        @Bean
        Leadership indexerLeadership(NamedLockRegistry locks) {
            return locks.elect("indexer");
        }
    }

    @Test
    void aLeadershipBeanStandsUnderLazyInitialization() {
        Apps.runner(Candidate.class)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> Apps.eventually(() -> context.getBean(NamedLockRegistry.class)
                        .leader("indexer")
                        .isPresent()));
    }

    static class Audit {
        final List<String> lines = new CopyOnWriteArrayList<>();

        @Bean
        NamedLockRegistryCustomizer auditLosses() {
            return builder -> builder.listener(new LockListener() {
                @Override
                public void holdEnded(LockUse use, long nanos, LockLostException.Reason loss) {
                    if (loss != null) {
                        lines.add(use.owner() + " lost " + use.name() + ": " + loss);
                    }
                }
            });
        }
    }

    @Test
    void aCustomizerChangesTheBuilder() {
        Apps.runner(Audit.class).run(context -> {
            NamedLockRegistry locks = context.getBean(NamedLockRegistry.class);
            try (HeldLock lock = locks.request("job").owner("alice").acquire()) {
                Apps.steal(locks, "job");
            }
            Apps.eventually(() -> context.getBean(Audit.class).lines.equals(List.of("alice lost job: STOLEN")));
        });
    }

    static class Base {
        public final void inherited() {}
    }

    static class Service extends Base {
        @NamedLock("job")
        List<String> work() {
            return HeldLock.current().orElseThrow().names();
        }

        @NamedLock("job")
        CompletableFuture<ClassLoader> loader() {
            return CompletableFuture.completedFuture(Thread.currentThread().getContextClassLoader());
        }
    }

    @Test
    void anInheritedFinalMethodIsWarnedOf(CapturedOutput output) {
        Apps.runner(Service.class)
                .run(context -> assertThat(output).contains("find every field null", "Base.inherited"));
    }

    @Test
    void aDecoratedRegistryLocksAnnotatedMethods() {
        try (NamedLockRegistry real = NamedLockRegistry.inMemory()) {
            Object decorator = Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {NamedLockRegistry.class},
                    (self, method, arguments) -> method.invoke(real, arguments));
            Apps.runner(Service.class)
                    .withBean(NamedLockRegistry.class, () -> (NamedLockRegistry) decorator)
                    .run(context ->
                            assertThat(context.getBean(Service.class).work()).containsExactly("job"));
        }
    }

    @Test
    void asyncMethodsHaveTheClassLoaderOfTheirOwnStart() {
        for (int start = 0; start < 2; start++) {
            ClassLoader loader = new ClassLoader(getClass().getClassLoader()) {};
            Apps.runner(Service.class)
                    .withClassLoader(loader)
                    .run(context -> assertThat(
                                    context.getBean(Service.class).loader().join())
                            .isSameAs(loader));
        }
    }
}
