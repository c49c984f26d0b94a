package dev.selvedge.skills.rank;

import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Signal;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Judges a task that is not in English, which the fitted models cannot read. A skill fits if it is
 * written in the task's own words, or if a multilingual encoder finds it near.
 */
final class ForeignJudge extends Judge {
  private static final double WORDS_WEIGHT = 1.5;
  private static final double ENCODER_WEIGHT = 14;

  /** The share of a task's terms in a skill's name and description at which it may as well fit. */
  private static final double EVEN_WORDS = 0.45;

  /** The same for the encoder's cosine. */
  private static final double EVEN_COSINE = 0.42;

  private static final double STEEPNESS = 20;

  ForeignJudge(Weights weights) {
    super(weights);
  }

  @Override
  Map<Factor, Double> factors(Pool pool) {
    return new EnumMap<>(
        Map.of(
            Factor.WORDS,
            WORDS_WEIGHT,
            Factor.HEADLINE,
            WORDS_WEIGHT,
            Factor.ENCODER,
            ENCODER_WEIGHT));
  }

  @Override
  public Chances chances(Pool pool, List<Scored> ordered, int catalogSize) {
    return new Chances(1, cover(pool, ordered, catalogSize));
  }

  @Override
  double cover(Pool pool, List<Scored> ordered, int catalogSize) {
    return likelihood(ordered.getFirst().match());
  }

  @Override
  public double choice(Pool pool, Match match, double share, int catalogSize) {
    return Math.min(share, likelihood(match));
  }

  private static double likelihood(Match match) {
    double margin =
        Math.max(
            match.signal(Signal.QUERY_IN_HEADLINE) - EVEN_WORDS,
            match.isEncoded() ? match.signal(Signal.ENCODED) - EVEN_COSINE : -1);
    return match.isExactTitle() ? 1 : logistic(STEEPNESS * margin);
  }
}
