package io.namedlocks.sample;

import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The installed Chromium, headless, with a new profile. It can resolve no name, so it reaches loopback only. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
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

    void closeTabs() {
        List<String> tabs = List.copyOf(driver.getWindowHandles());
        tabs.stream().skip(1).forEach(tab -> driver.switchTo().window(tab).close());
        driver.switchTo().window(tabs.get(0)).get("about:blank");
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

    @Override
    public void close() {
        driver.quit();
    }
}
