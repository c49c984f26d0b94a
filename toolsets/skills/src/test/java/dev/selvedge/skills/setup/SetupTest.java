package dev.selvedge.skills.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonText;
import dev.selvedge.skills.TestHome;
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
        new TestHome(Environment.isolatedIn(folder).with("SELVEDGE_LAUNCHER", "my bin/selvedge"));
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
        .containsExactly("skipped", "skipped", "create");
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
    assertThat(setUp("zed").at("/manual/0/entry").asString()).contains("mcpServers");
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
    assertThat(Files.readString(file)).containsOnlyOnce("my bin/selvedge' hook prompt");
    setUp("claude", "remove", true, "project", true);
    assertThat(Files.readString(file)).isEqualTo(original);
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
          String set = JsonText.set(text, List.of(key), value);
          assertThat(Json.parse(set, set)).isEqualTo(expected.set(key, value));
          String removed = JsonText.remove(set, List.of(key));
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
