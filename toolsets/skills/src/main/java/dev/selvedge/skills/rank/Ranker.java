package dev.selvedge.skills.rank;

import dev.selvedge.api.Doc;
import dev.selvedge.search.index.Match;
import dev.selvedge.skills.index.SkillDocuments;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Orders a search's matches and says how likely each is to fit, by the fitted models. */
public sealed class Ranker permits NonEnglishRanker {
  /** The names of the models in the weights. */
  public static final String ORDER = "order";

  public static final String WORDING = "wording";
  public static final String NEED = "need";
  public static final String COVER = "cover";
  public static final String CHOICE = "choice";

  /** Below this chance that a message calls for a skill at all, nothing is offered. */
  public static final double MIN_NEED = 0.3;

  /** Below this chance that the catalog has a skill for it, nothing is offered. */
  public static final double MIN_COVER = 0.3;

  /** A match and its score; {@code share} is its part of the softmax of all that may be offered. */
  public record Scored(Match match, double score, double share) {}

  /** The chances that a message calls for a skill, and that the catalog then has one for it. */
  public record Chances(
      @Doc("The chance that the message calls for a skill at all") double need,
      @Doc("The chance that the catalog has one for it, if it does") double cover) {
    static final Chances NONE = new Chances(0, 0);

    public boolean warrantOffer() {
      return need >= MIN_NEED && cover >= MIN_COVER;
    }
  }

  /** Lifts a skill that was asked for by its name over all others. */
  private static final double NAMED = 30;

  private static final double MIN_ENCODER_WEIGHT = 3;

  private final Weights weights;

  public Ranker(Weights weights) {
    this.weights = weights;
  }

  /** The matches, best first; withheld ones are among them. */
  public List<Scored> order(ScoredMatches pool) {
    Map<RankingFactor, Double> factors = factors(pool);
    List<Match> matches = pool.matches();
    double[] scores = new double[matches.size()];
    double best = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < scores.length; i++) {
      for (Map.Entry<RankingFactor, Double> factor : factors.entrySet()) {
        scores[i] += factor.getValue() * pool.factor(factor.getKey(), matches.get(i));
      }
      scores[i] += matches.get(i).isExactTitle() ? NAMED : 0;
      best = Math.max(best, scores[i]);
    }
    double total = Double.MIN_NORMAL;
    for (int i = 0; i < scores.length; i++) {
      total += isWithheld(matches.get(i)) ? 0 : Math.exp(scores[i] - best);
    }
    List<Scored> ordered = new ArrayList<>();
    for (int i = 0; i < scores.length; i++) {
      ordered.add(
          new Scored(matches.get(i), scores[i], Math.min(1, Math.exp(scores[i] - best) / total)));
    }
    ordered.sort(Comparator.comparingDouble(scored -> -scored.score()));
    return ordered;
  }

  public static boolean isWithheld(Match match) {
    return (match.marks() & SkillDocuments.WITHHELD) != 0;
  }

  /** The weight of each factor for this query. Meaning counts for more in a short one. */
  Map<RankingFactor, Double> factors(ScoredMatches pool) {
    double length = pool.length();
    Map<RankingFactor, Double> factors = new EnumMap<>(RankingFactor.class);
    for (RankingFactor factor : RankingFactor.values()) {
      factors.put(
          factor,
          (1 - length) * weights.weight(ORDER, factor.whenShort())
              + length * weights.weight(ORDER, factor.whenLong()));
    }
    // No weight is fitted for an encoder that is not known beforehand: it shares the table's.
    if (pool.found.encoded()) {
      factors.computeIfPresent(RankingFactor.MEANING, (_, weight) -> weight / 2);
      factors.put(
          RankingFactor.ENCODER,
          Math.max(MIN_ENCODER_WEIGHT, factors.getOrDefault(RankingFactor.MEANING, 0.0)));
    }
    return factors;
  }

  /** Judges by the first of {@code ordered}, beside the rest. */
  public Chances chances(ScoredMatches pool, List<Scored> ordered, int catalogSize) {
    if (ordered.getFirst().match().isExactTitle()) {
      return new Chances(1, 1);
    }
    double wording = weights.apply(WORDING, Features.wording(pool.task.text()));
    return new Chances(
        chance(NEED, Features.need(pool, ordered.getFirst().match(), catalogSize, wording)),
        cover(pool, ordered, catalogSize));
  }

  double cover(ScoredMatches pool, List<Scored> ordered, int catalogSize) {
    return logistic(weights.applyWithUnits(COVER, Features.cover(pool, ordered, catalogSize)));
  }

  /** The chance that this very skill is the one, if the catalog has one. */
  public double choice(ScoredMatches pool, Match match, double share, int catalogSize) {
    return chance(CHOICE, Features.choice(pool, match, share, catalogSize));
  }

  private double chance(String model, Map<String, Double> features) {
    return logistic(weights.apply(model, features));
  }

  static double logistic(double odds) {
    return 1 / (1 + Math.exp(-odds));
  }
}
