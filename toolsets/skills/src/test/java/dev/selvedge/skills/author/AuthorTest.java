package dev.selvedge.skills.author;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.TestHome;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AuthorTest {
  @TempDir Path folder;
  private TestHome home;

  @BeforeEach
  void start() {
    home = new TestHome(folder);
  }

  @AfterEach
  void stop() {
    home.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"release-notes", "2048", "null", "deep/er/größe"})
  void aNewSkillPassesTheLintAndIsNeverWrittenOver(String name) {
    home.call("init_skill", "name", name, "description", "Says: \"yes\" # or no");
    assertThat(home.call("lint_skill", "path", name, "strict", true).path("problems")).isEmpty();
    assertThatThrownBy(() -> home.call("init_skill", "name", name))
        .hasMessageContaining("already exists");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "should:\n"
            + "  - bake a sourdough loaf\n"
            + "  - tie a bowline knot in this rope\n"
            + "should_not:\n"
            + "  - hello there\n",
        "\ufeffShould:\r\n"
            + "- bake a sourdough loaf\r\n"
            + "-\r\n"
            + "- tie a bowline knot in this rope\r\n"
            + "Should not: hello there\r\n",
        "[{\"query\":\"bake a sourdough loaf\",\"should_trigger\":true},{\"query\":\"tie a bowline"
            + " knot in this rope\",\"should_trigger\":true},{\"query\":\"hello"
            + " there\",\"should_trigger\":false}]"
      })
  void aDraftIsRankedInPlaceOfItsPublishedVersionAndNothingIsStored(String prompts)
      throws IOException {
    home.write(
        "src/knots/SKILL.md", TestHome.skill("knots", "Tie knots in rope, such as the bowline."));
    home.write("src/bread/SKILL.md", TestHome.skill("bread", "Bake a sourdough loaf of bread."));
    home.add("src");
    home.write(
        "src/bread/SKILL.md", TestHome.skill("bread", "Bake sourdough bread from a starter."));
    home.write("src/bread/triggers.yaml", prompts);

    Result.Success result =
        home.attempt(Caller.owner(), "test_skill", "path", "src/bread").orThrow();
    JsonNode tested = result.structured();
    assertThat(tested.findValuesAsString("passed")).containsExactly("true", "false", "true");
    assertThat(tested.at("/replaced/0").asString()).isEqualTo("local/src@bread");
    assertThat(tested.at("/cases/1/ranking/others/0").asString()).isEqualTo("local/src@knots");
    assertThat(result.shortfall()).isPresent();
    assertThat(
            home.call("find_skill", "query", "bake a sourdough loaf")
                .at("/candidates/0/description")
                .asString())
        .contains("loaf");
  }
}
