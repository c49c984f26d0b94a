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
final class NonEnglishRanker extends Ranker {
  private static final double WORDS_WEIGHT = 1.5;
  private static final double ENCODER_WEIGHT = 14;

  /** The share of a task's terms in a skill's name and description at which it may as well fit. */
  private static final double EVEN_WORDS = 0.45;

  /** The same for the encoder's cosine. */
  private static final double EVEN_COSINE = 0.42;

  private static final double STEEPNESS = 20;

  NonEnglishRanker(Weights weights) {
    super(weights);
  }

  @Override
  Map<RankingFactor, Double> factors(ScoredMatches pool) {
    return new EnumMap<>(
        Map.of(
            RankingFactor.WORDS,
            WORDS_WEIGHT,
            RankingFactor.HEADLINE,
            WORDS_WEIGHT,
            RankingFactor.ENCODER,
            ENCODER_WEIGHT));
  }

  @Override
  public Chances chances(ScoredMatches pool, List<Scored> ordered, int catalogSize) {
    return new Chances(1, cover(pool, ordered, catalogSize));
  }

  @Override
  double cover(ScoredMatches pool, List<Scored> ordered, int catalogSize) {
    return likelihood(ordered.getFirst().match());
  }

  @Override
  public double choice(ScoredMatches pool, Match match, double share, int catalogSize) {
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
