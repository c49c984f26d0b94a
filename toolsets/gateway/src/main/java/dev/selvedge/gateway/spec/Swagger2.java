package dev.selvedge.gateway.spec;

import dev.selvedge.formats.json.Json;
import java.util.Collection;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites the parts in which Swagger 2 differs, as OpenAPI 3 would have them. */
final class Swagger2 {
  private Swagger2() {}

  static JsonNode parameter(JsonNode given) {
    ObjectNode parameter = Json.object().set("schema", schemaOf(given));
    if (!SpecCompiler.text(given, "type").equals("array")) {
      return parameter;
    }
    return switch (SpecCompiler.text(given, "collectionFormat")) {
      case "multi" -> parameter.put("explode", true);
      case "ssv" -> parameter.put("style", "spaceDelimited").put("explode", false);
      case "pipes" -> parameter.put("style", "pipeDelimited").put("explode", false);
      case "tsv" -> parameter.put("style", "tabDelimited").put("explode", false);
      default -> parameter.put("explode", false);
    };
  }

  /**
   * The body that {@code body} or {@code formData} parameters describe; empty if there are none.
   */
  static JsonNode requestBody(Collection<JsonNode> parameters, JsonNode consumes) {
    List<String> types =
        consumes.valueStream().filter(JsonNode::isString).map(JsonNode::asString).toList();
    ObjectNode body = Json.object();
    ObjectNode content = body.putObject("content");
    List<JsonNode> fields =
        parameters.stream()
            .filter(parameter -> SpecCompiler.text(parameter, "in").equals("formData"))
            .toList();
    parameters.stream()
        .filter(parameter -> SpecCompiler.text(parameter, "in").equals("body"))
        .findFirst()
        .ifPresent(
            whole -> {
              body.put("required", SpecCompiler.flag(whole, "required"));
              (types.isEmpty() ? List.of("application/json") : types)
                  .forEach(type -> content.putObject(type).set("schema", whole.path("schema")));
            });
    if (!fields.isEmpty()) {
      boolean multipart =
          fields.stream().anyMatch(field -> SpecCompiler.text(field, "type").equals("file"))
              || (types.contains("multipart/form-data")
                  && !types.contains("application/x-www-form-urlencoded"));
      ObjectNode media =
          content.putObject(
              multipart ? "multipart/form-data" : "application/x-www-form-urlencoded");
      ObjectNode schema = media.putObject("schema").put("type", "object");
      for (JsonNode field : fields) {
        String name = SpecCompiler.text(field, "name");
        schema
            .withObjectProperty("properties")
            .set(name, schemaOf(field).put("description", SpecCompiler.text(field, "description")));
        media.withObjectProperty("encoding").set(name, parameter(field));
        if (SpecCompiler.flag(field, "required")) {
          schema.withArrayProperty("required").add(name);
          body.put("required", true);
        }
      }
    }
    return body;
  }

  private static ObjectNode schemaOf(JsonNode parameter) {
    ObjectNode schema =
        ((ObjectNode) parameter.deepCopy())
            .without(
                List.of(
                    "name",
                    "in",
                    "required",
                    "description",
                    "collectionFormat",
                    "allowEmptyValue"));
    return SpecCompiler.text(schema, "type").equals("file")
        ? schema.put("type", "string").put("format", "binary")
        : schema;
  }
}
