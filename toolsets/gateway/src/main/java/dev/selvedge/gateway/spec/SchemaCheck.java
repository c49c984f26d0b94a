package dev.selvedge.gateway.spec;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks a value against a spec's schema, as far as is sure to be right: types, required and
 * forbidden fields, enums and bounds. Patterns and formats are left to the server, since real specs
 * get those wrong more often than callers do.
 */
public final class SchemaCheck {
  private static final int MAX_PROBLEMS = 8;
  private static final int MAX_ALTERNATIVES_DEEP = 6;
  private static final int MAX_STEPS = 500_000;

  private final Spec spec;
  private final boolean sentAsText;
  private int steps;

  /** Values that are {@code sentAsText}, in a query or form, may be numbers in quotes. */
  public SchemaCheck(Spec spec, boolean sentAsText) {
    this.spec = spec;
    this.sentAsText = sentAsText;
  }

  public List<String> problems(JsonNode value, JsonNode schema, String path) {
    return check(value, schema, path, 0).stream().limit(MAX_PROBLEMS).toList();
  }

  /** Many specs leave {@code nullable} out, so a null is never refused for its type. */
  private List<String> check(JsonNode value, JsonNode schema, String path, int alternativesDeep) {
    if (value.isNull() || value.has("$file") || ++steps > MAX_STEPS) {
      return List.of();
    }
    ObjectNode flat = spec.flatten(schema);
    List<String> types = Spec.typesOf(flat);
    if (sentAsText && types.equals(List.of("array")) && !value.isArray()) {
      return value.asString("").contains(",")
          ? List.of()
          : check(value, flat.path("items"), path, alternativesDeep + 1);
    }
    if (!types.isEmpty() && types.stream().noneMatch(type -> is(value, type))) {
      return List.of(
          path
              + " must be "
              + String.join(" or ", types)
              + ", not "
              + value.getNodeType().name().toLowerCase(Locale.ROOT));
    }
    List<String> problems = new ArrayList<>(checkAlternatives(value, flat, path, alternativesDeep));
    JsonNode allowed = flat.has("const") ? Json.array().add(flat.get("const")) : flat.path("enum");
    if (value.isValueNode()
        && allowed.isArray()
        && !allowed.isEmpty()
        && allowed.valueStream().noneMatch(one -> isSame(one, value))) {
      problems.add(path + " must be one of " + Texts.shorten(allowed.toString(), 400));
    }
    checkBounds(value, flat, path, problems);
    if (value.isObject()) {
      checkObject(value, flat, path, problems);
    }
    for (int i = 0; value.isArray() && i < value.size() && problems.size() < MAX_PROBLEMS; i++) {
      problems.addAll(check(value.get(i), flat.path("items"), path + "[" + i + "]", 0));
    }
    return problems;
  }

  /** Any one alternative will do. If none does, the nearest one's problems are the most useful. */
  private List<String> checkAlternatives(JsonNode value, JsonNode flat, String path, int deep) {
    List<String> nearest = null;
    for (JsonNode alternative :
        deep < MAX_ALTERNATIVES_DEEP ? Spec.alternativesOf(flat) : List.<JsonNode>of()) {
      if (!alternative.path("type").asString("").equals("null")) {
        List<String> problems = check(value, alternative, path, deep + 1);
        if (problems.isEmpty()) {
          return problems;
        }
        nearest = nearest == null || problems.size() < nearest.size() ? problems : nearest;
      }
    }
    return requireNonNullElse(nearest, List.of());
  }

  private void checkObject(JsonNode value, JsonNode flat, String path, List<String> problems) {
    JsonNode properties = flat.path("properties");
    flat.path("required")
        .valueStream()
        .map(JsonNode::asString)
        .distinct()
        .filter(
            name ->
                !value.has(name)
                    && !SpecCompiler.flag(spec.flatten(properties.path(name)), "readOnly"))
        .forEach(name -> problems.add(path + "." + name + " is required"));
    value.forEachEntry(
        (name, member) -> {
          JsonNode others = flat.path("additionalProperties");
          if (!properties.has(name)
              && others.isBoolean()
              && !others.asBoolean()
              && !flat.has("patternProperties")) {
            problems.add(
                path
                    + "."
                    + name
                    + " is not a known field"
                    + DidYouMean.closest(name, properties.propertyNames())
                        .map(meant -> " (did you mean '" + meant + "'?)")
                        .orElse(""));
          } else if (problems.size() < MAX_PROBLEMS) {
            problems.addAll(
                check(
                    member,
                    properties.has(name) ? properties.get(name) : others,
                    path + "." + name,
                    0));
          }
        });
  }

  private void checkBounds(JsonNode value, JsonNode flat, String path, List<String> problems) {
    boolean numeric =
        value.isNumber()
            || (sentAsText && is(value, "number") && !Spec.typesOf(flat).contains("string"));
    String measure = numeric ? "imum" : value.isArray() ? "Items" : "Length";
    BigDecimal size =
        numeric
            ? new BigDecimal(value.asString())
            : BigDecimal.valueOf(
                value.isArray() ? value.size() : value.asString("").codePoints().count());
    if (value.isObject() || value.isBoolean()) {
      return;
    }
    if (flat.path("min" + measure).isNumber()
        && size.compareTo(flat.path("min" + measure).decimalValue()) < 0) {
      problems.add(path + " is under its min" + measure + " of " + flat.path("min" + measure));
    }
    if (flat.path("max" + measure).isNumber()
        && size.compareTo(flat.path("max" + measure).decimalValue()) > 0) {
      problems.add(path + " is over its max" + measure + " of " + flat.path("max" + measure));
    }
  }

  private static boolean isSame(JsonNode one, JsonNode other) {
    return (one.isNumber() && other.isNumber())
        ? one.decimalValue().compareTo(other.decimalValue()) == 0
        : one.asString("").equals(other.asString());
  }

  private boolean is(JsonNode value, String type) {
    String text = sentAsText && value.isString() ? value.asString() : "";
    return switch (type) {
      // A file is given as an object with its name and content.
      case "string" ->
          value.isString()
              || (sentAsText
                  && (value.isValueNode() || value.has("filename") || value.has("base64")));
      case "integer" ->
          (value.isNumber() && value.canConvertToExactIntegral()) || text.matches("-?\\d{1,30}");
      case "number" -> value.isNumber() || text.matches("-?\\d{1,30}(\\.\\d{1,30})?");
      case "boolean" -> value.isBoolean() || text.equals("true") || text.equals("false");
      case "array" -> value.isArray();
      case "object" -> value.isObject();
      default -> true;
    };
  }
}
