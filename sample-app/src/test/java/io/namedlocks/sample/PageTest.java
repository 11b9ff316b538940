package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.namedlocks.HeldLock;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageTest extends InBrowser {
    @Test
    void leftThenRightDrawsItsDeadlockAndTheOtherStrategiesFeedEverybody() throws IOException {
        BROWSER.open(http.url("/"));
        BROWSER.awaitText("#strategy-note", "Choose a strategy");
        BROWSER.screenshot("start");
        BROWSER.click("[data-strategy=LEFT_THEN_RIGHT]");
        await().until(() ->
                BROWSER.read(".fork.held", "color").stream().distinct().count() >= 3);
        BROWSER.awaitText("#deadlock-note", "got a DeadlockException");
        assertThat(BROWSER.texts("#cycle .person .name")).hasSize(5).doesNotHaveDuplicates();
        assertThat(BROWSER.texts("#cycle .edge"))
                .containsExactlyInAnyOrder("fork:0", "fork:1", "fork:2", "fork:3", "fork:4");
        assertThat(BROWSER.texts("#cycle .person.failed")).hasSize(1);
        BROWSER.awaitText("#figures tr:has(.bad)", "fork");

        for (String strategy : List.of("STAGGERED", "ORDERED")) {
            BROWSER.click("[data-strategy=" + strategy + "]");
            await().until(() ->
                    BROWSER.read("[aria-pressed=true]", "data-strategy").contains(strategy));
            await().until(() -> !BROWSER.texts(".meals").contains("0"));
        }
        assertThat(BROWSER.texts("#cycle .count")).containsExactly("0");

        BROWSER.click("#stop");
        await().until(() -> BROWSER.texts(".fork.free").size() == 5);
        assertThat(BROWSER.loadedUrls()).isNotEmpty().allMatch(url -> url.startsWith(http.url("/")));
    }

    @Test
    void aWaiterIsGrantedInItsTurnOrShownAsTimedOut() {
        BROWSER.open(http.url("/?user=carol"));
        BROWSER.paste("#hold input", "turns");
        locks.request("turns").run(lock -> {
            BROWSER.click("#hold button");
            BROWSER.awaitText("#queues .waiter", "carol");
            BROWSER.click("[name=timeout] [value='2']");
            BROWSER.click("#hold button");
            BROWSER.awaitText("#queues .failed", "carol timed out");
            BROWSER.awaitText("#figures tr:has([data-heading=Time-outs].bad)", "turns");
        });
        BROWSER.awaitText("#queues .holder", "carol");
    }

    @Test
    void withTwoPermitsTheThirdRequestWaits() {
        BROWSER.open(http.url("/?user=dave"));
        BROWSER.paste("#hold input", "partner");
        BROWSER.click("[name=mode] [value='2']");
        try (HeldLock first = locks.request("partner").permits(2).acquireAsync().join();
                HeldLock second =
                        locks.request("partner").permits(2).acquireAsync().join()) {
            BROWSER.click("#hold button");
            BROWSER.awaitText("#queues .waiter", "dave 2 permits");
            second.close();
            BROWSER.awaitText("#queues .holder", "dave 2 permits");
        }
    }

    @Test
    void aNameThatIsTooLongForAUrlIsToldTheLimit() {
        BROWSER.open(http.url("/"));
        BROWSER.paste("#hold input", "n".repeat(9_000));
        BROWSER.click("#hold button");
        BROWSER.awaitText("#hold-refusal", "512");
    }

    @Test
    void theLeaderRoundsRunsAreShown() {
        BROWSER.open(http.url("/"));
        BROWSER.awaitText("#rounds tr:has([data-heading='Runs here']:not(.zero))", "job:notifications");
        assertThat(BROWSER.texts("#figures td")).contains("job:census").doesNotContain("job:notifications");
    }

    @ParameterizedTest
    @ValueSource(ints = {390, 640, 1024, 1400})
    void everyFigureCanBeReadAtAnyWidth(int width) throws IOException {
        BROWSER.open(http.url("/"));
        BROWSER.setWidth(width);
        BROWSER.awaitText("#figures td", "job:census");
        BROWSER.screenshot("width-" + width);
        assertThat(BROWSER.cutOff("td, #hold > *")).isEmpty();
    }

    @Test
    void aQueueShowsAndMarkupInNamesStaysText() {
        String name = "<script>document.title='run'</script><img src=x>";
        BROWSER.open(http.url("/?user=%3Cb%3Eeve"));
        locks.request(name).owner("<i>holder").run(lock -> {
            BROWSER.find("#hold input").clear();
            BROWSER.find("#hold input").sendKeys(name);
            BROWSER.click("#hold button");
            BROWSER.awaitText("#queues .waiter", "<b>eve");
            BROWSER.awaitText("#queues .holder", "<i>holder");
            assertThat(BROWSER.texts("#queues td:first-child")).contains(name);
        });
        BROWSER.awaitText("#queues .holder", "<b>eve");
        BROWSER.awaitText("#figures td:first-child", name);
        assertThat(BROWSER.texts("main :is(script, img, b, i)")).isEmpty();
        assertThat(BROWSER.texts("head title")).containsExactly("Named Locks");

        BROWSER.find("#hold input").clear();
        BROWSER.find("#hold input").sendKeys("-reserved\n");
        BROWSER.awaitText("#hold-refusal", "must not start with '-'");
    }
}
