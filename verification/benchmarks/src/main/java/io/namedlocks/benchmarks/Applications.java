package io.namedlocks.benchmarks;

import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Real Boot applications with Actuator, its simple meter registry and an embedded database. */
public final class Applications {
    private Applications() {}

    @EnableAutoConfiguration
    static class Defaults {}

    /** An application with these beans, ready to run. */
    public static SpringApplicationBuilder of(Class<?>... beans) {
        return new SpringApplicationBuilder(Defaults.class)
                .sources(beans)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties("logging.level.root=error", "management.health.redis.enabled=false");
    }
}
