package dev.selvedge.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.skills.setup.AllowRules;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.hosts.HostAccount;
import dev.selvedge.testkit.hosts.HostTurn;
import dev.selvedge.testkit.hosts.ModelAction;
import dev.selvedge.testkit.hosts.RealHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a model is sent in each real host, after nothing but {@code selvedge setup}. */
class RealHostsTest {
  private static final String TASK = "Fill in the fields of this PDF form and flatten it";
  private static final String INSTRUCTIONS =
      """
      # Filling forms

      Read "references/guide.md", then run `scripts/fill.sh` on the form.
      """;
  private static final String GUIDE = "Start at the top left field.";

  private static final int RULES = 1_500;
  private static final int STEPS = 7;
  private static final Pattern GOES_ON = Pattern.compile("It goes on:.*? offset (\\d+)");

  @TempDir static Path folder;
  private static HostAccount account;

  @BeforeAll
  static void setUp() throws IOException {
    account = new HostAccount(folder);
    new Launcher(folder).run("version").success(); // A build needs the network.
    write(
        "pdf-forms/SKILL.md",
        "---\nname: pdf-forms\ndescription: Fill in PDF forms and flatten their fields.\n---\n"
            + INSTRUCTIONS);
    write("pdf-forms/references/guide.md", GUIDE + "\n");
    write("pdf-forms/scripts/fill.sh", "#!/bin/sh\necho filled $((6 * 7)) fields\n");
    write(
        "handbook/SKILL.md",
        "---\nname: handbook\ndescription: The weaver's handbook.\n---\n"
            + IntStream.range(0, RULES)
                .mapToObj(i -> (i % 40 == 0 ? "\n## Part " + i + "\n\n" : "") + rule(i) + "\n")
                .collect(joining()));
    account.run("skills", "add", folder.resolve("skills").toString(), "--name", "acme/skills");
    account.run("setup", "--yes", "--hook");
  }

