package dev.selvedge.runtime.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class ProfilesTest {
  private static final String SETTINGS =
      """
      # The old key was in-a-comment
      model:
        default: lab/coder
        max_tokens: 900
      providers:
        lab: {base_url: "https://llm.example.com/v1", api_key_env: LAB_KEY, api_key: by-its-name}
      mcp_servers:
        a:
          command: serve
          args: [--api-key, after-a-flag, --port, 80, "postgres://me:in-a-url@db.example/x"]
          env: {ANYTHING: handed-on, KEPT: "${KEPT}"}
        b: {url: "https://mcp.example.com/?key=in-a-query", bearer_token: "${TOKEN:-as-a-default}"}
      """;

  @TempDir Path folder;
  private Environment environment;

  @BeforeEach
  void furnish() {
    environment = Environment.isolatedIn(folder);
    AtomicFile.write(home("default").settingsFile(), SETTINGS);
    AtomicFile.write(home("default").folder().resolve("SOUL.md"), "Be brief.");
    AtomicFile.write(
        home("default").folder().resolve("memories/USER.md"),
        "Likes tea. The door opens to stored-value.");
  }

  @Test
  void aCloneHasTheSameSettingsAndSecretsAndGoesItsOwnWay() {
    putSecret("default");
    assertThat(
            call("clone_profile", "from", "default", "name", "work")
                .orThrow()
                .structured()
                .path("secrets")
                .asInt())
        .isOne();
    assertThat(home("work").settingsFile()).hasContent(SETTINGS);
    assertThat(call("show_profile", "name", "work").text())
        .contains("lab/coder", "SOUL.md", "memories/USER.md");
    try (Core work = new Core(environment, home("work"), List.of())) {
      assertThat(work.secrets().require("door")).isEqualTo("stored-value");
      work.secrets().delete("door");
      assertThat(
              work.dispatcher()
                  .call(
                      Caller.owner(),
                      "delete_profile",
                      Json.tree(Map.of("name", "work", "yes", true)))
                  .text())
          .contains("in use");
    }
    assertThat(
            call("create_profile", "name", "again", "clone", "true")
                .orThrow()
                .structured()
                .path("secrets")
                .asInt())
        .isOne();
    call("create_profile", "name", "empty").orThrow();
    assertThat(home("empty").folder()).isEmptyDirectory();
    assertThat(call("create_profile", "name", "Work").text()).contains("already");
    assertThat(call("create_profile", "name", "../out").text()).contains("cannot name");
    assertThat(call("clone_profile", "from", "wrok", "name", "x").text())
        .contains("Did you mean 'work'");
    assertThat(home("work").folder().getParent().toFile().list())
        .containsExactlyInAnyOrder("work", "again", "empty");
  }

  @Test
  void aWholeCloneHasTheDatabaseAndEveryFileButNoOtherProfile() {
    putSecret("default");
    AtomicFile.write(home("default").folder().resolve("plugins/tidy/SKILL.md"), "Tidy up.");
    call("create_profile", "name", "other").orThrow();
    call("create_profile", "name", "twin", "clone_all", "true").orThrow();
    call("clone_profile", "from", "twin", "name", "triplet", "clone_all", "true").orThrow();

    Path triplet = home("triplet").folder();
    assertThat(triplet.resolve("plugins/tidy/SKILL.md")).hasContent("Tidy up.");
    assertThat(triplet.toFile().list()).contains("SOUL.md").doesNotContain("profiles", "tmp");
    try (Core core = new Core(environment, home("triplet"), List.of())) {
      assertThat(core.secrets().require("door")).isEqualTo("stored-value");
    }
    assertThat(call("show_profile", "name", "triplet", "contents", "true").text())
        .contains("Be brief.", "Likes tea.", "lab/coder")
        .doesNotContain("stored-value", "by-its-name");
    environment =
        environment.with("SELVEDGE_DATABASE_URL", "jdbc:sqlite:" + folder.resolve("one.db"));
    assertThat(call("create_profile", "name", "shared", "clone_all", "true").text())
        .contains("one database");
  }

  @Test
  void anImportNamesEverySettingThatIsNotKnownToBeHarmless() {
    AtomicFile.write(
        home("default").settingsFile(),
        "display: {show_cost: no}\n"
            + "mcp.registry_url: https://a.example\n"
            + "channels: {groups: open}\n");
    call("export_profile").orThrow();
    assertThat(
            call("import_profile", "file", "default.profile.zip", "name", "gift")
                .structured()
                .path("review")
                .toString())
        .isEqualTo("[\"mcp.registry_url\",\"channels\"]");
  }

  @Test
  void anExportHoldsNoSecretAndImportsWhole() throws IOException {
    putSecret("default");
    assertThat(call("export_profile").orThrow().text())
        .contains("providers.lab.api_key", "mcp_servers.a.env.ANYTHING");
    assertThat(call("export_profile").text()).contains("--force");
    assertThat(call("import_profile", "file", "default.profile.zip").text()).contains("--name");
    assertThat(
            call("import_profile", "file", "default.profile.zip", "name", "gift")
                .orThrow()
                .structured()
                .path("review")
                .toString())
        .isEqualTo("[\"providers\",\"mcp_servers\"]");
    StringBuilder all = new StringBuilder();
    try (ZipFile zip = new ZipFile(folder.resolve("default.profile.zip").toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        all.append(new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
      assertThat(zip.size()).isEqualTo(4);
    }
    assertThat(all)
        .doesNotContain(
            "in-a-comment",
            "by-its-name",
            "after-a-flag",
            "in-a-url",
            "handed-on",
            "in-a-query",
            "as-a-default",
            "stored-value");
    assertThat(home("gift").settingsFile())
        .content()
        .contains("max_tokens: 900", "api_key_env: LAB_KEY", "${KEPT}", "\"--port\",80");
    assertThat(home("gift").folder().resolve("memories/USER.md"))
        .content()
        .startsWith("Likes tea.");
  }

  @Test
  void anImportTakesOnlyWhatAnExportHolds() throws IOException {
    zip(
        "odd.zip",
        Map.of(
            "odd/profile.json", "{\"version\":1,\"name\":\"odd\"}",
            "odd/config.yaml",
                "\ufeffdatabase:\r\n  url: postgres://db.example/x\r\nworktree: true\r\n",
            "odd/home.key", "theirs",
            "odd/../../escaped", "x"));
    call("import_profile", "file", "odd.zip").orThrow();
    assertThat(home("odd").folder().toFile().list()).containsExactly("config.yaml");
    assertThat(home("odd").settingsFile()).hasContent("worktree: true\n");

    zip("newer.zip", Map.of("profile.json", "{\"version\":2,\"name\":\"n\"}"));
    assertThat(call("import_profile", "file", "newer.zip").text()).contains("newer Selvedge");
    zip(
        "huge.zip",
        Map.of("profile.json", "{\"version\":1,\"name\":\"n\"}", "SOUL.md", "x".repeat(2 << 20)));
    assertThat(call("import_profile", "file", "huge.zip").text()).contains("SOUL.md", "limit");
    assertThat(call("import_profile", "file", ".selvedge/SOUL.md").text()).contains("is not from");
    assertThat(Home.profiles(environment)).containsExactly("default", "odd");
  }

  @Test
  void theChoiceAndAliasesFollowARenameAndGoWithADelete() {
    AtomicFile.write(folder.resolve("my bin/selvedge"), "#!/bin/sh\nprintf '%s|' \"$@\"");
    assertThat(folder.resolve("my bin/selvedge").toFile().setExecutable(true)).isTrue();
    environment = environment.with("SELVEDGE_LAUNCHER", "my bin/selvedge");
    call("use_profile", "name", "work").orThrow();
    call("alias_profile", "profile", "work", "name", "at-work").orThrow();
    assertThat(call("alias_profile", "profile", "work", "name", "ls").text())
        .contains("has that name already");
    assertThat(call("alias_profile", "profile", "default", "name", "at-work").text())
        .contains("has that name already");

    assertThat(call("rename_profile", "name", "work", "new_name", "acme").text())
        .isEqualTo("  default\n* acme");
    String alias = folder.resolve(".local/bin/at-work").toString();
    assertThat(Run.of(new ProcessBuilder(alias), "").success()).isEqualTo("--profile|acme|agent|");
    assertThat(Run.of(new ProcessBuilder(alias, "-p", "a b"), "").success())
        .isEqualTo("--profile|acme|agent|-p|a b|");
    assertThat(Run.of(new ProcessBuilder(alias, "doctor"), "").success())
        .isEqualTo("--profile|acme|doctor|");

    assertThat(call("delete_profile", "name", "acme").text()).contains("--yes");
    assertThat(call("delete_profile", "name", "default", "yes", "true").text())
        .contains("cannot be deleted");
    assertThat(call("delete_profile", "name", "acme", "yes", "true").text()).isEqualTo("* default");
    assertThat(folder.resolve(".local/bin")).isEmptyDirectory();
  }

  private void zip(String name, Map<String, String> entries) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
  }

  private void putSecret(String profile) {
    try (Core core = new Core(environment, home(profile), List.of())) {
      core.secrets().put("door", "stored-value");
    }
  }

  private Home home(String profile) {
    return Home.locate(environment, profile);
  }

  private Result call(String tool, String... arguments) {
    ObjectNode input = Json.object();
    for (int i = 0; i < arguments.length; i += 2) {
      input.put(arguments[i], arguments[i + 1]);
    }
    try (Core core = Core.start(environment)) {
      return core.dispatcher().call(Caller.owner(), tool, input);
    }
  }
}
