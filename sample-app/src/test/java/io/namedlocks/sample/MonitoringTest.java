package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.testservers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MonitoringTest extends InSample {
    private static final Path MONITORING =
            Path.of("..", "docs", "monitoring").toAbsolutePath().normalize();
    private static final Path ALERTS = MONITORING.resolve("alerts.yml");

    @Test
    void everyAlertRulePassesItsPromtoolTest() throws IOException {
        Path tests = MONITORING.resolve("alerts.test.yml");
        assertThat(Programs.run(List.of(Programs.find("promtool").toString(), "test", "rules", tests.toString())))
                .contains("SUCCESS");
        assertThat(matches(tests, "(?<=alertname: )\\w+")).containsAll(matches(ALERTS, "(?<=alert: )\\w+"));
    }

    @Test
    void everyDashboardQueryHasDataAndALossRaisesItsAlert() throws IOException {
        Path dashboard = MONITORING.resolve("dashboard.json");
        List<String> queries = Http.json(Files.readString(dashboard)).findValuesAsString("expr");
        assertThat(queries).hasSizeGreaterThan(10);
        try (Prometheus prometheus = new Prometheus(http, ALERTS)) {
            for (String query : queries) {
                String filled =
                        query.replace("$job", "sample").replace("$name", ".*").replace("$__rate_interval", "1m");
                await().alias(query).until(() -> hasNumber(prometheus.query(filled)));
            }
            for (Path file : List.of(ALERTS, dashboard)) {
                assertThat(matches(file, "(named_lock|process)_\\w+"))
                        .allMatch(metric -> hasNumber(prometheus.query(metric)));
            }

            try (HeldLock lock =
                    locks.request("draft:301").label("draft:#{#id}").acquire()) {
                locks.evict(lock.name(), lock.token());
            }
            await().until(() -> hasNumber(prometheus.query(
                    "ALERTS{alertname='NamedLockWasLost', alertstate='firing', name='draft:#{#id}'}")));
            assertThat(prometheus.api("rules").findValuesAsString("health"))
                    .isNotEmpty()
                    .containsOnly("ok");
        }
    }

    private static boolean hasNumber(JsonNode result) {
        return result.valueStream()
                .anyMatch(series -> !series.at("/value/1").asString().equals("NaN"));
    }

    private static List<String> matches(Path file, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }
}
