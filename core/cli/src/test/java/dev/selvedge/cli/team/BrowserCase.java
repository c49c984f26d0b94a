package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.html.Html;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** A server, and a real Chromium that can reach nothing but loopback. */
abstract class BrowserCase {
  static Team team;
  static ChromeDriver browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Checkout.program("chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--disable-dev-shm-usage",
                "--window-size=1280,900",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    // With the driver named, Selenium never runs its manager, which would download and report.
    ChromeDriverService driver =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Checkout.program("chromedriver").toFile())
            .withTimeout(Duration.ofMinutes(2))
            .build();
    browser = new ChromeDriver(driver, options);
    browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
    team = new Team(Environment.isolatedIn(folder)).stocked();
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
    if (team != null) {
      team.close();
    }
  }

  @AfterEach
  void nothingBrokeThePolicyOrThrew() {
    browser.manage().deleteAllCookies();
    assertThat(browser.manage().logs().get("browser").getAll())
        .map(LogEntry::getMessage)
        .noneMatch(message -> message.contains("Content Security") || message.contains("Uncaught"));
  }

  static void open(String path) {
    browser.get(team.server.address() + path);
  }

  static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  static WebElement button(String label) {
    return browser.findElement(By.xpath("//button[. = '" + label + "']"));
  }

  static void press(String label) {
    button(label).click();
  }

  static void awaitText(String text) {
    browser.findElement(By.xpath("//main[contains(., '" + text + "')]"));
  }

  static void signIn(String key, String next) {
    open("/sign-in?next=" + Html.encode(next));
    find("input[name=key]").sendKeys(key + Keys.ENTER);
    button("Sign out");
  }

  static void follow(String label) {
    browser.findElement(By.linkText(label)).click();
  }

  static String text() {
    return find("main").getText();
  }

  /** Does not wait, so it can tell that there is none. */
  @SuppressWarnings("unchecked")
  static List<String> texts(String selector) {
    return (List<String>)
        browser.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
            selector);
  }

  /** Runs {@code checks} on a screen of this width, in the light or the dark scheme. */
  static void onScreen(int width, String scheme, Runnable checks) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 740, "deviceScaleFactor", 1, "mobile", false));
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    try {
      checks.run();
    } finally {
      browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  /**
   * The page is no wider than the screen, shows every button, and has no fault that axe-core calls
   * serious.
   */
  static void assertAccessible() {
    Path axe = Node.folder().resolve("node_modules/axe-core/axe.min.js");
    Checkout.need(Files.exists(axe), "axe-core is not installed (./dev test does it, given npm)");
    browser.executeScript(Texts.read(axe, 4 << 20));
    assertThat(
            browser.executeAsyncScript(
                """
                const wide = [document.documentElement, ...document.querySelectorAll('button')]
                  .filter(e => Math.max(e.scrollWidth, e.getBoundingClientRect().right) > innerWidth).map(e => 'off screen: ' + e.tagName);
                axe.run({resultTypes: ['violations']}).then(found => arguments[0](found.violations
                  .filter(fault => /serious|critical/.test(fault.impact))
                  .map(fault => fault.id + ': ' + fault.nodes[0].html + fault.nodes[0].failureSummary).concat(wide)));
                """))
        .as(browser.getCurrentUrl())
        .isEqualTo(List.of());
  }

  static String skill(String name, String description, String body) {
    return "---\nname: " + name + "\ndescription: " + description + "\n---\n" + body + "\n";
  }

  static GitRepository repository(String name) throws IOException {
    return new GitRepository(team.core.environment().userHome().resolve(name));
  }

  static void add(String source, GitRepository repository) {
    repository.commit();
    team.owner("add_skills", Map.of("sources", repository.url(), "name", source));
  }
}
