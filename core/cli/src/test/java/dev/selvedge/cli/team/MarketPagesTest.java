package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** A trader's whole job in the browser, without any JSON. */
class MarketPagesTest extends BrowserCase {
  private static void demo(int days) {
    team.owner("make_market_demo", Map.of("markets", 2, "days", days, "candles_only", true));
  }

  private static void type(String name, String text) {
    WebElement field = find("[name=" + name + "]");
    field.clear();
    field.sendKeys(text);
  }

  private static void choose(String name, String label) {
    browser
        .findElement(By.xpath("//select[@name = '" + name + "']/option[. = '" + label + "']"))
        .click();
  }

  private static void setDate(String name, String date) {
    browser.executeScript("arguments[0].value = arguments[1]", find("[name=" + name + "]"), date);
  }

  /** Nothing on a phone needs sideways scrolling, in the page or in a box of it. */
  private static void assertFitsAPhone(String... inView) {
    onScreen(
        360,
        "light",
        () -> {
          assertAccessible();
          assertThat(
                  browser.executeScript(
                      "return [...document.querySelectorAll('main, .scroll, .card')].filter(e =>"
                          + " e.scrollWidth > e.clientWidth + 1).map(e => e.className)"))
              .isEqualTo(List.of());
          for (String selector : inView) {
            assertThat(
                    browser.executeScript(
                        "scrollTo(0, 0); const box = arguments[0].getBoundingClientRect(); return"
                            + " box.right <= innerWidth && box.bottom <= innerHeight",
                        find(selector)))
                .as(selector)
                .isEqualTo(true);
          }
        });
  }

  @Test
  void aStudyIsBuiltComparedTradedAndShared() {
    demo(12);
    signIn(team.key("dana", "operator"), "/market");
    type("feature0", "rsi_9");
    assertThat(find(".unit").getText()).isEqualTo("(0 to 100)");
    type("value0", "lots");
    find("details.more summary").click();
    type("feature1", "ret_2h");
    type("value1", "-0.3");
    press("Run");
    awaitText("Condition 1: the value of rsi_9 must be a number");
    type("value0", "130");
    press("Run");
    awaitText("rsi_9 is never above 100");
    type("value0", "35");
    type("feature2", "funding_rate");
    type("value2", "0");
    press("Run");
    awaitText("none of these markets has funding data");
    assertThat(text()).doesNotContain("DATA_NOT_IMPORTED");
    find("[name=feature2]").clear();
    find("[name='in.synthetic02']").click();
    setDate("from_date", "2025-01-02");
    setDate("to_date", "2025-01-11");
    choose("horizon", "2h");
    assertFitsAPhone();
    press("JSON");
    assertThat(find("textarea").getText()).contains("feature.rsi_9", "-0.003", "synthetic02");
    press("Conditions");
    find("[name=feature0]");
    press("Run");
    awaitText("the 2h return is at most -0.3% and RSI(9) is at most 35; synthetic02");
    assertThat(texts(".figures dd")).as("ten whole days").contains("14,400");
    assertFitsAPhone(".headline .figures > :last-child");
    String study = browser.getCurrentUrl();

    find("a[href*='/occurrences']").click();
    follow("24h");
    awaitText("After 24h");
    List<String> firstPage = texts("tbody a");
    follow("Next");
    awaitText("Page 2 of");
    assertThat(texts("tbody a")).isNotEmpty().doesNotContainAnyElementsOf(firstPage);
    find("tbody a").click();
    awaitText("threshold -0.3%");
    assertFitsAPhone(".moment");
    assertThat(
            browser.executeAsyncScript(
                "fetch(arguments[0].href).then(it => it.text()).then(arguments[1])",
                find("a[href*='/replay']")))
        .asString()
        .contains("\"thresholds\":[35.0]");

    browser.get(study);
    follow("Test trades");
    type("stop", "1");
    type("target", "2");
    press("Run the test");
    awaitText("a stop of 1%, a target of 2%");
    assertThat(find("svg[aria-label='The equity curve'] path").getDomAttribute("d"))
        .matches("M[^H]+(H[^H]+){10,}");
    assertFitsAPhone();

    open("/market");
    type("question", "a 1% drop in an hour at full moon" + Keys.ENTER);
    awaitText("not understood");
    type(
        "question",
        "when synthetic01 falls 0.5% in an hour, does synthetic02 follow?" + Keys.ENTER);
    awaitText("When the 1h return of synthetic01 is at most -0.5%");
    press("Run");
    follow("Compare");
    find("tbody tr:last-child input").click();
    press("Compare");
    awaitText("Two studies side by side");
    assertThat(texts(".pair strong"))
        .contains("finished 1% up after 2h", "finished 0.5% down after 1h");
    assertFitsAPhone();

    browser.get(study);
    type("title", "Oversold <b>dips</b>" + Keys.ENTER);
    awaitText("saved by dana");
    String report = URI.create(find(".copyable code").getText()).getPath();
    List<String> figures = texts(".figures dd");
    demo(14);
    browser.manage().deleteAllCookies();
    signIn(team.key("lee", "reader"), report);
    assertThat(find("h1").getText()).isEqualTo("Oversold <b>dips</b>");
    assertThat(texts(".figures dd")).isEqualTo(figures);
    follow("Edit in the workbench");
    awaitText("the newest data, from 2025-01-01 00:01 to 2025-01-15");
    press("Run");
    awaitText("What followed");
    assertThat(browser.getCurrentUrl()).isEqualTo(study);
  }
}
