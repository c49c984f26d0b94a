package dev.selvedge.skills.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.skills.TestHome;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Runs the real {@code skills} CLI. */
class AdoptTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(strings = {"https://git.example/acme/kit", "acme/kit", "PATH"})
  void whatTheSkillsCliInstalledIsAdoptedAtItsVersion(String source) throws IOException {
    GitRepository upstream = Member.upstream(root, "acme/kit", "knit", "sew", "weave");
    for (String path : List.of("_a.md", "a-b.md", "a/b.md", "Z.md", "é.md", "metadata.json")) {
      upstream.write("skills/knit/" + path, path);
    }
    String installed = upstream.commit();
    Files.createSymbolicLink(root.resolve("hub/acme/kit.git"), upstream.folder());
    String typed =
        source.equals("PATH")
            ? upstream.folder().toString()
            : source.startsWith("https") ? source + ".git" : source;
    try (Member user = new Member(root, "user", "claude", "codex")) {
      Run.of(
              Node.skillsCli(
                  user.userHome,
                  user.project,
                  "add",
                  typed,
                  "-y",
                  "-s",
                  "knit",
                  "sew",
                  "-a",
                  "claude-code",
                  "codex"),
              "")
          .success();
      Run.of(
              Node.skillsCli(
                  user.userHome,
                  user.project,
                  "add",
                  typed,
                  "-y",
                  "-g",
                  "-s",
                  "weave",
                  "-a",
                  "claude-code",
                  "codex"),
              "")
          .success();
      Files.writeString(
          user.file(".agents/skills/knit/SKILL.md"), "Ours.\n", StandardOpenOption.APPEND);
      for (String skill : List.of("knit", "sew", "weave")) {
        upstream.write("skills/" + skill + "/SKILL.md", TestHome.skill(skill, "Newer."));
      }
      upstream.commit();
      assertThatThrownBy(() -> user.run("install")).hasMessageContaining("skills adopt");

      JsonNode adopted = user.home.call("adopt_skills");
      assertThat(Member.statuses(adopted))
          .containsExactlyInAnyOrder(
              ".claude/knit modified",
              ".agents/knit modified",
              ".claude/sew adopted",
              ".agents/sew adopted",
              ".claude/weave adopted",
              ".agents/weave adopted");
      assertThat(adopted.findValuesAsString("commit")).containsOnly(installed);
      assertThat(user.text(".claude/skills/sew/SKILL.md")).doesNotContain("Newer");

      assertThat(user.run("update"))
          .filteredOn(row -> !row.contains("knit"))
          .hasSize(4)
          .allMatch(row -> row.endsWith(" updated"));
      assertThat(user.text(".claude/skills/sew/SKILL.md")).contains("Newer");
      assertThat(user.text(".claude/skills/knit/SKILL.md")).contains("Ours.");
    }
  }
}
