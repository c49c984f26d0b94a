package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Progress;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.skills.QuerySets.Example;
import dev.selvedge.bench.skills.QuerySets.Kind;
import dev.selvedge.bench.skills.RankingRuns.Cover;
import dev.selvedge.bench.skills.RankingRuns.Trial;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Ranker;
import dev.selvedge.skills.rank.RankingFactor;
import dev.selvedge.skills.rank.RankingMetrics;
import dev.selvedge.skills.rank.Weights;
import dev.selvedge.testkit.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Measures the ranking. Every message is judged by weights that were fitted without its fold. */
public final class RankingBench {
  public static final Suite SUITE =
      new Suite(
          "ranking",
          "quality of the ranking and of fit, cross-validated",
          true,
          bench -> run(bench, BenchHomes.corpus(bench), false));

  public static final Suite FIT =
      new Suite(
          "fit",
          "as ranking, and write the weights into the source",
          false,
          bench -> run(bench, BenchHomes.corpus(bench), true));

  private static final String WEIGHTS_FILE =
      "toolsets/skills/src/main/resources/dev/selvedge/skills/rank/" + Weights.FILE;

  private record Answered(Example example, Finder.Answer answer) {
    RankingMetrics.Outcome outcome() {
      return RankingMetrics.Outcome.of(example.query(), answer);
    }
  }

  private final BenchContext bench;
  private final ModelFitter fitting;
  private final List<Weights> weights;

  private RankingBench(BenchContext bench, ModelFitter fitting) {
    this.bench = bench;
    this.fitting = fitting;
    bench.note("Fitting with each fold held out");
    this.weights =
        IntStream.rangeClosed(0, ModelFitter.NO_FOLD)
            .parallel()
            .mapToObj(fitting::weightsWithout)
            .toList();
  }

  static void run(BenchContext bench, Path corpus, boolean write) throws Exception {
    try (InProcessHome home = new InProcessHome(bench, corpus)) {
      List<InProcessHome.Indexed> skills = home.skills();
      Labels labels = new Labels(skills);
      bench.note("Searching the labelled messages");
      List<Example> examples = QuerySets.all(bench, skills, labels);
      RankingBench ranking =
          new RankingBench(
              bench, new ModelFitter(examples, new RankingRuns(bench, home, skills, examples).all));
      if (write) {
        Files.writeString(
            Checkout.root().resolve(WEIGHTS_FILE),
            ranking.weights.get(ModelFitter.NO_FOLD).format());
        bench.note("Wrote " + WEIGHTS_FILE);
      }
      List<Answered> answers = ranking.answer(home);
      ranking.reportQuality(answers, skills);
      ranking.reportCalibration(answers);
      ranking.reportOffers();
      ranking.reportChoosing(home, answers, labels);
      ranking.reportStages();
    }
  }

  private static int heldOut(Example example) {
    return example.fold() < 0 ? ModelFitter.NO_FOLD : example.fold();
  }

  private List<Answered> answer(InProcessHome home) {
    List<Finder> finders = weights.stream().map(home::finder).toList();
    return fitting.examples.stream()
        .filter(example -> example.fold() != QuerySets.ALWAYS_LEARNED)
        .map(
            example ->
                new Answered(
                    example,
                    finders
                        .get(heldOut(example))
                        .find(
                            example.task(),
                            Finder.Wishes.builtInOrder(RankingMetrics.DEPTH),
                            Progress.NONE)))
        .toList();
  }

  private void reportQuality(List<Answered> answers, List<InProcessHome.Indexed> skills) {
    Baselines baselines =
        new Baselines(skills, answers.stream().map(it -> it.example().query().query()).toList());
    Map<String, List<Answered>> sets = new LinkedHashMap<>();
    sets.put("dev.jsonl", where(answers, Kind::isDev));
    where(answers, Kind::isDev)
        .forEach(
            it ->
                sets.computeIfAbsent(
                        "of which " + it.example().query().set(), _ -> new ArrayList<>())
                    .add(it));
    sets.put("plain.jsonl", where(answers, Kind.SHARED_PLAIN::equals));
    sets.put("our plain requests", where(answers, Kind.OWN_PLAIN::equals));
    sets.put("our tasks", where(answers, kind -> kind == Kind.SPECIALIST || kind == Kind.COMMON));
    bench.table(
        "Ranking, with 95% intervals; an empty answer is a miss",
        "Queries", "n", "Method", "Hit@1", "Hit@5", "Recall@5", "MRR@10");
    sets.forEach(
        (name, set) -> {
          if (!name.startsWith("of which")) {
            quality(name, "BM25", set, it -> baselines.answer(it.example().query(), false));
          }
          quality(name, "BM25 + table", set, it -> baselines.answer(it.example().query(), true));
          quality(name, "**Selvedge**", set, Answered::outcome);
        });
  }

