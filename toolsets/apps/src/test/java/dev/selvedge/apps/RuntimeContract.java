package dev.selvedge.apps;

import static dev.selvedge.testkit.Servers.eventually;
import static dev.selvedge.testkit.Servers.fetch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What every runtime must do, shown with a real HTTP workload. */
abstract class RuntimeContract {
  @TempDir Path folder;
  TestApps apps;
  int port;

  abstract String runtime();

  abstract Environment configure(Environment environment);

  @BeforeEach
  void deploy() throws Exception {
    apps = new TestApps(configure(Environment.isolatedIn(folder)));
    port = Servers.freePort();
    apps.create(
        "{'name': 'web', 'runtime': '"
            + runtime()
            + "', 'port': "
            + port
            + ", 'env': {'GREETING': 'h1dden9hello'}, 'health': {'path': '/', 'start_seconds':"
            + " 90}}");
    apps.supervise();
    apps.status("web", "running");
  }

  @AfterEach
  void delete() throws InterruptedException {
    try (TestApps _ = apps) {
      apps.call("delete_application", "{'application': 'web', 'confirm': true}");
      eventually(() -> fetch(port), String::isEmpty);
    }
  }

  @Test
  void itIsChangedBrokenExplainedAndRolledBack() throws Exception {
    String first = fetch(port);
    assertThat(first).endsWith(" h1dden9hello");
    apps.change(
            apps.model,
            "{'tags': ['a'], 'description': 'A greeter', 'restart': 'on_failure', 'stop_timeout':"
                + " 4, 'health': {'path': '/up'}}",
            false)
        .orThrow();
    assertThat(apps.status("web", "running").at("/devices/0/current").asBoolean()).isTrue();
    assertThat(fetch(port)).as("a live change restarts nothing").isEqualTo(first);

    int moved = Servers.freePort();
    assertThat(
            apps.change(apps.model, "{'port': " + moved + "}", false)
                .orThrow()
                .structured()
                .at("/changes/0/impact")
                .asString())
        .isEqualTo("restart");
    apps.status("web", "running");
    assertThat(fetch(moved)).endsWith(" h1dden9hello");
    eventually(() -> fetch(port), String::isEmpty);

    apps.change(Caller.owner(), "{'env': {'GREETING': 'crash-n0w7'}}", false).orThrow();
    JsonNode status = apps.status("web", "running");
    assertThat(status.at("/last_failure/problem/cause").asString()).isEqualTo("crash_loop");
    assertThat(status.toString())
        .contains("told to crash", "greeting with <hidden>")
        .doesNotContain("crash-n0w7");
    assertThat(fetch(moved)).endsWith(" h1dden9hello");

    apps.core
        .dispatcher()
        .call(apps.model, "rollback_application", TestApps.json("{'application': 'web'}"))
        .orThrow();
    apps.status("web", "running");
    assertThat(fetch(port)).endsWith(" h1dden9hello");
    assertThat(apps.call("get_application_logs", "{'application': 'web'}").toString())
        .contains("greeting with <hidden>")
        .doesNotContain("h1dden9hello");
    assertThat(
            apps.call("get_application_history", "{'application': 'web'}")
                .findValuesAsString("kind"))
        .containsExactly("rollback", "automatic_rollback", "change", "change", "change", "create");
  }

  @Test
  void aReleaseThatCannotStartSaysWhyAndTheOldOneServes() throws Exception {
    Map<String, String> causes =
        Map.of(
            "{'secrets': {'KEY': 'absent'}}",
            "secret_missing",
            "{'devices': ['elsewhere']}",
            "no_device_fits",
            "{'command': ['/no/such/program']}",
            "command_missing");
    for (Map.Entry<String, String> cause : new TreeMap<>(causes).entrySet()) {
      apps.change(Caller.owner(), cause.getKey(), true).orThrow();
      assertThat(apps.status("web", "running").at("/last_failure/problem/cause").asString())
          .isEqualTo(cause.getValue());
      assertThat(fetch(port)).endsWith(" h1dden9hello");
    }
    apps.call("stop_application", "{'application': 'web'}");
    apps.status("web", "stopped");
    assertThat(fetch(port)).isEmpty();
  }

  /** Counts its starts in a volume, and answers with that count and its own version. */
  private String site(String version) {
    return """
    use IO::Socket::INET; $SIG{PIPE} = 'IGNORE';
    %s
    open $log, '>>', 'data/starts' or die; print $log 'x'; close $log;
    $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:$ENV{PORT}", Listen => 9, ReuseAddr => 1) or die;
    while ($client = $server->accept) { <$client>; print $client "HTTP/1.0 200 OK\\r\\n\\r\\n$version " . -s 'data/starts'; while (<$client>) { last if /^\\s*$/ } close $client }
    """
        .formatted(version);
  }

  @Test
  void aRollbackRunsTheOldCodeOnThePresentData() throws Exception {
    Path code = Files.createDirectories(folder.resolve("site"));
    int own = Servers.freePort();
    String device =
        apps.call("list_devices", "{}")
            .path("devices")
            .valueStream()
            .filter(each -> each.path("type").asString().equals(runtime()))
            .findFirst()
            .orElseThrow()
            .path("name")
            .asString();
    String document =
        "{name: site, runtime: %s, devices: ['%s'], source: ., command: [/usr/bin/perl, server.pl], port: %d, volumes: {data: ./data}}"
            .formatted(runtime(), device, own);
    try {
      Files.writeString(code.resolve("server.pl"), site("$version = 'one';"));
      assertThat(apps.apply(code, document).shortfall()).isEmpty();
      assertThat(apps.apply(code, document).structured().path("applied").asBoolean()).isFalse();
      Files.writeString(code.resolve("server.pl"), site("$version = 'two';"));
      assertThat(apps.apply(code, document).structured().at("/changes/0/path").asString())
          .isEqualTo("code");
      assertThat(fetch(own)).isEqualTo("two 2");

      Files.writeString(code.resolve("server.pl"), site("require LeftPad;"));
      Result.Success broken =
          apps.attempt("redeploy_application", TestApps.json("{'application': 'site'}"));
      assertThat(broken.shortfall()).isPresent();
      assertThat(broken.structured().at("/outcome/last_failure/problem").toString())
          .contains("LeftPad");
      assertThat(fetch(own)).isEqualTo("two 3");

      assertThat(
              apps.attempt("rollback_application", TestApps.json("{'application': 'site'}"))
                  .shortfall())
          .isEmpty();
      assertThat(fetch(own)).isEqualTo("one 4");
    } finally {
      apps.call("delete_application", "{'application': 'site', 'confirm': true}");
    }
  }
}
