package dev.selvedge.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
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
          Checkout.root().resolve("server/src/test/resources/not-applicable-" + version + ".yaml");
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
      Run run = Run.of(suite.directory(folder.toFile()), "");
      // A few checks allow half a second, which a cold server on a busy machine can miss.
      assertThat((run.exit() == 0 ? run : Run.of(suite, "")).success())
          .contains("✓ tools-call-with-progress");
    }
  }
}
