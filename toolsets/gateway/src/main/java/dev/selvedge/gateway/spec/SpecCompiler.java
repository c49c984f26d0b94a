package dev.selvedge.gateway.spec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads Swagger 2 and OpenAPI 3 into {@link Operation}s. Real documents break the standard, so a
 * part that makes no sense is passed over, never fatal. A reference is followed only within the
 * document.
 */
public final class SpecCompiler {

  private static final int MAX_OPERATIONS = 20_000;
  private static final int MAX_HOPS = 32;
  private static final Set<String> METHODS =
      Set.of("get", "put", "post", "delete", "patch", "head", "options");

  /** What is known of a spec as a whole. */
  public record Facts(
      String title,
      String version,
      String basePath,
      List<String> secretFields,
      List<String> warnings) {}

  /** A spec in its stored form. */
  public record Compiled(
      Facts facts, List<Operation> operations, Map<String, JsonNode> definitions) {}

  private final JsonNode document;
  private final Map<String, JsonNode> definitions = new TreeMap<>();
  private final Set<String> secretFields = new TreeSet<>();
  private final Set<String> unresolved = new TreeSet<>();
  private final Parameters parameters = new Parameters();

  private SpecCompiler(JsonNode document) {
    this.document = document;
  }

  public static Compiled compile(SpecText text) {
    Compiled compiled = new SpecCompiler(text.tree()).compile();
    if (compiled.operations().isEmpty()) {
      throw ToolError.invalid(
          text.name()
              + " documents no operation under 'paths'. Check that it is a Swagger 2 or OpenAPI 3"
              + " document, in one file.");
    }
    return compiled;
  }

  private Compiled compile() {
    List<Operation> operations = new ArrayList<>();
    document
        .path("paths")
        .forEachEntry(
            (path, listed) -> {
              JsonNode item = follow(listed);
              item.forEachEntry(
                  (method, operation) -> {
                    if (METHODS.contains(method.toLowerCase(Locale.ROOT))
                        && operation.isObject()
                        && !path.startsWith("x-")) {
                      operations.add(
                          operation(
                              method.toUpperCase(Locale.ROOT),
                              path.startsWith("/") ? path : "/" + path,
                              item,
                              operation));
                    }
                  });
              if (operations.size() > MAX_OPERATIONS) {
                throw ToolError.tooLarge(
                    "The spec has over "
                        + Units.number(MAX_OPERATIONS)
                        + " operations. Add a part of it.");
              }
            });
    collectReachable(operations);
    String basePath =
        document.has("swagger")
            ? text(document, "basePath")
            : serverUrl(document).replaceFirst("^(\\w+:)?//[^/]*", "");
    String base =
        OperationName.segmentsOf(basePath).stream()
            .filter(part -> !part.startsWith(".") && !part.contains("{"))
            .map(part -> "/" + part)
            .collect(joining());
    return new Compiled(
        new Facts(
            ControlCodes.oneLine(text(document.path("info"), "title")),
            ControlCodes.oneLine(text(document.path("info"), "version")),
            base,
            List.copyOf(secretFields),
            warnings()),
        operations,
        definitions);
  }

  private List<String> warnings() {
    Stream<String> references =
        unresolved.stream()
            .limit(1)
            .map(
                first ->
                    Units.count(unresolved.size(), "reference")
                        + " could not be followed within the document and will accept any value,"
                        + " such as "
                        + Texts.shorten(first, 200)
                        + ".");
    return Stream.concat(references, parameters.warning().stream()).toList();
  }

  private Operation operation(String method, String path, JsonNode item, JsonNode operation) {
    Collection<JsonNode> declared =
        parameters.declared(
            method,
            path,
            Stream.of(item, operation)
                .flatMap(owner -> owner.path("parameters").valueStream())
                .map(this::follow));
    JsonNode body =
        operation.has("requestBody")
            ? follow(operation.path("requestBody"))
            : Swagger2.requestBody(
                declared,
                operation.has("consumes") ? operation.path("consumes") : document.path("consumes"));
    List<Operation.Media> bodies =
        body.path("content")
            .propertyStream()
            .map(
                media ->
                    new Operation.Media(
                        media.getKey().toLowerCase(Locale.ROOT),
                        object(media.getValue().path("schema")),
                        object(media.getValue().path("encoding")),
                        example(media.getValue())))
            .toList();
    String description = text(operation, "description");
    String summary =
        Stream.of(text(operation, "summary"), text(item, "summary"), description)
            .filter(given -> !given.isEmpty())
            .findFirst()
            .orElse("");
    String server = serverUrl(operation.has("servers") ? operation : item);
    boolean elsewhere =
        server.contains("//") && !hostOf(server).equals(hostOf(serverUrl(document)));
    return new Operation(
        method,
        path,
        Texts.shorten(ControlCodes.oneLine(summary), 200),
        description,
        text(operation, "operationId"),
        operation
            .path("tags")
            .valueStream()
            .filter(JsonNode::isString)
            .map(JsonNode::asString)
            .toList(),
        flag(operation, "deprecated"),
        Parameters.of(path, declared),
        flag(body, "required"),
        bodies,
        operation
            .path("responses")
            .propertyStream()
            .map(reply -> reply(reply.getKey(), follow(reply.getValue())))
            .toList(),
        elsewhere ? hostOf(server) : null);
  }

