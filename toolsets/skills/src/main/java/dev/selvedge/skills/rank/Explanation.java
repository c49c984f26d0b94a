package dev.selvedge.skills.rank;

import dev.selvedge.api.Doc;
import dev.selvedge.search.index.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Why a candidate stands where it does. */
public record Explanation(
    @Doc("The sum of the points, by which candidates are ordered") double score,
    @Doc("What each factor gave, beside the average skill considered, the largest first")
        List<Part> parts,
    @Doc("The stems of the query's words that it has, the most telling first")
        List<String> matched) {
  private static final int MAX_MATCHED = 12;

  public record Part(
      @Doc("The factor's name") String factor,
      @Doc("What it measures") String meaning,
      @Doc("What it adds to the score") double points) {}

  static Explanation of(
      Ranker.Scored scored, ScoredMatches pool, Map<RankingFactor, Double> weights) {
    Match match = scored.match();
    List<Part> parts = new ArrayList<>();
    double byFactors = 0;
    for (Map.Entry<RankingFactor, Double> weight : weights.entrySet()) {
      RankingFactor factor = weight.getKey();
      double average =
          pool.matches().stream()
              .mapToDouble(other -> pool.factor(factor, other))
              .average()
              .orElse(0);
      double points = weight.getValue() * (pool.factor(factor, match) - average);
      byFactors += weight.getValue() * pool.factor(factor, match);
      parts.add(new Part(factor.label(), factor.meaning(), rounded(points)));
    }
    parts.add(
        match.isExactTitle()
            ? new Part("named", "the query is its name", rounded(scored.score() - byFactors))
            : new Part(
                "variety", "is much like a better candidate", rounded(scored.score() - byFactors)));
    parts.removeIf(part -> part.points() == 0);
    parts.sort(Comparator.comparingDouble(part -> -Math.abs(part.points())));
    return new Explanation(
        rounded(parts.stream().mapToDouble(Part::points).sum()),
        parts,
        IntStream.range(0, pool.found.terms().size())
            .filter(term -> match.inText(term) > 0)
            .mapToObj(pool.found.terms()::get)
            .limit(MAX_MATCHED)
            .toList());
  }

  private static double rounded(double points) {
    return Math.round(points * 100) / 100.0;
  }
}
