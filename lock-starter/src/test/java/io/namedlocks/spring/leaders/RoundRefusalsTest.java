package io.namedlocks.spring.leaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.spring.LeaderRound;
import io.namedlocks.store.StoreSetupException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Lazy;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Scheduled;

/** A round that can't keep its promise stops the start-up. */
@SuppressWarnings("UnusedMethod") // found by their annotations
class RoundRefusalsTest {
    @Lazy
    static class NoPeriod {
        @LeaderRound(name = "job")
        public void job() {}
    }

    static class OneTime {
        @Scheduled(initialDelay = 5)
        @LeaderRound(name = "job")
        public void job() {}
    }

    static class NeverFires {
        @Scheduled(cron = "0 0 0 30 2 *")
        @LeaderRound(name = "job")
        public void job() {}
    }

    static class MissingProperty {
        @LeaderRound(name = "job", period = "${absent}")
        public void job() {}
    }

    static class BadPeriod {
        @LeaderRound(name = "job", period = "soon")
        public void job() {}
    }

    static class EndlessPeriod {
        @LeaderRound(name = "job", period = "forever")
        public void job() {}
    }

    static class NoName {
        @LeaderRound(name = "", period = "1m")
        public void job() {}
    }

    static class NameWithExpression {
        @LeaderRound(name = "job:#{#tenant}", period = "1m")
        public void job(long id) {}
    }

    static class SharedName {
        @LeaderRound(name = "job", period = "1m")
        public void job() {}

        @LeaderRound(name = "job", period = "2m")
        public void job(int other) {}
    }

    static class Private {
        @Scheduled(fixedRate = 1000)
        @LeaderRound(name = "job")
        private void job() {}
    }

    static class Counting {
        @Scheduled(fixedRate = 1000)
        @LeaderRound(name = "job")
        public int job() {
            return 1;
        }
    }

    static class LazyResult {
        @LeaderRound(name = "job", period = "1m")
        public Stream<String> job() {
            return Stream.empty();
        }
    }

    static class Retried {
        @Retryable
        @LeaderRound(name = "job", period = "1m")
        public void job() {}
    }

    static class Circular {
        @Autowired
        Circular self;

        @Scheduled(fixedRate = 1000)
        @LeaderRound(name = "job")
        public void job() {}
    }

    static class Unproxied implements org.aopalliance.aop.Advice, BeanPostProcessor {
        @LeaderRound(name = "job", period = "1m")
        public void job() {}
    }

    static Stream<Arguments> declarations() {
        return Stream.of(
                Arguments.of(NoPeriod.class, "no period follows"),
                Arguments.of(OneTime.class, "no period follows"),
                Arguments.of(NeverFires.class, "never fires"),
                Arguments.of(MissingProperty.class, "${absent}"),
                Arguments.of(BadPeriod.class, "'soon' is not a positive duration"),
                Arguments.of(EndlessPeriod.class, "a period must be from"),
                Arguments.of(NoName.class, "it has no name"),
                Arguments.of(NameWithExpression.class, "#tenant, which is not a parameter"),
                Arguments.of(SharedName.class, "its own name"),
                Arguments.of(Private.class, "it is private"),
                Arguments.of(Counting.class, "no value for a skipped round"),
                Arguments.of(LazyResult.class, "whose work would go on"),
                Arguments.of(Retried.class, "@Retryable"),
                Arguments.of(Circular.class, "circular reference"),
                Arguments.of(Unproxied.class, "was not proxied"));
    }

    @ParameterizedTest
    @MethodSource("declarations")
    void theFailureNamesTheMethodAndTheCause(Class<?> bean, String cause) {
        LeaderApps.runner(bean)
                .withAllowCircularReferences(true)
                .run(context -> assertThat(
                                Stream.iterate(context.getStartupFailure(), next -> next != null, Throwable::getCause))
                        .filteredOn(StoreSetupException.class::isInstance)
                        .singleElement()
                        .satisfies(failure -> assertThat(failure)
                                .hasMessageContainingAll("@LeaderRound", bean.getSimpleName() + ".job(", cause)));
    }
}
