package io.namedlocks.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.support.Apps;
import jakarta.annotation.PostConstruct;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import kotlin.coroutines.Continuation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each of these beans stops the start-up, with an analysis that names its method {@code work} and the fix. */
@SuppressWarnings("unused") // the methods are there to be refused
class BadDeclarationsTest {
    static class Unparsable {
        @NamedLock("a:#{#id +}")
        void work(long id) {}
    }

    static class Unclosed {
        @NamedLock("a:#{#id")
        void work(long id) {}
    }

    static class UnknownParameter {
        @NamedLock("a:#{#idd.x}")
        void work(long id) {}
    }

    static class PositionTooHigh {
        @NamedLock("a:#{#p1}")
        void work(long id) {}
    }

    static class BareWord {
        @NamedLock("a:#{id}")
        void work(long id) {}
    }

    static class NoBraces {
        @NamedLock("a:#id")
        void work(long id) {}
    }

    static class UnsetProperty {
        @NamedLock("a:${id}")
        void work(long id) {}
    }

    static class NoName {
        @NamedLock
        void work() {}
    }

    static class TwoNames {
        @NamedLock(name = "a", value = "b")
        void work() {}
    }

    static class ReservedName {
        @NamedLock("-a:#{#id}")
        void work(long id) {}
    }

    static class BadTimeout {
        @NamedLock(name = "a", timeout = "5 seconds")
        void work() {}
    }

    static class ZeroTimeout {
        @NamedLock(name = "a", timeout = "0s")
        void work() {}
    }

    static class NegativeMaxHold {
        @NamedLock(name = "a", maxHold = "-1s")
        void work() {}
    }

    static class ZeroPermits {
        @NamedLock(name = "a", permits = "0")
        void work() {}
    }

    static class PermitsByArgument {
        @NamedLock(name = "a", permits = "#{#limit}")
        void work(int limit) {}
    }

    static class BlankPermits {
        @NamedLock(name = "a", permits = "${unset:}")
        void work() {}
    }

    static class NegativeMaxWaiters {
        @NamedLock(name = "a", maxWaiters = "-1")
        void work() {}
    }

    static class Disagreeing {
        @NamedLock(name = "a", ifAvailable = true)
        @NamedLock("b")
        void work() {}
    }

    static class Private {
        @NamedLock("a")
        private void work() {}
    }

    static class Final {
        @NamedLock("a")
        final void work() {}
    }

    static class Static {
        @NamedLock("a")
        static void work() {}
    }

    static class AtConstruction {
        @PostConstruct
        @NamedLock("a")
        void work() {}
    }

    /** These tests run without Kotlin's reflection library. */
    static class Suspending {
        @NamedLock("a")
        Object work(Continuation<String> continuation) {
            return "";
        }
    }

    static class LazyStream {
        @NamedLock("a")
        Stream<String> work() {
            return Stream.empty();
        }
    }

    static class PlainFuture {
        @NamedLock("a")
        Future<String> work() {
            return new CompletableFuture<>();
        }
    }

    static class Task {
        @NamedLock("a")
        Callable<String> work() {
            return () -> "";
        }
    }

    static class WrappedFlux {
        @NamedLock("a")
        Mono<ResponseEntity<Flux<String>>> work() {
            return Mono.empty();
        }
    }

    static final class FinalClass {
        @NamedLock("a")
        void work() {}
    }

    @Lazy
    static class LazyBean {
        @NamedLock("a:#{#nobody}")
        void work() {}
    }

    @NamedLock("a:#{#id}")
    static class WholeType {
        void fits(long id) {}

        void work() {}
    }

    static class Early {
        @NamedLock("a")
        void work() {}
    }

    /** An ordered post-processor is made, with what it needs, before the one that makes proxies is at work. */
    @Import(Early.class)
    record NeedsEarly(Early early) implements BeanPostProcessor, Ordered {
        @Override
        public int getOrder() {
            return 0;
        }
    }

    static class InitMethod {
        @Bean(initMethod = "work")
        Early early() {
            return new Early();
        }
    }

    static class NotInTheInterface implements Runnable {
        @Override
        public void run() {}

        @NamedLock("a")
        public void work() {}
    }

    @EnableTransactionManagement(order = 0)
    static class StageOutsideItsTransaction {
        @NamedLock("a")
        @Transactional
        CompletableFuture<String> work() {
            return new CompletableFuture<>();
        }
    }

    static class FactoryMethod {
        @Bean
        @NamedLock("seed")
        ApplicationRunner work() {
            return arguments -> {};
        }
    }

