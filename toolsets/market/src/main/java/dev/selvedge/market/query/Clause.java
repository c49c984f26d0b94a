package dev.selvedge.market.query;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.Series;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * One condition on a feature.
 *
 * @param operands numbers, or the positions of an enum's labels
 * @param value the operands as the canonical document writes them
 */
public record Clause(Feature feature, Operator operator, List<Double> operands, JsonNode value) {
  /** How a reading is compared. */
  public enum Operator {
    GTE,
    LTE,
    GT,
    LT,
    BETWEEN,
    EQ,
    NEQ,
    IN;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    public boolean suits(boolean isEnum) {
      return this == EQ || this == NEQ || this == IN || !isEnum;
    }
  }

  /** Clears, for minutes counted from the frame's origin, where this is absent and where untrue. */
  public void narrow(FeatureFrame frame, BitSet eligible, BitSet holds) {
    Series series = frame.feature(feature);
    holds.and(passing(series, holds));
    eligible.and(series.present());
  }

  private BitSet passing(Series series, BitSet wanted) {
    double given = operands.getFirst();
    return switch (operator) {
      case GTE -> series.between(given, Double.MAX_VALUE, wanted);
      case LTE -> series.between(-Double.MAX_VALUE, given, wanted);
      case GT -> series.between(Math.nextUp(given), Double.MAX_VALUE, wanted);
      case LT -> series.between(-Double.MAX_VALUE, Math.nextDown(given), wanted);
      case BETWEEN -> series.between(given, operands.getLast(), wanted);
      case EQ, IN, NEQ -> {
        BitSet equal = new BitSet();
        operands.forEach(it -> equal.or(series.between(it, it, wanted)));
        if (operator == Operator.NEQ) {
          equal.xor(series.present());
        }
        yield equal;
      }
    };
  }

  public ArrayNode json() {
    return Json.array().add(feature.id()).add(operator.label()).add(value);
  }

  public String describe() {
    return feature.id() + " " + operator.label() + " " + CanonicalJson.text(value);
  }
}
