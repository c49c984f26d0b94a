package dev.selvedge.formats.json;

import dev.selvedge.api.IgnoredArguments;
import dev.selvedge.api.Range;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks a tree against a {@link JsonShape} and builds the value. It takes what models and people
 * commonly write where the meaning is certain: a quoted number, one item for a list, another letter
 * case. A refusal carries a {@link Misfit} as its details.
 */
public enum Binder {
  /** Refuses unknown fields, and suggests the one that was meant. */
  STRICT,
  /** Ignores unknown fields. */
  TOLERANT;

  /** Where a tree does not fit, as a path such as {@code steps[2].name}. */
  public record Misfit(String field) {}

  /** Binds a tree that messages call {@code path}, which is empty for a whole document. */
  @SuppressWarnings("unchecked") // The value is built from the shape of this very class.
  public <T> T bind(JsonNode tree, Class<T> type, String path) {
    return (T) value(tree, JsonShape.of(type), path);
  }

  private Object value(JsonNode node, JsonShape shape, String path) {
    return switch (shape) {
      case JsonShape.Scalar scalar -> scalar(node, scalar, path);
      case JsonShape.Choice choice -> choice(node, choice, path);
      case JsonShape.ListOf list -> list(node, list, path);
      case JsonShape.MapOf map -> map(node, map, path);
      case JsonShape.Struct struct -> struct(node, struct, path);
    };
  }

  private static Object scalar(JsonNode node, JsonShape.Scalar scalar, String path) {
    return switch (scalar) {
      case ANY -> finite(node, path);
      case ANY_OBJECT -> finite(object(node, path), path);
      case TEXT -> text(node, path, "text");
      case INT -> converted(node, path, "a whole number", text -> decimal(text).intValueExact());
      case LONG -> converted(node, path, "a whole number", text -> decimal(text).longValueExact());
      case DECIMAL -> converted(node, path, "a number", text -> decimal(text).doubleValue());
      case INSTANT -> converted(node, path, "a time such as 2026-01-31T09:00:00Z", Binder::instant);
      case FLAG ->
          switch (text(node, path, "true or false").strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw mismatch(node, path, "true or false");
          };
    };
  }

  /** Whatever computes with 1e400 would take it for infinity. */
  private static JsonNode finite(JsonNode node, String path) {
    if (node.isFloatingPointNumber() && Double.isInfinite(node.numberValue().doubleValue())) {
      throw misfit(path, "holds a number that is too large.");
    }
    node.forEach(inner -> finite(inner, path));
    return node;
  }

  private static BigDecimal decimal(String text) {
    if (text.length() > 400 || !Double.isFinite(Double.parseDouble(text))) {
      throw new ArithmeticException("out of range");
    }
    return new BigDecimal(text);
  }

  private static Instant instant(String text) {
    return text.length() == "2026-01-31".length()
        ? LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant()
        : Instant.parse(text.replace(' ', 'T'));
  }

  private static Object converted(
      JsonNode node, String path, String wanted, Function<String, Object> convert) {
    try {
      return convert.apply(text(node, path, wanted).strip());
    } catch (NumberFormatException | ArithmeticException | DateTimeParseException _) {
      throw mismatch(node, path, wanted);
    }
  }

  private static Object choice(JsonNode node, JsonShape.Choice choice, String path) {
    String wanted = "one of " + String.join(", ", choice.constants().keySet());
    Object constant =
        choice
            .constants()
            .get(text(node, path, wanted).strip().toLowerCase(Locale.ROOT).replace('-', '_'));
    if (constant == null) {
      throw mismatch(node, path, wanted);
    }
    return constant;
  }

  private List<Object> list(JsonNode node, JsonShape.ListOf list, String path) {
    if (!node.isArray()) {
      return List.of(value(node, list.item(), path));
    }
    return IntStream.range(0, node.size())
        .mapToObj(i -> value(node.get(i), list.item(), path + "[" + i + "]"))
        .toList();
  }

  private Map<String, ?> map(JsonNode node, JsonShape.MapOf map, String path) {
    var entries = new LinkedHashMap<String, Object>();
    object(node, path)
        .forEachEntry(
            (key, entry) -> entries.put(key, value(entry, map.value(), child(path, key))));
    return Collections.unmodifiableMap(entries);
  }

