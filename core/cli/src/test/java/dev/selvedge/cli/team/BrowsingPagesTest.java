package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.html.Html;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Http;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;

class BrowsingPagesTest extends BrowserCase {
  private static final String PAGE = "/skill?source=law/firm&skill=legal-response";

  @BeforeAll
  static void stock() throws IOException {
    GitRepository large = repository("large");
    for (int i = 0; i < 30; i++) {
      large.write(
          "k" + i + "/SKILL.md",
          skill(
              "kubernetes-part" + i, "Operate Kubernetes clusters, part " + i + ".", "Step " + i));
    }
    large.write(
        "legal/SKILL.md",
        skill(
            "legal-hold",
            "Draft a legal hold notice for a subpoena or a data request.",
            "Hold it."));
    add("big/ops", large);
    GitRepository firm = repository("firm");
    for (String wording : List.of("politely", "firmly", "briefly")) {
      firm.write(
          "response/SKILL.md",
          skill(
              "legal-response",
              "Draft a response to a legal inquiry, a subpoena or a data request.",
              "See [the end](#last-steps), `notes/a b.md`, `notes/tone.md` and"
                  + " [tone](./notes/tone.md#be-brief).\n\n"
                  + "Answer "
                  + wording
                  + ".\n\n"
                  + "Filler.\n\n".repeat(80)
                  + "## Last steps!\nSign."));
      firm.write("response/notes/tone.md", "# Be brief\nNo Latin.");
      firm.write(
          "nda/SKILL.md", skill("triage-nda", "Sort incoming NDAs for the legal team.", "Sort."));
      add("law/firm", firm);
    }
  }

  @Test
  void theFirstPageMixesSourcesAndFiltersLiveInTheAddress() {
    signIn(team.key("ada", "reader"), "/");
    assertThat(texts(".result .faint a")).hasSize(24).contains("big/ops", "law/firm", Team.SOURCE);
    follow("kubernetes");
    awaitText("30 skills");
    follow("Next");
    awaitText("Page 2 of 2");
    assertThat(texts(".result h2")).hasSize(6);

    follow("Sources");
    follow("law/firm");
    find("option[value=name]").click();
    find("input[name=q]").sendKeys("legal");
    awaitText("2 skills with these words");
    browser.navigate().refresh();
    assertThat(browser.getCurrentUrl()).contains("q=legal", "sort=name", "source=law%2Ffirm");
    assertThat(texts(".result h2")).containsExactly("legal-response", "triage-nda");
  }

  @Test
  void keywordsListMatchesAndOnlyATaskIsJudged() {
    signIn(team.key("bo", "reader"), "/?q=legal");
    assertThat(texts(".result h2"))
        .containsExactlyInAnyOrder("legal-response", "legal-hold", "triage-nda")
        .endsWith("triage-nda");
    assertThat(texts(".fit")).isEmpty();
    open("/?source=big/ops&q=" + Html.encode(Team.PDF_TASK));
    assertThat(text()).contains("1 skill outside the filters");
    open("/?source=big/ops&q=pdf");
    assertThat(text()).contains("No name or description within the filters has these words");
    open("/?sort=recent");
    assertThat(texts(".result h2").getFirst()).isEqualTo("legal-response");
  }

  @Test
  void aLongJapaneseTaskIsSearchedAndARevokedKeyIsExplained() {
    signIn(team.key("kei", "reader"), "/");
    browser.executeScript(
        "arguments[0].value = arguments[1]", find("input[name=q]"), "契約書を確認して下さい".repeat(450));
    find("input[name=q]").sendKeys("。");
    awaitText("What an agent would be offered");
    WebElement before = find("main");
    press("Search");
    browser.findElement(By.xpath("//input[@name='q'][string-length(@value) > 4700]"));
    assertThat(find("main")).isNotEqualTo(before);
    assertThat(text()).contains("What an agent would be offered");

    team.owner("revoke_key", Map.of("id", "kei"));
    find("input[name=q]").sendKeys("x");
    awaitText("You are signed out");
    assertThat(text()).contains("Sign in again").doesNotContain("401");
  }

