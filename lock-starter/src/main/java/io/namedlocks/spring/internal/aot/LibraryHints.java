package io.namedlocks.spring.internal.aot;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** The stores' scripts and schema, and what this library looks up by name in others. */
final class LibraryHints implements RuntimeHintsRegistrar {
    /** The classes whose presence turns something on. One that an image hid would turn it off without a word. */
    private static final List<String> DETECTED = List.of(
            "com.zaxxer.hikari.HikariDataSource",
            "io.lettuce.core.RedisClient",
            "org.hibernate.Session",
            "org.springframework.boot.jdbc.DataSourceBuilder",
            "org.springframework.data.redis.connection.RedisConnectionFactory",
            "org.springframework.jdbc.datasource.ConnectionHolder",
            "org.springframework.orm.jpa.EntityManagerHolder",
            "org.springframework.r2dbc.connection.ConnectionHolder",
            "org.springframework.transaction.PlatformTransactionManager",
            "reactor.core.publisher.Flux");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources()
                .registerPattern("io/namedlocks/store/redis/*.lua")
                .registerPattern("io/namedlocks/store/jdbc/*.sql");
        DETECTED.forEach(name -> hints.reflection().registerTypeIfPresent(loader, name));
        hints.reflection()
                .registerTypeIfPresent(
                        loader,
                        "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory",
                        type -> type.withField("configuration"))
                .registerTypeIfPresent(
                        loader, "org.postgresql.core.QueryExecutorBase", type -> type.withField("pgStream"));
    }
}
