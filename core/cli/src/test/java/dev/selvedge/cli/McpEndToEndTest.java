package dev.selvedge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The official clients drive the real launcher, on skills from a real git repository. */
class McpEndToEndTest {
  private static final String OPENING =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      """;

  @TempDir static Path folder;
  private static Launcher selvedge;
  private static String commit;

  @BeforeAll
  static void addARepository() throws Exception {
    GitRepository repository = new GitRepository(folder.resolve("team-skills"));
    repository.write(
        "pdf-forms/SKILL.md",
        "---\n"
            + "name: pdf-forms\n"
            + "description: Fill in PDF forms and flatten their fields. Use when a PDF form must be"
            + " completed.\n"
            + "---\n"
            + "Run scripts/fill.sh on the PDF form.\n");
    repository.write("pdf-forms/scripts/fill.sh", "#!/bin/sh\necho filled\n");
    commit = repository.commit();
    selvedge = new Launcher(folder);
    selvedge.run("skills", "add", repository.url()).success();
  }

  @ParameterizedTest
  @EnumSource
  void findsAndLoadsASkill(McpClient.Kind kind) throws Exception {
    try (McpClient client = McpClient.spawning(kind, selvedge.command("mcp"), false)) {
      assertThat(client.invoke("getInstructions").asString())
          .contains("find_skill")
          .hasSizeLessThan(2_048);
      assertThat(
              client
                  .invoke("listTools")
                  .path("tools")
                  .valueStream()
                  .map(tool -> tool.path("name").asString()))
          .contains("find_skill", "use_skill")
          .doesNotContain("add_skills", "create_key");

      JsonNode found =
          client.call("find_skill", "{\"query\":\"fill in the fields of this PDF form\"}");
      assertThat(found.at("/content/0/text").asString()).contains("use_skill(");
      assertThat(found.at("/structuredContent/candidates/0/skill").asString())
          .isEqualTo("pdf-forms");

      JsonNode loaded = client.call("use_skill", "{\"skill\":\"pdf\"}").path("structuredContent");
      assertThat(loaded.path("commit").asString()).isEqualTo(commit);
      assertThat(
              Run.of(new ProcessBuilder(loaded.path("folder").asString() + "/scripts/fill.sh"), "")
                  .success())
          .isEqualTo("filled\n");

      JsonNode missing = client.call("use_skill", "{\"skill\":\"nobody/nothing@none\"}");
      assertThat(missing.path("isError").asBoolean()).isTrue();
      assertThat(missing.at("/structuredContent/error/code").asString()).isEqualTo("NOT_FOUND");
    }
  }

  @Test
  void standardOutputCarriesOnlyTheProtocolAndTheSavedOpeningSaysTheSame(@TempDir Path fresh) {
    Launcher unused = new Launcher(fresh);
    List<String> first =
        Run.of(unused.command("mcp", "--verbose"), OPENING).success().lines().toList();
    assertThat(first)
        .map(line -> Json.parse(line, "A line").path("id").asInt())
        .containsExactly(1, 2);
    assertThat(Run.of(unused.command("mcp", "--verbose"), OPENING).success().lines())
        .containsExactlyElementsOf(first);
    assertThat(unused.home().resolve("selvedge.db")).doesNotExist();

    Run refused = Run.of(unused.command("mcp", "--toolsets", "skils"), "");
    assertThat(refused.exit() + refused.out()).isEqualTo("2");
    assertThat(refused.err()).contains("skills");
  }

  @Test
  void theLauncherMakesAnAheadOfTimeCacheAndStartsFromIt() {
    ProcessBuilder version = selvedge.command("version");
    Launcher.tuneAsForUsers(version);
    version.environment().put("_JAVA_OPTIONS", "-XX:+PrintCommandLineFlags");
    assertThat(Run.of(version, "").success()).contains("-XX:AOTCache=");
  }
}
