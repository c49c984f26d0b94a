package dev.selvedge.apps;

import static dev.selvedge.testkit.Servers.eventually;
import static dev.selvedge.testkit.Servers.fetch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.testkit.Servers;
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
            + ", 'env': {'GREETING': 'hidden-hello'}, 'health': {'path': '/', 'start_seconds':"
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
    assertThat(first).endsWith(" hidden-hello");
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
    assertThat(fetch(moved)).endsWith(" hidden-hello");
    eventually(() -> fetch(port), String::isEmpty);

    apps.change(Caller.owner(), "{'env': {'GREETING': 'crash-now'}}", false).orThrow();
    JsonNode status = apps.status("web", "running");
    assertThat(status.at("/last_failure/problem/cause").asString()).isEqualTo("crash_loop");
    assertThat(status.toString())
        .contains("told to crash", "greeting with <hidden>")
        .doesNotContain("crash-now");
    assertThat(fetch(moved)).endsWith(" hidden-hello");

    apps.core
        .dispatcher()
        .call(apps.model, "rollback_application", TestApps.json("{'application': 'web'}"))
        .orThrow();
    apps.status("web", "running");
    assertThat(fetch(port)).endsWith(" hidden-hello");
    assertThat(apps.call("get_application_logs", "{'application': 'web'}").toString())
        .contains("greeting with <hidden>")
        .doesNotContain("hidden-hello");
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
      assertThat(fetch(port)).endsWith(" hidden-hello");
    }
    apps.call("stop_application", "{'application': 'web'}");
    apps.status("web", "stopped");
    assertThat(fetch(port)).isEmpty();
  }
}
