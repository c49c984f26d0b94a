package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CliTest {
  private static final Set<Terminal.Channel> ALL = EnumSet.allOf(Terminal.Channel.class);

  @TempDir Path folder;

  private Run run(
      Set<Terminal.Channel> attached, boolean color, String input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            attached,
            80,
            color);
    int exit =
        new Cli(Environment.isolatedIn(folder), terminal, Wiring.parts(), Wiring.commands())
            .run(List.of(arguments));
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  private Run piped(String... arguments) {
    return run(Set.of(), true, "", arguments);
  }

  private static JsonNode json(Run run) {
    return Json.parse(run.success(), "The output");
  }

  @Test
  void aVerbMayBeSaidInAnotherWordButAnArgumentStaysAsTyped() {
    assertThat(piped("skills", "ls").success()).isEqualTo(piped("skills", "list").success());
    assertThat(piped("config", "get", "info").err()).contains("no setting 'info'");
  }

  @Test
  void helpShowsAVariableAsItIsWritten() {
    assertThat(piped("mcp", "install", "--help").success()).contains("${NAME}");
  }

  @Test
  void aPipeGetsJsonAndATerminalATableUnlessAFlagAnywhereSaysOtherwise() {
    assertThat(json(piped("skills", "list")).at("/skills/0/source").asString())
        .isEqualTo("builtin");
    assertThat(json(run(ALL, true, "", "skills", "-ojson", "list")).has("skills")).isTrue();
    assertThat(piped("-o", "text", "skills", "list").success())
        .startsWith("SKILL ")
        .doesNotContain("\033");
    assertThat(run(ALL, true, "", "skills", "list").success()).contains("\033[");
    assertThat(run(ALL, false, "", "skills", "list").success().lines())
        .isNotEmpty()
        .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80).doesNotContain("\033"));
  }

  @Test
  void callTakesTheFlagThatAnUnconfirmedStepAsksFor() {
    piped("profile", "create", "old").success();
    Run unconfirmed = piped("call", "delete_profile", "{\"name\": \"old\"}");
    assertThat(unconfirmed.exit()).isEqualTo(5);
    assertThat(unconfirmed.err()).contains("--yes");
    piped("call", "delete_profile", "{\"name\": \"old\"}", "--yes").success();
    assertThat(folder.resolve(".selvedge/profiles/old")).doesNotExist();
  }

  @Test
  void aPluginsCommandRunsWithItsOwnFlagsInputAndExitCode() {
    Checkout.program("python3");
    json(
        piped(
            "plugins",
            "install",
            Checkout.root().resolve("examples/plugins/json-toolbox").toString()));
    assertThat(
            run(
                    Set.of(),
                    false,
                    "{\"a\": [\"é\"]}",
                    "--quiet",
                    "json-toolbox",
                    "pretty",
                    "--at",
                    "/a")
                .success())
        .isEqualTo("[\n  \"é\"\n]\n");
    Run missing = piped("json-toolbox", "pretty", "missing.json");
    assertThat(missing.exit()).isOne();
    assertThat(missing.err()).startsWith("missing.json: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          skils                      | 2 | USAGE      | Did you mean 'skills'?
          add ./mine                 | 2 | USAGE      | 'skills add'
          secret remove              | 2 | USAGE      | selvedge secret delete --help
          skills list --limt 3       | 2 | USAGE      | Did you mean '--limit'?
          skills find a --explian    | 2 | USAGE      | Did you mean '--explain'?
          skills add                 | 2 | USAGE      | SOURCE
          skills list --limit many   | 2 | VALIDATION | whole number
          -o yaml version            | 2 | USAGE      | json or text
          --profile ../x version     | 2 | VALIDATION | cannot name a profile
          call find_skill {          | 2 | VALIDATION | not valid JSON
          api get /a --query b=1     | 2 | VALIDATION | --query takes JSON
          call find_skil             | 4 | NOT_FOUND  | Did you mean 'find_skill'?
          skills use builtin@absent  | 4 | NOT_FOUND  | No skill is named
          config get absent          | 4 | NOT_FOUND  | no setting
          """)
  void aFailureIsOneDocumentOnStderrWithItsExitCode(
      String line, int exit, String code, String message) {
    Run run = piped(line.split(" ", -1));
    JsonNode error = Json.parse(run.err(), "Stderr").path("error");
    assertThat(List.of(run.exit(), run.out(), error.path("code").asString()))
        .containsExactly(exit, "", code);
    assertThat(error.path("message").asString()).contains(message);
    assertThat(error.path("requestId").asString()).isNotBlank();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- write a skill",
        "@pom.xml",
        "name:(a OR \"b) AND *~^",
        "スキルを書く",
        "--force is what?"
      })
  void anyTextIsAQuery(String query) {
    assertThat(json(piped("skills", "find", query)).path("candidates").isArray()).isTrue();
  }

  @Test
  void aLongTaskCanBePipedIn() {
    assertThat(
            json(run(
                    Set.of(),
                    false,
                    "Write a good agent skill.\r\n".repeat(300),
                    "skills",
                    "find",
                    "-"))
                .at("/candidates/0/skill")
                .asString())
        .isEqualTo("write-a-skill");
  }

  @Test
  void profilesShareNothing() {
    piped("config", "set", "model_role", "reader", "--profile", "work").success();
    assertThat(
            json(piped("--profile=work", "config", "get", "model_role")).path("value").asString())
        .isEqualTo("reader");
    assertThat(json(piped("config", "get", "model_role")).path("value").asString())
        .isEqualTo("operator");
  }

  @Test
  void aPipedSecretIsStoredAndNeverShown() {
    assertThat(run(Set.of(), false, "hunter2\n", "secret", "set", "db").success())
        .doesNotContain("hunter2");
    assertThat(piped("secret", "list").success()).contains("db").doesNotContain("hunter2");
    try (Core core = Core.start(Environment.isolatedIn(folder))) {
      assertThat(core.secrets().require("db")).isEqualTo("hunter2");
    }
  }

  @Test
  void theDoctorNamesABrokenSettingsFileAndFails() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve(".selvedge")).resolve("config.yaml"),
        "model_role: [\n");
    Run run = piped("doctor");
    assertThat(run.exit()).isOne();
    assertThat(run.out()).contains("not valid YAML");
  }

  @Test
  void bashCompletesCommands() throws IOException {
    Files.writeString(folder.resolve("completion"), piped("completion", "bash").success());
    String script =
        "source completion; COMP_WORDS=(selvedge skills fi); COMP_LINE='selvedge skills fi';"
            + " COMP_CWORD=2; _complete_selvedge; echo \"${COMPREPLY[@]}\"";
    assertThat(
            Run.of(new ProcessBuilder("bash", "-c", script).directory(folder.toFile()), "")
                .success()
                .strip())
        .isEqualTo("find");
  }
}
