package dev.selvedge.cli.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Http;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

class PagesTest extends BrowserCase {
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
    awaitText("Every other browser and connected program is signed out");
    find(".two-step summary").click();
    press("Delete it all");
    awaitText("Your history is deleted.");
    assertThat(bo.call("my_activity", Map.of()).at("/totals/searches")).isEqualTo("0");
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
  void aProposedStudyRunsOnlyOnRunAndLeadsToItsMoments() {
    team.owner("make_market_demo", Map.of("markets", 1, "days", 2, "candles_only", true));
    Map<String, String> question = Map.of("language", "fell 0.5% in an hour");
    open("/");
    find("input[name=key]").sendKeys(team.key("quant", "reader") + Keys.ENTER);
    find("input[name=q]");
    open(team.owner("interpret_prose", question).path("workbench_url").asString());
    press("JSON");
    WebElement document = find("textarea");
    assertThat(document.getText()).contains("feature.ret_1h", "-0.005");
    assertThat(team.owner("interpret_prose", question).path("allowance_units").asInt()).isOne();

    String proposed = document.getText();
    document.clear();
    document.sendKeys("{\"where\":{\"all\":[[\"outcome.<b>\",\"gte\",0]]}}");
    press("Run");
    awaitText("outcome.<b>: An outcome lies in the future");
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
}
