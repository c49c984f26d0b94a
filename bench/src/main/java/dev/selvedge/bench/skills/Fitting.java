package dev.selvedge.bench.skills;

import dev.selvedge.bench.Workbench;
import dev.selvedge.bench.skills.QuerySets.Example;
import dev.selvedge.bench.skills.Trials.Trial;
import dev.selvedge.search.index.Match;
import dev.selvedge.skills.rank.Factor;
import dev.selvedge.skills.rank.Features;
import dev.selvedge.skills.rank.Judge;
import dev.selvedge.skills.rank.Weights;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Fits every model of the ranking, on all examples or with one fold held out. */
final class Fitting {

  /** Holds no fold out. */
  static final int NO_FOLD = QuerySets.FOLDS;

  private static final double ORDER_PENALTY = 3e-3;
  private static final double WORDING_PENALTY = 3e-4;
  private static final double CHANCE_PENALTY = 2e-5;

  /** A word or pair is a feature of the wording if this many messages have it. */
  private static final int MIN_MESSAGES = 4;

  private static final int CHOICES = 5;

  /** The order also learns a little from catalogs up to this size, where words match less often. */
  private static final int SMALL = 10;

  private static final double SMALL_WEIGHT = 0.25;

  private record WordingKey(boolean byMeaning, int fold, int otherFold) {}

  final List<Example> examples;
  final Trials trials;
  private final Map<WordingKey, Map<String, Double>> wordings = new ConcurrentHashMap<>();

  Fitting(Workbench bench, OpenHome home, List<OpenHome.Indexed> skills) throws IOException {
    bench.note("Encoding and searching the labelled messages");
    examples = QuerySets.all(bench, home, skills);
    trials = new Trials(home, skills, examples);
  }

  Weights weightsWithout(int fold) {
    Weights weights = new Weights();
    for (boolean byMeaning : List.of(true, false)) {
      weights.put(
          Judge.model(byMeaning, "order"), order(byMeaning, fold, EnumSet.allOf(Factor.class)));
      weights.put(Judge.model(byMeaning, "wording"), wording(byMeaning, fold, fold));
      fitChances(weights, byMeaning, fold);
    }
    return weights;
  }

  Map<String, Double> order(boolean byMeaning, int fold, Set<Factor> factors) {
    Regression regression = new Regression();
    for (Trial trial : learned(byMeaning, fold)) {
      if ((trial.whole() || trial.catalogSize() <= SMALL) && trial.covered()) {
        double length = Features.length(trial.found().terms());
        List<Regression.Option> options = new ArrayList<>();
        for (Match match : trial.found().matches()) {
          Map<String, Double> features = new HashMap<>();
          for (Factor factor : factors) {
            features.put(factor.whenShort(), factor.of(match) * (1 - length));
            features.put(factor.whenLong(), factor.of(match) * length);
          }
          options.add(new Regression.Option(features, trial.isRelevant(match)));
        }
        regression.addChoice(
            options, trial.example().kind().orderWeight * (trial.whole() ? 1 : SMALL_WEIGHT));
      }
    }
    return regression.fit(ORDER_PENALTY, Regression.Form.SCALED_AND_POSITIVE);
  }

  private Map<String, Double> wording(boolean byMeaning, int fold, int otherFold) {
    return wordings.computeIfAbsent(
        new WordingKey(byMeaning, Math.min(fold, otherFold), Math.max(fold, otherFold)),
        _ -> {
          List<Example> learned =
              examples.stream()
                  .filter(it -> isLearned(it, fold) && isLearned(it, otherFold))
                  .toList();
          Map<String, Integer> messages = new HashMap<>();
          learned.stream()
              .filter(example -> example.fold() != QuerySets.ALWAYS_LEARNED)
              .flatMap(example -> wordingOf(example, byMeaning).keySet().stream())
              .forEach(feature -> messages.merge(feature, 1, Integer::sum));
          Regression regression = new Regression();
          for (Example example : learned) {
            Map<String, Double> features = wordingOf(example, byMeaning);
            features.keySet().removeIf(feature -> messages.getOrDefault(feature, 0) < MIN_MESSAGES);
            regression.addQuestion(
                features, example.kind().needsSkill(), example.kind().wordingWeight);
          }
          return regression.fit(WORDING_PENALTY, Regression.Form.PLAIN);
        });
  }

  private void fitChances(Weights weights, boolean byMeaning, int fold) {
    Regression need = new Regression();
    Regression cover = new Regression();
    Regression choice = new Regression();
    Judge judge = new Judge(weights);
    for (Trial trial : learned(byMeaning, fold)) {
      Example example = trial.example();
      List<Judge.Scored> ordered = judge.order(trial.found());
      if (ordered.isEmpty()) {
        continue;
      }
      int terms = trial.found().terms();
      Map<String, Double> evidence =
          Features.evidence(ordered.getFirst().match(), terms, trial.catalogSize());
      if (trial.covered() || !example.kind().needsSkill()) {
        // Judged by a wording model that has not seen this message, as it will be in use.
        Weights unseen = new Weights();
        unseen.put("wording", wording(byMeaning, fold, example.fold()));
        double wording = unseen.apply("wording", wordingOf(example, byMeaning));
        need.addQuestion(
            Features.need(evidence, wording), trial.covered(), example.kind().needWeight());
      }
      if (example.relevant().isEmpty()) {
        continue;
      }
      // More of the drawn tasks have an answer than lack one; the weight evens that out.
      cover.addQuestion(evidence, trial.covered(), trial.covered() ? 0.6 : 1);
      for (Judge.Scored scored :
          trial.covered()
              ? ordered.subList(0, Math.min(CHOICES, ordered.size()))
              : List.<Judge.Scored>of()) {
        choice.addQuestion(
            Features.choice(scored.match(), scored.share(), terms, trial.catalogSize()),
            trial.isRelevant(scored.match()),
            1);
      }
    }
    weights.put(Judge.model(byMeaning, "need"), need.fit(CHANCE_PENALTY, Regression.Form.SCALED));
    weights.put(Judge.model(byMeaning, "cover"), cover.fit(CHANCE_PENALTY, Regression.Form.SCALED));
    weights.put(
        Judge.model(byMeaning, "choice"), choice.fit(CHANCE_PENALTY, Regression.Form.SCALED));
  }

  private List<Trial> learned(boolean byMeaning, int fold) {
    return (byMeaning ? trials.hybrid : trials.wordsOnly)
        .stream().filter(trial -> isLearned(trial.example(), fold)).toList();
  }

  private static boolean isLearned(Example example, int heldOut) {
    return example.fold() != heldOut && example.fold() != QuerySets.NEVER_LEARNED;
  }

  private static Map<String, Double> wordingOf(Example example, boolean byMeaning) {
    return Features.wording(example.query().query(), byMeaning ? example.vector() : null);
  }
}
