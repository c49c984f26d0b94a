package dev.selvedge.bench.skills;

import dev.selvedge.bench.skills.QuerySets.Example;
import dev.selvedge.bench.skills.QuerySets.Kind;
import dev.selvedge.bench.skills.RankingRuns.Cover;
import dev.selvedge.bench.skills.RankingRuns.Trial;
import dev.selvedge.search.index.Match;
import dev.selvedge.skills.rank.Features;
import dev.selvedge.skills.rank.Ranker;
import dev.selvedge.skills.rank.RankingFactor;
import dev.selvedge.skills.rank.Weights;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Fits every model of the ranking, on all examples or with one fold held out. */
final class ModelFitter {
  /** Holds no fold out. */
  static final int NO_FOLD = QuerySets.FOLDS;

  private static final double ORDER_PENALTY = 1e-2;
  private static final double WORDING_PENALTY = 3e-4;
  private static final double CHANCE_PENALTY = 2e-5;

  /** A word or pair is a feature of the wording if this many messages have it. */
  private static final int MIN_MESSAGES = 4;

  private static final int CHOICES = 5;

  /** The order also learns a little from the starter catalog, where fewer skills compete. */
  private static final double STARTER_WEIGHT = 0.25;

  /**
   * A publisher's prompt often leaves out the product that its skill is for, so the public labels
   * reward what these factors are there to prevent. Their weights are kept from falling below this.
   */
  private static final Map<String, Double> LEAST =
      Map.of(
          RankingFactor.CONTEXT.whenShort(),
          2.0,
          RankingFactor.CONTEXT.whenLong(),
          0.6,
          RankingFactor.PRODUCT.whenShort(),
          1.0);

  private record Folds(int fold, int otherFold) {}

  final List<Example> examples;
  final List<Trial> trials;
  private final Map<Folds, Map<String, Double>> wordings = new ConcurrentHashMap<>();

  ModelFitter(List<Example> examples, List<Trial> trials) {
    this.examples = examples;
    this.trials = trials;
  }

  Weights weightsWithout(int fold) {
    Weights weights = new Weights();
    weights.put(Ranker.ORDER, order(fold, EnumSet.allOf(RankingFactor.class)));
    weights.put(Ranker.WORDING, wording(fold, fold));
    fitChances(weights, fold);
    return weights;
  }

  Map<String, Double> order(int fold, Set<RankingFactor> factors) {
    Regression regression = new Regression();
    for (Trial trial : learned(fold)) {
      double weight =
          switch (trial.catalog()) {
            case RankingRuns.CORPUS -> 1;
            case RankingRuns.STARTER -> STARTER_WEIGHT;
            default -> 0;
          };
      if (weight > 0 && trial.cover() == Cover.COVERED) {
        double length = trial.pool().length();
        List<Regression.Option> options = new ArrayList<>();
        for (Match match : trial.pool().matches()) {
          Map<String, Double> features = new HashMap<>();
          for (RankingFactor factor : factors) {
            double value = trial.pool().factor(factor, match);
            features.put(factor.whenShort(), value * (1 - length));
            features.merge(factor.whenLong(), value * length, Double::sum);
          }
          options.add(new Regression.Option(features, trial.isRelevant(match)));
        }
        regression.addChoice(options, weight * trial.example().kind().orderWeight);
      }
    }
    Map<String, Double> fitted = regression.fit(ORDER_PENALTY, Regression.Form.SCALED_AND_POSITIVE);
    LEAST.forEach(
        (name, least) -> fitted.computeIfPresent(name, (_, weight) -> Math.max(weight, least)));
    return fitted;
  }

