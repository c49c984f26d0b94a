package dev.selvedge.market.query;

import static java.lang.Double.isNaN;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.Frame;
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
  public void narrow(Frame frame, BitSet eligible, BitSet holds) {
    Series series = frame.feature(feature);
    double[] given = operands.stream().mapToDouble(Double::doubleValue).toArray();
    long[] present = new long[(frame.end() - frame.origin() + 64) / 64];
    long[] passing = new long[present.length];
    for (int i = 0, origin = frame.origin(), length = frame.end() - origin + 1; i < length; i++) {
      double reading = series.at(origin + i);
      if (!isNaN(reading)) {
        present[i >> 6] |= 1L << i;
        passing[i >> 6] |= (test(reading, given) ? 1L : 0L) << i;
      }
    }
    eligible.and(BitSet.valueOf(present));
    holds.and(BitSet.valueOf(passing));
  }

  private boolean test(double reading, double[] given) {
    return switch (operator) {
      case GTE -> reading >= given[0];
      case LTE -> reading <= given[0];
      case GT -> reading > given[0];
      case LT -> reading < given[0];
      case BETWEEN -> reading >= given[0] && reading <= given[1];
      case EQ -> reading == given[0];
      case NEQ -> reading != given[0];
      case IN -> operands.contains(reading + 0.0);
    };
  }

  public ArrayNode json() {
    return Json.array().add(feature.id()).add(operator.label()).add(value);
  }

  public String describe() {
    return feature.id() + " " + operator.label() + " " + Canonical.text(value);
  }
}
