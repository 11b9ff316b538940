package io.namedlocks.sample;

import static io.namedlocks.sample.InSample.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TwoProcessesIT {
    @Test
    void withLocksOnRedisNoAppendIsLostAndHealthFollowsTheStore() throws Exception {
        try (RedisServer redis = RedisServer.started()) {
            List<String> properties = SampleProcess.onDatabase(
                    PostgresServer.shared(),
                    "named-locks.store=redis",
                    "named-locks.lease=8s",
                    "spring.data.redis.url=" + redis.uri());
            try (SampleProcess one = SampleProcess.start(properties);
                    SampleProcess two = SampleProcess.start(properties)) {
                assertNoAppendIsLost(one.awaitHealthy(), two.awaitHealthy());

                redis.freeze();
                await().until(() -> one.http().send("GET", "/actuator/health").statusCode() == 503);
                JsonNode overview = one.http().get("/actuator/namedlocks");
                assertThat(overview.at("/locks/error").asString()).containsIgnoringCase("redis");
                redis.thaw();
                await().until(() -> one.http().send("GET", "/actuator/health").statusCode() == 200);
            }
        }
    }

    @Test
    void withLocksOnPostgresNoAppendIsLostAndForksAndCheckOutsAreShared() throws Exception {
        List<String> properties = SampleProcess.onDatabase(PostgresServer.shared(), "named-locks.store=jdbc");
        try (SampleProcess one = SampleProcess.start(properties);
                SampleProcess two = SampleProcess.start(properties)) {
            assertNoAppendIsLost(one.awaitHealthy(), two.awaitHealthy());

            one.http().ok("PUT", "/drafts/2/checkout?user=alice", "");
            assertThat(two.http().send("PUT", "/drafts/2/checkout?user=bob").statusCode())
                    .isEqualTo(423);
            assertThat(two.http()
                            .get("/actuator/namedlocks")
                            .at("/documents/items/0/lockedBy")
                            .asString())
                    .isEqualTo("alice");

            one.http().ok("PUT", "/dinner?strategy=ORDERED", "");
            two.http().ok("PUT", "/dinner?strategy=ORDERED", "");
            await().until(() -> one.http()
                    .get("/actuator/namedlocks/locks?prefix=fork:")
                    .get("items")
                    .valueStream()
                    .anyMatch(fork ->
                            Set.copyOf(fork.findValuesAsString("node")).equals(Set.of(one.node(), two.node()))));

            assertThat(one.http()
                            .send("DELETE", "/actuator/namedlocks/locks?name=fork:0&token=1")
                            .statusCode())
                    .as("eviction is off by default")
                    .isEqualTo(405);
            two.http().ok("DELETE", "/dinner", "");
            one.http().ok("DELETE", "/dinner", "");

            assertThePageTellsOfABreakElsewhereAndOfOutages(one, two, properties);
        }
    }

    private static void assertThePageTellsOfABreakElsewhereAndOfOutages(
            SampleProcess one, SampleProcess two, List<String> properties) throws IOException {
        Browser browser = Browser.shared();
        String alice = browser.checkOutAndType(one.http().url("/?user=alice"), "Typed on the first");
        browser.open(two.http().url("/?user=manager"));
        browser.click("#break");
        browser.show(alice);
        browser.awaitText("#checkout", "Your check-out was broken by manager");
        browser.click("#check-out");
        browser.awaitText("#checkout", "Checked out by you");

        one.process().freeze();
        browser.awaitText("#notice", "The server is not answering");
        one.process().thaw();
        await().until(() -> browser.texts("#notice").equals(List.of("")));

        one.process().kill();
        browser.click("#save");
        browser.awaitText("#notice", "The server is not answering");
        browser.screenshot("outage");
        assertThat(browser.texts(".problem")).containsOnly("");
        try (SampleProcess again = SampleProcess.start(properties, one.http())) {
            again.awaitHealthy();
            await().until(() -> browser.texts("#notice, .problem").stream().allMatch(String::isEmpty));
            browser.click("#save");
            await().until(() -> String.join("", Appends.linesOf(1, two.http())).contains("Typed on the first"));
        } finally {
            browser.closeTabs(one.http().url(""));
        }
    }

    @Test
    void mariaDbHoldsTheLocksAndALongDraft() {
        try (SampleProcess sample =
                SampleProcess.start(SampleProcess.onDatabase(MariaDbServer.shared(), "named-locks.store=jdbc"))) {
            String line = "🔒".repeat(50_000);
            sample.awaitHealthy().ok("POST", "/drafts/1/lines", line);
            assertThat(Appends.linesOf(1, sample.http())).containsExactly(line);
        }
    }

    private static void assertNoAppendIsLost(Http one, Http two) throws Exception {
        long start = System.nanoTime();
        Appends.send(1, one, two);
        System.out.println("The appends took " + Duration.ofNanos(System.nanoTime() - start));
        assertThat(Appends.linesOf(1, two)).hasSameSizeAs(Appends.LINES).containsAll(Appends.LINES);
    }
}
