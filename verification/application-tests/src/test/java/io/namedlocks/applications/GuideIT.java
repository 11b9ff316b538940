package io.namedlocks.applications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.namedlocks.testservers.JavaProcess;
import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.PostgresServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The guide's steps, on an application that is made of its code blocks and a main class. */
class GuideIT {
    private final PostgresServer postgres = PostgresServer.shared();
    private final String database = postgres.createDatabase();
    private final HttpClient http = HttpClient.newHttpClient();
    private final int one = Ports.free();
    private final int two = Ports.free();

    @Test
    void twoInstancesTakeTurnsShowTheQueueAndOutliveEachOther() throws IOException {
        postgres.execute(database, Page.GUIDE.firstBlock("sql"));
        try (JavaProcess first = start("one", one);
                JavaProcess second = start("two", two)) {
            first.awaitLine("Started BankApplication");
            second.awaitLine("Started BankApplication");
            assertThat(first.output()).contains("Named locks use the jdbc store, in namespace 'bank', as node 'one'.");

            List<CompletableFuture<String>> deposits = IntStream.range(0, 40)
                    .mapToObj(i -> deposit(i % 2 == 0 ? one : two, 0))
                    .toList();
            assertThat(deposits)
                    .map(CompletableFuture::join)
                    .doesNotHaveDuplicates()
                    .contains("balance 40\n");
            awaitAnswer(two, "metrics/named.lock.wait?tag=outcome:acquired", "\"value\":20.0");

            CompletableFuture<String> slow = deposit(one, 600);
            awaitAnswer(one, "metrics/named.lock.wait?tag=outcome:acquired", "\"value\":21.0");
            CompletableFuture<String> waiting = deposit(two, 0);
            awaitAnswer(two, "namedlocks/locks", "\"waiting\":1");
            awaitAnswer(two, "namedlocks/locks", "\"node\":\"one\",\"owner\":\"Accounts.deposit\"");

            first.kill();
            assertThat(waiting.join()).isEqualTo("balance 41\n");
            assertThat(slow).isCompletedExceptionally();
        }
    }

    private JavaProcess start(String node, int port) {
        return JavaProcess.jar(Workshop.shared().jar(Application.BANK))
                .args("--server.address=" + Ports.HOST, "--server.port=" + port, "--named-locks.node-name=" + node)
                .args("--spring.datasource.url=" + postgres.jdbcUrl(database))
                .args("--spring.datasource.username=" + postgres.user(), "--named-locks.lease=5s")
                .args("--logging.pattern.console=%m%n")
                .start();
    }

    private CompletableFuture<String> deposit(int port, int seconds) {
        return send("POST", port, "/accounts/1/deposits?cents=1&seconds=" + seconds);
    }

    private void awaitAnswer(int port, String endpoint, String part) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(
                                send("GET", port, "/actuator/" + endpoint).join())
                        .contains(part));
    }

    private CompletableFuture<String> send(String method, int port, String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + Ports.HOST + ":" + port + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(HttpResponse::body);
    }
}
