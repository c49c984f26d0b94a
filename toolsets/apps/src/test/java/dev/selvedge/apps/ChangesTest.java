package dev.selvedge.apps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.apps.config.Access;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppFile;
import dev.selvedge.apps.config.MergePatch;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules of a change, for which nothing needs to run. */
class ChangesTest {
  @TempDir Path folder;
  private TestApps apps;

  @BeforeEach
  void create() {
    apps = new TestApps(Environment.isolatedIn(folder));
    apps.create(
        "{'name': 'web', 'command': ['true'], 'port': 8080, 'hostnames': ['a.test'], 'env': {'ONE':"
            + " 'first-value', 'TWO': 'second-value'}}");
  }

  @AfterEach
  void stop() {
    apps.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {'tags': ['x']}                     | live       |
          {'hostnames': ['a.test', 'b.test']} | disruptive | confirm: true
          {'replicas': 2}                     | live       |
          {'port': 8081}                      | restart    |
          {'hostnames': ['b.test']}           | disruptive | confirm: true
          {'name': 'other'}                   | disruptive | confirm: true
          {'replicas': 0}                     | disruptive | confirm: true
          {'command': ['false']}              | restart    | admin role
          {'workingDir': '/tmp'}              | restart    | admin role
          {'env': {'ONE': 'first-value'}}     | restart    | admin role
          {'env': null}                       | restart    | admin role
          {'runtime': 'nomad'}                | fixed      | cannot be changed in place
          """)
  void eachChangeHasItsImpactAndItsGate(String patch, String impact, String refusal) {
    JsonNode preview =
        apps.call("preview_application_change", "{'application': 'web', 'patch': " + patch + "}");
    assertThat(preview.findValuesAsString("impact")).containsOnly(impact);
    assertThat(apps.change(apps.model, patch, false).text())
        .contains(requireNonNullElse(refusal, "now at version 2"));
  }

  @Test
  void ofTwentyRacingAppliesExactlyOneWins() throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Result>> results =
          threads.invokeAll(
              IntStream.range(0, 20)
                  .<Callable<Result>>mapToObj(
                      i ->
                          () ->
                              apps.core
                                  .dispatcher()
                                  .call(
                                      apps.model,
                                      "apply_application_change",
                                      TestApps.json(
                                          "{'application': 'web', 'version': 1, 'confirm': true,"
                                              + " 'patch': {'port': "
                                              + (9_000 + i)
                                              + "}}")))
                  .toList());
      assertThat(
              results.stream()
                  .map(result -> result.resultNow().structured().at("/error/code").asString("won"))
                  .filter(code -> !code.equals("CONFLICT")))
          .containsExactly("won");
    }
  }

  @Test
  void hiddenValuesSurviveAPatchAndAreShownNowhere() throws IOException {
    assertThat(apps.change(Caller.owner(), "{'env': {'ONE': '<hidden>'}}", true).text())
        .contains("placeholder");
    String said =
        apps.change(Caller.owner(), "{'env': {'ONE': 'third-value'}}", false).orThrow().text();
    String document =
        "name: web\n"
            + "command: ['true']\n"
            + "port: 8080\n"
            + "hostnames: [a.test]\n"
            + "env: {ONE: third-value, TWO: second-value}";
    assertThat(
            apps.call("replace_application", Json.object().put("document", document))
                .path("changes"))
        .isEmpty();
    said +=
        apps.call("get_application", "{'application': 'web'}")
            + ""
            + apps.call("get_application_history", "{'application': 'web'}");
    for (String file : List.of("audit.jsonl", "selvedge.db", "selvedge.db-wal")) {
      said += new String(Files.readAllBytes(apps.core.home().folder().resolve(file)), UTF_8);
    }
    assertThat(said)
        .contains("env.ONE")
        .doesNotContain("first-value", "second-value", "third-value");
  }

  @Test
  void aModelWritesOnlyAfterTheOptInAndNeverCreatesOrDeletes() {
    Function<Boolean, List<String>> changing =
        optedIn ->
            apps
                .core
                .dispatcher()
                .registry()
                .offeredTo(Caller.localModel(Surface.MCP, Role.ADMIN, optedIn, List.of()))
                .stream()
                .filter(listing -> listing.tool().effect().changesState())
                .map(listing -> listing.tool().name())
                .toList();
    assertThat(changing.apply(false)).isEmpty();
    assertThat(changing.apply(true))
        .containsExactly(
            "apply_application_change", "redeploy_application", "rollback_application");
  }

  @Test
  void aFaultyDocumentNamesItsLineAndField() {
    assertThatThrownBy(() -> parse("name: a\ncommand: [b]\nprot: 1", "web.yaml"))
        .hasMessageContainingAll("web.yaml, line 3", "Did you mean 'port'?");
    assertThatThrownBy(() -> parse("name: a\ncommand: run it", "web.yaml"))
        .hasMessageContainingAll("line 2", "must be a list");
    assertThatThrownBy(() -> parse("name: a\ncommand: [b]\nhealth:\n  path: /up", "web.yaml"))
        .hasMessageContainingAll("line 4", "a port");
    assertThatThrownBy(() -> apps.create("{'name': 'copy', 'port': 1, 'hostnames': ['A.test']}"))
        .hasMessageContaining("belongs to 'web'");
  }

  @Test
  void aMergePatchSetsWhatItNamesRemovesItsNullsAndKeepsTheRest() {
    Property.check(
        500,
        random -> {
          ObjectNode target = (ObjectNode) MergePatch.apply(Json.object(), tree(random, 3));
          ObjectNode patch = tree(random, 3);
          JsonNode merged = MergePatch.apply(target, patch);
          assertThat(MergePatch.apply(merged, patch)).isEqualTo(merged);
          assertThat(merged.toString()).doesNotContain("null");
          for (String key : List.of("a", "b", "c")) {
            if (!patch.path(key).isObject()) {
              assertThat(merged.get(key))
                  .isEqualTo(
                      !patch.has(key)
                          ? target.get(key)
                          : patch.get(key).isNull() ? null : patch.get(key));
            }
          }
        });
  }

  private static ObjectNode tree(Random random, int depth) {
    ObjectNode tree = Json.object();
    for (String key : List.of("a", "b", "c")) {
      switch (random.nextInt(depth == 0 ? 4 : 5)) {
        case 0 -> tree.putNull(key);
        case 1 -> tree.put(key, random.nextInt(3));
        case 2 -> tree.putArray(key).add(random.nextInt(3));
        case 4 -> tree.set(key, tree(random, depth - 1));
        default -> {}
      }
    }
    return tree;
  }

  @Test
  void aPreviewRefusesANameOrHostnameThatIsTaken() {
    apps.create("{'name': 'other', 'port': 9, 'hostnames': ['b.test']}");
    assertThatThrownBy(
            () ->
                apps.call(
                    "preview_application_change",
                    "{'application': 'web', 'patch': {'hostnames': ['a.test', 'b.test']}}"))
        .hasMessageContaining("belongs to 'other'");
    assertThatThrownBy(
            () ->
                apps.call(
                    "create_application",
                    "{'dry_run': true, 'document': '{name: Web, command: [x]}'}"))
        .hasMessageContaining("already named");
  }

  @Test
  void stoppingOneAfterAShutdownStartsNoOther() {
    apps.create("{'name': 'other'}");
    apps.call("shut_down_applications", "{}");
    apps.call("stop_application", "{'application': 'web'}");
    assertThat(apps.call("list_applications", "{}").findValuesAsString("status"))
        .containsOnly("stopped");
  }

  @Test
  void edgiblesFileIsReadUnlessSomethingInItWouldBeLost() {
    String file =
        """
        apiVersion: v3
        kind: Application
        metadata: {name: notes, organization: acme}
        spec:
          placement: {strategy: serving-device, deviceSelector: {deviceName: shed}}
          workloads:
            - name: main
              type: managed-process
              command: ./notes --mode live
              workingDir: /srv/notes
              env: {LEVEL: info}
              ports: [{name: http, containerPort: 7000, protocol: tcp}]
          access:
            - type: https
              hostname: {custom: [notes.test]}
              policies: {auth: {mode: none}}
        """;
    assertThat(parse(file, "app.yaml"))
        .isEqualTo(
            parse(
                "{name: notes, command: [./notes, --mode, live], working_dir: /srv/notes, env:"
                    + " {LEVEL: info}, port: 7000, hostnames: [notes.test]}",
                "ours.yaml"));
    assertThatThrownBy(
            () -> parse(file.replace("mode: none}", "mode: none}, rateLimit: 5"), "app.yaml"))
        .hasMessageContainingAll("line 16", "not supported");
    String two =
        file.replace(
                "  access:",
                "      storage: [{name: pages, mountPath: ./pages}]\n"
                    + "    - {name: db, type: docker, image: postgres, storage: [{name: rows,"
                    + " mountPath: /rows}]}\n"
                    + "  storage: [{name: pages}, {name: rows, size: 1Gi}]\n"
                    + "  access:")
            .replace("- type: https", "- type: https\n      target: {workload: main}")
            .replace(
                "{auth: {mode: none}}",
                "{auth: {modes: [edgible-login, api-key]}, ipRules: {allow: [10.0.0.0/8]}}");
    List<AppConfig> both = AppFile.parse(two, "app.yaml", null).applications();
    assertThat(both)
        .extracting(AppConfig::name, AppConfig::volumes)
        .containsExactly(
            tuple("notes", Map.of("pages", "./pages")), tuple("notes-db", Map.of("rows", "/rows")));
    assertThat(both.getFirst().access())
        .isEqualTo(new Access(Access.Allow.TEAM, null, null, List.of("10.0.0.0/8")));
    assertThatThrownBy(() -> parse(file.replace("workingDir", "vm"), "app.yaml"))
        .hasMessageContainingAll("line 10", "not supported");
    assertThatThrownBy(() -> parse(file.replace("live", "'a b'"), "app.yaml"))
        .hasMessageContainingAll("line 9", "must be a list");
    assertThatThrownBy(() -> parse(file.replace("7000", "70000"), "app.yaml"))
        .hasMessageContaining("line 12");
    assertThatThrownBy(() -> parse(file + "---\n" + file, "app.yaml"))
        .hasMessageContaining("a file of its own");
    Map.of(
            "policies:", "policy:",
            "{custom: [notes.test]}", "notes.test",
            "custom:", "domain:",
            "placement:", "volumes:",
            "containerPort", "port",
            "organization: acme", "dependsOn: database")
        .forEach(
            (written, mistaken) ->
                assertThatThrownBy(
                        () -> parse(file.replace(written, mistaken), "app.yaml"), mistaken)
                    .hasMessageContaining("line "));

    List<String> lines = file.lines().toList();
    Property.check(
        300,
        random -> {
          String line = Property.oneOf(random, lines);
          String damaged =
              file.replace(
                  line,
                  line.replaceFirst(
                      ":.*",
                      ": " + Property.oneOf(random, List.of("[]", "{a: 1}", "7", "~", "[[x]]"))));
          try {
            assertThat(parse(damaged, "app.yaml").name()).isIn("notes", "7");
          } catch (ToolError e) {
            assertThat(e).hasMessageContaining("app.yaml");
          }
        });
  }

  private static AppConfig parse(String text, String name) {
    return AppFile.parse(text, name, null).applications().getFirst();
  }
}