  @Test
  void aSkillsPageHasVersionsRelatedSkillsAndWorkingLinks() {
    signIn(team.key("cy", "reader"), PAGE);
    onScreen(360, "light", () -> assertThat(find("#use").getLocation().getY()).isLessThan(500));
    assertThat(find("#use").getText()).contains(team.server.address() + "/mcp", "skills install");
    assertThat(find("#related").getText()).contains("legal-hold");
    assertThat(texts(".prose a")).containsExactly("the end", "notes/tone.md", "tone");
    follow("the end");
    assertThat(find(":target").getText()).isEqualTo("Last steps!");
    follow("tone");
    awaitText("No Latin");
    assertThat(find(":target").getText()).isEqualTo("Be brief");

    open(PAGE);
    assertThat(texts("#versions li")).hasSize(3);
    find("#versions li:nth-child(2) a").click();
    assertThat(find(".diff .removed").getText()).isEqualTo("-Answer politely.");
    assertThat(find(".diff .added").getText()).isEqualTo("+Answer firmly.");
  }

  @Test
  void peopleAndAgentsRateASkillWithoutASearch() {
    String key = team.key("di", "reader");
    Http agent = team.http.as(key);
    String request =
        agent.call("use_skill", Map.of("skill", "big/ops@kubernetes-part7")).at("/request_id");
    agent.call("rate_skill", Map.of("request_id", request, "outcome", "no_difference")).success();
    agent.call("use_skill", Map.of("skill", "big/ops@kubernetes-part7")).success();

    signIn(key, "/you");
    press("Helped");
    awaitText("Your rating is saved");
    assertThat(text()).contains("Streak", "1 day", "Time saved", "~15 min", "an estimate");
    open("/skill?source=big/ops&skill=kubernetes-part7");
    press("Hurt");
    awaitText("helped 0 of 1");
    open("/skill?source=law/firm&skill=triage-nda");
    press("Helped");
    awaitText("You said: helped");

    open("/?sort=rating");
    assertThat(texts(".result h2").getFirst()).isEqualTo("triage-nda");
    open("/?sort=use&source=big/ops");
    assertThat(texts(".result h2").getFirst()).isEqualTo("kubernetes-part7");
  }

  @Test
  void noStarIsOfferedOnAWithheldSkillOrLeadsToARemovedOne() throws IOException {
    GitRepository brief = repository("brief");
    brief.write("SKILL.md", skill("fleeting", "Will not stay.", "Gone."));
    add("gone/soon", brief);
    String key = team.key("ed", "reader");
    team.http.as(key).call("use_skill", Map.of("skill", "gone/soon@fleeting")).success();
    signIn(key, "/skill?source=gone/soon&skill=fleeting");
    press("☆ Star");
    button("★ Unstar");
    team.owner("remove_skills", Map.of("sources", "gone/soon"));
    open("/you");
    assertThat(text()).contains("fleeting", "removed");
    assertThat(texts("main a")).doesNotContain("fleeting");
    press("★ Unstar");
    awaitText("A skill that you star");

    open("/skill?source=acme/skills&skill=helper");
    assertThat(texts("main button")).isEmpty();
    assertThat(text()).doesNotContain("Keep this quiet");
  }

  @Test
  void everyPageFitsAndHasNoSeriousFaultForAxe() {
    team.owner("deny_skills", Map.of("pattern", "nobody/*", "reason", "An example"));
    team.key("someone with a rather long name", "operator");
    browser.get(team.server.ownerLink("/"));
    Runnable all =
        () -> {
          for (String path :
              List.of(
                  "/",
                  "/?q=" + Html.encode(Team.PDF_TASK),
                  "/sources",
                  "/source?source=law/firm",
                  PAGE,
                  PAGE.replace("/skill?", "/skill/changes?"),
                  "/skill?source=acme/skills&skill=helper",
                  "/admin/policy/review?source=acme/skills&skill=helper",
                  "/you",
                  "/connections",
                  "/admin",
                  "/admin/sources",
                  "/admin/policy",
                  "/admin/keys",
                  "/admin/server",
                  "/sign-in",
                  "/apps",
                  "/market")) {
            open(path);
            assertThat(find("h1").getText()).as(path).doesNotContain("Not ", "did not work");
            assertAccessible();
          }
        };
    onScreen(360, "dark", all);
    assertThat(find("body").getCssValue("background-color")).contains("16, 20, 29");
    onScreen(1280, "light", all);
  }
}
