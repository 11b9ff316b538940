package io.namedlocks.spring.internal.aot;

import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** The stores' scripts and schema, and what this library looks up by name in others. */
final class LibraryHints implements RuntimeHintsRegistrar {
    /**
     * The classes whose presence turns something on, besides the {@link OptionalLibraries}. One that an image hid would turn it off
     * without a word.
     */
    private static final List<String> DETECTED = List.of(
            "io.lettuce.core.RedisClient",
            "io.r2dbc.spi.ConnectionFactory",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails",
            "org.springframework.boot.jdbc.DataSourceBuilder",
            "org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint",
            "org.springframework.boot.micrometer.metrics.export.prometheus.PrometheusPushGatewayManager");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources()
                .registerPattern("io/namedlocks/store/redis/*.lua")
                .registerPattern("io/namedlocks/store/jdbc/*.sql");
        Stream.concat(DETECTED.stream(), OptionalLibraries.classNames().stream())
                .forEach(name -> hints.reflection().registerTypeIfPresent(loader, name));
        hints.reflection()
                .registerTypeIfPresent(
                        loader,
                        "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory",
                        type -> type.withField("configuration"))
                .registerTypeIfPresent(
                        loader, "org.postgresql.core.QueryExecutorBase", type -> type.withField("pgStream"));
    }
}