  private static Operation.Reply reply(String status, JsonNode reply) {
    JsonNode schema =
        reply.has("schema")
            ? reply.path("schema")
            : reply
                .path("content")
                .valueStream()
                .map(media -> media.path("schema"))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(null);
    return new Operation.Reply(
        status,
        Texts.shorten(ControlCodes.oneLine(text(reply, "description")), 200),
        status.startsWith("2") ? schema : null);
  }

  private @Nullable JsonNode example(JsonNode media) {
    return media.has("example")
        ? media.path("example")
        : media
            .path("examples")
            .valueStream()
            .map(example -> follow(example).path("value"))
            .filter(JsonNode::isContainer)
            .findFirst()
            .orElse(null);
  }

  private void collectReachable(List<Operation> operations) {
    Deque<JsonNode> pending = new ArrayDeque<>();
    for (Operation operation : operations) {
      operation.parameters().forEach(parameter -> pending.add(parameter.schema()));
      operation.bodies().forEach(media -> pending.add(media.schema()));
      operation.replies().stream()
          .map(Operation.Reply::schema)
          .filter(Objects::nonNull)
          .forEach(pending::add);
    }
    while (!pending.isEmpty()) {
      JsonNode node = pending.removeLast();
      String ref = node.path("$ref").asString("");
      if (!ref.isEmpty() && !definitions.containsKey(ref)) {
        target(ref)
            .ifPresent(
                definition -> {
                  definitions.put(ref, definition);
                  pending.add(definition);
                });
      }
      node.path("properties")
          .forEachEntry(
              (name, property) -> {
                if (isMarkedSecret(property)
                    || (property.has("$ref") && isMarkedSecret(follow(property)))) {
                  secretFields.add(name);
                }
              });
      node.valueStream().filter(JsonNode::isContainer).forEach(pending::add);
    }
  }

  private static boolean isMarkedSecret(JsonNode schema) {
    return text(schema, "format").equals("password")
        || (flag(schema, "writeOnly") && text(schema, "type").equals("string"))
        || Stream.of("x-sensitive", "x-secret", "x-ms-secret", "x-go-sensitive")
            .anyMatch(mark -> flag(schema, mark));
  }

  private JsonNode follow(JsonNode node) {
    JsonNode reached = node;
    for (int hops = 0; reached.path("$ref").isString() && hops < MAX_HOPS; hops++) {
      reached = target(reached.path("$ref").asString()).orElseGet(Json::object);
    }
    return reached;
  }

  private Optional<JsonNode> target(String ref) {
    JsonNode found =
        ref.startsWith("#/")
            ? document.at(
                URLDecoder.decode(
                    ref.substring(1).replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"),
                    UTF_8))
            : Json.array();
    if (!found.isObject()) {
      unresolved.add(ref);
    }
    return Optional.of(found).filter(JsonNode::isObject);
  }

  private static String serverUrl(JsonNode owner) {
    JsonNode server = owner.path("servers").path(0);
    return OperationName.fill(
        text(server, "url"),
        part -> part,
        name -> server.path("variables").path(name).path("default").asString("{" + name + "}"));
  }

  private static String hostOf(String url) {
    return url.replaceFirst("^(\\w+:)?//([^/]*).*", "$2");
  }

  static JsonNode object(JsonNode node) {
    return node.isObject() ? node : Json.object();
  }

  static String text(JsonNode owner, String name) {
    return owner.path(name).isValueNode() && !owner.path(name).isNull()
        ? owner.path(name).asString().strip()
        : "";
  }

  /** Some documents write their booleans as strings. */
  static boolean flag(JsonNode owner, String name) {
    return text(owner, name).equalsIgnoreCase("true");
  }
}
