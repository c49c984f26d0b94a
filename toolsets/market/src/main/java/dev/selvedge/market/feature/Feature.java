package dev.selvedge.market.feature;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.store.DataKind;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One reading of a market at a minute.
 *
 * @param values the labels of an enum, which the formula gives by position; empty for a number
 */
public record Feature(
    String id,
    Unit unit,
    List<String> values,
    List<DataKind> inputs,
    String description,
    Function<FeatureFrame, Series> formula) {
  /** What a number measures, and the range that it lies in. */
  public enum Unit {
    CHANGE("fraction", -1.0, null),
    SIZE("fraction", 0.0, null),
    SHARE("share", 0.0, 1.0),
    RANK("rank", 0.0, 1.0),
    BALANCE("signed share", -1.0, 1.0),
    MULTIPLE("multiple", 0.0, null),
    SCORE("score", null, null),
    USD("usd", 0.0, null),
    COUNT("count", 0.0, null),
    MINUTES("minutes", 0.0, null),
    HOURS("hours", 0.0, null),
    DAYS("days", 0.0, null),
    BPS("basis points", 0.0, null),
    ATR("average true ranges", null, null),
    FLAG("0 or 1", 0.0, 1.0),
    LABEL("label", null, null);

    private final String label;
    private final @Nullable Double min;
    private final @Nullable Double max;

    Unit(String label, @Nullable Double min, @Nullable Double max) {
      this.label = label;
      this.min = min;
      this.max = max;
    }

    public String label() {
      return label;
    }

    public @Nullable Double min() {
      return min;
    }

    public @Nullable Double max() {
      return max;
    }
  }

  public boolean isEnum() {
    return !values.isEmpty();
  }

  /** A present value as it is shown. */
  public JsonNode show(double value) {
    return Json.tree(isEnum() ? values.get((int) value) : (Object) value);
  }
}