  private Map<String, Double> wording(int fold, int otherFold) {
    return wordings.computeIfAbsent(
        new Folds(Math.min(fold, otherFold), Math.max(fold, otherFold)),
        _ -> {
          List<Example> learned =
              examples.stream()
                  .filter(
                      it ->
                          it.kind().wordingWeight > 0
                              && isLearned(it, fold)
                              && isLearned(it, otherFold))
                  .toList();
          Map<String, Integer> messages = new HashMap<>();
          learned.stream()
              .filter(example -> example.fold() != QuerySets.ALWAYS_LEARNED)
              .flatMap(example -> wordingOf(example).keySet().stream())
              .forEach(feature -> messages.merge(feature, 1, Integer::sum));
          Regression regression = new Regression();
          for (Example example : learned) {
            Map<String, Double> features = wordingOf(example);
            features.keySet().removeIf(feature -> messages.getOrDefault(feature, 0) < MIN_MESSAGES);
            regression.addQuestion(
                features, example.kind().needsSkill(), example.kind().wordingWeight);
          }
          return regression.fit(WORDING_PENALTY, Regression.Form.PLAIN);
        });
  }

  private void fitChances(Weights weights, int fold) {
    Regression need = new Regression();
    NeuralClassifier cover = new NeuralClassifier();
    Regression choice = new Regression();
    Ranker judge = new Ranker(weights);
    IdentityHashMap<Example, Double> wordingOdds = new IdentityHashMap<>();
    for (Trial trial : learned(fold)) {
      Example example = trial.example();
      List<Ranker.Scored> ordered = trial.ordered(judge);
      if (ordered.isEmpty()) {
        continue;
      }
      boolean covered = trial.cover() == Cover.COVERED;
      int size = trial.catalogSize();
      if (trial.cover() != Cover.UNSURE || !example.kind().needsSkill()) {
        double wording = wordingOdds.computeIfAbsent(example, _ -> unseenWording(example, fold));
        need.addQuestion(
            Features.need(trial.pool(), ordered.getFirst().match(), size, wording),
            example.kind().needsSkill(),
            example.kind().needWeight() * (trial.cover() == Cover.LACKING ? 0.1 : 1));
      }
      if (trial.cover() != Cover.UNSURE) {
        cover.addQuestion(Features.cover(trial.pool(), ordered, size), covered, coverWeight(trial));
      }
      for (Ranker.Scored scored :
          ordered.subList(0, covered ? Math.min(CHOICES, ordered.size()) : 0)) {
        choice.addQuestion(
            Features.choice(trial.pool(), scored.match(), scored.share(), size),
            trial.isRelevant(scored.match()),
            1);
      }
    }
    weights.put(Ranker.NEED, need.fit(CHANCE_PENALTY, Regression.Form.SCALED));
    cover.fitInto(weights, Ranker.COVER);
    weights.put(Ranker.CHOICE, choice.fit(CHANCE_PENALTY, Regression.Form.SCALED));
  }

  /**
   * The labels are surest of a lack where a task names a specialist subject. Few tasks lack an
   * answer in a large catalog, and the model must not just learn that.
   */
  static double coverWeight(Trial trial) {
    Kind kind = trial.example().kind();
    if (trial.cover() == Cover.COVERED) {
      return kind == Kind.OWN_PLAIN ? 2 : kind == Kind.IN_PROJECT ? 0.3 : 1;
    }
    return (kind == Kind.SPECIALIST ? 1.5 : 0.4)
        * (trial.catalog().equals(RankingRuns.WITHOUT_SUBJECTS)
            ? 5
            : trial.catalogSize() > 100 ? 2 : 1);
  }

  /** The odds by a wording model that has not seen this message, as it will be in use. */
  private double unseenWording(Example example, int fold) {
    Weights unseen = new Weights();
    unseen.put(Ranker.WORDING, wording(fold, example.fold()));
    return unseen.apply(Ranker.WORDING, wordingOf(example));
  }

  private List<Trial> learned(int fold) {
    return trials.stream().filter(trial -> isLearned(trial.example(), fold)).toList();
  }

  private static boolean isLearned(Example example, int heldOut) {
    return example.fold() != heldOut && example.fold() != QuerySets.NEVER_LEARNED;
  }

  private static Map<String, Double> wordingOf(Example example) {
    return Features.wording(example.query().query());
  }
}
