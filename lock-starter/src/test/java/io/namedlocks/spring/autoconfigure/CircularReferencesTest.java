package io.namedlocks.spring.autoconfigure;

import static io.namedlocks.spring.support.Apps.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.support.Apps;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Lazy;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

class CircularReferencesTest {
    @EnableScheduling
    static class Job {
        static volatile CompletableFuture<Boolean> locked = new CompletableFuture<>();

        @Scheduled(initialDelay = 0)
        @NamedLock("job")
        void work() {
            locked.complete(HeldLock.current().isPresent());
        }
    }

    static class CircularJob extends Job {
        @Autowired
        Job self;
    }

    static class LazyJob extends Job {
        @Autowired
        @Lazy
        Job self;
    }

    /** Declared as {@code @JmsListener} is. */
    @MessageMapping
    @Retention(RetentionPolicy.RUNTIME)
    @interface QueueListener {}

    static class CircularListener {
        @Autowired
        CircularListener self;

        @QueueListener
        @NamedLock("job")
        void work() {}
    }

    static class CircularService {
        @Autowired
        CircularService self;

        @NamedLock("job")
        boolean isLocked() {
            return HeldLock.current().isPresent();
        }
    }

    private static ApplicationContextRunner app(Class<?> bean) {
        return Apps.runner(bean).withAllowCircularReferences(true);
    }

    @ParameterizedTest
    @ValueSource(classes = {CircularJob.class, CircularListener.class})
    void refusesAMethodThatSpringWouldCallPastTheProxy(Class<?> bean) {
        Analyses.assertFails(app(bean), "@Lazy", ".work(", "circular reference");
    }

    @Test
    void aScheduleIsLockedOnceTheReferenceIsLazy() {
        Job.locked = new CompletableFuture<>();
        app(LazyJob.class)
                .run(context -> assertThat(Job.locked).succeedsWithin(PATIENCE).isEqualTo(true));
    }

    @Test
    void anOrdinaryMethodIsLockedInACycle() {
        app(CircularService.class)
                .run(context -> assertThat(
                                context.getBean(CircularService.class).isLocked())
                        .isTrue());
    }
}
