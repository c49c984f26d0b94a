package dev.selvedge.bench.market;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Resources;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.Folders;
import dev.selvedge.market.MarketToolset;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Imports 50 synthetic markets for a year, and scans them with two clauses. */
public final class MarketBench {
  public static final Suite SUITE =
      new Suite("market", "a scan of 26 million minutes, beside Polars", true, MarketBench::run);

  private static final String YEAR = "2026-01-01";

  private final BenchContext bench;
  private final Path home;
  private int variants;

  private MarketBench(BenchContext bench) {
    this.bench = bench;
    home = bench.scratch("market");
  }

  private static void run(BenchContext bench) throws Exception {
    Path archive =
        bench.fixture("market-archive", "1", folder -> KlineArchiveWriter.write(folder, 50));
    bench.table("50 markets, 365 days", "What", "Figure");
    MarketBench market = new MarketBench(bench);
    bench.row("Load average at the start", load());
    market.importFrom(archive);
    market.scanInProcess();
    market.scanInPolars("the hour's return, MFE and MAE", 3);
    market.scanInPolars("the hour's return alone", 1);
    market.scanFromTheCommandLine();
    bench.row("Load average at the end", load());
  }

  private static double load() {
    return ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
  }

  private void importFrom(Path archive) throws Exception {
    bench.row(
        "Import of " + size(archive) + " of zipped CSV",
        watch("market", "import", archive.toString()));
    bench.row("Parquet on disk", size(home.resolve("market/parquet")));
    bench.row("Cache on disk", size(home.resolve("market/cache")));
  }

  private void scanInProcess() throws IOException {
    try (Core core =
        Core.start(bench.environment(home), new NamedToolset("market", MarketToolset::new))) {
      String first = fresh(YEAR);
      bench.row("First scan of a process", Timings.format(time(core, first)));
      for (String end : List.of(YEAR, "2025-07-02", "2025-04-02")) {
        Timings scans = new Timings();
        for (int i = 0; i < 7; i++) {
          scans.add(time(core, fresh(end)));
        }
        bench.row("Fresh scan to " + end + ", median of 7", Timings.format(scans.median()));
      }
      // These share no reference with an earlier scan.
      Timings apart = new Timings();
      for (int i = 0; i < 7; i++) {
        apart.add(time(core, fresh("2025-12-31T23:5" + i + ":00Z")));
      }
      bench.row("Fresh scan, each of another period, median of 7", Timings.format(apart.median()));
      Timings heavy = new Timings();
      for (int i = 0; i < 5; i++) {
        heavy.add(time(core, heavy(0.48 - i * 1e-6)));
      }
      bench.row(
          "Fresh scan of a volatility rank and taker flow, median of 5",
          Timings.format(heavy.median()));
      Timings cached = new Timings();
      for (int i = 0; i < 21; i++) {
        cached.add(time(core, first));
      }
      bench.row("Cached rerun, median of 21", Timings.format(cached.median()));
      JsonNode result = call(core, first);
      bench.row(
          "Default result",
          Units.number(Json.compact(result).length())
              + " bytes, "
              + result.at("/counts/total_matching")
              + " occurrences, "
              + result.at("/outcomes_summary/metrics/fwd_ret_1h/thresholds/0/count")
              + " up 1%");
    }
    bench.row("Peak memory of these scans", Units.bytes(peakMemory(ProcessHandle.current())));
  }

  private void scanInPolars(String what, int outcomes) throws IOException {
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
                home.resolve("market").toString(),
                Integer.toString(outcomes))
            .redirectErrorStream(true)
            .start();
    bench.row(
        "Polars, " + what + ", median of 5",
        new String(polars.getInputStream().readAllBytes(), UTF_8).strip());
  }

  private void scanFromTheCommandLine() throws Exception {
    Path study = home.resolve("study.json");
    Files.writeString(study, fresh(YEAR));
    bench.row("`market run`, from start to exit", watch("market", "run", study.toString()));
    Folders.delete(home.resolve("market/cache"));
    bench.row("The same with the cache deleted", watch("market", "run", study.toString()));
  }

  /** A document that has not been run yet. The first has a threshold of exactly -0.02. */
  private String fresh(String end) {
    return "{'where':{'all':[['feature.ret_1h','lte',%s],['feature.ret_15m','lte',-0.005],['times.anchor_time','lte','%s']]}}"
        .formatted(-0.02 - variants++ * 1e-6, end)
        .replace('\'', '"');
  }

  private static String heavy(double bought) {
    return "{'where':{'all':[['feature.realized_vol_pctrank','gte',0.9],['feature.taker_buy_ratio_15m','lte',%s]]}}"
        .formatted(bought)
        .replace('\'', '"');
  }

  private static double time(Core core, String document) {
    long start = System.nanoTime();
    call(core, document);
    return Timings.secondsSince(start);
  }

  private static JsonNode call(Core core, String document) {
    return core.dispatcher()
        .call(
            Caller.owner(),
            "run_scan",
            Json.object().set("document", Json.parse(document, "The scan")))
        .orThrow()
        .structured();
  }

  /** Runs a command, and says how long it took and how much memory. */
  private String watch(String... arguments) throws IOException, InterruptedException {
    Path errors = home.resolve("stderr");
    long start = System.nanoTime();
    Process process =
        bench
            .selvedge(home, arguments)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(errors.toFile())
            .start();
    long peak = 0;
    while (!process.waitFor(Duration.ofMillis(100))) {
      peak = Math.max(peak, peakMemory(process.toHandle()));
    }
    if (process.exitValue() != 0) {
      throw new IOException(Files.readString(errors));
    }
    return Timings.format(Timings.secondsSince(start)) + ", " + Units.bytes(peak) + " of memory";
  }

  /** Zero where the system does not tell, or the process has just ended. */
  private static long peakMemory(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(it -> it.startsWith("VmHWM"))
          .mapToLong(it -> 1_024 * Long.parseLong(it.replaceAll("\\D", "")))
          .sum();
    } catch (IOException _) {
      return 0;
    }
  }

  private static String size(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return Units.bytes(files.mapToLong(it -> it.toFile().length()).sum());
    }
  }
}
