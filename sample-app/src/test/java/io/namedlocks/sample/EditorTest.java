package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EditorTest extends InBrowser {
    @BeforeEach
    void emptyTheDraft() {
        http.ok("DELETE", "/drafts/1/checkout?user=manager", "");
        saveAs("bob", "");
    }

    @Test
    void oneUserLocksOutAnotherUntilTheManagerBreaksTheLock() throws IOException {
        String alice = BROWSER.open(http.url("/?user=alice"));
        BROWSER.click("#check-out");
        BROWSER.awaitText("#checkout", "Checked out by you");
        BROWSER.find("#text").sendKeys("Launch plan\n\n1. Give every lock a namespace.\n2. Keep holds short.");
        BROWSER.click("#save");
        await().until(() -> BROWSER.find("#check-in").isEnabled());
        assertThat(BROWSER.texts("#version")).containsExactly(String.valueOf(version()));
        BROWSER.find("#text").sendKeys("\nToo late");

        BROWSER.open(http.url("/?user=bob"));
        BROWSER.awaitText("#checkout", "Locked by alice");
        assertThat(BROWSER.read("#text", "value")).singleElement().asString().endsWith("Keep holds short.");
        assertThat(BROWSER.find("#check-out").isEnabled()).isFalse();
        assertThat(BROWSER.find("#break").isDisplayed()).isFalse();

        BROWSER.open(http.url("/?user=manager"));
        BROWSER.click("[data-strategy=LEFT_THEN_RIGHT]");
        for (String user : List.of("alice", "bob", "carol")) {
            http.ok("POST", "/holds?name=report:monthly&permits=2&seconds=3&user=" + user, "");
        }
        BROWSER.awaitText("#deadlock-note", "got a DeadlockException");
        BROWSER.awaitText("#queues tr:has(.waiter)", "fork:");
        BROWSER.screenshot("sample");
        BROWSER.click("#break");
        BROWSER.awaitText("#checkout", "Free to check out");

        BROWSER.show(alice);
        BROWSER.awaitText("#checkout", "Your check-out was broken by manager");
        BROWSER.click("#save");
        BROWSER.awaitText("#editor-refusal", "Your check-out was broken by manager.");
        BROWSER.screenshot("refused");
        assertThat(BROWSER.read("#text", "value")).singleElement().asString().endsWith("Too late");
        assertThat(Appends.linesOf(1, http)).hasSize(4);
    }

    @Test
    void afterABreakAndAnothersSaveAliceSeesTheChangeAndKeepsHerText() throws IOException {
        BROWSER.checkOutAndType(http.url("/?user=alice"), "Alice's plan");
        http.ok("DELETE", "/drafts/1/checkout?user=manager", "");
        saveAs("bob", "Bob's plan");

        BROWSER.awaitText("#checkout", "Your check-out was broken by manager. Check out again");
        BROWSER.click("#check-out");
        BROWSER.awaitText("#their-text", "Bob's plan");
        BROWSER.click("#save");
        BROWSER.awaitText("#editor-refusal", "changed since you read it");
        BROWSER.screenshot("conflict");

        BROWSER.click("#keep");
        BROWSER.click("#save");
        await().until(() -> Appends.linesOf(1, http).equals(List.of("Alice's plan")));
        BROWSER.click("#check-in");
        BROWSER.awaitText("#checkout", "Free to check out");
        assertThat(BROWSER.texts("#checkout")).containsExactly("Free to check out.");
        assertThat(BROWSER.find("#conflict").isDisplayed()).isFalse();
    }

    @Test
    void unsavedTextOutlivesAReloadALinkAndAnotherUser() {
        BROWSER.checkOutAndType(http.url("/?user=alice"), "Not saved");
        BROWSER.reload();
        BROWSER.awaitText("#checkout", "You have unsaved changes");
        assertThat(BROWSER.read("#text", "value")).containsExactly("Not saved");

        BROWSER.click("a[href='actuator/namedlocks']");
        BROWSER.open(http.url("/?user=bob"));
        BROWSER.awaitText("#checkout", "Locked by alice");
        assertThat(BROWSER.read("#text", "value")).containsExactly("");
        BROWSER.click("#user [value=alice]");
        assertThat(BROWSER.read("#text", "value")).containsExactly("Not saved");

        BROWSER.click("#discard");
        BROWSER.reload();
        BROWSER.awaitText("#checkout", "Checked out by you");
        assertThat(BROWSER.read("#text", "value")).containsExactly("");
    }

    @Test
    void twoTapsOnASlowSaveAreOneSave() {
        BROWSER.checkOutAndType(http.url("/?user=alice"), "Once");
        long before = version();
        locks.request("draft:1").run(slowsTheSave -> {
            BROWSER.find("#save").click();
            BROWSER.find("#save").click();
        });
        BROWSER.click("#check-in");
        BROWSER.awaitText("#checkout", "Free to check out");

        assertThat(BROWSER.loadedUrls())
                .filteredOn(url -> url.contains("version="))
                .hasSize(1);
        assertThat(version()).isEqualTo(before + 1);
        assertThat(BROWSER.texts("#editor-refusal")).containsExactly("");
    }

    @Test
    void theChosenUserOutlivesAReload() {
        BROWSER.open(http.url("/"));
        BROWSER.click("#user [value=bob]");
        BROWSER.click("#check-out");
        BROWSER.awaitText("#checkout", "Checked out by you");
        BROWSER.reload();
        BROWSER.awaitText("#checkout", "Checked out by you");
        assertThat(BROWSER.read("#user", "value")).containsExactly("bob");
    }

    private long version() {
        return http.get("/drafts/1/checkout").at("/draft/version").asLong();
    }

    private void saveAs(String user, String text) {
        http.ok("PUT", "/drafts/1/checkout?user=" + user, "");
        http.ok("PUT", "/drafts/1?user=" + user + "&version=" + version(), text);
        http.ok("DELETE", "/drafts/1/checkout?user=" + user, "");
    }
}
