package dev.selvedge.market.feature;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.store.DataKind;
import java.util.List;
import java.util.Optional;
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
    INDEX("0 to 100", 0.0, 100.0),
    PRICE("price", null, null),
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

  /** The market that it is read in, if that is not the one being studied. */
  public Optional<String> market() {
    return Optional.of(id.indexOf('@')).filter(at -> at >= 0).map(at -> id.substring(at + 1));
  }

  /** The name of the file's own column that it is made of, if any. */
  public Optional<String> column() {
    return inputs.contains(DataKind.EXTRA)
        ? Optional.of(id.split("[.@]", -1)[1].substring(FeatureRegistry.COLUMN.length()))
        : Optional.empty();
  }

  /** The same without its market. */
  public Feature local() {
    return FeatureRegistry.find(id.split("@", -1)[0]).orElse(this);
  }

  /** Whether people write it in percent. */
  public boolean isPercent() {
    return unit == Unit.CHANGE
        || unit == Unit.SIZE
        || id.matches("\\w+\\.(funding_rate|funding_change_24h|premium_index)\\b.*");
  }

  public boolean isEnum() {
    return !values.isEmpty();
  }

  /** A present value as it is shown. */
  public JsonNode show(double value) {
    return Json.tree(isEnum() ? values.get((int) value) : (Object) value);
  }
}
