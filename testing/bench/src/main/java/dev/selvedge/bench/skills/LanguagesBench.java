package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Progress;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.bench.skills.InProcessHome.Indexed;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.RankingMetrics;
import dev.selvedge.skills.rank.Weights;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Measures tasks in other languages on the starter sources, with and without help. */
public final class LanguagesBench {
  public static final Suite SUITE =
      new Suite(
          "languages",
          "tasks that are not in English; fetches a multilingual encoder",
          false,
          LanguagesBench::run);

  private static final String MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

  /** Names an ONNX file to use in place of the hub's. */
  private static final String MODEL_VARIABLE = "SELVEDGE_BENCH_ENCODER";

  private LanguagesBench() {}

  private static void run(BenchContext bench) throws Exception {
    List<Indexed> starter;
    try (InProcessHome corpus = new InProcessHome(bench, BenchHomes.corpus(bench))) {
      starter = RankingRuns.starter(corpus.skills());
    }
    Path home = bench.scratch("home");
    Path dump = bench.scratch("dump").resolve("starter.jsonl");
    ProcessBuilder export =
        bench.selvedge(BenchHomes.corpus(bench), "skills", "export", dump.toString());
    starter.stream()
        .map(it -> it.skill().source())
        .distinct()
        .forEach(source -> export.command().addAll(List.of("--source", source)));
    bench.time(export);
    bench.time(bench.selvedge(home, "skills", "add", dump.toString()));
    bench.table(
        "Tasks in Spanish, Russian, Korean and German, on the `starter` sources",
        "Search",
        "Hit@1",
        "Hit@5",
        "Empty",
        "Empty where nothing fits",
        "English tasks: Hit@1",
        "Median search");
    measure(bench, home, "As they are", false);
    measure(bench, home, "With English keywords", true);
    String file = System.getenv(MODEL_VARIABLE);
    bench.time(
        bench.selvedge(
            home,
            "config",
            "set",
            file == null ? "skills.encoder.hub_model" : "skills.encoder.model",
            requireNonNullElse(file, MODEL)));
    bench.note(
        "The rebuild took "
            + Timings.format(bench.time(bench.selvedge(home, "skills", "index", "rebuild"))));
    measure(bench, home, "With the multilingual encoder", false);
  }

  private static void measure(BenchContext bench, Path folder, String name, boolean withKeywords) {
    try (InProcessHome home = new InProcessHome(bench, folder)) {
      Labels labels = new Labels(home.skills());
      Finder finder = home.finder(Weights.shipped());
      List<RankingMetrics.Outcome> foreign = new ArrayList<>();
      Timings timings = new Timings();
      for (List<String> row : QuerySets.rows("other-languages.tsv")) {
        boolean covered = !row.getFirst().equals("-");
        List<String> keywords =
            withKeywords && covered ? List.of(row.get(1).split(", ")) : List.of();
        for (String task : row.subList(2, row.size())) {
          long start = System.nanoTime();
          Finder.Answer answer = finder.find(task, keywords, 5, Progress.NONE);
          timings.add(Timings.secondsSince(start));
          foreign.add(
              RankingMetrics.Outcome.of(
                  QuerySets.labelled(task, covered ? labels.named(row.getFirst()) : List.of()),
                  answer));
        }
      }
      List<RankingMetrics.Outcome> english =
          QuerySets.rows("common-tasks.tsv").stream()
              .map(
                  row ->
                      RankingMetrics.Outcome.of(
                          QuerySets.labelled(row.getFirst(), labels.named(row.getLast())),
                          finder.find(row.getFirst(), List.of(), 5, Progress.NONE)))
              .toList();
      RankingMetrics scores = RankingMetrics.of(name, foreign);
      bench.row(
          name,
          scores.hitAt1(),
          scores.hitAt5(),
          scores.emptyRate(),
          1 - requireNonNull(scores.falseOfferRate()),
          RankingMetrics.of(name, english).hitAt1(),
          Timings.format(timings.median()));
    }
  }
}
