package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PageTest extends InSample {
    @AutoClose
    private static final Browser BROWSER = new Browser();

    @AfterEach
    void leave() {
        BROWSER.closeTabs();
        http.ok("DELETE", "/dinner", "");
    }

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
    void oneUserLocksOutAnotherUntilTheManagerBreaksTheLock() throws IOException {
        String alice = BROWSER.open(http.url("/?user=alice"));
        BROWSER.click("#check-out");
        BROWSER.awaitText("#checkout", "Checked out by you");
        BROWSER.find("#text").sendKeys("Launch plan\n\n1. Give every lock a namespace.\n2. Keep holds short.");
        BROWSER.click("#save");
        BROWSER.awaitText("#version", "1");
        BROWSER.find("#text").sendKeys("\nToo late");

        BROWSER.open(http.url("/?user=bob"));
        BROWSER.awaitText("#checkout", "Locked by alice");
        assertThat(BROWSER.read("#text", "value")).singleElement().asString().endsWith("Keep holds short.");
        assertThat(BROWSER.find("#check-out").isEnabled()).isFalse();
        assertThat(BROWSER.find("#break").isDisplayed()).isFalse();

        BROWSER.open(http.url("/?user=manager"));
        BROWSER.click("[data-strategy=LEFT_THEN_RIGHT]");
        for (String user : List.of("alice", "bob")) {
            http.ok("POST", "/holds?name=report:monthly&seconds=3&user=" + user, "");
        }
        BROWSER.awaitText("#deadlock-note", "got a DeadlockException");
        BROWSER.awaitText("#queues tr:has(.waiter)", "fork:");
        BROWSER.screenshot("sample");
        BROWSER.click("#break");
        BROWSER.awaitText("#checkout", "Free to check out");

        BROWSER.show(alice);
        BROWSER.awaitText("#checkout", "Your check-out has ended");
        BROWSER.click("#save");
        BROWSER.awaitText("#editor-refusal", "does not hold");
        BROWSER.screenshot("refused");
        assertThat(BROWSER.read("#text", "value")).singleElement().asString().endsWith("Too late");
        assertThat(Appends.linesOf(1, http)).hasSize(4);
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
