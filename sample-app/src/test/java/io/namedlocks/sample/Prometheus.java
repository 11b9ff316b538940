package io.namedlocks.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.namedlocks.testservers.Programs;
import io.namedlocks.testservers.ServerProcess;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A Prometheus server that scrapes one sample, often, and evaluates a file of rules. */
final class Prometheus extends ServerProcess {
    Prometheus(Http sample, Path rules) throws IOException {
        super("prometheus");
        Files.writeString(
                directory().resolve("prometheus.yml"), """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs:
                  - job_name: sample
                    metrics_path: /actuator/prometheus
                    static_configs: [{targets: ['%s:%d']}]
                """.formatted(rules.toAbsolutePath(), host(), sample.port()));
        start();
    }

    JsonNode api(String path) {
        return new Http(port()).get("/api/v1/" + path).get("data");
    }

    JsonNode query(String expression) {
        return api("query?query=" + URLEncoder.encode(expression, UTF_8)).get("result");
    }

    @Override
    protected List<String> command() {
        return List.of(
                Programs.find("prometheus").toString(),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=" + host() + ":" + port());
    }

    @Override
    protected boolean isReady() {
        return new Http(port()).send("GET", "/-/ready").statusCode() == 200;
    }
}
