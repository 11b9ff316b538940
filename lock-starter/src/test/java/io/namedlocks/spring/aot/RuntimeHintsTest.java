package io.namedlocks.spring.aot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import io.namedlocks.spring.selfcalls.UnsafeCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.javapoet.ClassName;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.ClassUtils;

class RuntimeHintsTest {
    private static final RuntimeHints HINTS = process(Orders.class);

    public record Customer(String code, String secret) {}

    public record Line(String sku) {}

    public record Order(Customer customer, List<Line> lines) {}

    public static class Tenants {
        public String getCurrent() {
            return "tenant";
        }
    }

    public static class Orders {
        @NamedLock("#{@tenants.current}:#{#order.customer.code}:#{#order.lines.![sku]}")
        public void place(Order order) {}

        @NamedLock("#{T(java.util.UUID).fromString(#id)}")
        public void cancel(String id) {}
    }

    private static RuntimeHints process(Class<?> bean) {
        try (var context = new AnnotationConfigApplicationContext()) {
            context.register(NamedLocksAutoConfiguration.class, bean);
            context.registerBean("tenants", Tenants.class);
            var generation = new DefaultGenerationContext(
                    new NameGenerator(ClassName.get(RuntimeHintsTest.class)), new InMemoryGeneratedFiles());
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
            return generation.getRuntimeHints();
        }
    }

    @Test
    void everyScriptAndSchemaOfTheStoresIsKept() throws IOException {
        int seen = 0;
        for (Resource file :
                new PathMatchingResourcePatternResolver().getResources("classpath*:io/namedlocks/store/**/*.*")) {
            String url = file.getURL().toString();
            if (!url.endsWith(".class")) {
                assertThat(resource().forResource(url.substring(url.lastIndexOf("io/namedlocks/"))))
                        .as(url)
                        .accepts(HINTS);
                seen++;
            }
        }
        assertThat(seen).isGreaterThan(10);
    }

    @Test
    void whatAnExpressionCallsIsKeptAndOtherMembersAreNot() {
        assertThat(reflection().onMethodInvocation(Order.class, "customer")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(Customer.class, "code")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(Line.class, "sku")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(Tenants.class, "getCurrent")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(UUID.class, "fromString")).accepts(HINTS);
        assertThat(reflection().onMethodInvocation(Customer.class, "secret")).rejects(HINTS);
    }

    @Test
    void whatTheStarterLooksUpByNameIsKept() {
        assertThat(reflection().onType(PlatformTransactionManager.class)).accepts(HINTS);
        assertThat(reflection().onFieldAccess(LettuceConnectionFactory.class, "configuration"))
                .accepts(HINTS);
    }

    /** Goes by the class names that stand as text in the sources that test for a class's presence. */
    @Test
    void everyClassWhosePresenceIsTestedIsKept() throws IOException {
        List<String> tested = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String source = Files.readString(file);
                if (source.contains("ClassUtils.isPresent(")) {
                    Pattern.compile("\"([a-z0-9.]+\\.[A-Z]\\w+)\"")
                            .matcher(source)
                            .results()
                            .forEach(name -> tested.add(name.group(1)));
                }
            }
        }
        assertThat(tested)
                .filteredOn(name -> ClassUtils.isPresent(name, null))
                .hasSizeGreaterThan(10)
                .allMatch(name -> reflection().onType(TypeReference.of(name)).test(HINTS));
    }

    @Test
    void selfInvocationFailsTheBuild() {
        assertThatThrownBy(() -> process(UnsafeCalls.FromAPlainMethod.class))
                .hasStackTraceContaining("without its lock");
    }
}
