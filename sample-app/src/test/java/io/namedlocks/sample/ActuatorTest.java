package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.Round;
import io.namedlocks.spring.checks.PreLaunchChecks;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** The endpoint as an operator meets it, over HTTP. */
class ActuatorTest extends InSample {
    @Test
    void anOperatorFindsTheHolderAndEvictsIt() {
        HeldLock stuck = locks.request("stuck:a/b c")
                .owner("Importer.run")
                .acquireAsync()
                .join();
        CompletableFuture<HeldLock> next = locks.request(stuck.name()).acquireAsync();

        JsonNode lock = http.get("/actuator/namedlocks?prefix=stuck:").at("/locks/items/0");
        assertThat(lock.at("/held/0/owner").asString()).isEqualTo("Importer.run");
        assertThat(lock.get("waiting").asInt()).isOne();
        String evict = "/actuator/namedlocks/locks?name=stuck:a/b%20c";
        assertThat(http.send("DELETE", evict).statusCode()).isEqualTo(400);
        assertThat(http.ok("DELETE", evict + "&token=" + lock.at("/held/0/token"), ""))
                .isEqualTo("{\"evicted\":true}");

        assertThat(stuck.isHeld()).isFalse();
        next.join().close();
    }

    @Test
    void aStuckRoundIsListedAsRunningAndCanBeEvicted() {

        Round round = locks.round("stuck:round").every(Duration.ofHours(1));
        CompletableFuture<?> run = CompletableFuture.runAsync(() -> round.callIfDue(lock -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException evicted) {
                lock.checkHeld();
            }
            return "";
        }));
        await().until(() -> !http.get("/actuator/namedlocks/rounds?prefix=stuck:")
                .get("items")
                .isEmpty());
        JsonNode token = http.get("/actuator/namedlocks/running?prefix=stuck:").at("/items/0/held/0/token");
        http.ok("DELETE", "/actuator/namedlocks/running?name=stuck:round&token=" + token, "");
        assertThat(run)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .withCauseInstanceOf(LockLostException.class);
    }

    @Test
    void theNotificationRoundSucceeds() {
        await().until(() -> http.get("/actuator/namedlocks/rounds?prefix=job:notifications")
                .at("/items/0/lastSuccess")
                .isString());
    }

    @Test
    void badRequestsAreRefused() {
        assertThat(http.send("GET", "/actuator/namedlocks?limit=0").statusCode())
                .isEqualTo(400);
        assertThat(http.send("GET", "/actuator/namedlocks/nothing").statusCode())
                .isEqualTo(404);
    }

    @Test
    void theSampleHasNamespacesTransactionsAndExportedMeters(@Autowired PreLaunchChecks checks) {
        JsonNode report = http.get("/actuator/namedlocks/checks");
        assertThat(report.get("locks"))
                .hasSameSizeAs(checks.report().locks())
                .hasSize(3)
                .allSatisfy(lock -> {
                    assertThat(lock.at("/names/verdict").asString()).isEqualTo("PASS");
                    assertThat(lock.at("/retries/verdict").asString()).isEqualTo("PASS");
                    assertThat(lock.at("/meters/verdict").asString()).isEqualTo("PASS");
                });
    }
}
