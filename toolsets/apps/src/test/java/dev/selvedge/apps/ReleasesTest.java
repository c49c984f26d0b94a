package dev.selvedge.apps;

import static dev.selvedge.testkit.Servers.eventually;
import static dev.selvedge.testkit.Servers.fetch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Load;
import dev.selvedge.testkit.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What releases hold, and what becomes of the data beside them. */
class ReleasesTest {
  @TempDir Path folder;
  private Path code;
  private TestApps apps;
  private int front;

  @BeforeEach
  void start() throws Exception {
    code = Files.createDirectories(folder.resolve("code"));
    front = Servers.freePort();
    apps =
        new TestApps(
            Environment.isolatedIn(folder)
                .with("SELVEDGE_APPS_CADDY_LISTEN", "127.0.0.1:" + front)
                .with("SELVEDGE_APPS_KEEP_RELEASES", "2"));
    apps.supervise();
    eventually(
        () -> Files.exists(folder.resolve(".selvedge/apps/supervisor.lock")),
        Boolean::booleanValue);
  }

  @AfterEach
  void stop() {
    apps.close();
  }

  private String logs() {
    return String.join(
        "\n",
        apps.call("get_application_logs", "{'application': 'web'}")
            .at("/logs/0/lines")
            .valueStream()
            .map(JsonNode::asString)
            .toList());
  }

  @Test
  void whatItWritesInItsFolderOutlivesRedeploysRollbacksAndAVolumeBeingDeclared() throws Exception {
    String document =
        "{name: web, command: [sh, run.sh], env: {NODE_ENV: production, DEBUG: 'true'}%s}";
    Files.writeString(code.resolve("seeded.txt"), "s");
    for (int version = 1; version <= 4; version++) {
      Files.writeString(
          code.resolve("run.sh"),
          """
          mkdir -p dist; [ -e dist/main.js ] && echo stale >>dist/rows; echo compiled >dist/main.js; printf d >>dist/rows
            mkdir -p uploads; printf u >>uploads/a; printf s >>seeded.txt; { cat state; printf r; } 2>/dev/null >state.new; mv state.new state
          trap 'printf e >>at-exit; exit' TERM
          echo "v%d production ready, true: $(cat dist/rows) $(cat uploads/added 2>/dev/null)$(cat uploads/a) $(cat seeded.txt) $(cat state) $(cat at-exit 2>/dev/null)."
          sleep 600 & wait
          """
              .formatted(version));
      if (version == 3) {
        Files.writeString(Files.createDirectory(code.resolve("uploads")).resolve("added"), "+");
        Files.writeString(code.resolve("seeded.txt"), "edited");
      }
      Result.Success applied =
          apps.apply(code, document.formatted(version == 4 ? ", volumes: {files: uploads}" : ""));
      assertThat(applied.shortfall()).isEmpty();
      assertThat(applied.text().contains("seeded.txt have no effect")).isEqualTo(version == 3);
    }
    assertThat(logs())
        .contains("v3 production ready, true: ddd +uuu ")
        .endsWith("v4 production ready, true: dddd +uuuu sssss rrrr eee.");
    apps.call("rollback_application", "{'application': 'web'}");
    assertThat(logs()).endsWith("v3 production ready, true: ddddd +uuuuu ssssss rrrrr eeee.");
    assertThat(code.toFile().list())
        .containsExactlyInAnyOrder("app.yaml", "run.sh", "seeded.txt", "uploads");
    eventually(
        () ->
            apps.core
                .dispatcher()
                .call(
                    Caller.owner(),
                    "rollback_application",
                    TestApps.json("{'application': 'web', 'to': 1, 'dry_run': true}"))
                .text(),
        text -> text.contains("no longer kept"));

    assertThat(
            apps.call("delete_application", "{'application': 'web', 'confirm': true}")
                .path("kept_volumes")
                .toString())
        .contains("files", "_written");
    apps.apply(code, document.formatted(", volumes: {files: uploads}"));
    assertThat(logs()).endsWith("uuuuuu sssssss rrrrrr eeeee.");
    apps.call("delete_application", "{'application': 'web', 'confirm': true, 'volumes': true}");
    assertThat(apps.call("list_application_volumes", "{}").path("volumes")).isEmpty();
    assertThat(folder.resolve(".selvedge/apps/volumes/web")).isEmptyDirectory();
  }

