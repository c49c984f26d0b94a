package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Installs and locks through a team server, whose source the members cannot read. */
class TeamInstallTest {
  @TempDir Path root;
  private Team team;
  private String key;

  private Run cli(String member, String... arguments) throws IOException {
    Path project = Files.createDirectories(root.resolve(member).resolve("project"));
    Map<String, String> variables =
        Map.of(
            "HOME",
            root.resolve(member).toString(),
            "PATH",
            "/usr/bin:/bin",
            "SELVEDGE_SERVER",
            team.server.address(),
            "SELVEDGE_KEY",
            key);
    return Team.cli(new Environment(variables, project, Clock.systemUTC()), "", arguments);
  }

  @Test
  void membersInstallRestoreAndUpdateUnderTheServersPolicy() throws Exception {
    try (Team server =
        new Team(Environment.isolatedIn(Files.createDirectories(root.resolve("server"))))
            .stocked()) {
      team = server;
      key = team.key("member", "reader");
      String lock = "project/.claude/skills/selvedge-lock.json";
      cli("one", "skills", "install", "acme/skills@pdf-forms", "--project").success();
      assertThat(cli("one", "skills", "install", "acme/skills@helper").err()).contains("withheld");
      assertThat(cli("one", "skills", "install", "other/skills").err())
          .contains("An admin can add it");
      assertThat(Files.readString(root.resolve("one").resolve(lock)))
          .doesNotContain(root.toString());

      GitRepository upstream = new GitRepository(root.resolve("server/repository"));
      upstream.write("pdf-forms/references/guide.md", "Start at the bottom.\n");
      upstream.commit();
      team.owner("sync_skills", Map.of());
      Files.createDirectories(root.resolve("two").resolve(lock).getParent());
      Files.copy(root.resolve("one").resolve(lock), root.resolve("two").resolve(lock));
      Path installed = root.resolve("two/project/.claude/skills/pdf-forms");

      cli("two", "skills", "install", "--locked").success();
      assertThat(installed.resolve("references/guide.md")).hasContent("Start at the top.");
      assertThat(installed.resolve("assets/logo.png")).hasBinaryContent(Team.LOGO);
      assertThat(cli("two", "skills", "read", "pdf-forms", "references/guide.md").success())
          .contains("the top");
      JsonNode loaded =
          Json.parse(cli("two", "skills", "use", "acme/skills@pdf-forms").success(), "The output");
      assertThat(Path.of(loaded.path("folder").asString(), "references/guide.md"))
          .hasContent("Start at the top.");
      assertThat(
              Json.parse(cli("two", "skills", "find", Team.PDF_TASK).success(), "The output")
                  .at("/candidates/0/commit"))
          .isEqualTo(loaded.path("commit"));
      assertThat(cli("two", "skills", "outdated").success()).contains("outdated");
      assertThat(cli("two", "skills", "update").success()).contains("+Start at the bottom.");
      assertThat(
              cli("two", "skills", "test", installed.toString(), "--should", Team.PDF_TASK)
                  .success())
          .contains("\"ok\":true");

      team.owner("deny_skills", Map.of("pattern", "acme/skills@pdf-forms"));
      assertThat(cli("one", "skills", "verify").out()).contains("refused");
      assertThat(cli("one", "skills", "use", "pdf-forms").err()).contains("denies");
    }
  }
}
