package dev.selvedge.market.query;

import static java.lang.Double.NaN;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.query.Clause.Operator;
import dev.selvedge.market.query.QueryErrors.Code;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads conditions on features. */
public final class ClauseReader {
  public static final int MOST_CLAUSES = 32;

  private final QueryErrors faults;

  public ClauseReader(QueryErrors faults) {
    this.faults = faults;
  }

  /** The well-formed triples of an {@code {"all": [...]}}. */
  List<JsonNode> triples(JsonNode group, String path) {
    JsonNode all = group.path("all");
    if (!all.isArray() || group.size() != 1) {
      faults.add(
          Code.INVALID_DOCUMENT,
          path,
          "Write {\"all\": [[field, operator, value], ...]}. There is no OR and no NOT.");
      return List.of();
    }
    if (all.size() > MOST_CLAUSES) {
      faults.add(Code.LIMIT_EXCEEDED, path, "Use at most " + MOST_CLAUSES + " clauses.");
      return List.of();
    }
    List<JsonNode> triples = new ArrayList<>();
    for (JsonNode clause : all) {
      if (clause.isArray()
          && clause.size() == 3
          && clause.path(0).isString()
          && clause.path(1).isString()) {
        triples.add(clause);
      } else {
        faults.add(
            Code.INVALID_DOCUMENT,
            path,
            "A clause is [field, operator, value], not "
                + Texts.shorten(clause.toString(), 80)
                + ".");
      }
    }
    return triples;
  }

  /** A group that may hold only features, in canonical order. */
  public List<Clause> group(JsonNode group, String path) {
    if (group.path("all").isArray() && group.path("all").isEmpty()) {
      faults.add(Code.INVALID_DOCUMENT, path, "Give at least one clause.");
    }
    return triples(group, path).stream()
        .flatMap(it -> read(it).stream())
        .sorted(Comparator.comparing(it -> CanonicalJson.text(it.json())))
        .toList();
  }

  Optional<Clause> read(JsonNode triple) {
    String field = triple.path(0).asString();
    Feature feature = FeatureRegistry.find(field).orElse(null);
    if (feature == null) {
      unknown(field);
      return Optional.empty();
    }
    List<Operator> suitable =
        Stream.of(Operator.values()).filter(it -> it.suits(feature.isEnum())).toList();
    Operator operator =
        suitable.stream()
            .filter(it -> it.label().equals(triple.path(1).asString()))
            .findFirst()
            .orElse(null);
    if (operator == null) {
      faults.add(
          Code.UNSUPPORTED_OPERATOR,
          field,
          "Use one of " + suitable.stream().map(Operator::label).toList() + ".");
      return Optional.empty();
    }
    JsonNode value = CanonicalJson.unquoted(triple.path(2), field);
    boolean several = operator == Operator.BETWEEN || operator == Operator.IN;
    List<Double> operands =
        (value.isArray() ? value.valueStream() : Stream.of(value))
            .map(it -> operand(feature, it))
            .toList();
    if (several != value.isArray()
        || operands.isEmpty()
        || operands.size() > 100
        || (operator == Operator.BETWEEN
            && (operands.size() != 2 || operands.getFirst() > operands.getLast()))) {
      faults.add(
          Code.INVALID_VALUE,
          field,
          "between takes [low, high], in takes a list of 1 to 100, and the others take one value.");
      return Optional.empty();
    }
    Double min = feature.unit().min();
    Double max = feature.unit().max();
    if (operands.stream()
        .anyMatch(
            it -> !Double.isFinite(it) || (min != null && it < min) || (max != null && it > max))) {
      faults.add(
          Code.INVALID_VALUE,
          field,
          feature.isEnum()
              ? "Use one of " + feature.values() + "."
              : "Give a number"
                  + (min == null ? "" : " from " + CanonicalJson.number(min))
                  + (max == null ? "" : " to " + CanonicalJson.number(max))
                  + " (unit: "
                  + feature.unit().label()
                  + "). 1% is written 0.01.");
      return Optional.empty();
    }
    List<Double> kept =
        operator == Operator.IN ? operands.stream().sorted().distinct().toList() : operands;
    List<JsonNode> shown =
        kept.stream()
            .map(
                it ->
                    feature.isEnum()
                        ? feature.show(it)
                        : Json.parse(CanonicalJson.number(it), field))
            .toList();
    return Optional.of(
        new Clause(
            feature, operator, kept, several ? Json.array().addAll(shown) : shown.getFirst()));
  }

  private static double operand(Feature feature, JsonNode value) {
    if (feature.isEnum()) {
      int position = feature.values().indexOf(value.asString(""));
      return position < 0 ? NaN : position;
    }
    try {
      return value.isNumber() || value.isString()
          ? Double.parseDouble(value.asString()) + 0.0
          : NaN;
    } catch (NumberFormatException _) {
      return NaN;
    }
  }

  private void unknown(String field) {
    String hint = FeatureRegistry.suggest(field);
    if (field.startsWith("outcome.")
        || field.matches("(feature\\.|window\\.)?(fwd_ret|mfe|mae)_.*")) {
      faults.add(
          Code.OUTCOME_IN_PREDICATE,
          field,
          "An outcome lies in the future, so it cannot select occurrences. Pass it as `measure`, or"
              + " use outcome_first.");
    } else if (field.startsWith(FeatureRegistry.PREFIX) || field.startsWith("window.")) {
      faults.add(
          Code.UNSUPPORTED_FEATURE,
          field,
          "There is no such feature." + hint + " Call list_features.");
    } else {
      faults.add(
          Code.UNSUPPORTED_FIELD,
          field,
          "This field cannot be used here." + hint + " Call list_features.");
    }
  }
}
