package io.namedlocks.sample;

import io.namedlocks.testservers.JavaProcess;
import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.SqlServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The packaged sample in a JVM of its own, set up only through ordinary properties. */
record SampleProcess(JavaProcess process, Http http) implements AutoCloseable {
    static SampleProcess start(List<String> properties) {
        return start(properties, new Http(Ports.free()));
    }

    static SampleProcess start(List<String> properties, Http http) {
        return new SampleProcess(
                JavaProcess.jar(Path.of("target", "sample-app.jar"))
                        .args("--server.port=" + http.port())
                        .args(properties.stream()
                                .map(property -> "--" + property)
                                .toArray(String[]::new))
                        .start(),
                http);
    }

    /** The properties of a new database, and some more. */
    static List<String> onDatabase(SqlServer server, String... more) {
        return Stream.concat(
                        Stream.of(
                                "spring.datasource.url=" + server.jdbcUrl(server.createDatabase()),
                                "spring.datasource.username=" + server.user()),
                        Stream.of(more))
                .toList();
    }

    Http awaitHealthy() {
        process.awaitLine(line -> line.contains("Started SampleApplication"), Duration.ofMinutes(3));
        InSample.await()
                .until(
                        () -> http.send("GET", "/actuator/health").body(),
                        body -> Http.json(body).get("status").asString().equals("UP"));
        return http;
    }

    String node() {
        return "sample-" + http.port();
    }

    @Override
    public void close() {
        process.close();
    }
}
