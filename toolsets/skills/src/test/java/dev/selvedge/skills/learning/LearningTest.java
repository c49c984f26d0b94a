package dev.selvedge.skills.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.TestHome;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.QueryScrubber;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LearningTest {
  private static final String TASK = "bake a loaf of sourdough bread";
  private static final Caller ANN = key("ann");
  private static final Caller BO = key("bo");

  @TempDir Path folder;
  private TestHome home;

  private static Caller key(String id) {
    return new Caller(id, Role.READER, Surface.MCP, id, false, false, List.of());
  }

  @BeforeEach
  void start() throws IOException {
    home = new TestHome(folder);
    home.write(
        "src/a/SKILL.md",
        TestHome.skill("sourdough", "Bake sourdough bread: feed a starter, shape a loaf.")
            + "Starter, levain, crumb.");
    home.write(
        "src/b/SKILL.md",
        TestHome.skill("bread-baking", "Bake a loaf of bread at home, with yeast or sourdough.")
            + "Oven, steam and flour.");
    home.write(
        "src/c/SKILL.md",
        TestHome.skill("helm-charts", "Package Kubernetes applications as Helm charts."));
    home.add("src");
  }

  @AfterEach
  void stop() {
    home.close();
  }

  private JsonNode call(Caller caller, String tool, Object... arguments) {
    return home.attempt(caller, tool, arguments).orThrow().structured();
  }

  private List<String> order(Caller caller) {
    return call(caller, "find_skill", "query", TASK)
        .path("candidates")
        .valueStream()
        .map(each -> each.path("skill").asString())
        .toList();
  }

  private String load(Caller caller, String skill) {
    String request = call(caller, "find_skill", "query", TASK).path("request_id").asString();
    call(caller, "use_skill", "skill", skill);
    return request;
  }

  private ErrorCode refusal(Caller caller, String request) {
    return ((Result.Failure)
            home.attempt(caller, "rate_skill", "request_id", request, "outcome", "helped"))
        .code();
  }

  @Test
  void lastNamesTheCallersOwnLatestSearch() {
    load(ANN, "bread-baking");
    load(ANN, "sourdough");
    assertThat(refusal(BO, "last")).isEqualTo(ErrorCode.NOT_FOUND);
    assertThat(
            call(ANN, "rate_skill", "request_id", "last", "outcome", "helped")
                .path("skill")
                .asString())
        .isEqualTo("sourdough");
  }

  @Test
  void aMistypedSkillOrAHalfNamedSourceGetsASuggestion() {
    assertThat(home.attempt(ANN, "use_skill", "skill", "sourdogh").text())
        .contains("Did you mean 'sourdough'?");
    assertThat(home.attempt(ANN, "use_skill", "source", "src", "skill", "sourdough").text())
        .contains("Did you mean 'local/src'?");
  }

  @Test
  void aRatingIsBoundToItsCallerOnceAcrossRestarts() {
    assertThat(refusal(ANN, "nothing")).isEqualTo(ErrorCode.NOT_FOUND);
    assertThat(refusal(ANN, call(ANN, "find_skill", "query", TASK).path("request_id").asString()))
        .isEqualTo(ErrorCode.VALIDATION);
    String request = load(ANN, "sourdough");
    home.close();
    home = new TestHome(folder);
    assertThat(refusal(BO, request)).isEqualTo(ErrorCode.FORBIDDEN);
    assertThatThrownBy(
            () -> call(ANN, "rate_skill", "request_id", request, "outcome", "wrong_skill"))
        .hasMessageContaining("no_difference");
    call(ANN, "rate_skill", "request_id", request, "outcome", "hurt", "reason", "outdated");
    assertThat(refusal(ANN, request)).isEqualTo(ErrorCode.CONFLICT);
  }

  @Test
  void labelsAndScoresAreKeptScrubbedForTheActivityAndAMistypedArgumentIsRefused() {
    String request = load(ANN, "sourdough");
    call(ANN, "use_skill", "skill", "sourdough", "task_label", "Bread for ann@example.com");
    assertThat(
            call(ANN, "scan_skill", "skill", "sourdough", "share_with_snyk", false).has("verdict"))
        .isTrue();
    assertThatThrownBy(() -> call(ANN, "use_skill", "skill", "sourdough", "task_lable", "Bread"))
        .hasMessageContaining("not a known field");
    assertThat(call(ANN, "my_activity").path("totals").has("mean_score")).isFalse();
    call(
        ANN,
        "rate_skill",
        "request_id",
        request,
        "outcome",
        "helped",
        "score",
        8,
        "task",
        Map.of("label", "A loaf", "minutes", 5));
    call(
        ANN,
        "rate_skill",
        "request_id",
        load(ANN, "bread-baking"),
        "outcome",
        "hurt",
        "score",
        2.5);
    call(ANN, "rate_skill", "request_id", load(ANN, "sourdough"), "outcome", "unclear");

    JsonNode activity = call(ANN, "my_activity");
    assertThat(activity.at("/totals/mean_score").asDouble()).isEqualTo(5.3);
    assertThat(activity.path("loads").findValuesAsString("label"))
        .containsExactly("Bread for [email]");
    assertThat(activity.path("ratings").findValuesAsString("label")).containsExactly("A loaf");
    assertThat(home.attempt(ANN, "my_activity").text())
        .contains(
            "Most used: local/src@sourdough (3), local/src@bread-baking (1).",
            "helped, 8/10",
            "hurt, 2.5/10");
  }

  @Test
  void aStarThatFitsComesFirstHoweverManySkillsOutrankIt() throws IOException {
    for (int i = 0; i < 90; i++) {
      home.write(
          "crowd/" + i + "/SKILL.md",
          TestHome.skill("loaf-" + i, "Bake a sourdough loaf of bread, in tin " + i + ".")
              + (TASK + " in oven " + i + ". ").repeat(3));
    }
    home.write(
        "crowd/mine/SKILL.md",
        TestHome.skill("my-bread", "Baking sourdough bread loaves.")
            + "Keep notes on the weather. ".repeat(80));
    home.add("crowd");
    call(ANN, "star_skill", "skill", "helm-charts");
    assertThat(order(ANN)).doesNotContain("my-bread", "helm-charts");
    call(ANN, "star_skill", "skill", "my-bread");
    assertThat(order(ANN)).startsWith("my-bread").hasSize(5).doesNotContain("helm-charts");
  }

  @Test
  void aRatingMovesOnlyThatCallersSearchesUntilTheyOptOut() {
    List<String> before = order(ANN);
    call(ANN, "rate_skill", "request_id", load(ANN, before.get(1)), "outcome", "helped");
    assertThat(order(ANN)).startsWith(before.get(1), before.get(0));
    assertThat(order(BO)).isEqualTo(before);
    assertThat(
            Preferences.of(
                    home.core().database(), ANN, "package a chart of bread prices for Kubernetes")
                .isEmpty())
        .isTrue();
    Caller atTerminal = new Caller("ann", Role.READER, Surface.CLI, "cli", false, false, List.of());
    call(atTerminal, "manage_ratings", "choice", "off");
    assertThat(order(ANN)).isEqualTo(before);
    assertThat(
            call(ANN, "rate_skill", "request_id", load(ANN, "sourdough"), "outcome", "hurt")
                .path("recorded")
                .asBoolean())
        .isFalse();
    assertThat(call(atTerminal, "manage_ratings", "choice", "reset").path("deleted").asInt())
        .isEqualTo(1);
  }

  @Test
  void aStarPromotesOnlyWhatFits() {
    List<String> before = order(ANN);
    call(ANN, "star_skill", "skill", "helm-charts");
    assertThat(order(ANN)).isEqualTo(before);
    call(ANN, "star_skill", "skill", before.get(1));
    assertThat(order(ANN)).startsWith(before.get(1));
    assertThat(order(BO)).isEqualTo(before);
    call(ANN, "star_skill", "skill", before.get(1), "starred", false);
    assertThat(call(ANN, "list_starred").path("skills")).hasSize(1);
  }

  @Test
  void forgettingRemovesOneCallersRecordsAndNoOthers() {
    String token = "gh" + "p_" + "a1B2".repeat(9);
    call(ANN, "rate_skill", "request_id", load(ANN, "sourdough"), "outcome", "helped");
    call(ANN, "star_skill", "skill", "sourdough");
    call(ANN, "report_issue", "kind", "bug", "message", "it leaked " + token);
    load(BO, "sourdough");
    assertThat(
            home.core()
                .database()
                .list("SELECT message FROM skill_issue", row -> row.text("message")))
        .containsExactly("it leaked [redacted]");
    assertThat(call(ANN, "my_activity").path("totals").toString())
        .isEqualTo("{\"searches\":1,\"loads\":1,\"ratings\":1,\"helped\":1}");
    Caller bo = new Caller("bo", Role.OPERATOR, Surface.REST, "c", false, false, List.of());
    assertThat(home.attempt(bo, "forget", "caller", "ann").text()).contains("Only an admin");
    assertThat(home.call("forget", "caller", "ann").path("deleted").toString())
        .isEqualTo(
            "{\"searches\":1,\"loads\":1,\"ratings\":1,\"stars\":1,\"reports\":1,\"events\":6}");
    assertThat(call(ANN, "my_activity").path("searches")).isEmpty();
    assertThat(call(BO, "my_activity").path("loads")).hasSize(1);
  }

  @Test
  void noRatingsMoveAnythingByMoreThanTwoPlaces() {
    Property.check(
        500,
        random -> {
          List<SkillRef> skills =
              IntStream.range(0, random.nextInt(12))
                  .mapToObj(i -> new SkillRef("s", "k" + i))
                  .toList();
          Map<SkillRef, Integer> nudges = new HashMap<>();
          skills.forEach(skill -> nudges.put(skill, random.nextInt(13) - 6));
          List<SkillRef> moved = new Preferences(Set.of(), nudges).nudge(skills, skill -> skill);
          assertThat(moved)
              .containsExactlyInAnyOrderElementsOf(skills)
              .allMatch(skill -> Math.abs(moved.indexOf(skill) - skills.indexOf(skill)) <= 2);
        });
  }

  @Test
  void aPasswordInAQueryIsNeverStored() {
    for (String query :
        List.of(
            "why does psql --password hunter hang",
            "curl -u admin:hunter gives 401",
            "mysql -phunter is refused",
            "my password is \"a hunter here\" ok",
            "log in with password hunter2",
            "DB_PASS=hunter is ignored")) {
      assertThat(QueryScrubber.scrub(query)).contains("[redacted]").doesNotContain("hunter");
    }
  }
}
