package io.namedlocks.spring.internal.declared;

import org.springframework.util.ClassUtils;

/** Which optional libraries the application has. A class that links one is touched only behind its flag. */
public final class OptionalLibraries {
    public static final boolean TRANSACTIONS = has("org.springframework.transaction.PlatformTransactionManager");
    public static final boolean HIBERNATE =
            has("org.springframework.orm.jpa.EntityManagerHolder") && has("org.hibernate.Session");
    public static final boolean REACTOR = has("reactor.core.publisher.Flux");
    public static final boolean COROUTINES =
            has("kotlinx.coroutines.reactor.MonoKt") && has("kotlin.reflect.full.KClasses");

    public static final boolean JDBC = has("org.springframework.jdbc.datasource.ConnectionHolder");
    public static final boolean HIKARI = JDBC && has("com.zaxxer.hikari.HikariDataSource");
    public static final boolean R2DBC = has("org.springframework.r2dbc.connection.ConnectionHolder");
    public static final boolean TESTS = has("org.springframework.test.context.transaction.TestTransaction");

    private OptionalLibraries() {}

    private static boolean has(String className) {
        return ClassUtils.isPresent(className, OptionalLibraries.class.getClassLoader());
    }
}
