package dev.selvedge.formats.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The JSON form of a Java type. */
public sealed interface JsonShape {
  /** A single value; {@code ANY} is a tree whose shape is someone else's. */
  enum Scalar implements JsonShape {
    TEXT,
    INT,
    LONG,
    DECIMAL,
    FLAG,
    INSTANT,
    ANY_OBJECT,
    ANY
  }

  /** An enum, written by its lower-case names. */
  record Choice(SequencedMap<String, Object> constants) implements JsonShape {}

  /** A list. */
  record ListOf(JsonShape item) implements JsonShape {}

  /** A map with text keys. */
  record MapOf(JsonShape value) implements JsonShape {}

  /** A record. Its fields are looked up on demand, so it may contain itself. */
  record Struct(Class<?> type) implements JsonShape {
    public List<Field> fields() {
      return Field.of(type);
    }

    /** Builds the record from its values, in the order of its fields. */
    public Object create(List<@Nullable Object> values) {
      try {
        Constructor<?> constructor =
            type.getDeclaredConstructor(
                fields().stream()
                    .map(field -> field.component().getType())
                    .toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        return constructor.newInstance(values.toArray());
      } catch (ReflectiveOperationException e) {
        throw e.getCause() instanceof RuntimeException refusal
            ? refusal
            : new IllegalStateException(e);
      }
    }
  }

  static JsonShape of(Type type) {
    if (type instanceof ParameterizedType generic) {
      if (generic.getRawType().equals(List.class)) {
        return new ListOf(of(generic.getActualTypeArguments()[0]));
      }
      if (generic.getRawType().equals(Map.class)) {
        return new MapOf(of(generic.getActualTypeArguments()[1]));
      }
    } else if (type instanceof Class<?> plain) {
      return ofClass(plain);
    }
    throw new IllegalArgumentException(type + " has no JSON form");
  }

  /** How an enum constant is written. */
  static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static JsonShape ofClass(Class<?> type) {
    if (type.isRecord()) {
      return new Struct(type);
    }
    if (type.isEnum()) {
      SequencedMap<String, Object> constants = new LinkedHashMap<>();
      for (Object constant : type.getEnumConstants()) {
        constants.put(nameOf((Enum<?>) constant), constant);
      }
      return new Choice(constants);
    }
    return switch (type.getSimpleName()) {
      case "String" -> Scalar.TEXT;
      case "int", "Integer" -> Scalar.INT;
      case "long", "Long" -> Scalar.LONG;
      case "double", "Double" -> Scalar.DECIMAL;
      case "boolean", "Boolean" -> Scalar.FLAG;
      case "Instant" -> Scalar.INSTANT;
      case "ObjectNode" -> Scalar.ANY_OBJECT;
      case "JsonNode" -> Scalar.ANY;
      default -> throw new IllegalArgumentException(type + " has no JSON form");
    };
  }
}