  private Object struct(JsonNode node, JsonShape.Struct struct, String path) {
    ObjectNode object = object(node, path);
    if (this == STRICT) {
      refuseUnknown(object, struct, path);
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : struct.fields()) {
      JsonNode given = object.path(field.name());
      for (String alias : field.aliases()) {
        given = given.isMissingNode() || given.isNull() ? object.path(alias) : given;
      }
      String at = child(path, field.name());
      if (given.isMissingNode() || given.isNull()) {
        values.add(absent(field, at));
      } else {
        Object value = value(given, field.shape(), at);
        field.annotation(Range.class).ifPresent(range -> checkRange(value, range, at));
        values.add(value);
      }
    }
    return struct.create(values);
  }

  private static @Nullable Object absent(Field field, String path) {
    if (field.isRequired()) {
      throw misfit(
          path,
          "is required"
              + (field.description().isEmpty() ? "" : " (" + field.description() + ")")
              + ".");
    }
    if (field.nullable()) {
      return null;
    }
    return switch (field.shape()) {
      case JsonShape.ListOf _ -> List.of();
      case JsonShape.MapOf _ -> Map.of();
      default -> false;
    };
  }

  private static void refuseUnknown(ObjectNode object, JsonShape.Struct struct, String path) {
    List<Field> fields = struct.fields();
    IgnoredArguments unused = struct.type().getAnnotation(IgnoredArguments.class);
    List<String> dropped = unused == null ? List.of() : List.of(unused.value());
    for (String key : object.propertyNames()) {
      if (!dropped.contains(key)
          && fields.stream()
              .noneMatch(field -> field.name().equals(key) || field.aliases().contains(key))) {
        List<String> names = fields.stream().map(Field::name).toList();
        String known =
            names.isEmpty()
                ? " There are no fields here."
                : " The fields are: " + String.join(", ", names) + ".";
        throw misfit(
            child(path, Texts.shorten(key, 80)),
            "is not a known field." + DidYouMean.suggest(key, names) + known);
      }
    }
  }

  private static void checkRange(Object value, Range range, String path) {
    switch (value) {
      case String text -> checkBounds(text.length(), range, path, "have", " character");
      case List<?> items -> checkBounds(items.size(), range, path, "have", " item");
      case Map<?, ?> entries -> checkBounds(entries.size(), range, path, "have", " item");
      case Number number -> checkBounds(number.doubleValue(), range, path, "be", "");
      default -> throw new IllegalArgumentException(path + " cannot have a range");
    }
  }

  private static void checkBounds(double size, Range range, String path, String verb, String unit) {
    if (size < range.min() || size > range.max()) {
      long bound = size < range.min() ? range.min() : range.max();
      String plural = unit.isEmpty() || bound == 1 ? "" : "s";
      throw misfit(
          path,
          "must "
              + verb
              + (size < range.min() ? " at least " : " at most ")
              + Units.number(bound)
              + unit
              + plural
              + ".");
    }
  }

  private static ObjectNode object(JsonNode node, String path) {
    if (node instanceof ObjectNode object) {
      return object;
    }
    throw mismatch(node, path, "an object of names and values");
  }

  private static String text(JsonNode node, String path, String wanted) {
    if (!node.isValueNode() || node.isNull()) {
      throw mismatch(node, path, wanted);
    }
    return node.asString();
  }

  private static ToolError mismatch(JsonNode node, String path, String wanted) {
    String found =
        node.isArray()
            ? "a list"
            : node.isObject()
                ? "an object"
                : Texts.shorten(CredentialRedactor.redact(Json.compact(node)), 60);
    return misfit(path, "must be " + wanted + ", not " + found + ".");
  }

  private static ToolError misfit(String path, String problem) {
    return ToolError.invalid((path.isEmpty() ? "The input " : "'" + path + "' ") + problem)
        .withDetails(new Misfit(path));
  }

  private static String child(String path, String key) {
    return path.isEmpty() ? key : path + "." + key;
  }
}
