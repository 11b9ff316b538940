package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockMode;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.support.Apps;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.AnnotatedBeanDefinitionReader;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.annotation.AliasFor;

/** Wherever the annotation is put and however the bean is proxied, the call is locked. */
class PlacementTest {
    private static String name() {
        return HeldLock.current().map(lock -> String.join(",", lock.names())).orElse("unlocked");
    }

    @Retention(RetentionPolicy.RUNTIME)
    @NamedLock(name = "meta", mode = LockMode.SHARED)
    @interface ReadLock {
        @AliasFor(annotation = NamedLock.class, attribute = "name")
        String value();
    }

    interface Store<T> {
        @NamedLock("store:#{#key}")
        String put(T key);

        String inherited(T key);

        String composed();

        @NamedLock("replaced")
        String overridden();

        @NamedLock("default")
        default String byDefault() {
            return name();
        }
    }

    @NamedLock("api:#{#key}")
    interface Api<T> {
        String call(T key);
    }

    abstract static class Base<T> implements Store<T> {
        @NamedLock("base:#{#key}")
        @Override
        public String inherited(T key) {
            return name();
        }
    }

    static class Bean extends Base<Long> implements Api<Long> {
        @Override
        public String put(Long renamed) {
            return name();
        }

        @Override
        public String call(Long renamed) {
            return name();
        }

        @ReadLock("composed")
        @Override
        public String composed() {
            return name() + " " + HeldLock.current().orElseThrow().mode();
        }

        @NamedLock("own")
        @Override
        public String overridden() {
            return name();
        }
    }

    static class Parent {
        public String inherited() {
            return name();
        }
    }

    @NamedLock("type")
    static class Whole extends Parent {
        String plain() {
            return name();
        }

        @NamedLock("method")
        String own() {
            return name();
        }

        @Override
        public String toString() {
            return name();
        }
    }

    @Lazy
    static class LazyWhole extends Whole {}

    @Scope(scopeName = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class ScopedWhole extends Whole {}

    @ParameterizedTest
    @CsvSource({
        "spring.aop.proxy-target-class=true,false",
        "spring.aop.proxy-target-class=false,true",
        "spring.aop.auto=false,true"
    })
    @SuppressWarnings("unchecked")
    void locksInterfaceGenericInheritedAndComposedDeclarations(String setting, boolean jdkProxy) {
        Apps.runner(Bean.class).withPropertyValues(setting).run(context -> {
            Store<Long> store = context.getBean(Store.class);
            assertThat(AopUtils.isJdkDynamicProxy(store)).isEqualTo(jdkProxy);
            assertThat(store.put(1L)).isEqualTo("store:1");
            assertThat(store.inherited(2L)).isEqualTo("base:2");
            assertThat(((Api<Long>) store).call(3L)).isEqualTo("api:3");
            assertThat(store.composed()).isEqualTo("composed SHARED");
            assertThat(store.overridden()).isEqualTo("own");
            assertThat(store.byDefault()).isEqualTo("default");
            assertThat(context.getBean(MethodCatalog.class).all(DeclaredLock.class))
                    .hasSize(6)
                    .noneMatch(context.getBean(MethodCatalog.class)::isTransactional);
        });
    }

    @ParameterizedTest
    @ValueSource(classes = {Whole.class, LazyWhole.class, ScopedWhole.class})
    void aClassAnnotationCoversEveryMethodWithoutItsOwn(Class<? extends Whole> type) {
        Apps.runner()
                .withInitializer(
                        context -> new AnnotatedBeanDefinitionReader((BeanDefinitionRegistry) context).register(type))
                .run(context -> {
                    Whole whole = context.getBean(Whole.class);
                    assertThat(whole.plain()).isEqualTo("type");
                    assertThat(whole.inherited()).isEqualTo("type");
                    assertThat(whole.own()).isEqualTo("method");
                    assertThat(whole).hasToString("unlocked");
                    assertThat(context.getBean(MethodCatalog.class).all(DeclaredLock.class))
                            .hasSize(3);
                });
    }
}
