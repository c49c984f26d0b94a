package dev.selvedge.bench.skills;

import dev.selvedge.bench.StdioSession;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.bench.Workbench;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.rank.LabelledQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Times searches as users make them: through the launcher, over MCP and at the command line. */
public final class SearchBench {
  public static final Suite SUITE =
      new Suite(
          "search", "speed and memory of find_skill, up to 250,000 skills", true, SearchBench::run);

  private static final int STARTS = 5;
  private static final int MAX_SENTENCE = 200;
  private static final String TASK = "write a postmortem for last night's outage";

  record Query(String query) {}

  private SearchBench() {}

  private static void run(Workbench bench) throws Exception {
    Path corpus = Homes.corpus(bench);
    Path synthetic = Homes.synthetic(bench);
    warm(bench, corpus, synthetic);

    Timings first = new Timings();
    Timings oneShot = new Timings();
    Timings version = new Timings();
    Timings sync = new Timings();
    for (int round = 0; round < STARTS; round++) {
      long start = System.nanoTime();
      try (StdioSession session = new StdioSession(bench.selvedge(corpus, "mcp"))) {
        find(session, TASK);
        first.add(Timings.secondsSince(start));
      }
      oneShot.add(bench.time(bench.selvedge(corpus, "skills", "find", TASK)));
      version.add(bench.time(bench.selvedge(corpus, "version")));
      sync.add(bench.time(bench.selvedge(corpus, "skills", "sync")));
    }
    bench.table(
        "From a new process, on the corpus (median of " + STARTS + ")",
        "What",
        "Measured",
        "Target");
    bench.row(
        "Spawn `selvedge mcp` to the first `find_skill` answer",
        Timings.format(first.median()),
        "under 2.5 s");
    bench.row("`skills find`", Timings.format(oneShot.median()), "under 2 s");
    bench.row("`skills sync` with nothing changed", Timings.format(sync.median()), "under 3 s");
    bench.row("Baseline: `selvedge version`", Timings.format(version.median()), null);
  }

  private static void warm(Workbench bench, Path corpus, Path synthetic) throws Exception {
    List<String> tasks =
        QuerySets.shared(bench, "dev").stream()
            .filter(query -> !query.relevant().isEmpty() && query.query().length() <= MAX_SENTENCE)
            .map(LabelledQuery::query)
            .toList();
    List<String> warmUp =
        QuerySets.lines("plain-requests.tsv").stream()
            .map(line -> line.substring(0, line.indexOf('\t')))
            .toList();
    Timings small = new Timings();
    Timings large = new Timings();
    Timings bare = new Timings();
    try (StdioSession onCorpus = new StdioSession(bench.selvedge(corpus, "mcp"));
        StdioSession onSynthetic = new StdioSession(bench.selvedge(synthetic, "mcp"));
        OpenHome home = new OpenHome(bench, corpus)) {
      // Warmed on other queries than those timed, so that no cache has seen these.
      for (int round = 0; round < 3; round++) {
        for (String task : warmUp) {
          find(onCorpus, task);
          find(onSynthetic, task);
        }
      }
      for (String task : tasks) {
        small.add(find(onCorpus, task));
        large.add(find(onSynthetic, task));
        long start = System.nanoTime();
        home.encoders.builtIn().encodeQuery(task);
        bare.add(Timings.secondsSince(start));
      }
      bench.table(
          "Warm `find_skill` over MCP on stdio, " + tasks.size() + " one-sentence tasks",
          "Catalog",
          "p50",
          "p99",
          "Resident after",
          "Target");
      row(bench, "Corpus", small, Units.bytes(onCorpus.residentBytes()), null);
      row(
          bench,
          "250,000, synthetic",
          large,
          Units.bytes(onSynthetic.residentBytes()),
          "25 ms, 100 ms, 1 GiB");
      row(bench, "Baseline: encoding the query alone", bare, null, null);
      bench.row(
          "250,000 over corpus",
          String.format(Locale.ROOT, "%.2fx", large.median() / small.median()),
          null,
          null,
          "at most 2x");
    }
  }

  private static void row(
      Workbench bench,
      String what,
      Timings timings,
      @Nullable String memory,
      @Nullable String target) {
    bench.row(
        what,
        Timings.format(timings.median()),
        Timings.format(timings.percentile(0.99)),
        memory,
        target);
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