  @AfterAll
  static void stop() {
    if (account != null) {
      account.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theFirstTurnFindsLoadsReadsRunsAndRates(RealHost host) throws IOException {
    HostTurn turn = account.turn(host, TASK, RealHostsTest::nextStep);
    List<String> results = turn.results();
    assertThat(turn.requests().getFirst().toString())
        .contains(host.nameOf("find_skill"), host.nameOf("use_skill"));
    assertThat(results).hasSizeGreaterThan(STEPS + 2);
    assertThat(results).allSatisfy(text -> assertThat(text).doesNotContain("structuredContent"));
    assertThat(results.get(0)).contains("pdf-forms", "use_skill").doesNotContain("\"candidates\"");
    assertThat(results.get(1))
        .containsOnlyOnce(INSTRUCTIONS.strip())
        .contains("third party", "rate_skill");
    assertThat(results.get(2)).containsOnlyOnce(GUIDE);
    assertThat(results.get(3)).contains("filled 42 fields");
    assertThat(results.get(4)).contains("helped").doesNotContainIgnoringCase("error");
    assertThat(results.get(5)).containsOnlyOnce("NOT_FOUND").contains("guide.md");
    // Gemini CLI reads only in its workspace, where the cache would be listed in every prompt.
    assertThat(results.get(6)).contains(host == RealHost.GEMINI ? "not in workspace" : GUIDE);

    String handbook = String.join("\n", results.subList(STEPS, results.size()));
    assertThat(IntStream.range(0, RULES).filter(i -> !handbook.contains(rule(i))).count())
        .as(
            "lines lost from a long skill, in parts of %s",
            results.stream().map(String::length).toList())
        .isZero();
  }

  @Test
  void setUpAllowsNoToolThatChangesAnything(@TempDir Path home) {
    try (Core core =
        Core.start(Environment.isolatedIn(home), Wiring.parts().toArray(NamedToolset[]::new))) {
      assertThat(AllowRules.TOOLS)
          .allMatch(
              name ->
                  core.dispatcher().registry().find(name).orElseThrow().tool().effect()
                      == Effect.READ);
    }
  }

  @Test
  void aProjectsFilesWorkOnceTheFolderIsTrusted(@TempDir Path other) throws IOException {
    try (HostAccount teammate = new HostAccount(other)) {
      teammate.putOnPath("selvedge", "", Launcher.script());
      teammate.run("setup", "claude", "--project", "--yes");
      Files.writeString(
          teammate.userHome().resolve(".claude.json"),
          Json.compact(
              Map.of(
                  "projects",
                  Map.of(teammate.project().toString(), Map.of("hasTrustDialogAccepted", true)))));
      // On a busy machine the start can outlast the wait, so the script asks until the tool is
      // there.
      HostTurn turn = teammate.turn(RealHost.CLAUDE, TASK, RealHostsTest::searchUntilAnswered);
      assertThat(turn.results().getLast()).contains("write-a-skill", "use_skill");
    }
  }

  @Test
  void claudesFirstRequestWaitsForAServerThatIsSlowToStart(@TempDir Path other) throws IOException {
    try (HostAccount user = new HostAccount(other)) {
      ProcessBuilder setup = user.selvedge("setup", "claude", "--yes");
      setup
          .environment()
          .put("SELVEDGE_LAUNCHER", user.putOnPath("slow", "", Launcher.script()).toString());
      Run.of(setup, "").success();
      user.putOnPath("slow", "sleep 6", Launcher.script());
      HostTurn turn = user.turn(RealHost.CLAUDE, TASK, _ -> new ModelAction.Stop());
      assertThat(turn.requests().getFirst().path("tools").toString())
          .contains("mcp__selvedge__find_skill")
          .doesNotContain("mcp__selvedge__benchmark");
    }
  }

  /** The entries for HTTP are written by hand, so Codex keeps the tools inside its scripts. */
  @Test
  void aTeamServerGivesTheTextOnceDirectlyAndThroughTheThinClient(@TempDir Path other)
      throws IOException {
    String key =
        Json.parse(account.run("key", "create", "ada", "--role", "reader"), "It")
            .path("key")
            .asString();
    try (HostAccount user = new HostAccount(other)) {
      ProcessBuilder serve = user.selvedge("serve");
      serve.environment().put("SELVEDGE_HOME", account.userHome().resolve(".selvedge").toString());
      String started =
          serve.redirectError(ProcessBuilder.Redirect.DISCARD).start().inputReader().readLine();
      String url = first("http://[\\d.:]+", started);
      Run.of(user.selvedge("auth", "login", url), key).success();
      user.run("setup", "claude", "--yes");
      assertThat(user.turn(RealHost.CLAUDE, TASK, RealHostsTest::searchAndLoad).results().getLast())
          .containsOnlyOnce(INSTRUCTIONS.strip())
          .contains(user.userHome().toString());

      Files.writeString(
          user.userHome().resolve(".claude.json"),
          """
          {"mcpServers": {"selvedge": {"type": "http", "url": "%s/mcp", "headers": {"Authorization": "Bearer %s"}}}}
          """
              .formatted(url, key));
      Files.writeString(
          Files.createDirectory(user.userHome().resolve(".codex")).resolve("config.toml"),
          """
          [mcp_servers.selvedge]
          url = "%s/mcp"
          required = true
          http_headers = { Authorization = "Bearer %s" }
          """
              .formatted(url, key));
      for (RealHost host : List.of(RealHost.CLAUDE, RealHost.CODEX_CODE_MODE)) {
        assertThat(user.turn(host, TASK, RealHostsTest::searchAndLoad).results().getLast())
            .containsOnlyOnce("# Filling forms")
            .contains("third party")
            .doesNotContain("structuredContent");
      }
    }
  }

  private static ModelAction searchUntilAnswered(List<String> results) {
    if (results.size() > 20 || results.stream().anyMatch(text -> text.contains("write-a-skill"))) {
      return new ModelAction.Stop();
    }
    return results.size() % 2 == 0
        ? call("find_skill", Map.of("query", "write a good agent skill"))
        : new ModelAction.Shell("sh -c 'sleep 2'");
  }

  private static ModelAction searchAndLoad(List<String> results) {
    return results.size() < 2 ? nextStep(results) : new ModelAction.Stop();
  }

  private static ModelAction nextStep(List<String> results) {
    return switch (results.size()) {
      case 0 -> call("find_skill", Map.of("query", TASK));
      case 1 -> call("use_skill", Map.of("skill", "pdf-forms"));
      case 2 ->
          call("read_skill_file", Map.of("skill", "pdf-forms", "path", "references/guide.md"));
      case 3 -> new ModelAction.Shell("sh " + folderIn(results.get(1)) + "/scripts/fill.sh");
      case 4 ->
          call(
              "rate_skill",
              Map.of("request_id", first("req_\\w+", results.get(1)), "outcome", "helped"));
      case 5 ->
          call("read_skill_file", Map.of("skill", "pdf-forms", "path", "references/giude.md"));
      case 6 -> new ModelAction.Read(folderIn(results.get(1)) + "/references/guide.md");
      case STEPS -> call("use_skill", Map.of("skill", "acme/skills@handbook"));
      default -> {
        Matcher more = GOES_ON.matcher(results.getLast());
        yield more.find()
            ? call(
                "read_skill_file",
                Map.of(
                    "skill",
                    "acme/skills@handbook",
                    "path",
                    "SKILL.md",
                    "offset",
                    Integer.valueOf(more.group(1))))
            : new ModelAction.Stop();
      }
    };
  }

  /** Prose first, then what costs the most bytes, then what costs the most tokens. */
  private static String rule(int number) {
    String words =
        switch (3 * number / RULES) {
          case 0 -> "Keep the warp under an even tension, and beat each pick with the same force.";
          case 1 -> "经线的张力要保持均匀，每一纬都用同样的力度打紧，布面才会平整。";
          default ->
              "`a[%d]={\"k\":0x%x,\"v\":[1,-2,3.5]};b|=~c<<2;` | 9f 3a 7c | 0.1 | 2 |"
                  .formatted(number, number * 7919);
        };
    return "Rule " + number + ": " + words;
  }

  private static ModelAction call(String tool, Map<String, Object> arguments) {
    return new ModelAction.Call(tool, arguments);
  }

  private static String folderIn(String loaded) {
    return first(Pattern.quote(account.userHome().toString()) + "[\\w./-]*\\w", loaded);
  }

  private static String first(String pattern, String text) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertThat(match.find()).as("%s in %s", pattern, text).isTrue();
    return match.group();
  }

  private static void write(String path, String text) throws IOException {
    Path file = folder.resolve("skills").resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
