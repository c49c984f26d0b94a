package dev.selvedge.skills.rank;

import dev.selvedge.api.Doc;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Snapshot;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Orders a search's matches and says how likely each is to fit. Its models come in two sets, one
 * for when vectors were compared and one for words alone.
 */
public final class Judge {
  /** Below this chance that a message calls for a skill at all, nothing is offered. */
  public static final double MIN_NEED = 0.35;

  /** Below this chance that the catalog has a skill for it, nothing is offered. */
  public static final double MIN_COVER = 0.07;

  /** A match and its score; {@code share} is its part of all matches' softmax. */
  public record Scored(Match match, double score, double share) {}

  /** The chances that a message calls for a skill, and that the catalog then has one for it. */
  public record Chances(
      @Doc("The chance that the message calls for a skill at all") double need,
      @Doc("The chance that the catalog has one for it, if it does") double cover) {
    public boolean warrantOffer() {
      return need >= MIN_NEED && cover >= MIN_COVER;
    }
  }

  /** Lifts a skill that was asked for by its name over all others. */
  private static final double NAMED = 30;

  private final Weights weights;

  public Judge(Weights weights) {
    this.weights = weights;
  }

  /** The name of a model in the weights, such as {@code hybrid.order}. */
  public static String model(boolean byMeaning, String purpose) {
    return (byMeaning ? "hybrid." : "words.") + purpose;
  }

  public List<Scored> order(Snapshot.Found found) {
    Map<Factor, Double> factors = factors(found);
    List<Match> matches = found.matches();
    double[] scores = new double[matches.size()];
    for (int i = 0; i < scores.length; i++) {
      for (Map.Entry<Factor, Double> factor : factors.entrySet()) {
        scores[i] += factor.getValue() * factor.getKey().of(matches.get(i));
      }
      scores[i] += matches.get(i).isExactTitle() ? NAMED : 0;
    }
    double best = Arrays.stream(scores).max().orElse(0);
    double total = Arrays.stream(scores).map(score -> Math.exp(score - best)).sum();
    return IntStream.range(0, scores.length)
        .mapToObj(i -> new Scored(matches.get(i), scores[i], Math.exp(scores[i] - best) / total))
        .sorted(Comparator.comparingDouble(scored -> -scored.score()))
        .toList();
  }

  /** The weight of each factor for this query. Meaning counts for more in a short one. */
  Map<Factor, Double> factors(Snapshot.Found found) {
    String model = model(found.byMeaning(), "order");
    double length = Features.length(found.terms());
    Map<Factor, Double> factors = new EnumMap<>(Factor.class);
    for (Factor factor : Factor.values()) {
      factors.put(
          factor,
          (1 - length) * weights.weight(model, factor.whenShort())
              + length * weights.weight(model, factor.whenLong()));
    }
    return factors;
  }

  /** Takes the message's vector only if the built-in encoder made it. */
  public Chances chances(
      String message, @Nullable Vector vector, Match best, int terms, int catalogSize) {
    if (best.isExactTitle()) {
      return new Chances(1, 1);
    }
    double wording =
        weights.apply(model(vector != null, "wording"), Features.wording(message, vector));
    Map<String, Double> evidence = Features.evidence(best, terms, catalogSize);
    return new Chances(
        chance(best, "need", Features.need(evidence, wording)), chance(best, "cover", evidence));
  }

  /** The chance that this very skill is one that the message calls for. */
  public double fit(Chances chances, Match match, double share, int terms, int catalogSize) {
    return chances.need()
        * chances.cover()
        * chance(match, "choice", Features.choice(match, share, terms, catalogSize));
  }

  private double chance(Match match, String purpose, Map<String, Double> features) {
    return 1 / (1 + Math.exp(-weights.apply(model(match.isEmbedded(), purpose), features)));
  }
}
