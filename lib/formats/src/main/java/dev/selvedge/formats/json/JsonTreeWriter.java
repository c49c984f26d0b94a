package dev.selvedge.formats.json;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Turns values into JSON trees. */
final class JsonTreeWriter {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private JsonTreeWriter() {}

  static JsonNode of(@Nullable Object value) {
    return switch (value) {
      case null -> NODES.nullNode();
      case JsonNode tree -> tree;
      case String text -> NODES.stringNode(text);
      case Boolean flag -> NODES.booleanNode(flag);
      case Integer number -> NODES.numberNode(number.intValue());
      case Long number -> NODES.numberNode(number.longValue());
      case Double number ->
          Double.isFinite(number) ? NODES.numberNode(number.doubleValue()) : NODES.nullNode();
      case BigDecimal number -> NODES.numberNode(number);
      case Instant instant -> NODES.stringNode(instant.toString());
      case Enum<?> constant -> NODES.stringNode(JsonShape.nameOf(constant));
      case List<?> items ->
          NODES.arrayNode().addAll(items.stream().map(JsonTreeWriter::of).toList());
      case Map<?, ?> entries -> {
        ObjectNode object = NODES.objectNode();
        entries.forEach((key, entry) -> object.set(String.valueOf(key), of(entry)));
        yield object;
      }
      case Record struct -> ofRecord(struct);
      default -> throw new IllegalArgumentException(value.getClass() + " has no JSON form");
    };
  }

  private static ObjectNode ofRecord(Record struct) {
    ObjectNode object = NODES.objectNode();
    for (Field field : Field.of(struct.getClass())) {
      Object value = field.valueIn(struct);
      if (value != null) {
        object.set(field.name(), of(value));
      }
    }
    return object;
  }
}
