package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Progress;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Workbench;
import dev.selvedge.bench.skills.QuerySets.Example;
import dev.selvedge.bench.skills.QuerySets.Kind;
import dev.selvedge.bench.skills.Trials.Trial;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.rank.Factor;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Judge;
import dev.selvedge.skills.rank.Scores;
import dev.selvedge.skills.rank.Weights;
import dev.selvedge.testkit.Checkout;
import java.nio.file.Files;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Measures the ranking. Every message is judged by weights that were fitted without its fold. */
public final class RankingBench {
  public static final Suite SUITE =
      new Suite(
          "ranking",
          "quality of the ranking and of fit, cross-validated",
          true,
          bench -> run(bench, false));

  public static final Suite FIT =
      new Suite(
          "fit",
          "as ranking, and write the weights into the source",
          false,
          bench -> run(bench, true));

  private static final String WEIGHTS_FILE =
      "toolsets/skills/src/main/resources/dev/selvedge/skills/rank/" + Weights.FILE;

  private record Answered(Example example, Finder.Answer answer) {
    Scores.Outcome outcome() {
      return Scores.Outcome.of(example.query(), answer);
    }
  }

  private final Workbench bench;
  private final Fitting fitting;
  private final List<Weights> weights;

  private RankingBench(Workbench bench, Fitting fitting) {
    this.bench = bench;
    this.fitting = fitting;
    bench.note("Fitting with each fold held out");
    this.weights =
        IntStream.rangeClosed(0, Fitting.NO_FOLD)
            .parallel()
            .mapToObj(fitting::weightsWithout)
            .toList();
  }

  private static void run(Workbench bench, boolean write) throws Exception {
    try (OpenHome home = new OpenHome(bench, Homes.corpus(bench))) {
      List<OpenHome.Indexed> skills = home.skills();
      RankingBench ranking = new RankingBench(bench, new Fitting(bench, home, skills));
      if (write) {
        Files.writeString(
            Checkout.root().resolve(WEIGHTS_FILE), ranking.weights.get(Fitting.NO_FOLD).format());
        bench.note("Wrote " + WEIGHTS_FILE);
      }
      List<Answered> answers = ranking.answer(home);
      ranking.reportQuality(answers, skills);
      ranking.reportCalibration(answers);
      ranking.reportOffers();
      if (!write) {
        try (OpenHome synthetic = new OpenHome(bench, Homes.synthetic(bench))) {
          ranking.offers("250,000, synthetic", ranking.fitting.trials.repeatOn(synthetic));
        }
      }
      ranking.reportStages();
    }
  }

  private static int heldOut(Example example) {
    return example.fold() < 0 ? Fitting.NO_FOLD : example.fold();
  }

  private List<Answered> answer(OpenHome home) {
    List<Finder> finders = weights.stream().map(home::finder).toList();
    return fitting.examples.stream()
        .filter(example -> example.kind() != Kind.TRIGGER_PHRASE)
        .map(
            example ->
                new Answered(
                    example,
                    finders
                        .get(heldOut(example))
                        .find(example.query().query(), List.of(), Scores.DEPTH, Progress.NONE)))
        .toList();
  }

  private void reportQuality(List<Answered> answers, List<OpenHome.Indexed> skills) {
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
    bench.table(
        "Ranking, with 95% intervals; an empty answer is a miss",
        "Queries", "n", "Method", "Hit@1", "Hit@5", "Recall@5", "MRR@10");
    sets.forEach(
        (name, set) -> {
          if (!name.startsWith("of which")) {
            quality(name, "BM25", set, it -> baselines.answer(it.example().query(), null));
          }
          quality(
              name,
              "BM25 + dense",
              set,
              it -> baselines.answer(it.example().query(), it.example().vector()));
          quality(name, "**Selvedge**", set, Answered::outcome);
        });
  }

  private void quality(
      String name, String method, List<Answered> set, Function<Answered, Scores.Outcome> outcome) {
    Scores scores = Scores.of(name, set.stream().map(outcome).toList());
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
    for (Answered answered : where(answers, kind -> kind != Kind.CHATTY_REQUEST)) {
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
        "The share of messages that get an empty answer",
        "Catalog",
        "No skill: shared",
        "No skill: ours, short",
        "No skill: ours, long",
        "dev tasks",
        "Plain requests",
        "Tasks it has no skill for");
    for (Trials.Draw draw : Trials.DRAWS) {
      offers(
          Units.count(draw.size(), "skill"),
          fitting.trials.hybrid.stream().filter(it -> it.catalogSize() == draw.size()).toList());
    }
    offers("Corpus", fitting.trials.hybrid.stream().filter(Trial::whole).toList());
    offers(
        "Corpus, without the encoder",
        fitting.trials.wordsOnly.stream().filter(Trial::whole).toList());
  }

  private void offers(String catalog, List<Trial> trials) {
    Function<Predicate<Trial>, @Nullable Double> empty =
        chosen -> share(trials.stream().filter(chosen).toList(), this::isEmpty);
    bench.row(
        catalog,
        empty.apply(it -> it.example().kind() == Kind.SHARED_NO_SKILL),
        empty.apply(it -> it.example().kind() == Kind.SHORT_NO_SKILL),
        empty.apply(it -> it.example().kind() == Kind.LONG_NO_SKILL),
        empty.apply(it -> it.covered() && it.example().kind().isDev()),
        empty.apply(it -> it.covered() && !it.example().kind().isDev()),
        empty.apply(it -> !it.covered() && it.example().kind().needsSkill()));
  }

  private boolean isEmpty(Trial trial) {
    Example example = trial.example();
    Judge judge = new Judge(weights.get(heldOut(example)));
    List<Judge.Scored> ordered = judge.order(trial.found());
    return ordered.isEmpty()
        || !judge
            .chances(
                example.query().query(),
                trial.found().byMeaning() ? example.vector() : null,
                ordered.getFirst().match(),
                trial.found().terms(),
                trial.catalogSize())
            .warrantOffer();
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
    Set<Factor> factors = EnumSet.noneOf(Factor.class);
    for (List<Factor> added :
        List.of(
            List.of(Factor.WORDS),
            List.of(Factor.HEADLINE, Factor.LIKELIHOOD),
            List.of(Factor.MEANING),
            List.of(Factor.PHRASES, Factor.PROXIMITY, Factor.PASSAGE),
            List.of(Factor.GIST, Factor.CONSENSUS),
            List.of(Factor.CRAFT))) {
      factors.addAll(added);
      stage("+ " + added.stream().map(Factor::label).collect(joining(", ")), true, factors);
    }
    stage("All, without the encoder", false, factors);
  }

  private void stage(String name, boolean byMeaning, Set<Factor> factors) {
    List<Judge> judges =
        IntStream.rangeClosed(0, Fitting.NO_FOLD)
            .parallel()
            .mapToObj(
                fold -> {
                  Weights order = new Weights();
                  order.put(
                      Judge.model(byMeaning, "order"), fitting.order(byMeaning, fold, factors));
                  return new Judge(order);
                })
            .toList();
    List<Trial> trials =
        (byMeaning ? fitting.trials.hybrid : fitting.trials.wordsOnly)
            .stream()
                .filter(it -> it.whole() && !it.example().query().relevant().isEmpty())
                .toList();
    BiFunction<Boolean, Integer, @Nullable Double> hits =
        (dev, depth) ->
            share(
                trials.stream().filter(it -> it.example().kind().isDev() == dev).toList(),
                trial ->
                    judges.get(heldOut(trial.example())).order(trial.found()).stream()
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
