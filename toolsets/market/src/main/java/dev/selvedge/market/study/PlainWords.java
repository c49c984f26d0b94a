package dev.selvedge.market.study;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Query;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A study's document in the words of a question. */
public final class PlainWords {
  private static final Map<String, String> OPERATORS =
      Map.of(
          "gte",
          "is at least",
          "lte",
          "is at most",
          "gt",
          "is above",
          "lt",
          "is below",
          "between",
          "is between",
          "eq",
          "is",
          "neq",
          "is not",
          "in",
          "is one of");

  private PlainWords() {}

  public static String operator(String operator) {
    return OPERATORS.getOrDefault(operator, operator);
  }

  /** The condition of a canonical document, without its markets and period. */
  public static String condition(JsonNode document) {
    List<String> parts = new ArrayList<>(clauses(document.path("where")));
    JsonNode steps = document.at("/sequence/steps");
    if (!steps.isEmpty()) {
      parts.add(
          steps
              .valueStream()
              .map(step -> String.join(" and ", clauses(step)))
              .collect(
                  joining(", then ", "", " within " + document.at("/sequence/within").asString())));
    }
    return parts.isEmpty() ? "any time" : String.join(" and ", parts);
  }

  private static List<String> clauses(JsonNode group) {
    return group
        .path("all")
        .valueStream()
        .flatMap(
            clause ->
                FeatureRegistry.find(clause.path(0).asString()).stream()
                    .map(
                        feature ->
                            name(feature)
                                + " "
                                + operator(clause.path(1).asString())
                                + " "
                                + values(clause.path(2))
                                    .map(it -> value(feature, it))
                                    .collect(
                                        joining(
                                            clause.path(1).asString().equals("between")
                                                ? " and "
                                                : ", "))))
        .toList();
  }

  public static Stream<JsonNode> values(JsonNode value) {
    return value.isArray() ? value.valueStream() : Stream.of(value);
  }

  public static String name(Feature feature) {
    return feature
            .local()
            .id()
            .replace(FeatureRegistry.PREFIX, "")
            .replaceFirst("^ret_(\\d+[mhd])$", "the $1 return")
            .replaceFirst("^funding_rate$", "the funding rate")
            .replaceFirst("^rsi_(\\d+)(?=$|_)", "RSI($1)")
            .replaceFirst("^([se]ma)_dist_(\\d+)(?=$|_)", "the distance from $1($2)")
            .replaceFirst("^([se]ma)_cross_1_(\\d+)(?=$|_)", "the close's cross of $1($2)")
            .replaceFirst("^([se]ma)_cross_(\\d+)_(\\d+)(?=$|_)", "$1($2)'s cross of $1($3)")
            .replaceFirst(
                "^macd_cross_(\\d+)_(\\d+)_(\\d+)(?=$|_)", "MACD($1, $2, $3)'s cross of its signal")
            .replaceFirst("(?<=\\)|signal)_(\\d+[mhd])$", " on $1 bars")
            .replace("sma(", "SMA(")
            .replace("ema(", "EMA(")
        + feature.market().map(it -> " of " + it).orElse("");
  }

  private static String value(Feature feature, JsonNode value) {
    if (feature.isEnum() && feature.id().contains("_cross_")) {
      return value.asString().replace("above", "upward").replace("below", "downward");
    }
    return !value.isNumber()
        ? value.asString()
        : feature.isPercent() ? percent(value.asDouble()) : CanonicalJson.number(value.asDouble());
  }

  /** With all its digits. */
  public static String percent(double fraction) {
    return BigDecimal.valueOf(fraction).movePointRight(2).stripTrailingZeros().toPlainString()
        + "%";
  }

  /** The markets that a canonical document names, and its period. */
  public static String scope(JsonNode document) {
    List<String> parts = new ArrayList<>(List.of("all markets"));
    for (JsonNode clause : document.at("/where/all")) {
      List<String> values = values(clause.path(2)).map(it -> it.asString("")).toList();
      String operator = clause.path(1).asString();
      if (clause.path(0).asString().equals(Query.SYMBOL)) {
        parts.set(
            0,
            values.size() > 8 ? Units.count(values.size(), "market") : String.join(", ", values));
      } else if (clause.path(0).asString().equals(Query.TIME)) {
        parts.add(
            (operator.equals("eq") ? "at " : operator.startsWith("l") ? "until " : "from ")
                + values.stream().map(StudyTextFormatter::time).collect(joining(" to "))
                + " UTC");
      }
    }
    return String.join(", ", parts);
  }

  public static String readings(Map<String, JsonNode> setup) {
    return setup.entrySet().stream()
        .map(
            it ->
                it.getKey().replace(FeatureRegistry.PREFIX, "")
                    + " "
                    + reading(it.getKey(), it.getValue()))
        .collect(joining(", "));
  }

  public static String reading(String feature, JsonNode value) {
    return value.isNumber() && FeatureRegistry.find(feature).filter(Feature::isPercent).isPresent()
        ? StudyTextFormatter.number(100 * value.asDouble()) + "%"
        : StudyTextFormatter.reading(value);
  }
}
