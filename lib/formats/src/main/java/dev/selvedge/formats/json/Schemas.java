package dev.selvedge.formats.json;

import dev.selvedge.api.Range;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the JSON Schema (2020-12) of a record. */
public final class Schemas {
  private final boolean forInput;
  private final Predicate<Field> shown;
  private final Deque<Class<?>> enclosing = new ArrayDeque<>();

  private Schemas(boolean forInput, Predicate<Field> shown) {
    this.forInput = forInput;
    this.shown = shown;
  }

  /** What {@link Json#bind} accepts, with only the fields that are {@code shown}. */
  public static ObjectNode input(Class<?> type, Predicate<Field> shown) {
    return new Schemas(true, shown).of(JsonShape.of(type));
  }

  /** What {@link Json#tree} writes. It stays open, since later releases may add fields. */
  public static ObjectNode output(Class<?> type) {
    return new Schemas(false, _ -> true).of(JsonShape.of(type));
  }

  private ObjectNode of(JsonShape shape) {
    return switch (shape) {
      case JsonShape.Scalar scalar ->
          switch (scalar) {
            case TEXT -> typed("string");
            case INT, LONG -> typed("integer");
            case DECIMAL -> typed("number");
            case FLAG -> typed("boolean");
            case INSTANT -> typed("string").put("format", "date-time");
            case ANY_OBJECT -> typed("object");
            case ANY -> Json.object();
          };
      case JsonShape.Choice choice ->
          typed("string").set("enum", Json.tree(List.copyOf(choice.constants().keySet())));
      case JsonShape.ListOf list -> typed("array").set("items", of(list.item()));
      case JsonShape.MapOf map -> typed("object").set("additionalProperties", of(map.value()));
      case JsonShape.Struct struct ->
          enclosing.contains(struct.type()) ? typed("object") : ofRecord(struct);
    };
  }

  private ObjectNode ofRecord(JsonShape.Struct struct) {
    enclosing.push(struct.type());
    ObjectNode schema = typed("object");
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = Json.array();
    for (Field field : struct.fields().stream().filter(shown).toList()) {
      properties.set(field.name(), ofField(field));
      if (forInput ? field.isRequired() : !field.nullable()) {
        required.add(field.name());
      }
    }
    if (!required.isEmpty()) {
      schema.set("required", required);
    }
    enclosing.pop();
    return schema;
  }

  private ObjectNode ofField(Field field) {
    ObjectNode schema = of(field.shape());
    if (!field.description().isEmpty()) {
      schema.put("description", field.description());
    }
    field
        .annotation(Range.class)
        .ifPresent(
            range -> {
              String suffix =
                  switch (schema.path("type").asString()) {
                    case "string" -> "Length";
                    case "array" -> "Items";
                    case "object" -> "Properties";
                    default -> "imum";
                  };
              if (range.min() != Long.MIN_VALUE) {
                schema.put("min" + suffix, range.min());
              }
              if (range.max() != Long.MAX_VALUE) {
                schema.put("max" + suffix, range.max());
              }
            });
    return schema;
  }

  private static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }
}
