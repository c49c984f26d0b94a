package dev.selvedge.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The official suite fails both on a failure that is not listed, and on a listed one that passes.
 */
class ConformanceTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"2026-07-28", "2025-11-25"})
  void passesEveryScenarioThatApplies(String version) {
    try (Rig rig =
        new Rig(
            folder,
            "serve.open_catalog",
            "true",
            "limits.anonymous_requests_per_minute",
            "100000")) {
      Path notApplicable =
          Checkout.root()
              .resolve("core/server/src/test/resources/not-applicable-" + version + ".yaml");
      ProcessBuilder suite =
          Node.recentScript(
              "node_modules/@modelcontextprotocol/conformance/dist/index.js",
              "server",
              "--url",
              rig.server.address() + "/mcp",
              "--requirements",
              version,
              "--timeout",
              "120000",
              "--expected-failures",
              notApplicable.toString());
      warmUp(rig);
      assertThat(Run.of(suite.directory(folder.toFile()), "").success())
          .contains("✓ tools-call-with-progress");
    }
  }

  /** A few checks allow half a second, less than a server needs to load its classes. */
  private static void warmUp(Rig rig) {
    for (McpClient.Kind kind : List.of(McpClient.Kind.SDK_1, McpClient.Kind.CLIENT_2_MODERN)) {
      try (McpClient client =
          McpClient.connecting(
              kind, rig.server.address() + "/mcp", rig.key(kind.name(), "reader"), true)) {
        assertThat(client.invoke("listTools").path("tools")).isNotEmpty();
        assertThat(client.call("test_tool_with_progress", "{}").toString())
            .doesNotContain("thrown");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
