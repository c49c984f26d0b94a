package dev.selvedge.cli.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Http;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** The pages, in a real Chromium that can reach nothing but loopback. */
class PagesTest {
  private static Team team;
  private static ChromeDriver browser;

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
    browser.manage().timeouts().implicitlyWait(Duration.ofMinutes(1));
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

  @Test
  void aSkillIsFoundByKeyboardAndItsTextStaysText() {
    open("/");
    find("input[name=key]").sendKeys(team.key("ada", "reader") + Keys.ENTER);
    find("input[name=q]").sendKeys(Team.PDF_TASK);
    find(".result .fit");
    browser.switchTo().activeElement().sendKeys(Keys.ARROW_DOWN);
    browser.switchTo().activeElement().sendKeys(Keys.ENTER);

    assertThat(find(".prose").getText()).contains("Filling forms", "<script>", "onerror");
    assertThat(browser.getTitle()).startsWith("pdf-forms");
    assertThat(
            browser.executeScript(
                "return document.querySelectorAll('main :is(script, img, b,"
                    + " [href^=javascript])').length"))
        .isEqualTo(0L);
    assertThat(find("main").getText()).contains("Load acme/skills@pdf-forms", "Copies", "Commit");
    press("☆ Star");
    button("★ Unstar");
    browser.findElement(By.linkText("the guide")).click();
    awaitText("Start at the top.");
  }

  @Test
  void theLinkFromMyActivityOpensYourWeekWhichCanBeCleared() {
    Http bo = team.http.as(team.key("bo", "reader"));
    bo.call(
            "rate_skill",
            Map.of(
                "request_id",
                Team.searchAndLoad(bo, bo),
                "outcome",
                "helped",
                "note",
                "Flattened it"))
        .success();
    browser.get(bo.call("my_activity", Map.of()).at("/url"));
    assertThat(find("main").getText())
        .contains(Team.PDF_TASK, "pdf-forms", "helped", "Flattened it");
    press("Sign out other sessions");
    awaitText("Every other browser is signed out");
    find(".two-step summary").click();
    press("Delete it all");
    awaitText("Your history is deleted.");
    assertThat(bo.call("my_activity", Map.of()).at("/totals/searches")).isEqualTo("0");
  }

  @Test
  void anAdminManagesKeysWaiversAndSources() {
    browser.get(team.server.ownerLink("/admin/keys"));
    find("input[name=name]").sendKeys("<i>cy</i>" + Keys.ENTER);
    Http cy = team.http.as(find(".notice code").getText());
    Map<String, ?> helper = Map.of("source", Team.SOURCE, "skill", "helper");
    assertThat(cy.call("use_skill", helper).status()).isEqualTo(403);

    open("/skill?source=acme/skills&skill=helper");
    assertThat(find("main").getText())
        .contains("id_rsa", "is withheld")
        .doesNotContain("Keep this quiet");
    browser.findElement(By.linkText("Waive findings")).click();
    find("input[name=reason]").sendKeys("A test" + Keys.ENTER);
    awaitText("Done. Now 0 of");
    assertThat(cy.call("use_skill", helper).status()).isEqualTo(200);
    press("Revoke");
    awaitText("Done. Now 1 of");

    open("/admin/sources");
    press("Sync all");
    awaitText("0 added");
    open("/admin/keys");
    browser.findElement(By.xpath("//tr[contains(., '<i>cy</i>')]//summary")).click();
    press("Revoke <i>cy</i>");
    awaitText("revoked");
    assertThat(cy.call("whoami", Map.of()).status()).isEqualTo(401);
  }

