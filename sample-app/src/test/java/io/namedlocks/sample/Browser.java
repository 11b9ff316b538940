package io.namedlocks.sample;

import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The installed Chromium, headless, with a new profile. It can resolve no name, so it reaches loopback only. */
final class Browser {
    private static Browser shared;

    private final ChromeDriver driver;

    /** The one browser of this JVM, which ends with it. */
    static synchronized Browser shared() {
        if (shared == null) {
            shared = new Browser();
            Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
        }
        return shared;
    }

    private Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.find("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1400,1170",
                        "--hide-scrollbars",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Ports.HOST);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Programs.find("chromedriver").toFile())
                .build();
        driver = new ChromeDriver(service, options);
    }

    /** Opens a tab, and returns its handle. */
    String open(String url) {
        driver.switchTo().newWindow(WindowType.TAB).get(url);
        return driver.getWindowHandle();
    }

    void show(String tab) {
        driver.switchTo().window(tab);
    }

    void reload() {
        driver.navigate().refresh();
    }

    /** Gives this tab a phone's screen, which is narrower than a window can be. */
    void setWidth(int pixels) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 2600, "deviceScaleFactor", 1, "mobile", false));
    }

    /** The texts of the matches that are hidden, or reach beyond their panel or the screen. */
    List<String> cutOff(String selector) {
        return strings("""
                return [...document.querySelectorAll(arguments[0])].filter(e => {
                  const { width, right } = e.getBoundingClientRect();
                  return !width || right > Math.min(innerWidth, e.closest('section').getBoundingClientRect().right);
                }).map(e => e.textContent)""", selector);
    }

    void paste(String selector, String text) {
        driver.executeScript("arguments[0].value = arguments[1]", find(selector), text);
    }

    /** Returns the new tab's handle. */
    String checkOutAndType(String url, String text) {
        String tab = open(url);
        click("#check-out");
        awaitText("#checkout", "Checked out by you");
        find("#text").sendKeys(text);
        return tab;
    }

    /** Closes the tabs, and forgets what the origin's pages have stored. */
    void closeTabs(String origin) {
        List<String> tabs = List.copyOf(driver.getWindowHandles());
        tabs.stream().skip(1).forEach(tab -> driver.switchTo().window(tab).close());
        driver.switchTo().window(tabs.get(0)).get("about:blank");
        driver.executeCdpCommand(
                "Storage.clearDataForOrigin", Map.of("origin", origin, "storageTypes", "local_storage"));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String selector) {
        InSample.await()
                .until(() -> find(selector).isDisplayed() && find(selector).isEnabled());
        find(selector).click();
    }

    /** Reads a property of every match in one step, because the page redraws itself several times a second. */
    List<String> read(String selector, String property) {
        return strings(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.getAttribute(arguments[1]) ?? e[arguments[1]])",
                selector,
                property);
    }

    List<String> texts(String selector) {
        return read(selector, "textContent");
    }

    void awaitText(String selector, String text) {
        InSample.await()
                .alias(selector + " shows " + text)
                .until(() -> texts(selector), texts -> texts.stream().anyMatch(shown -> shown.contains(text)));
    }

    List<String> loadedUrls() {
        return strings("return performance.getEntriesByType('resource').map(entry => entry.name)");
    }

    private List<String> strings(String script, Object... arguments) {
        return ((List<?>) driver.executeScript(script, arguments))
                .stream().map(String::valueOf).toList();
    }

    void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }
}