  private void quality(
      String name,
      String method,
      List<Answered> set,
      Function<Answered, RankingMetrics.Outcome> outcome) {
    RankingMetrics scores = RankingMetrics.of(name, set.stream().map(outcome).toList());
    // Labels by pattern are too loose to say how many distinct skills are relevant.
    boolean exact = set.getFirst().example().kind().isDev();
    bench.row(
        name,
        scores.tasks(),
        method,
        withInterval(requireNonNull(scores.hitAt1()), scores.tasks()),
        withInterval(requireNonNull(scores.hitAt5()), scores.tasks()),
        exact ? scores.recallAt5() : null,
        exact ? scores.mrr() : null);
  }

  /** Wilson's interval. */
  private static String withInterval(double rate, int count) {
    double z2 = 1.96 * 1.96 / count;
    double centre = (rate + z2 / 2) / (1 + z2);
    double reach = Math.sqrt(z2 * rate * (1 - rate) + z2 * z2 / 4) / (1 + z2);
    return String.format(Locale.ROOT, "%.3f (%.2f-%.2f)", rate, centre - reach, centre + reach);
  }

  private void reportCalibration(List<Answered> answers) {
    record Offer(double fit, boolean relevant) {}
    List<Offer> offers = new ArrayList<>();
    for (Answered answered :
        where(answers, kind -> kind != Kind.CHATTY_REQUEST && kind != Kind.IN_PROJECT)) {
      List<Set<String>> offered = answered.outcome().offered();
      for (int i = 0; i < Math.min(5, offered.size()); i++) {
        offers.add(
            new Offer(
                answered.answer().candidates().get(i).fit(),
                answered.example().query().relevant().stream().anyMatch(offered.get(i)::contains)));
      }
    }
    bench.table(
        "Calibration of `fit`, over all candidates offered from the corpus",
        "`fit`",
        "Candidates",
        "Mean `fit`",
        "Labelled relevant");
    for (int bin = 0; bin < 5; bin++) {
      int wanted = bin;
      List<Offer> some =
          offers.stream().filter(it -> Math.min(4, (int) (it.fit() * 5)) == wanted).toList();
      bench.row(
          bin / 5.0 + " to " + (bin + 1) / 5.0,
          some.size(),
          some.stream().mapToDouble(Offer::fit).average().orElse(0),
          share(some, Offer::relevant));
    }
  }

  private void reportOffers() {
    bench.table(
        "The share of messages that get an empty answer, with their number",
        "Catalog",
        "Chat",
        "Covered: all",
        "dev",
        "plain",
        "ours",
        "Lacking: specialist",
        "dev",
        "plain");
    Map<String, List<Trial>> catalogs =
        fitting.trials.stream()
            .filter(it -> it.example().kind() != Kind.IN_PROJECT)
            .collect(groupingBy(Trial::catalog, LinkedHashMap::new, Collectors.toList()));
    Predicate<Kind> plain = kind -> kind == Kind.OWN_PLAIN || kind == Kind.SHARED_PLAIN;
    catalogs.forEach(
        (catalog, trials) -> {
          BiFunction<Cover, Predicate<Kind>, @Nullable String> empty =
              (cover, kind) ->
                  counted(
                      trials.stream()
                          .filter(it -> it.cover() == cover && kind.test(it.example().kind()))
                          .toList(),
                      this::isEmpty);
          bench.row(
              catalog,
              empty.apply(Cover.UNSURE, kind -> !kind.needsSkill()),
              empty.apply(Cover.COVERED, _ -> true),
              empty.apply(Cover.COVERED, Kind::isDev),
              empty.apply(Cover.COVERED, plain),
              empty.apply(Cover.COVERED, kind -> kind == Kind.SPECIALIST || kind == Kind.COMMON),
              empty.apply(Cover.LACKING, Kind.SPECIALIST::equals),
              empty.apply(Cover.LACKING, Kind::isDev),
              empty.apply(Cover.LACKING, plain));
        });
  }

  private boolean isEmpty(Trial trial) {
    Ranker judge = new Ranker(weights.get(heldOut(trial.example())));
    List<Ranker.Scored> ordered = trial.ordered(judge);
    return ordered.isEmpty()
        || !judge.chances(trial.pool(), ordered, trial.catalogSize()).warrantOffer();
  }

