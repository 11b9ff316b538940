package io.namedlocks.spring.internal.declared;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** Which optional libraries the application has. A class that links one is touched only behind its flag. */
public final class OptionalLibraries {
    /** The clients of servers that several instances may share. The first two are those of Redis. */
    public static final List<String> CLIENTS = List.of(
            "org.springframework.data.redis.connection.RedisConnectionFactory",
            "org.redisson.api.RedissonClient",
            "com.mongodb.client.MongoClient",
            "com.mongodb.reactivestreams.client.MongoClient",
            "com.datastax.oss.driver.api.core.CqlSession",
            "com.couchbase.client.java.Cluster",
            "org.neo4j.driver.Driver");

    private static final List<String> FLAGGED = new ArrayList<>();

    public static final boolean TRANSACTIONS = has("org.springframework.transaction.PlatformTransactionManager");
    public static final boolean HIBERNATE =
            has("org.springframework.orm.jpa.EntityManagerHolder", "org.hibernate.Session");
    public static final boolean REACTOR = has("reactor.core.publisher.Flux");
    public static final boolean COROUTINES = has("kotlinx.coroutines.reactor.MonoKt", "kotlin.reflect.full.KClasses");

    public static final boolean JDBC = has("org.springframework.jdbc.datasource.ConnectionHolder");
    public static final boolean HIKARI = has("com.zaxxer.hikari.HikariDataSource") && JDBC;
    public static final boolean R2DBC = has("org.springframework.r2dbc.connection.ConnectionHolder");
    public static final boolean TESTS = has("org.springframework.test.context.transaction.TestTransaction");

    private OptionalLibraries() {}

    /** The classes that this one names. */
    public static List<String> classNames() {
        return Stream.concat(CLIENTS.stream(), FLAGGED.stream()).toList();
    }

    private static boolean has(String... classNames) {
        FLAGGED.addAll(List.of(classNames));
        return Stream.of(classNames)
                .allMatch(name -> ClassUtils.isPresent(name, OptionalLibraries.class.getClassLoader()));
    }
}
