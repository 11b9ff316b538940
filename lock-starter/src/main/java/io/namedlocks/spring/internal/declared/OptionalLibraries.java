package io.namedlocks.spring.internal.declared;

import org.springframework.util.ClassUtils;

/** Which optional libraries the application has. A class that links one is touched only behind its flag. */
public final class OptionalLibraries {
    public static final boolean TRANSACTIONS = has("org.springframework.transaction.PlatformTransactionManager");
    public static final boolean HIBERNATE =
            has("org.springframework.orm.jpa.EntityManagerHolder") && has("org.hibernate.Session");
    public static final boolean REACTOR = has("reactor.core.publisher.Flux");

    private OptionalLibraries() {}

    private static boolean has(String className) {
        return ClassUtils.isPresent(className, OptionalLibraries.class.getClassLoader());
    }
}
