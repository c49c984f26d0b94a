package dev.selvedge.apps;

import static dev.selvedge.testkit.Servers.eventually;
import static dev.selvedge.testkit.Servers.fetch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LocalRuntimeTest extends RuntimeContract {
  @Override
  String runtime() {
    return "local";
  }

  @Override
  Environment configure(Environment environment) {
    return environment.with("OF_THE_SUPERVISOR", "private");
  }

  private String logs(String name) {
    return apps.call("get_application_logs", "{'application': '" + name + "'}").toString();
  }

  @Test
  void aTakenPortOrAFailingCheckIsRolledBackWithoutARestart() throws Exception {
    String first = fetch(port);
    try (ServerSocket taken = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      apps.change(apps.model, "{'port': " + taken.getLocalPort() + "}", false).orThrow();
      assertThat(apps.status("web", "running").at("/last_failure/problem/cause").asString())
          .isEqualTo("port_taken");
    }
    apps.change(apps.model, "{'health': {'path': '/missing', 'start_seconds': 1}}", false)
        .orThrow();
    assertThat(apps.status("web", "running").at("/last_failure/problem/message").asString())
        .contains("answers 404");
    assertThat(fetch(port)).isEqualTo(first);

    ProcessHandle.of(Long.parseLong(first.split(" ", -1)[0])).orElseThrow().destroyForcibly();
    eventually(() -> fetch(port), again -> !again.isEmpty() && !again.equals(first));
  }

  @Test
  void aWorkloadGetsOnlyItsOwnEnvironmentAndItsWholeTreeIsStopped() throws Exception {
    apps.core.secrets().put("db", "stored-secret");
    apps.create(
        "{'name': 'tree', 'secrets': {'DB': 'db'}, 'stop_timeout': 1, 'command': ['sh', '-c', 'env;"
            + " setsid sleep 600 & echo child $!; trap : TERM; while :; do sleep 1; done']}");
    String logs = eventually(() -> logs("tree"), text -> text.contains("child"));
    assertThat(logs)
        .contains("DB=<hidden>")
        .doesNotContain("OF_THE_SUPERVISOR", "stored-secret", "GREETING");
    apps.call("stop_application", "{'application': 'tree'}");
    apps.status("tree", "stopped");
    eventually(
        () ->
            ProcessHandle.of(Long.parseLong(logs.replaceFirst(".*child (\\d+).*", "$1")))
                .flatMap(child -> child.info().command()),
        Optional::isEmpty);
  }

  @Test
  void hostnamesAreRoutedThroughCaddyBesideItsOtherRoutes() throws Exception {
    int admin = Servers.freePort();
    int front = Servers.freePort();
    Path config =
        Files.writeString(
            folder.resolve("caddy.json"),
            Json.compact(
                TestApps.json(
                    "{'admin': {'listen': '127.0.0.1:"
                        + admin
                        + "', 'config': {'persist': false}}, 'apps': {'http': {'servers': {'apps':"
                        + " {'listen': ['127.0.0.1:"
                        + front
                        + "'], 'automatic_https': {'disable': true}, 'routes': [{'handle':"
                        + " [{'handler': 'static_response', 'body': 'theirs'}]}]}}}}}")));
    Process caddy =
        new Launcher(folder)
            .isolate(
                new ProcessBuilder(
                    Checkout.program("caddy").toString(), "run", "--config", config.toString()))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      apps.call(
          "set_setting", "{'key': 'apps.caddy_url', 'value': 'http://127.0.0.1:" + admin + "'}");
      apps.change(apps.model, "{'hostnames': ['web.test']}", true).orThrow();
      eventually(() -> fetch(front, "web.test", "/"), body -> body.contains("h1dden9hello"));
      assertThat(fetch(front, "other.test", "/")).isEqualTo("theirs");
      Run.of(
              new Launcher(folder)
                  .isolate(
                      new ProcessBuilder(
                          Checkout.program("caddy").toString(),
                          "reload",
                          "--force",
                          "--config",
                          config.toString())),
              "")
          .success();
      assertThat(
              apps.call("get_application_status", "{'application': 'web', 'wait': 60}")
                  .path("state")
                  .asString())
          .isEqualTo("running");
      assertThat(fetch(front, "web.test", "/"))
          .as("the status is true at once")
          .contains("h1dden9hello");
      apps.change(apps.model, "{'hostnames': null}", true).orThrow();
      eventually(() -> fetch(front, "web.test", "/"), "theirs"::equals);
    } finally {
      caddy.destroyForcibly().waitFor();
    }
  }
}
