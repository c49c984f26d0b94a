package dev.selvedge.bench.market;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Resources;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.bench.Workbench;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.MarketToolset;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Part;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A two-clause scan of 50 synthetic markets for a year. */
public final class MarketBench {
  public static final Suite SUITE =
      new Suite("market", "a scan of 26 million minutes, beside Polars", true, MarketBench::run);

  private MarketBench() {}

  private static void run(Workbench bench) throws Exception {
    Path home =
        bench.fixture(
            "market",
            "1",
            folder ->
                Files.writeString(
                    folder.resolve("seconds"),
                    Timings.format(
                        bench.time(
                            bench.selvedge(
                                folder,
                                "market",
                                "demo",
                                "--markets",
                                "50",
                                "--days",
                                "365",
                                "--candles-only")))));
    Path market;
    try (Stream<Path> files = Files.walk(home)) {
      market =
          requireNonNull(
              files.filter(it -> it.endsWith("market/HEAD")).findFirst().orElseThrow().getParent());
    }
    Folders.delete(market.resolve("cache/results-v1"));
    bench.table("50 markets, 365 days", "What", "Figure");
    bench.row("Generating and storing the fixture", Files.readString(home.resolve("seconds")));
    try (Stream<Path> files = Files.walk(market)) {
      bench.row("Disk", Units.bytes(files.mapToLong(it -> it.toFile().length()).sum()));
    }
    try (Core core = Core.start(bench.environment(home), new Part("market", MarketToolset::new))) {
      bench.row("First scan of a process", Timings.format(scan(core, -0.02, "2026-01-01")));
      int variant = 0;
      for (String end : List.of("2026-01-01", "2025-07-02")) {
        Timings fresh = new Timings();
        for (int i = 0; i < 5; i++) {
          fresh.add(scan(core, -0.02 - ++variant * 1e-6, end));
        }
        bench.row("Fresh scan to " + end + ", median of 5", Timings.format(fresh.median()));
      }
      Timings cached = new Timings();
      for (int i = 0; i < 21; i++) {
        cached.add(scan(core, -0.02, "2026-01-01"));
      }
      bench.row("Cached rerun, median", Timings.format(cached.median()));
      JsonNode result = call(core, -0.02, "2026-01-01");
      bench.row(
          "Default result",
          Units.bytes(Json.compact(result).length())
              + ", "
              + result.at("/counts/total_matching")
              + " occurrences");
    }
    Path status = Path.of("/proc/self/status");
    if (Files.exists(status)) {
      Files.readAllLines(status).stream()
          .filter(it -> it.startsWith("VmHWM"))
          .forEach(it -> bench.row("Peak memory", it.substring(6).strip()));
    }
    Path python =
        Path.of(System.getProperty("user.home"), ".cache/selvedge-bench/polars/bin/python");
    if (!Files.exists(python)) {
      bench.note(
          "For the peer: micromamba create -p ~/.cache/selvedge-bench/polars -c conda-forge"
              + " polars");
      return;
    }
    Process polars =
        new ProcessBuilder(
                python.toString(),
                "-c",
                Resources.text(MarketBench.class, "scan.py"),
                market.toString())
            .redirectErrorStream(true)
            .start();
    bench.row(
        "Polars, one outcome in place of 18",
        new String(polars.getInputStream().readAllBytes(), UTF_8).strip());
  }

  private static double scan(Core core, double fall, String end) {
    long start = System.nanoTime();
    call(core, fall, end);
    return Timings.secondsSince(start);
  }

  private static JsonNode call(Core core, double fall, String end) {
    String input =
        "{'document':{'where':{'all':[['feature.ret_1h','lte',"
            + fall
            + "],['feature.ret_15m','lte',-0.005],['times.anchor_time','lte','"
            + end
            + "']]}}}";
    return core.dispatcher()
        .call(
            Caller.owner(),
            "run_scan",
            (ObjectNode) Json.parse(input.replace('\'', '"'), "The scan"))
        .orThrow()
        .structured();
  }
}
