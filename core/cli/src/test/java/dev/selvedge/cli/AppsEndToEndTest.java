package dev.selvedge.cli;

import static dev.selvedge.testkit.Servers.eventually;
import static dev.selvedge.testkit.Servers.fetch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The real launcher, its own supervisor, and a real MCP client. */
class AppsEndToEndTest {
  @TempDir Path folder;

  /**
   * The watchdog and the supervisor that serve this test's home, known by the log that they write.
   */
  private List<ProcessHandle> supervisors(Launcher selvedge) {
    return ProcessHandle.allProcesses()
        .filter(
            process -> {
              try {
                return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/fd/2"))
                    .equals(selvedge.home().toRealPath().resolve("apps/supervisor.log"));
              } catch (IOException _) {
                return false;
              }
            })
        .toList();
  }

  private static JsonNode settled(Launcher selvedge) {
    return Json.parse(
        selvedge.run("application", "status", "web", "--wait", "200").success(), "The status");
  }

  @Test
  void aWorkloadOutlivesAKilledSupervisorAndIsAdoptedNotDoubled() throws Exception {
    Checkout.need(Files.isDirectory(Path.of("/proc")), "there is no /proc");
    Launcher selvedge = new Launcher(folder);
    int port = Servers.freePort();
    int moved = Servers.freePort();
    Files.writeString(
        folder.resolve("web.yaml"),
        "\ufeffname: web\r\nport: "
            + port
            + "\r\nenv:\r\n  GREETING: h3llo7there\r\ncommand: "
            + Json.compact(Servers.GREETER));
    try {
      selvedge.run("app", "create", "-f", "web.yaml").success();
      assertThat(settled(selvedge).path("state").asString()).isEqualTo("running");
      String first = fetch(port);

      supervisors(selvedge).forEach(ProcessHandle::destroyForcibly);
      selvedge.run("app", "update", "web", "--tag", "kept").success();
      assertThat(settled(selvedge).path("devices")).hasSize(1);
      assertThat(fetch(port)).isEqualTo(first);

      try (McpClient client =
          McpClient.spawning(
              McpClient.Kind.SDK_1, selvedge.command("mcp", "--allow-write"), false)) {
        assertThat(client.call("whoami", "{}").at("/structuredContent/writes_enabled").asBoolean())
            .isTrue();
        String change = "{\"application\": \"web\", \"patch\": {\"port\": " + moved + "}";
        JsonNode version =
            client
                .call("preview_application_change", change + "}")
                .at("/structuredContent/version");
        client.call("apply_application_change", change + ", \"version\": " + version + "}");
        // The old release has just stopped, so this is the middle of the swap.
        eventually(() -> fetch(port), String::isEmpty);
        supervisors(selvedge).forEach(ProcessHandle::destroyForcibly);
      }
      assertThat(eventually(() -> fetch(moved), body -> !body.isEmpty())).endsWith("h3llo7there");
      assertThat(selvedge.run("app", "logs", "web").success()).contains("greeting with <hidden>");
      assertThat(
              selvedge.run("app", "update", "web", "--replicas", "0", "--non-interactive").exit())
          .isEqualTo(5);
    } finally {
      selvedge.run("app", "shutdown").success();
    }
    assertThat(fetch(moved)).isEmpty();
  }
}
