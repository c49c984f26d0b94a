package dev.selvedge.bench.server;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.StdioSession;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.Folders;
import dev.selvedge.testkit.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * Times a spawn to the reply to {@code tools/list}, taking turns so that all meet the same load.
 */
public final class StartBench {
  public static final Suite SUITE =
      new Suite("start", "spawn of `selvedge mcp` to its list of tools", true, StartBench::run);
  private static final int ROUNDS = 15;

  private record Variant(
      String name, Supplier<ProcessBuilder> command, Timings listed, Timings resident) {
    Variant(String name, Supplier<ProcessBuilder> command) {
      this(name, command, new Timings(), new Timings());
    }
  }

  private StartBench() {}

  private static void run(BenchContext bench) throws IOException {
    if (!Files.isDirectory(Node.folder().resolve("node_modules"))) {
      throw new BenchContext.MissingData("the baseline needs Node and npm.");
    }
    Path known = bench.scratch("known");
    Path unknown = bench.scratch("unknown");
    Path uncached = bench.scratch("uncached");
    List<Variant> variants =
        List.of(
            new Variant("`selvedge mcp`", () -> bench.selvedge(known, "mcp")),
            new Variant(
                "Baseline: a one-tool server on the TypeScript SDK",
                () -> Node.script("minimal-server.mjs")),
            new Variant(
                "`selvedge mcp`, the first time on a home or a build",
                () -> {
                  Folders.delete(unknown);
                  return bench.selvedge(unknown, "mcp");
                }),
            new Variant(
                "`selvedge mcp` with `SELVEDGE_AOT=off`",
                () -> {
                  ProcessBuilder command = bench.selvedge(uncached, "mcp");
                  command.environment().put("SELVEDGE_AOT", "off");
                  return command;
                }));
    for (int round = 0; round <= ROUNDS; round++) {
      for (Variant variant : variants) {
        measure(variant, round > 0);
      }
    }
    bench.table(
        "Spawn to the `tools/list` reply (" + ROUNDS + " rounds)",
        "Server",
        "Median",
        "Slowest",
        "Resident once loaded");
    for (Variant variant : variants) {
      bench.row(
          variant.name(),
          Timings.format(variant.listed().median()),
          Timings.format(variant.listed().percentile(1)),
          Units.bytes((long) variant.resident().median()));
    }
  }

  private static void measure(Variant variant, boolean counts) throws IOException {
    ProcessBuilder command = variant.command().get();
    long start = System.nanoTime();
    try (StdioSession session = new StdioSession(command)) {
      if (session.request("tools/list", "{}").path("tools").isEmpty()) {
        throw new IOException(variant.name() + " listed no tools");
      }
      double seconds = Timings.secondsSince(start);
      // A ping is never answered from the saved opening, so after it everything has loaded.
      session.request("ping", "{}");
      if (counts) {
        variant.listed().add(seconds);
        variant.resident().add((double) session.residentBytes());
      }
    }
  }
}
