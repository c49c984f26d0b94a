package dev.selvedge.skills.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.skills.TestHome;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ListVersionsTest {
  @TempDir Path folder;

  @Test
  void tenEarlierVersionsAreKeptUntilTheSourceIsRemoved() throws IOException {
    try (TestHome home = new TestHome(folder)) {
      home.skills();
      long builtIn = bundles(home);
      for (int version = 1; version <= 13; version++) {
        home.write(
            "src/knots/SKILL.md",
            TestHome.skill("knots", "Ties knots.") + "\nStep " + version + "\n");
        home.add("src");
      }
      JsonNode versions = home.call("list_skill_versions", "skill", "knots").path("versions");
      assertThat(versions).hasSize(11);
      assertThat(bundles(home)).isEqualTo(builtIn + 11);
      assertThat(
              home.call(
                      "list_skill_versions",
                      "skill",
                      "knots",
                      "version",
                      versions.get(9).path("version").asLong())
                  .at("/changes/files/0/diff")
                  .asString())
          .contains("-Step 3", "+Step 4");

      home.call("remove_skills", "sources", "local/src");
      assertThat(bundles(home)).isEqualTo(builtIn);
    }
  }

  private static long bundles(TestHome home) {
    return home.core().database().number("SELECT count(*) FROM skill_bundle");
  }
}
