package dev.selvedge.skills.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonEditor;
import dev.selvedge.skills.TestHome;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SetupTest {
  @TempDir Path folder;
  private TestHome home;

  @BeforeEach
  void start() {
    // No program lies there, so the closing check fails; the launcher's test runs a real one.
    home =
        new TestHome(
            Environment.isolatedIn(folder)
                .with("PATH", "tools")
                .with("SELVEDGE_LAUNCHER", "my bin/selvedge"));
  }

  @AfterEach
  void stop() {
    home.close();
  }

  private JsonNode setUp(String host, Object... more) {
    return home.call(
        "setup",
        Stream.concat(Stream.of("hosts", List.of(host), "yes", true), Stream.of(more)).toArray());
  }

  @Test
  void everyHostGetsAnAbsoluteCommandOnceAndLosesItAgain() throws IOException {
    for (String host : Host.ids()) {
      JsonNode first = setUp(host);
      Path file = Path.of(first.at("/files/0/path").asString());
      assertThat(Files.readString(file)).contains("selvedge", folder + "/my bin/selvedge");
      assertThat(first.at("/check/ok").asBoolean()).isFalse();
      assertThat(setUp(host).at("/files/0/action").asString()).isEqualTo("unchanged");
      setUp(host, "remove", true);
      assertThat(Files.readString(file)).doesNotContain("selvedge");
    }
  }

  @Test
  void helpAndTheGuideNameEveryHost() throws IOException {
    assertThat(Host.CHOICES.split(", | or ", -1)).containsExactlyInAnyOrderElementsOf(Host.ids());
    String guide = Files.readString(Checkout.root().resolve("docs/reference/hosts.md"));
    for (Host host : Host.values()) {
      String project =
          HostFiles.projectConfigs(host).stream()
              .filter(file -> !file.endsWith("jsonc"))
              .findFirst()
              .orElse("none");
      assertThat(guide.lines().filter(line -> line.startsWith("| `" + host.id() + "` |")))
          .singleElement(STRING)
          .contains(project);
    }
  }

  @Test
  void eachHostGetsTheEntryInItsOwnForm() throws IOException {
    JsonNode files = setUp("zed,amp, Kilo Code,copilot-cli").path("files");
    List<String> places =
        List.of(
            "/context_servers/selvedge/args/0",
            "/amp.mcpServers/selvedge/args/0",
            "/mcp/selvedge/command/1",
            "/mcpServers/selvedge/args/0");
    for (int i = 0; i < places.size(); i++) {
      String text = Files.readString(Path.of(files.path(i).path("path").asString()));
      assertThat(Json.parse(text, "It").at(places.get(i)).asString()).isEqualTo("mcp");
    }
    Path copilot = folder.resolve(".copilot/mcp-config.json");
    Files.writeString(copilot, Files.readString(copilot).replace("*", "find_skill"));
    assertThat(setUp("copilot-cli").at("/files/0/action").asString()).isEqualTo("unchanged");
  }

  @Test
  void aFileThatTheHostAlreadyUsesIsPreferredToANewOne() throws IOException {
    List<Path> used =
        List.of(
            home.write(".config/kilo/kilo.jsonc", "{\n  // mine\n}\n"),
            home.write(".config/amp/settings.jsonc", "{}"));
    setUp("kilo,amp");
    assertThat(used).allSatisfy(file -> assertThat(file).content().contains("selvedge"));
  }

  @Test
  void yamlKeepsItsCommentsLineEndsAndTheUsersOwnKeys() throws IOException {
    String original =
        "# mine\r\nextensions:\r\n  developer:\r\n    enabled: true # why\r\nGOOSE_MODE: auto\r\n";
    Path file = home.write(".config/goose/config.yaml", original);
    setUp("goose");
    assertThat(Files.readString(file))
        .contains("# why\r\n  selvedge:\r\n    name: selvedge\r\n    type: stdio\r\n");
    Files.writeString(
        file, Files.readString(file).replace("my bin", "old").replace(": 300", ": 45"));
    setUp("goose");
    assertThat(Files.readString(file)).contains("my bin", "timeout: 45").doesNotContain("/old/");
    setUp("goose", "remove", true);
    assertThat(Files.readString(file)).isEqualTo(original);

    Files.writeString(file, "extensions: [developer]\n");
    assertThat(setUp("goose").at("/manual/0/entry").asString())
        .startsWith("extensions:\n  selvedge:");
    assertThat(file).hasContent("extensions: [developer]");
  }

  @Test
  void commentsLineEndsAndOtherServersSurviveWithABackup() throws IOException {
    String original =
        "\ufeff{\r\n"
            + "\t// mine\r\n"
            + "\t\"mcpServers\": {\r\n"
            + "\t\t\"a\": {\"command\": \"x\"} // last\r\n"
            + "\t},\r\n"
            + "}\r\n";
    Path file = home.write(".cursor/mcp.json", original);
    JsonNode done = setUp("cursor");
    assertThat(Path.of(done.at("/files/0/backup").asString()))
        .hasBinaryContent(original.getBytes(UTF_8));
    assertThat(Files.readString(file)).contains("\"x\"}, // last\r\n\t\t\"selvedge\": {\r\n");
    setUp("cursor", "remove", true);
    assertThat(Files.readString(file)).isEqualTo(original);
  }

  @Test
  void tomlKeepsItsTextAndTheUsersOwnKeys() throws IOException {
    String original =
        "# mine\n"
            + "note = \"\"\"\n"
            + "[mcp_servers.selvedge]\n"
            + "\"\"\"\n\n"
            + "[mcp_servers.other]\n"
            + "command = 'x' # why\n";
    Path file = home.write(".codex/config.toml", original);
    setUp("codex");
    assertThat(Files.readString(file)).contains(original);
    Files.writeString(
        file,
        Files.readString(file).replace("my bin", "old")
            + "\n[mcp_servers.selvedge.tools.rate_skill]\napproval_mode = \"approve\"\n");
    setUp("codex");
    assertThat(Files.readString(file)).contains("my bin", "approval_mode").doesNotContain("/old/");
    setUp("codex", "remove", true);
    assertThat(Files.readString(file)).isEqualTo(original);
  }

  @Test
  void aBrokenFileIsLeftAloneAndStopsNoOtherHost() throws IOException {
    Path json = home.write(".cursor/mcp.json", "{\"a\": ");
    Path toml = home.write(".codex/config.toml", "mcp_servers = { a = { command = 'x' } }\n");
    Files.createDirectories(folder.resolve(".gemini"));
    JsonNode done = home.call("setup", "yes", true);
    assertThat(done.path("files").valueStream().map(file -> file.path("action").asString()))
        .containsExactly("skipped", "skipped", "create", "create");
    assertThat(done.path("manual")).hasSize(2);
    assertThat(json).hasContent("{\"a\": ");
    assertThat(toml).hasContent("mcp_servers = { a = { command = 'x' } }");
  }

  @Test
  void nothingIsWrittenUnconfirmedOrForAnUnknownHost() {
    assertThat(
            home.call("setup", "hosts", List.of("claude")).path("needs_confirmation").asBoolean())
        .isTrue();
    assertThat(setUp("claude", "dry_run", true).at("/files/0/diff").asString())
        .contains("+", "selvedge");
    assertThat(setUp("emacs").at("/manual/0/entry").asString()).contains("mcpServers");
    assertThatThrownBy(() -> setUp("cluade", "remove", true))
        .hasMessageContaining("Did you mean 'claude'");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theHookJoinsOtherHooksAndLeavesThemAsTheyWere() throws IOException {
    String original =
        "{\n"
            + "  \"hooks\": {\n"
            + "    \"UserPromptSubmit\": [\n"
            + "      {\"hooks\": [{\"command\": \"mine\"}]}\n"
            + "    ]\n"
            + "  }\n"
            + "}\n";
    Path file = home.write(".claude/settings.json", original);
    setUp("claude", "hook", true, "project", true);
    setUp("claude", "hook", true, "project", true);
    assertThat(Files.readString(file)).containsOnlyOnce("\"selvedge hook prompt");
    setUp("claude", "remove", true, "project", true);
    assertThat(Files.readString(file)).isEqualTo(original);
  }

  @Test
  void aLauncherOfAnotherNameGetsItsHookOnceAndLosesIt() {
    try (TestHome renamed =
        new TestHome(Environment.isolatedIn(folder).with("SELVEDGE_LAUNCHER", "bin/slv"))) {
      Object[] hook = {"hosts", List.of("claude"), "hook", true, "yes", true};
      renamed.call("setup", hook);
      assertThat(renamed.call("setup", hook).at("/files/1/action").asString())
          .isEqualTo("unchanged");
      renamed.call("setup", "hosts", List.of("claude"), "remove", true, "yes", true);
      assertThat(folder.resolve(".claude/settings.json")).content().doesNotContain("slv");
    }
  }

  @Test
  void aHostIsFoundByTheFolderOfItsFileAlone() throws IOException {
    Files.createDirectories(folder.resolve(".gemini/config"));
    assertThat(home.call("setup", "dry_run", true).findValuesAsString("host"))
        .contains("antigravity")
        .doesNotContain("claude");
  }

  @Test
  void aHostThatWasNeverStartedIsFoundOnThePath() throws IOException {
    assertThat(home.write("tools/codex", "").toFile().setExecutable(true)).isTrue();
    home.write("tools/gemini", "not a program");
    assertThat(home.call("setup", "dry_run", true).findValuesAsString("host"))
        .containsOnly("codex");
  }

  @Test
  void allowRulesAreShownAddedAndRemovedButTheUsersOwnStay() throws IOException {
    String claude =
        """
        {
          "permissions": {
            "allow": [
              "mcp__selvedge__use_skill"
            ],
            "deny": []
          },
          "env": {}
        }
        """;
    String opencode = "{\n  \"mcp\": {},\n  \"permission\": {\n    \"bash\": \"ask\"\n  }\n}\n";
    Path settings = home.write(".claude/settings.json", claude);
    Path config = home.write(".config/opencode/opencode.json", opencode);
    Path policy = folder.resolve(".gemini/policies/selvedge.toml");
    String hosts = "claude,opencode,gemini";
    assertThat(setUp("claude", "dry_run", true).at("/files/1/diff").asString())
        .contains("mcp__selvedge__find_skill", "Read(~/.selvedge/skills/cache/**)")
        .doesNotContain("use_skill");

    setUp(hosts);
    assertThat(setUp(hosts).findValuesAsString("action")).containsOnly("unchanged");
    assertThat(settings).content().containsOnlyOnce("use_skill").contains("find_skill");
    assertThat(config).content().contains("\"~/.selvedge/skills/cache/*\": \"allow\"");
    assertThat(policy).content().contains("find_skill");

    assertThat(setUp(hosts, "remove", true).at("/files/1/diff").asString())
        .contains("- ", "find_skill");
    assertThat(settings).hasContent(claude);
    assertThat(config).hasContent(opencode);
    assertThat(policy).doesNotExist();

    Files.writeString(settings, claude.replace("use_skill", "find_skill"));
    setUp(hosts, "remove", true);
    assertThat(settings).content().contains("find_skill");
  }

  @Test
  void aProjectsFilesNameNothingOfThisMachineAndNoRepositoryGetsABackup() throws IOException {
    Environment there =
        Environment.isolatedIn(folder)
            .with("PATH", "tools")
            .with("SELVEDGE_LAUNCHER", "bin/selvedge")
            .with("SELVEDGE_HOME", folder + "/own")
            .with("SELVEDGE_JDK", folder + "/jdk");
    Path project = folder.resolve("project");
    home.write("project/.mcp.json", "{}");
    home.write(".cursor/mcp.json", "{}");
    Files.createDirectory(folder.resolve(".cursor/.git"));
    try (TestHome inProject =
        new TestHome(
            new Environment(
                there.with("SELVEDGE_LAUNCHER", folder + "/bin/selvedge").variables(),
                project,
                there.clock()))) {
      JsonNode done =
          inProject.call("setup", "hosts", Host.ids(), "project", true, "hook", true, "yes", true);
      assertThat(done.at("/check/detail").asString()).contains("PATH", "ln -s");
      assertThat(Path.of(done.at("/files/0/backup").asString()))
          .startsWith(folder.resolve("own"))
          .hasContent("{}");
    }
    try (Stream<Path> files = Files.walk(project)) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSizeGreaterThan(15)
          .noneMatch(file -> file.toString().endsWith(".bak"))
          .allSatisfy(file -> assertThat(file).content().doesNotContain(folder.toString()));
    }
    setUp("cursor");
    assertThat(folder.resolve(".cursor").toFile().list()).containsOnly(".git", "mcp.json");
  }

  @Test
  void noPreviewShowsAValueOfTheUsers() throws IOException {
    home.write(
        ".cursor/mcp.json",
        "{'mcpServers':{'selvedge':{'command':'plum','args':['plum'],'env':{'A':'plum'}},'b':{'env':{'B':'plum'}}}}"
            .replace('\'', '"'));
    home.write(".codex/config.toml", "[mcp_servers.selvedge]\nenv = { A = 'plum' }\n");
    home.write(".config/goose/config.yaml", "extensions:\n  selvedge:\n    uri: https://x/?plum\n");
    for (boolean remove : List.of(false, true)) {
      JsonNode shown = setUp("cursor,codex,goose", "dry_run", true, "remove", remove);
      assertThat(shown.findValuesAsString("diff"))
          .hasSize(3)
          .allMatch(diff -> diff.contains("selvedge"));
      assertThat(shown.toString()).doesNotContain("plum");
    }
  }

  @Test
  void theCheckHasOnlyTheVariablesThatTheHostGives() throws IOException {
    Path program = home.write("bin/selvedge", "#!/bin/sh\n/usr/bin/env > seen\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    Environment user =
        Environment.isolatedIn(folder)
            .with("SELVEDGE_LAUNCHER", "bin/selvedge")
            .with("JAVA_HOME", System.getProperty("java.home"))
            .with("SELVEDGE_KEY", "k")
            .with("OTHER", "x");
    try (TestHome there = new TestHome(user)) {
      there.call("setup", "hosts", List.of("codex"), "yes", true);
      assertThat(folder.resolve("seen"))
          .content()
          .contains("JAVA_HOME=", "SELVEDGE_KEY=")
          .doesNotContain("OTHER=");
      assertThat(
              there
                  .call("setup", "hosts", List.of("gemini"), "yes", true)
                  .at("/check/detail")
                  .asString())
          .contains("Gemini CLI withholds", "SELVEDGE_KEY");
      assertThat(folder.resolve("seen")).content().contains("OTHER=");
    }
  }

  @Test
  void anyJsonKeepsItsOtherValuesAndItsComments() {
    Property.check(
        500,
        random -> {
          String text = object(random, 2);
          ObjectNode expected = Json.parse(text, "x").asObject();
          String key = "k" + random.nextInt(4);
          JsonNode value = Json.object().put("v", Property.awkwardText(random, 8));
          String set = JsonEditor.set(text, List.of(key), value);
          assertThat(Json.parse(set, set)).isEqualTo(expected.set(key, value));
          String removed = JsonEditor.remove(set, List.of(key));
          assertThat(Json.parse(removed, removed)).isEqualTo(expected.without(key));
          if (!text.contains(key)) {
            assertThat(removed.split("note", -1)).hasSameSizeAs(text.split("note", -1));
          }
        });
  }

  private static String object(Random random, int depth) {
    Supplier<String> gap =
        () ->
            Property.oneOf(
                random, List.of("", " ", "\n  ", "\r\n", "/* note, } */", " // note, }\n"));
    List<String> members = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      String value =
          depth > 0 && random.nextBoolean()
              ? object(random, depth - 1)
              : Property.oneOf(
                  random,
                  List.of(
                      "1.50",
                      "null",
                      "true",
                      "[1, 2]",
                      Json.compact(Property.awkwardText(random, 6))));
      members.add(gap.get() + "\"k" + i + "\":" + gap.get() + value + gap.get());
    }
    return "{"
        + String.join(",", members)
        + (!members.isEmpty() && random.nextBoolean() ? "," : "")
        + gap.get()
        + "}";
  }
}
