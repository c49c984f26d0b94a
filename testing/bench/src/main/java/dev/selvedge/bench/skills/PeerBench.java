package dev.selvedge.bench.skills;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.bench.skills.InProcessHome.Indexed;
import dev.selvedge.search.index.EntryWriter;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.LabelledQuery;
import dev.selvedge.skills.rank.RankingMetrics;
import dev.selvedge.skills.rank.Weights;
import dev.selvedge.testkit.Checkout;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Sets the search beside what a Python user would assemble, each in its own process's memory. */
public final class PeerBench {
  public static final Suite SUITE =
      new Suite(
          "peer",
          "quality and speed beside bm25s and model2vec; installs them from PyPI",
          false,
          PeerBench::run);

  private static final int MAX_SENTENCE = 200;

  private PeerBench() {}

  private static void run(BenchContext bench) throws Exception {
    Path data = bench.shared("data/skills");
    try (InProcessHome home = new InProcessHome(bench, BenchHomes.corpus(bench))) {
      double indexing = index(home.skills(), bench.scratch("index"));
      Finder finder = home.finder(Weights.shipped());
      answer(bench, finder, "dev", new Timings());
      Timings searches = new Timings();
      bench.table(
          "In one process, from texts in memory; Hit@1 / Hit@5",
          "Search",
          "dev.jsonl",
          "plain.jsonl",
          "Indexing",
          "Median search",
          "Peak memory");
      bench.row(
          "Selvedge, with its shipped weights",
          answer(bench, finder, "dev", searches),
          answer(bench, finder, "plain", new Timings()),
          Timings.format(indexing),
          Timings.format(searches.median()),
          null);
    }
    Process python =
        new ProcessBuilder(
                Checkout.root().resolve("dev").toString(), "python", "peer.py", data.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader rows = python.inputReader(UTF_8)) {
      rows.lines().forEach(row -> bench.row((Object[]) row.split("\t", -1)));
    }
    if (python.waitFor() != 0) {
      throw new IOException("The Python peer failed.");
    }
  }

  /** On one thread, as the peer does. */
  private static double index(List<Indexed> skills, Path folder) throws IOException {
    long start = System.nanoTime();
    try (EntryWriter writer = EntryWriter.open(folder)) {
      for (Indexed skill : skills) {
        writer.add(skill.entry(), null);
      }
      writer.commit(Map.of());
    }
    return Timings.secondsSince(start);
  }

  private static String answer(BenchContext bench, Finder finder, String set, Timings timings) {
    List<RankingMetrics.Outcome> outcomes = new ArrayList<>();
    for (LabelledQuery query : QuerySets.shared(bench, set)) {
      long start = System.nanoTime();
      outcomes.add(
          RankingMetrics.Outcome.of(
              query, finder.find(query.query(), List.of(), 5, Progress.NONE)));
      if (!query.relevant().isEmpty() && query.query().length() <= MAX_SENTENCE) {
        timings.add(Timings.secondsSince(start));
      }
    }
    RankingMetrics scores = RankingMetrics.of(set, outcomes);
    return String.format(Locale.ROOT, "%.3f / %.3f", scores.hitAt1(), scores.hitAt5());
  }
}
