package io.namedlocks.sample;

import org.junit.jupiter.api.AfterEach;

/** The base of the tests that share one browser too. */
abstract class InBrowser extends InSample {
    static final Browser BROWSER = Browser.shared();

    @AfterEach
    void leave() {
        BROWSER.closeTabs(http.url(""));
        http.ok("DELETE", "/dinner", "");
    }
}