  private void reportChoosing(InProcessHome home, List<Answered> answers, Labels labels) {
    bench.table("Choosing, on the corpus", "The share of", "Measured", "Without");
    List<Finder> finders = weights.stream().map(home::finder).toList();
    BiFunction<String, Integer, Finder.Answer> find =
        (text, fold) -> finders.get(fold).find(text, List.of(), 5, Progress.NONE);
    List<Answered> inProjects = where(answers, Kind.IN_PROJECT::equals);
    for (boolean aboutCode : List.of(true, false)) {
      List<Answered> some =
          inProjects.stream().filter(it -> it.example().subject().isEmpty() != aboutCode).toList();
      bench.row(
          aboutCode
              ? "Coding tasks whose first skill is for the project's stack and on the topic"
              : "Plain requests, asked in some project, whose first skill is relevant",
          counted(some, it -> it.outcome().rank() == 1),
          counted(
              some,
              it ->
                  RankingMetrics.Outcome.of(
                              it.example().query(),
                              find.apply(it.example().task().query(), heldOut(it.example())))
                          .rank()
                      == 1));
    }
    List<Trial> plain =
        fitting.trials.stream()
            .filter(
                it ->
                    it.catalog().equals(RankingRuns.CORPUS)
                        && it.example().kind() == Kind.OWN_PLAIN)
            .toList();
    Function<List<Ranker>, @Nullable String> tied =
        judges ->
            counted(
                plain,
                trial -> {
                  long first =
                      SkillDocuments.skillId(
                          trial
                              .ordered(judges.get(heldOut(trial.example())))
                              .getFirst()
                              .match()
                              .id());
                  return labels.isTied(
                      home.catalog.byIds(List.of(first)).getFirst(),
                      trial.example().task().query());
                });
    bench.row(
        "Plain requests whose first skill is tied to a product that they do not name",
        tied.apply(weights.stream().map(Ranker::new).toList()),
        tied.apply(
            judgesBy(
                EnumSet.complementOf(EnumSet.of(RankingFactor.PRODUCT, RankingFactor.CONTEXT)))));
    List<Boolean> needs = new ArrayList<>();
    for (List<String> row : QuerySets.rows("several-needs.tsv")) {
      Finder.Answer answer = find.apply(row.getFirst(), ModelFitter.NO_FOLD);
      row.stream()
          .skip(1)
          .forEach(
              pattern ->
                  needs.add(
                      RankingMetrics.Outcome.of(
                                  QuerySets.labelled("", labels.named(pattern)), answer)
                              .rank()
                          <= 5));
    }
    bench.row(
        "The needs, in tasks with several, that get a skill", counted(needs, met -> met), null);
    bench.row(
        "Candidates for each task of dev.jsonl",
        where(answers, Kind::isDev).stream()
            .mapToInt(it -> Math.min(5, it.answer().candidates().size()))
            .average()
            .orElse(0),
        null);
  }

  private static <T> @Nullable String counted(List<T> items, Predicate<T> counts) {
    return items.isEmpty()
        ? null
        : String.format(Locale.ROOT, "%.3f (%d)", share(items, counts), items.size());
  }

  private void reportStages() {
    bench.table(
        "What each stage adds to the order, before copies are merged and before any answer is"
            + " withheld",
        "Factors",
        "dev Hit@1",
        "dev Hit@5",
        "Plain Hit@1",
        "Plain Hit@5");
    Set<RankingFactor> factors = EnumSet.noneOf(RankingFactor.class);
    for (List<RankingFactor> added :
        List.of(
            List.of(RankingFactor.WORDS, RankingFactor.HEADLINE, RankingFactor.LIKELIHOOD),
            List.of(RankingFactor.PHRASES, RankingFactor.PROXIMITY, RankingFactor.PASSAGE),
            List.of(
                RankingFactor.MEANING,
                RankingFactor.GIST,
                RankingFactor.NAME,
                RankingFactor.CONSENSUS),
            List.of(RankingFactor.SIBLING, RankingFactor.VERSION, RankingFactor.LANGUAGE),
            List.of(RankingFactor.PRODUCT, RankingFactor.CONTEXT))) {
      factors.addAll(added);
      stage(
          "+ " + added.stream().map(RankingFactor::label).collect(joining(", ")),
          judgesBy(factors));
    }
  }

  private List<Ranker> judgesBy(Set<RankingFactor> factors) {
    return IntStream.rangeClosed(0, ModelFitter.NO_FOLD)
        .parallel()
        .mapToObj(
            fold -> {
              Weights order = new Weights();
              order.put(Ranker.ORDER, fitting.order(fold, factors));
              return new Ranker(order);
            })
        .toList();
  }

  private void stage(String name, List<Ranker> judges) {
    Set<Kind> kinds =
        EnumSet.of(Kind.PUBLISHER_PROMPT, Kind.BENCHMARK_TASK, Kind.SHARED_PLAIN, Kind.OWN_PLAIN);
    List<Trial> trials =
        fitting.trials.stream()
            .filter(
                it ->
                    it.catalog().equals(RankingRuns.CORPUS) && kinds.contains(it.example().kind()))
            .toList();
    BiFunction<Boolean, Integer, @Nullable Double> hits =
        (dev, depth) ->
            share(
                trials.stream().filter(it -> it.example().kind().isDev() == dev).toList(),
                trial ->
                    trial.ordered(judges.get(heldOut(trial.example()))).stream()
                        .limit(depth)
                        .anyMatch(scored -> trial.isRelevant(scored.match())));
    bench.row(
        name, hits.apply(true, 1), hits.apply(true, 5), hits.apply(false, 1), hits.apply(false, 5));
  }

  private static List<Answered> where(List<Answered> answers, Predicate<Kind> kind) {
    return answers.stream().filter(it -> kind.test(it.example().kind())).toList();
  }

  private static <T> @Nullable Double share(List<T> items, Predicate<T> counts) {
    return items.isEmpty() ? null : items.stream().filter(counts).count() / (double) items.size();
  }
}