  @Test
  void aGitRefIsBuiltAndServedAndAFailedBuildChangesNothing() throws Exception {
    Checkout.program("caddy");
    GitRepository repository = new GitRepository(code);
    repository.write("page.txt", "First");
    repository.write(
        "build.sh",
        "mkdir public public/empty; cp page.txt public/index.html; echo KEY=1 >public/.env");
    String commit = repository.commit();
    repository.write("page.txt", "Not committed");
    String document =
        "{name: web, source: {ref: main}, build: sh build.sh, static: public, hostnames:"
            + " [web.test]}";
    assertThat(apps.apply(code, document).text()).contains("makes web.test public");
    assertThat(fetch(front, "web.test", "/")).isEqualTo("First");
    assertThat(List.of("/.env", "/empty/", "/../page.txt"))
        .allMatch(path -> fetch(front, "web.test", path).startsWith("Not found"));

    assertThat(
            apps.attempt(
                    "preview_application_change",
                    TestApps.json(
                        "{'application': 'web', 'patch': {'env': {'API': 'other'}, 'source':"
                            + " {'ref': '"
                            + commit.substring(0, 8)
                            + "'}}}"))
                .text())
        .as("the same commit, built with other variables")
        .contains("code: ");

    repository.write("build.sh", "echo it broke; exit 3");
    repository.commit();
    assertThatThrownBy(() -> apps.apply(code, document))
        .hasMessageContainingAll("nothing was deployed", "it broke");
    assertThat(apps.call("get_application_history", "{'application': 'web'}").path("releases"))
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRedeployBehindAHostnameDropsNoRequest(boolean ignoresPort) throws Exception {
    Checkout.program("caddy");
    int port = Servers.freePort();
    // Caddy tries again only where no answer has begun, so a copy that is not drained cuts one off.
    String server =
        "require('http').createServer((_, out) => {"
            + (ignoresPort
                ? "setTimeout(() => out.end('%s!'), 40)"
                : "out.write('%s'); setTimeout(() => out.end('!'), 1200)")
            + "}).listen("
            + (ignoresPort ? port : "process.env.PORT")
            + ", '127.0.0.1')";
    String document =
        "{name: web, command: ['%s', server.js], port: %d, hostnames: [web.test], health: {path: /}}"
            .formatted(Checkout.program("node"), port);
    Files.writeString(code.resolve("server.js"), server.formatted("one"));
    apps.apply(code, document);
    String route = caddyConfig();
    Map<String, Long> answers;
    try (Load load = new Load(front, "web.test", 4, "")) {
      Files.writeString(code.resolve("server.js"), server.formatted("two"));
      assertThat(apps.apply(code, document).shortfall()).isEmpty();
      Files.writeString(code.resolve("server.js"), "require('left-pad')");
      assertThat(apps.apply(code, document).shortfall()).isPresent();
      answers = load.stop();
    }
    assertThat(answers).containsOnlyKeys("200 one!", "200 two!");
    assertThat(fetch(port)).isEqualTo("two!");
    assertThat(caddyConfig())
        .as("a reload would drop connections")
        .isEqualTo(route)
        .contains("{file.");
  }

  @Test
  void anApplicationThatRunsInPlaceIsNotSaidToBeRolledBack() throws Exception {
    Files.writeString(code.resolve("run.sh"), "echo mine >data; sleep 600");
    apps.apply(code, "{name: web, command: [sh, run.sh], source: {in_place: true}}");
    Files.writeString(code.resolve("run.sh"), "exit 1");
    Result.Success broken =
        apps.attempt("redeploy_application", TestApps.json("{'application': 'web'}"));
    assertThat(broken.shortfall()).isPresent();
    assertThat(broken.structured().at("/outcome/note").asString())
        .contains("no release holds its earlier code");
    assertThat(code.resolve("data")).hasContent("mine");

    Files.writeString(code.resolve("run.sh"), "cat data; sleep 600");
    String snapshot = "{name: web, command: [sh, run.sh], source: .}";
    assertThatThrownBy(() -> apps.apply(code, snapshot)).hasMessageContaining("app stop web");
    apps.call("stop_application", "{'application': 'web'}");
    apps.apply(code, snapshot);
    assertThatThrownBy(() -> apps.apply(code, "{name: web, command: [sh, run.sh, ../x]}"))
        .hasMessageContaining("without what it has written");
  }

  @Test
  void openingAHostnameIsDisruptiveAndARollbackThatNobodyAskedForNeverDoes() {
    apps.create(
        "{'name': 'web', 'port': 1, 'replicas': 0, 'hostnames': ['web.test'], 'access': 'team'}");
    Result opened = apps.change(Caller.owner(), "{'access': 'public'}", false);
    assertThat(opened.text()).contains("disruptive", "makes web.test public");
    assertThat(apps.change(apps.model, "{'access': null}", true).text()).contains("admin role");
    assertThat(
            apps.change(
                    apps.model,
                    "{'access': {'role': 'admin'}, 'hostnames': ['web.test', 'more.test']}",
                    false)
                .orThrow()
                .structured()
                .findValuesAsString("impact"))
        .containsOnly("live");
    AppConfig open = AppConfig.of(TestApps.json("{'name': 'a', 'command': ['x']}"));
    AppConfig guarded =
        AppConfig.of(TestApps.json("{'name': 'a', 'command': ['y'], 'access': 'team'}"));
    assertThat(open.keeping(guarded, true).access()).isEqualTo(guarded.access());
  }

  private String caddyConfig() throws Exception {
    String state = Files.readString(folder.resolve(".selvedge/apps/caddy/state.json"));
    int admin = Json.parse(state, "The state").path("admin_port").asInt();
    return fetch(admin, "127.0.0.1:" + admin, "/config/");
  }

  @Test
  void aSupervisorFromBeforeAnUpgradeIsEndedBeforeAChange() throws Exception {
    apps.create("{'name': 'old', 'command': ['sleep', '600']}");
    Files.delete(folder.resolve(".selvedge/apps/supervisor.json"));
    Path started = folder.resolve("started");
    Path launcher = Files.writeString(folder.resolve("launcher"), "#!/bin/sh\necho >" + started);
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    System.setProperty("selvedge.launcher", launcher.toString());
    try {
      apps.call(
          "create_application",
          "{'document': '{name: web, command: [x], replicas: 0}', 'no_wait': true}");
    } finally {
      System.clearProperty("selvedge.launcher");
    }
    eventually(() -> started, Files::exists);
    assertThat(
            apps.call("get_application_status", "{'application': 'old'}").path("state").asString())
        .as("not checked by the next supervisor yet")
        .isEqualTo("deploying");
    assertThat(folder.resolve(".selvedge/apps/shut-down")).doesNotExist();
  }
}