    static class Setter {
        @Autowired
        @NamedLock("seed")
        void work(Environment environment) {}
    }

    static class CacheKey {
        @NamedLock("'draft:' + #root.args[0]")
        void work(long id) {}
    }

    static class MistypedCacheKey {
        @NamedLock("draft:#command.id")
        void work(long id) {}
    }

    static class CacheKeyFromABean {
        @NamedLock("@tenants.current()")
        void work() {}
    }

    static class UnstableType {
        @NamedLock("search:#{#filter}")
        void work(Map<String, String> filter) {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(FactoryMethod.class, "a @Bean method", "NamedLockRegistry"),
                arguments(Setter.class, "lifecycle callback", "NamedLockRegistry"),
                arguments(CacheKey.class, "plain text", "#{#root}"),
                arguments(MistypedCacheKey.class, "plain text", "#{'#general'}"),
                arguments(CacheKeyFromABean.class, "plain text", "#{@tenants.current()}"),
                arguments(UnstableType.class, "a Map, whose text depends on its order", "draft:#{#id}"),
                arguments(Unparsable.class, "is not valid", "draft:#{#id}"),
                arguments(Unclosed.class, "is not valid", "draft:#{#id}"),
                arguments(UnknownParameter.class, "#idd, which is not a parameter", "Use one of #id"),
                arguments(PositionTooHigh.class, "#p1", "Use one of #id"),
                arguments(BareWord.class, "bare word", "Write #id"),
                arguments(NoBraces.class, "plain text", "#{#id}"),
                arguments(UnsetProperty.class, "property that is not set", "#{#id}"),
                arguments(NoName.class, "no name", "name ="),
                arguments(TwoNames.class, "not valid", "either name or value"),
                arguments(ReservedName.class, "reserved", "draft:#{#id}"),
                arguments(BadTimeout.class, "timeout '5 seconds'", "PT5S"),
                arguments(ZeroTimeout.class, "not a positive", "ifAvailable"),
                arguments(NegativeMaxHold.class, "maxHold", "PT5S"),
                arguments(ZeroPermits.class, "permits '0'", "Write a number"),
                arguments(PermitsByArgument.class, "permits '#{#limit}'", "can't depend on the arguments"),
                arguments(BlankPermits.class, "permits ''", "${property}"),
                arguments(NegativeMaxWaiters.class, "maxWaiters '-1'", "Write a number"),
                arguments(Disagreeing.class, "differ in ifAvailable", "the same"),
                arguments(Private.class, "it is private", "public"),
                arguments(Final.class, "it is final", "not final"),
                arguments(Static.class, "it is static", "instance method"),
                arguments(AtConstruction.class, "lifecycle callback", "ApplicationReadyEvent"),
                arguments(Suspending.class, "coroutine", "kotlin-reflect"),
                arguments(LazyStream.class, "Stream", "List"),
                arguments(PlainFuture.class, "Future", "CompletionStage"),
                arguments(Task.class, "Callable", "finished result"),
                arguments(WrappedFlux.class, "after the lock is released", "finished result"),
                arguments(FinalClass.class, "class is final", "Take final off"),
                arguments(LazyBean.class, "#nobody", "no parameters"),
                arguments(WholeType.class, "#id", "annotation is on the type"),
                arguments(NeedsEarly.class, "was not proxied", "@Lazy"),
                arguments(InitMethod.class, "lifecycle callback", "NamedLockRegistry"),
                arguments(StageOutsideItsTransaction.class, "ordered outside", "@EnableTransactionManagement"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void stopsTheStartUp(Class<?> bean, String problem, String action) {
        Analyses.assertFails(Apps.runner(bean), action, ".work(", problem);
    }

    @Test
    void refusesAMethodThatAJdkProxyHides() {
        Analyses.assertFails(
                Apps.runner(NotInTheInterface.class).withPropertyValues("spring.aop.proxy-target-class=false"),
                "proxy-target-class=true",
                ".work(",
                "JDK proxy");
    }

    @Test
    void asksForParameterNamesWhereTheyWereNotCompiledIn(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Nameless.java"), """
                public class Nameless {
                    @io.namedlocks.spring.NamedLock("a:#{#id}") public void work(long id) {}
                }""");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Analyses.assertFails(
                    Apps.runner(loader.loadClass("Nameless")),
                    "-parameters",
                    "Nameless.work(long)",
                    "without parameter names");
        }
    }
}
