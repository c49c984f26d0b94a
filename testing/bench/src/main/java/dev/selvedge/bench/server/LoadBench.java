package dev.selvedge.bench.server;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.skills.BenchHomes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Searches over HTTP on the whole corpus: at the target rate, at the most, and at three times that.
 */
public final class LoadBench {
  public static final Suite SUITE =
      new Suite("serve", "searches a second over HTTP, and overload", true, LoadBench::run);
  private static final int TARGET = 60;
  private static final int CLIENTS = 4;

  private LoadBench() {}

  private static void run(BenchContext bench) throws Exception {
    Path home = bench.scratch("home");
    Run.of(new ProcessBuilder("cp", "-R", BenchHomes.corpus(bench) + "/.", home.toString()), "")
        .success();
    String key = ServerProcess.newKey(bench, home, "reader");
    try (ServerProcess server = ServerProcess.start(bench, home)) {
      List<Map<String, String>> tasks =
          new ArrayList<>(
              server
                  .http()
                  .as(key)
                  .call("list_skills", Map.of("limit", 0))
                  .success()
                  .path("skills")
                  .valueStream()
                  .map(skill -> Texts.head(skill.path("description").asString(), 120))
                  .distinct()
                  .map(task -> Map.of("query", task))
                  .toList());
      Collections.shuffle(tasks, new Random(1));
      LoadGenerator searches =
          new LoadGenerator(server.http().origin() + "/api/v1/find_skill", key, tasks);
      bench.note("Warming up");
      searches.closed(2, 25);

      bench.table(
          "`POST /api/v1/find_skill` with a key, on the corpus",
          "Load",
          "Answered a second",
          "p50",
          "p99",
          "Shed with 503",
          "p99 of those",
          "Other failures");
      report(bench, TARGET + " a second for 30 s", searches.open(TARGET, 30));
      LoadGenerator.Outcome most = searches.closed(CLIENTS, 15);
      report(bench, CLIENTS + " clients without a pause", most);
      long flood = Math.round(3 * most.answeredPerSecond());
      report(
          bench,
          flood + " a second (three times that) for 15 s",
          searches.open((double) flood, 15));
      report(bench, TARGET + " a second, straight after", searches.open(TARGET, 10));
      report(
          bench,
          "Baseline: `whoami`, which searches nothing, " + CLIENTS + " clients",
          new LoadGenerator(server.http().origin() + "/api/v1/whoami", key, List.of(Map.of()))
              .closed(CLIENTS, 8));
      bench.note(
          Units.number(searches.sent())
              + " searches were drawn in turn from "
              + Units.number(tasks.size())
              + " distinct ones");
    }
  }

  private static void report(BenchContext bench, String load, LoadGenerator.Outcome outcome) {
    bench.row(
        load,
        Math.round(outcome.answeredPerSecond()),
        outcome.percentile(200, 0.5),
        outcome.percentile(200, 0.99),
        outcome.count(status -> status == 503),
        outcome.percentile(503, 0.99),
        outcome.count(status -> status != 200 && status != 503));
  }
}
