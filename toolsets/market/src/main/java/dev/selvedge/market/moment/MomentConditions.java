package dev.selvedge.market.moment;

import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.query.Clause;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The fixed readings by which moments are described: each label, and each rank's outer fifths. */
final class MomentConditions {
  /** How long before a move its lead-up is read. */
  static final List<String> OFFSETS = List.of("1m", "15m", "1h", "4h", "24h");

  static final List<Clause> ALL =
      FeatureRegistry.fixed().stream().flatMap(MomentConditions::of).toList();

  static final String WARNING =
      "These moments were picked knowing what followed, so their readings prove nothing. Check one"
          + " with base_rate, then run_scan.";

  private MomentConditions() {}

  private static Stream<Clause> of(Feature feature) {
    return feature.id().endsWith("_pctrank")
        ? Stream.of(
            clause(feature, Clause.Operator.GTE, 0.8), clause(feature, Clause.Operator.LTE, 0.2))
        : IntStream.range(1, feature.values().size())
            .mapToObj(it -> clause(feature, Clause.Operator.EQ, it));
  }

  private static Clause clause(Feature feature, Clause.Operator operator, double value) {
    return new Clause(feature, operator, List.of(value), feature.show(value));
  }

  /** Such as high, low or bullish. */
  static String band(Clause reading) {
    return reading.feature().isEnum()
        ? reading.value().asString()
        : reading.operator() == Clause.Operator.GTE ? "high" : "low";
  }

  static List<Clause> holdingIn(Map<String, JsonNode> features) {
    return ALL.stream()
        .filter(clause -> holds(clause, features.get(clause.feature().id())))
        .toList();
  }

  private static boolean holds(Clause clause, @Nullable JsonNode value) {
    if (value == null || clause.feature().isEnum()) {
      return clause.value().equals(value);
    }
    return clause.operator() == Clause.Operator.GTE
        ? value.asDouble() >= clause.value().asDouble()
        : value.asDouble() <= clause.value().asDouble();
  }
}