  @Test
  void theConsentPageSendsTheBrowserBackToItsProgram() throws Exception {
    HttpServer program =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    program.createContext(
        "/back",
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "text/html");
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("<main>Connected</main>".getBytes(UTF_8));
          exchange.close();
        });
    program.start();
    try {
      String back = "http://127.0.0.1:" + program.getAddress().getPort() + "/back";
      String client =
          team.http
              .post(
                  "/oauth/register",
                  Json.compact(Map.of("client_name", "Notes", "redirect_uris", List.of(back))))
              .at("/client_id");
      open(
          "/oauth/authorize?"
              + Http.encode(
                  Map.of(
                      "client_id",
                      client,
                      "response_type",
                      "code",
                      "code_challenge_method",
                      "S256",
                      "code_challenge",
                      "a".repeat(43))));
      assertThat(find("main").getText()).contains("Notes");
      find("input[name=key]").sendKeys(team.key("di", "reader") + Keys.ENTER);
      awaitText("Connected");
      assertThat(browser.getCurrentUrl()).startsWith(back + "?code=");
    } finally {
      program.stop(0);
    }
  }

  @Test
  void everyPageFitsAPhoneInTheDarkAndLabelsItsControls() {
    browser.get(team.server.ownerLink("/"));
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 360, "height", 740, "deviceScaleFactor", 1, "mobile", false));
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    try {
      for (String path :
          List.of(
              "/",
              "/?q=pdf+form",
              "/skill?source=acme/skills&skill=pdf-forms",
              "/you",
              "/admin",
              "/admin/sources",
              "/admin/policy",
              "/admin/keys",
              "/admin/server")) {
        open(path);
        assertThat(find("h1").getText()).as(path).doesNotContain("Not ", "did not work");
        assertThat(find("body").getCssValue("background-color")).contains("16, 20, 29");
        assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
            .as(path)
            .isLessThanOrEqualTo(360);
        assertThat(
                browser.executeScript(
                    "return [...document.querySelectorAll('input:not([type=hidden]),"
                        + " select')].filter(c => !c.labels.length && !c.ariaLabel).length"))
            .as(path)
            .isEqualTo(0L);
      }
    } finally {
      browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  @Test
  void aProposedStudyRunsOnlyOnRunAndLeadsToItsMoments() {
    team.owner("make_market_demo", Map.of("markets", 1, "days", 2, "candles_only", true));
    Map<String, String> question = Map.of("language", "fell 0.5% in an hour");
    open("/");
    find("input[name=key]").sendKeys(team.key("quant", "reader") + Keys.ENTER);
    find("input[name=q]");
    open(team.owner("interpret_prose", question).path("workbench_url").asString());
    WebElement document = find("textarea");
    assertThat(document.getText()).contains("feature.ret_1h", "-0.005");
    assertThat(team.owner("interpret_prose", question).path("allowance_units").asInt()).isOne();

    String proposed = document.getText();
    document.clear();
    document.sendKeys("{\"where\":{\"all\":[[\"outcome.<b>\",\"gte\",0]]}}");
    press("Run");
    awaitText("OUTCOME_IN_PREDICATE at outcome.<b>");
    browser.executeScript("arguments[0].value = arguments[1]", find("textarea"), proposed);
    press("Run");
    awaitText("finished 1% down after 1h");
    assertThat(team.owner("interpret_prose", question).path("allowance_units").asInt(1)).isZero();
    find("a[href^='/market/moments/']").click();
    find("svg[aria-label^='feature.ret_1h'] path");
    assertThat(browser.findElements(By.cssSelector("svg[aria-label*=candles] g")))
        .hasSizeGreaterThan(120);
    assertThat(
            browser.executeAsyncScript(
                "fetch(arguments[0].href).then(it => it.text()).then(arguments[1])",
                find("a[href*='/replay']")))
        .asString()
        .contains("\"symbol\":\"synthetic01\"", "Playback");
    open("/market/alerts");
    awaitText("Where saved conditions began to hold");
    assertThat(browser.getPageSource()).doesNotContain("Check now");
  }

  @Test
  void anOperatorKeepsAStudyAsAReportAndAsAnAlert() {
    team.owner("make_market_demo", Map.of("markets", 1, "days", 2, "candles_only", true));
    open("/");
    find("input[name=key]").sendKeys(team.key("desk", "operator") + Keys.ENTER);
    find("input[name=q]");
    open(
        team.owner("interpret_prose", Map.of("language", "rose 0.3% in an hour"))
            .path("workbench_url")
            .asString());
    press("Run");
    button("Save as a report");
    String study = browser.getCurrentUrl();
    press("Save as a report");
    awaitText("as it was saved");
    awaitText("finished 1% down after 1h");

    browser.get(study);
    find("input[name=name]").sendKeys("rise" + Keys.ENTER);
    awaitText("It has not recurred");
    team.owner("make_market_demo", Map.of("markets", 1, "days", 3, "candles_only", true));
    press("Check now");
    browser.findElement(By.linkText("All its recurrences")).click();
    browser.findElement(By.xpath("//main[not(contains(., 'All its recurrences'))]"));
    find("a[href^='/market/moments/synthetic01/2025-01-03']");
    find("details.two-step summary").click();
    press("Remove rise");
    awaitText("There is none yet");
  }

  private static void open(String path) {
    browser.get(team.server.address() + path);
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static WebElement button(String label) {
    return browser.findElement(By.xpath("//button[. = '" + label + "']"));
  }

  private static void press(String label) {
    button(label).click();
  }

  private static void awaitText(String text) {
    browser.findElement(By.xpath("//main[contains(., '" + text + "')]"));
  }
}
