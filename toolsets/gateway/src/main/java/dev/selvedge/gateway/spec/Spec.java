package dev.selvedge.gateway.spec;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A stored spec. Opening it reads only the operations' names; the rest is read as it is needed. */
public final class Spec {
  private static final int MAX_NESTING = 24;

  private final Database database;
  private final String id;
  private final SpecCompiler.Facts facts;
  private final OperationMatcher routes;
  private final Map<Integer, Operation> operations = new ConcurrentHashMap<>();
  private final Map<String, JsonNode> definitions = new ConcurrentHashMap<>();

  Spec(Database database, String id, SpecCompiler.Facts facts) {
    this.database = database;
    this.id = id;
    this.facts = facts;
    this.routes =
        new OperationMatcher(
            database.list(
                "SELECT number, method, path, summary FROM gateway_operation WHERE spec = ? ORDER"
                    + " BY number",
                row ->
                    new OperationName(
                        (int) row.number("number"),
                        row.text("method"),
                        row.text("path"),
                        row.text("summary")),
                id));
  }

  /** Changes whenever the content does. */
  public String id() {
    return id;
  }

  public SpecCompiler.Facts facts() {
    return facts;
  }

  public OperationMatcher routes() {
    return routes;
  }

  public Operation operation(OperationName route) {
    return operations.computeIfAbsent(
        route.number(),
        number ->
            database
                .first(
                    "SELECT detail FROM gateway_operation WHERE spec = ? AND number = ?",
                    row -> Json.read(row.text("detail"), Operation.class),
                    id,
                    number)
                .orElseThrow(
                    () -> ToolError.conflict("The API's spec has just been replaced. Try again.")));
  }

  /** A schema with its reference followed and its {@code allOf} parts merged into one. */
  public ObjectNode flatten(JsonNode schema) {
    ObjectNode flat = Json.object();
    merge(schema, flat, new HashSet<>(), 0);
    return flat;
  }

  private void merge(JsonNode schema, ObjectNode into, Set<String> seen, int depth) {
    if (depth > MAX_NESTING) {
      return;
    }
    String ref = schema.path("$ref").asString("");
    if (!ref.isEmpty() && seen.add(ref)) {
      merge(definition(ref), into, seen, depth + 1);
    }
    schema.path("allOf").forEach(part -> merge(part, into, seen, depth + 1));
    schema.forEachEntry(
        (keyword, value) -> {
          switch (keyword) {
            case "$ref", "allOf" -> {}
            case "properties" ->
                value.forEachEntry(
                    (name, property) -> {
                      ObjectNode properties = into.withObjectProperty("properties");
                      properties.set(
                          name,
                          properties.has(name)
                              ? Json.object()
                                  .set(
                                      "allOf", Json.array().add(properties.get(name)).add(property))
                              : property);
                    });
            case "required" ->
                value
                    .valueStream()
                    .filter(JsonNode::isString)
                    .forEach(name -> into.withArrayProperty("required").add(name));
            default -> into.set(keyword, value);
          }
        });
  }

  private JsonNode definition(String ref) {
    return definitions.computeIfAbsent(
        ref,
        _ ->
            database
                .first(
                    "SELECT definition FROM gateway_definition WHERE spec = ? AND ref = ?",
                    row -> Json.parse(row.text("definition"), ref),
                    id,
                    ref)
                .orElseGet(Json::object));
  }

  /** The types that a flat schema allows, less null; empty if it says nothing. */
  public static List<String> typesOf(JsonNode flat) {
    JsonNode type = flat.path("type");
    List<String> types =
        (type.isArray() ? type.valueStream() : Stream.of(type))
            .filter(JsonNode::isString)
            .map(name -> name.asString().toLowerCase(Locale.ROOT))
            .filter(name -> !name.equals("null"))
            .toList();
    return types.isEmpty() && flat.has("properties") ? List.of("object") : types;
  }

  /** The alternatives of {@code oneOf} or {@code anyOf}. */
  public static List<JsonNode> alternativesOf(JsonNode flat) {
    return Stream.concat(flat.path("oneOf").valueStream(), flat.path("anyOf").valueStream())
        .toList();
  }
}
