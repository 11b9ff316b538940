package io.namedlocks.spring.selfcalls;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.spring.support.Apps;
import io.namedlocks.store.StoreSetupException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.OverridingClassLoader;

class SelfInvocationTest {
    static Stream<Class<?>> unsafe() {
        return beansIn(UnsafeCalls.class);
    }

    static Stream<Class<?>> safe() {
        return beansIn(SafeCalls.class);
    }

    private static Stream<Class<?>> beansIn(Class<?> examples) {
        return Stream.of(examples.getDeclaredClasses()).filter(type -> !Modifier.isAbstract(type.getModifiers()));
    }

    @ParameterizedTest
    @MethodSource("unsafe")
    void aCallThatMayMissItsLockStopsTheStartUp(Class<?> bean) {
        assertThat(problemOf(withRounds(bean)).lines().filter(line -> line.contains(" without its lock ")))
                .singleElement()
                .asString()
                .contains(bean.getAnnotation(UnsafeCalls.Because.class).value());
    }

    @ParameterizedTest
    @MethodSource("safe")
    void aCallThatIsSureOfItsLockIsLetThrough(Class<?> bean) {
        withRounds(bean).run(context -> assertThat(context).hasSingleBean(bean));
    }

    @Test
    void theFailureNamesCallerCalleeLineLockAndMend() {
        assertThat(problemOf(Apps.runner(UnsafeCalls.FromAPlainMethod.class)))
                .containsPattern("FromAPlainMethod.run\\(long\\) calls Base.update\\(long\\) at UnsafeCalls.java:\\d+ ")
                .contains("draft:#{#draftId}", "@Lazy", "@AllowSelfInvocation");
    }

    @Test
    void lazyAndPrototypeBeansAreCheckedAtStartUpToo() {
        Class<?> bean = UnsafeCalls.FromAPlainMethod.class;
        assertThat(problemOf(Apps.runner()
                        .withBean(
                                UnsafeCalls.FromAPlainMethod.class,
                                UnsafeCalls.FromAPlainMethod::new,
                                definition -> definition.setLazyInit(true))))
                .contains(bean.getName());
        assertThat(problemOf(Apps.runner()
                        .withBean(
                                UnsafeCalls.FromAPlainMethod.class,
                                UnsafeCalls.FromAPlainMethod::new,
                                definition -> definition.setScope(BeanDefinition.SCOPE_PROTOTYPE))))
                .contains(bean.getName());
    }

    @Test
    void theClassFilesOfAJdkThatIsNewerThanAsmAreRead() throws Exception {
        ClassLoader future = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String className) {
                return className.startsWith(Base.class.getPackageName());
            }

            @Override
            public InputStream getResourceAsStream(String name) {
                if (!name.contains("/selfcalls/")) {
                    return super.getResourceAsStream(name);
                }
                try (InputStream in = super.getResourceAsStream(name)) {
                    byte[] file = in.readAllBytes();
                    file[7] = 99;
                    return new ByteArrayInputStream(file);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        Class<?> bean = future.loadClass(UnsafeCalls.FromAPlainMethod.class.getName());

        assertThat(problemOf(Apps.runner().withClassLoader(future).withBean(bean)))
                .contains("calls Base.update(long)");
    }

    public static class Plain {}

    @Test
    void amongTwoThousandBeansOnlyTheClassesWithLocksAreReadAndEachOnce() throws Exception {
        List<String> read = new CopyOnWriteArrayList<>();
        ClassLoader recording = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String className) {
                return className.startsWith(Base.class.getPackageName());
            }

            @Override
            public URL getResource(String name) {
                read.add(name.substring(name.lastIndexOf('/') + 1));
                return super.getResource(name);
            }
        };
        Class<?> plain = recording.loadClass(Plain.class.getName());
        Class<?> locked = recording.loadClass(Base.class.getName());
        ApplicationContextRunner runner = Apps.runner().withClassLoader(recording);
        for (int i = 0; i < 2000; i++) {
            Class<?> type = i % 100 == 0 ? locked : plain;
            runner = runner.withBean("bean" + i, type);
        }
        runner.run(context -> assertThat(context.getBeansOfType(locked)).hasSize(20));
        assertThat(read).containsOnlyOnce("Base.class").noneMatch(name -> name.contains("Plain"));
    }

    private static ApplicationContextRunner withRounds(Class<?> bean) {
        return Apps.runner(bean);
    }

    private static String problemOf(ApplicationContextRunner runner) {
        StringBuilder problem = new StringBuilder();
        runner.run(context -> {
            assertThat(context).hasFailed();
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure());
            assertThat(cause).isInstanceOf(StoreSetupException.class);
            problem.append(cause.getMessage());
        });
        return problem.toString();
    }
}
