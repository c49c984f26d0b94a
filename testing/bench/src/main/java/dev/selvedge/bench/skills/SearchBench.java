package dev.selvedge.bench.skills;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Release;
import dev.selvedge.bench.StdioSession;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.rank.LabelledQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Times searches as users make them, through the launcher, taking turns with the last release. */
public final class SearchBench {
  public static final Suite SUITE =
      new Suite(
          "search",
          "speed and memory of find_skill on the corpus, beside 0.2.0",
          true,
          SearchBench::onCorpus);

  public static final Suite LARGE =
      new Suite(
          "search-large", "the same on 250,000 synthetic skills", true, SearchBench::onSynthetic);

  private static final int STARTS = 9;
  private static final int SEARCHES_IN_A_WINDOW = 30;
  private static final int MAX_SENTENCE = 200;
  private static final String TASK = "write a postmortem for last night's outage";

  record Query(String query) {}

  /** One release on one home, with what was measured of it. */
  private record Side(Release release, Path home, Map<String, Timings> timings) {
    Side(Release release, Path home) {
      this(release, home, new LinkedHashMap<>());
    }

    Timings of(String what) {
      return timings.computeIfAbsent(what, _ -> new Timings());
    }
  }

  private final BenchContext bench;
  private final Side now;
  private final Side before;

  private SearchBench(BenchContext bench, Side now, Side before) {
    this.bench = bench;
    this.now = now;
    this.before = before;
  }

  private static void onCorpus(BenchContext bench) throws Exception {
    Release previous = Release.previous(bench);
    SearchBench run =
        new SearchBench(
            bench,
            new Side(Release.CURRENT, BenchHomes.corpus(bench)),
            new Side(previous, BenchHomes.corpus(bench, previous)));
    run.heading("On the corpus");
    run.starts();
    run.warm();
  }

  private static void onSynthetic(BenchContext bench) throws Exception {
    Release previous = Release.previous(bench);
    SearchBench run =
        new SearchBench(
            bench,
            new Side(Release.CURRENT, BenchHomes.synthetic(bench, Release.CURRENT)),
            new Side(previous, BenchHomes.synthetic(bench, previous)));
    run.heading("On 250,000 synthetic skills");
    run.warm();
  }

  private void heading(String title) {
    bench.table(title, "What", "This build", before.release().name(), "Ratio");
  }

  private void starts() throws Exception {
    for (int round = 0; round < STARTS; round++) {
      for (Side side : List.of(now, before)) {
        long start = System.nanoTime();
        try (StdioSession session = spawn(side)) {
          find(session, TASK);
          side.of("Spawn `selvedge mcp` to the first answer").add(Timings.secondsSince(start));
        }
        side.of("`skills find`").add(time(side, "skills", "find", TASK));
        side.of("Baseline: `selvedge version`").add(time(side, "version"));
      }
    }
    now.timings()
        .keySet()
        .forEach(what -> row(what, now.of(what).median(), before.of(what).median()));
  }

  private void warm() throws Exception {
    List<String> tasks =
        QuerySets.shared(bench, "dev").stream()
            .filter(query -> !query.relevant().isEmpty() && query.query().length() <= MAX_SENTENCE)
            .map(LabelledQuery::query)
            .toList();
    List<String> warmUp =
        QuerySets.rows("plain-requests.tsv").stream().map(List::getFirst).toList();
    try (StdioSession current = spawn(now);
        StdioSession previous = spawn(before)) {
      // Warmed on other queries than those timed, so that no cache has seen these.
      for (int search = 0; search < 3 * warmUp.size(); search++) {
        find(current, warmUp.get(search % warmUp.size()));
        find(previous, warmUp.get(search % warmUp.size()));
        if (search + 1 == SEARCHES_IN_A_WINDOW) {
          memory(search + 1, current, previous);
        }
      }
      Timings ours = new Timings();
      Timings theirs = new Timings();
      for (String task : tasks) {
        ours.add(find(current, task));
        theirs.add(find(previous, task));
      }
      row("Warm search, median of " + tasks.size(), ours.median(), theirs.median());
      row("Warm search, p99", ours.percentile(0.99), theirs.percentile(0.99));
      memory(3 * warmUp.size() + tasks.size(), current, previous);
    }
  }

  private void memory(int searches, StdioSession current, StdioSession previous) {
    long ours = current.residentBytes();
    long theirs = previous.residentBytes();
    bench.row(
        "Resident after " + searches + " searches",
        Units.bytes(ours),
        Units.bytes(theirs),
        ratio(ours / (double) theirs));
  }

  private void row(String what, double ours, double theirs) {
    bench.row(what, Timings.format(ours), Timings.format(theirs), ratio(ours / theirs));
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  private StdioSession spawn(Side side) throws IOException {
    return new StdioSession(side.release().command(bench, side.home(), "mcp"));
  }

  private double time(Side side, String... arguments) throws Exception {
    return bench.time(side.release().command(bench, side.home(), arguments));
  }

  private static double find(StdioSession session, String task) throws IOException {
    long start = System.nanoTime();
    JsonNode answer = session.call("find_skill", new Query(task));
    double seconds = Timings.secondsSince(start);
    if (answer.path("degraded").asBoolean(true)) {
      throw new IOException("A degraded search is not worth timing: " + answer.path("notices"));
    }
    return seconds;
  }
}
