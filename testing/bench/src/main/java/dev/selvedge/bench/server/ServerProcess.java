package dev.selvedge.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Path;

/** A real {@code selvedge serve} on a free port, whose callers have no rate limit to speak of. */
record ServerProcess(Process process, Http http) implements AutoCloseable {
  static ServerProcess start(BenchContext bench, Path home) throws IOException {
    ProcessBuilder command = bench.selvedge(home, "serve", "--port", "0");
    command.environment().put("SELVEDGE_LIMITS_REQUESTS_PER_MINUTE", "1000000");
    Process process =
        command
            .redirectError(ProcessBuilder.Redirect.appendTo(home.resolve("serve.log").toFile()))
            .start();
    String announced = process.inputReader(UTF_8).readLine();
    if (announced == null) {
      throw new IOException("The server did not start; see " + home.resolve("serve.log"));
    }
    return new ServerProcess(
        process, Http.to(Json.parse(announced, "Its address").path("url").asString()));
  }

  static String newKey(BenchContext bench, Path home, String role) {
    return Json.parse(
            Run.of(bench.selvedge(home, "key", "create", "bench", "--role", role), "").success(),
            "The key")
        .path("key")
        .asString();
  }

  /** As {@code kill -9}. The launcher execs, so this is the JVM itself. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
