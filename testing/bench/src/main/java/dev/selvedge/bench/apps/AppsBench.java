package dev.selvedge.bench.apps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Caller;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.cli.Wiring;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Listing many applications, and the tail of a huge log beside that of a small one. */
public final class AppsBench {
  public static final Suite SUITE =
      new Suite("apps", "listing 500 applications, and tailing a 1 GB log", true, AppsBench::run);

  private static final int APPLICATIONS = 500;
  private static final int ROUNDS = 100;

  private AppsBench() {}

  /** No supervisor runs here, so nothing is started and the large log is not rotated. */
  private static void run(BenchContext bench) throws IOException {
    Path home = bench.scratch("apps");
    try (Core core =
        Core.start(bench.environment(home), Wiring.parts().toArray(NamedToolset[]::new))) {
      for (int i = 1; i <= APPLICATIONS; i++) {
        call(
            core,
            "create_application",
            Json.object()
                .put(
                    "document",
                    "{name: app-%d, command: [sleep, '1'], port: %d, tags: [web], env: {MODE: value-%d}}"
                        .formatted(i, 20_000 + i, i)));
      }
      writeLog(home.resolve("apps/logs/1/0.log"), 1);
      writeLog(home.resolve("apps/logs/2/0.log"), 1_000);
      bench.table("Applications, warm", "What", "Median");
      bench.row("Listing " + APPLICATIONS, median(core, "list_applications", Json.object()));
      bench.row(
          "The last 100 lines of a 1 GB log",
          median(core, "get_application_logs", Json.object().put("application", "app-2")));
      bench.row(
          "Baseline: the same of a 1 MB log",
          median(core, "get_application_logs", Json.object().put("application", "app-1")));
    }
  }

  private static void writeLog(Path file, int megabytes) throws IOException {
    byte[] megabyte = ("GET /items 200 " + "x".repeat(84) + "\n").repeat(10_000).getBytes(UTF_8);
    Files.createDirectories(requireNonNull(file.getParent()));
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < megabytes; i++) {
        out.write(megabyte);
      }
    }
  }

  private static String median(Core core, String tool, JsonNode input) {
    Timings timings = new Timings();
    for (int round = -ROUNDS; round < ROUNDS; round++) {
      long start = System.nanoTime();
      call(core, tool, input);
      if (round >= 0) {
        timings.add(Timings.secondsSince(start));
      }
    }
    return Timings.format(timings.median());
  }

  private static void call(Core core, String tool, JsonNode input) {
    core.dispatcher().call(Caller.owner(), tool, input).orThrow();
  }
}
