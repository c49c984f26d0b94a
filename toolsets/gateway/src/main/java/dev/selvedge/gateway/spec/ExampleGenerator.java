package dev.selvedge.gateway.spec;

import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes up a value that fits a schema: its required fields, or its first few if none is. */
public final class ExampleGenerator {
  private static final int DEEPEST = 6;
  private static final int OPTIONAL_SHOWN = 4;

  private final Spec spec;
  private int valuesLeft = 200;

  private ExampleGenerator(Spec spec) {
    this.spec = spec;
  }

  public static JsonNode of(Spec spec, JsonNode schema) {
    return new ExampleGenerator(spec).value(schema, 0);
  }

  private JsonNode value(JsonNode schema, int depth) {
    ObjectNode flat = spec.flatten(schema);
    Optional<JsonNode> given =
        Stream.of(
                flat.path("const"),
                flat.path("enum").path(0),
                flat.path("example"),
                flat.path("default"))
            .filter(node -> node.isValueNode() && !node.isNull() && node.toString().length() < 120)
            .findFirst();
    List<JsonNode> alternatives =
        Spec.alternativesOf(flat).stream()
            .filter(one -> !one.path("type").asString("").equals("null"))
            .toList();
    if (--valuesLeft < 0 || depth > DEEPEST) {
      return Json.object();
    }
    if (!alternatives.isEmpty() && given.isEmpty()) {
      return value(
          Json.object()
              .set(
                  "allOf",
                  Json.array()
                      .add(flat.without(List.of("oneOf", "anyOf")))
                      .add(alternatives.getFirst())),
          depth + 1);
    }
    return given.orElseGet(
        () ->
            switch (Spec.typesOf(flat).stream().findFirst().orElse("object")) {
              case "array" -> Json.array().add(value(flat.path("items"), depth + 1));
              case "integer", "number" -> Json.tree(Math.max(1, flat.path("minimum").asLong(1)));
              case "boolean" -> Json.tree(true);
              case "string" -> text(flat.path("format").asString(""));
              default -> object(flat, depth);
            });
  }

  private static JsonNode text(String format) {
    return switch (format) {
      case "binary" -> Json.object().put("$file", "notes.txt");
      case "date" -> Json.tree("2026-01-31");
      case "date-time" -> Json.tree("2026-01-31T09:00:00Z");
      case "email" -> Json.tree("name@example.com");
      case "uri", "url" -> Json.tree("https://example.com/");
      default -> Json.tree("string");
    };
  }

  private JsonNode object(JsonNode flat, int depth) {
    JsonNode properties = flat.path("properties");
    Stream<String> names =
        flat.has("required")
            ? flat.get("required").valueStream().map(JsonNode::asString)
            : properties.propertyNames().stream().limit(depth == 0 ? OPTIONAL_SHOWN : 1);
    ObjectNode object = Json.object();
    names
        .filter(name -> !SpecCompiler.flag(spec.flatten(properties.path(name)), "readOnly"))
        .forEach(name -> object.set(name, value(properties.path(name), depth + 1)));
    return object;
  }
}
