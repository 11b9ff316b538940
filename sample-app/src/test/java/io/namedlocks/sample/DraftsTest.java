package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.sample.drafts.DraftService;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;

class DraftsTest extends InSample {
    @Autowired
    DraftService drafts;

    @Autowired
    @Qualifier("namedLockAdvisor")
    Advisor lockAdvice;

    @Test
    void concurrentAppendsLoseNothingWithTheLockAndSomeWithout() throws Exception {
        Appends.send(101, http);
        assertThat(Appends.linesOf(101, http)).hasSameSizeAs(Appends.LINES).containsAll(Appends.LINES);
        assertThat(http.get("/drafts/101").get("version").asInt()).isEqualTo(2_000);

        http.ok("POST", "/drafts/102/lines", "first");
        Advised proxy = (Advised) drafts;
        int position = proxy.indexOf(lockAdvice);
        proxy.removeAdvisor(position);
        try {
            Appends.send(102, http);
        } finally {
            proxy.addAdvisor(position, lockAdvice);
        }
        assertThat(Appends.linesOf(102, http)).hasSizeLessThan(2_000);

        String updates = "{mode=\"exclusive\",name=\"draft:#{#id}\",outcome=";
        assertThat(scraped("named_lock_wait_seconds_count" + updates + "\"acquired\"}"))
                .isGreaterThanOrEqualTo(2_000);
        assertThat(scraped("named_lock_wait_seconds_sum" + updates + "\"acquired\"}"))
                .isPositive();
        assertThat(scraped("named_lock_hold_seconds_count" + updates + "\"released\"}"))
                .isGreaterThanOrEqualTo(2_000);
    }

    @Test
    void theScheduledJobIsSkippedWhileItsLockIsTakenAndRunsAfterwards() {
        String skips = "named_lock_skipped_total{name=\"job:census\"}";
        double before = scraped(skips);
        double counted = locks.request("job:census").call(lock -> {
            double count = scraped("sample_drafts");
            http.ok("POST", "/drafts/103/lines", "one more draft");
            await().until(() -> scraped(skips) >= before + 2);
            assertThat(scraped("sample_drafts")).isEqualTo(count);
            return count;
        });
        await().until(() -> scraped("sample_drafts") > counted);
    }

    @Test
    void readsGoTogetherAndAWriteWaitsForThem() {
        http.ok("POST", "/drafts/104/lines", "first");
        CompletableFuture<String> write;
        try (HeldLock reader = locks.request("draft:104").shared().acquire()) {
            assertThat(Appends.linesOf(104, http)).containsExactly("first");
            write = CompletableFuture.supplyAsync(() -> http.ok("POST", "/drafts/104/lines", "second"));
            await().until(() -> !locks.query(reader.name()).pending().isEmpty());
        }
        assertThat(Http.json(write.join()).get("version").asInt()).isEqualTo(2);
    }

    @Test
    void textIsKeptAsSentButForAFinalLineBreak() {
        http.ok("POST", "/drafts/105/lines", " Grüße '); -- 🔒\r\n");
        http.ok("POST", "/drafts/105/lines", "\n");
        assertThat(Appends.linesOf(105, http)).containsExactly(" Grüße '); -- 🔒", "");
    }

    @Test
    void badInputIsAProblemThatSavesAndLocksNothing() {
        HttpResponse<String> twoLines = http.send("POST", "/drafts/106/lines", "one\ntwo");
        assertThat(twoLines.statusCode()).isEqualTo(400);
        assertThat(twoLines.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(twoLines.body()).contains("line break");
        assertThat(http.send("POST", "/drafts/106/lines", "x".repeat(1_000_000)).body())
                .contains("at most");
        assertThat(http.send("POST", "/drafts/abc/lines", "x").statusCode()).isEqualTo(400);
        assertThat(http.send("GET", "/drafts/106").statusCode()).isEqualTo(404);
        assertThat(locks.query("draft:106").held()).isEmpty();
    }

    @Test
    void healthIsUpWithoutARedis() {
        assertThat(http.get("/actuator/health").get("status").asString()).isEqualTo("UP");
    }

    private double scraped(String series) {
        return http.ok("GET", "/actuator/prometheus", "")
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No series " + series));
    }
}
