package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.Databases;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.aop.framework.autoproxy.InfrastructureAdvisorAutoProxyCreator;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.authorization.AuthorizationDeniedException;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.Assert;

/** The lock among other advice, with and without AspectJ. */
@ExtendWith(OutputCaptureExtension.class)
public class AdviceOrderTest {
    @EnableAsync
    @EnableCaching
    @EnableMethodSecurity
    @EnableResilientMethods
    @EnableTransactionManagement
    @Import({Service.class, Databases.Notes.class, SimpleMeterRegistry.class})
    static class Everything {
        @Bean
        CacheManager caches() {
            return new ConcurrentMapCacheManager();
        }
    }

    /** Public, because a filtered class loader defines its proxy in another runtime package. */
    public static class Service {
        @Retryable(delay = 1)
        @NamedLock("job")
        @Transactional
        public void retried(Runnable work) {
            work.run();
        }

        @PreAuthorize("hasRole('ADMIN')")
        @NamedLock("job")
        public void secured() {}

        @Cacheable(cacheNames = "reports", key = "'one'")
        @NamedLock("job")
        public String cached(Supplier<String> work) {
            return work.get();
        }
    }

    @EnableTransactionManagement(order = 0)
    @Import(Databases.Notes.class)
    static class Reordered {
        @NamedLock("job")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void write(Runnable work) {
            work.run();
        }
    }

    @Aspect
    static class Audit {
        final List<String> calls = new CopyOnWriteArrayList<>();

        @Before("execution(* later())")
        void note(JoinPoint call) {
            calls.add(call.getSignature().getName());
        }
    }

    static class Later {
        @NamedLock("job")
        CompletableFuture<String> later() {
            return CompletableFuture.completedFuture("done");
        }
    }

    private static ApplicationContextRunner app(boolean aspectJ, Class<?> beans) {
        ApplicationContextRunner app = Apps.runner(beans);
        return aspectJ ? app : app.withClassLoader(new FilteredClassLoader("org.aspectj"));
    }

    @AfterEach
    void logOut() {
        SecurityContextHolder.clearContext();
    }

    @ParameterizedTest(name = "AspectJ: {0}")
    @ValueSource(booleans = {true, false})
    void theLockIsInsideRetryAndSecurityAndOutsideCaching(boolean aspectJ, CapturedOutput output) {
        app(aspectJ, Everything.class).run(context -> {
            Service service = context.getBean(Service.class);
            NamedLockRegistry locks = context.getBean(NamedLockRegistry.class);
            assertThat(
                            context.getBean(AopConfigUtils.AUTO_PROXY_CREATOR_BEAN_NAME)
                                    instanceof InfrastructureAdvisorAutoProxyCreator)
                    .isEqualTo(!aspectJ);
            aDeniedCallerNeverAsksForTheLock(service, context.getBean(MeterRegistry.class));
            eachAttemptTakesTheLockAnew(service);
            aWaiterFindsTheHoldersResultInTheCache(service, locks);
        });
        assertThat(output).doesNotContain("not eligible for getting processed");
    }

    private static void aDeniedCallerNeverAsksForTheLock(Service service, MeterRegistry meters) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("guest", "", "ROLE_GUEST"));
        assertThatThrownBy(service::secured).isInstanceOf(AuthorizationDeniedException.class);
        Timer acquired =
                meters.get("named.lock.wait").tag("outcome", "acquired").timer();
        assertThat(acquired.count()).isZero();
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("admin", "", "ROLE_ADMIN"));
        service.secured();
        assertThat(acquired.count()).isOne();
    }

    private static void eachAttemptTakesTheLockAnew(Service service) {
        List<Long> tokens = new ArrayList<>();
        service.retried(() -> {
            tokens.add(HeldLock.current().orElseThrow().token());
            Assert.state(tokens.size() == 3, "not yet");
        });
        assertThat(tokens).hasSize(3).doesNotHaveDuplicates();
    }

    private static void aWaiterFindsTheHoldersResultInTheCache(Service service, NamedLockRegistry locks) {
        List<CompletableFuture<String>> second = new ArrayList<>();
        service.cached(() -> {
            second.add(CompletableFuture.supplyAsync(() -> service.cached(() -> "computed twice")));
            Apps.awaitWaiters(locks, 1);
            return "computed once";
        });
        assertThat(second.get(0).join()).isEqualTo("computed once");
    }

    @Test
    void theLockOutlastsTheCommitOfATransactionThatIsOrderedOutsideIt() {
        Apps.runner(Reordered.class).run(context -> {
            NamedLockRegistry locks = context.getBean(NamedLockRegistry.class);
            List<String> atCommit = new ArrayList<>();
            context.getBean(Reordered.class)
                    .write(() -> Databases.afterCommit(() -> atCommit.addAll(Apps.held(locks))));
            assertThat(atCommit).containsExactly("job");
            assertThat(Apps.held(locks)).isEmpty();
        });
    }

    @Test
    void anAspectInsideTheLockWorksOnAnotherThread() {
        Apps.runner(Audit.class, Later.class).run(context -> {
            assertThat(context.getBean(Later.class).later().join()).isEqualTo("done");
            assertThat(context.getBean(Audit.class).calls).containsExactly("later");
        });
    }
}
