package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.namedlocks.spring.checks.Finding;
import io.namedlocks.spring.checks.Verdict;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;

/** The fourth check: it looks for the meters in the registries, since a filter may have denied them. */
final class MeterCheck {
    private static final List<String> METERS = List.of("named.lock.wait", "named.lock.skipped", "named.lock.hold");

    private final List<MeterRegistry> registries;
    private final boolean prometheusServed;

    MeterCheck(ListableBeanFactory beans) {
        registries = beans.getBeanProvider(MeterRegistry.class).stream()
                .flatMap(MeterCheck::members)
                .distinct()
                .toList();
        prometheusServed = hasBean(
                        beans,
                        "org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint")
                || hasBean(
                        beans,
                        "org.springframework.boot.micrometer.metrics.export.prometheus.PrometheusPushGatewayManager");
    }

    Finding judge(String label) {
        if (registries.isEmpty()) {
            return new Finding(
                    Verdict.FAIL,
                    "There is no MeterRegistry. Add spring-boot-starter-actuator and a registry such as"
                            + " micrometer-registry-prometheus.");
        }
        List<MeterRegistry> recording = registries.stream()
                .filter(registry -> METERS.stream()
                        .allMatch(
                                meter -> registry.find(meter).tag("name", label).meter() != null))
                .toList();
        if (recording.isEmpty()) {
            return new Finding(
                    Verdict.FAIL,
                    "No registry has all of " + String.join(", ", METERS)
                            + " for this name. Look for a MeterFilter, or for management.metrics.enable.");
        }
        List<MeterRegistry> exporting = recording.stream().filter(this::exports).toList();
        return exporting.isEmpty()
                ? new Finding(
                        Verdict.WARN,
                        "Recorded in " + namesOf(recording) + ", but not seen to be exported. Add a monitoring"
                                + " system's registry; for Prometheus, also expose the prometheus endpoint.")
                : new Finding(Verdict.PASS, "Waits, skips and holds are exported by " + namesOf(exporting) + ".");
    }

    private boolean exports(MeterRegistry registry) {
        return !(registry instanceof SimpleMeterRegistry)
                && (prometheusServed || !registry.getClass().getSimpleName().equals("PrometheusMeterRegistry"));
    }

    private static Stream<MeterRegistry> members(MeterRegistry registry) {
        return registry instanceof CompositeMeterRegistry composite
                ? composite.getRegistries().stream().flatMap(MeterCheck::members)
                : Stream.of(registry);
    }

    private static String namesOf(List<MeterRegistry> registries) {
        return registries.stream()
                .map(registry -> ClassUtils.getShortName(registry.getClass()))
                .collect(Collectors.joining(", "));
    }

    private static boolean hasBean(ListableBeanFactory beans, String type) {
        return ClassUtils.isPresent(type, null)
                && beans.getBeanNamesForType(ClassUtils.resolveClassName(type, null), false, false).length > 0;
    }
}
