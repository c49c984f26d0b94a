package dev.selvedge.market.moment;

import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.Registry;
import dev.selvedge.market.query.Clause;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The fixed readings by which moments are described: each label, and each rank's outer fifths. */
final class Readings {
  static final List<Clause> ALL = Registry.all().stream().flatMap(Readings::of).toList();

  private Readings() {}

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

  static boolean holds(Clause clause, @Nullable JsonNode reading) {
    return reading != null
        && (clause.feature().isEnum()
            ? reading.equals(clause.value())
            : clause.operator() == Clause.Operator.GTE
                ? reading.asDouble() >= clause.value().asDouble()
                : reading.asDouble() <= clause.value().asDouble());
  }
}
