package dev.selvedge.gateway.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads Swagger 2 and OpenAPI 3 into {@link Operation}s. Real documents break the standard, so a
 * part that makes no sense is passed over, never fatal. A reference is followed only within the
 * document.
 */
public final class SpecCompiler {

  private static final int MAX_OPERATIONS = 20_000;
  private static final int MAX_HOPS = 32;
  private static final Set<String> METHODS =
      Set.of("get", "put", "post", "delete", "patch", "head", "options", "trace", "query");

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
              JsonNode item =
                  Json.object()
                      .setAll(object(follow(listed)).asObject())
                      .setAll(object(listed).asObject());
              ObjectNode methods = Json.object();
              item.propertyStream()
                  .filter(entry -> METHODS.contains(entry.getKey().toLowerCase(Locale.ROOT)))
                  .forEach(entry -> methods.set(entry.getKey(), entry.getValue()));
              methods.setAll(object(item.path("additionalOperations")).asObject());
              methods.forEachEntry(
                  (method, operation) -> {
                    if (method.matches("[\\w-]+")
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
    String base =
        Servers.basePath(
            document.has("swagger")
                ? text(document, "basePath")
                : Servers.pathOf(Servers.of(document).stream().findFirst().orElse("")));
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
    List<String> unsupported = new ArrayList<>();
    if (method.matches("TRACE|CONNECT")) {
      unsupported.add("the method " + method + ", which would expose the credential");
    }
    Collection<JsonNode> declared =
        parameters.declared(
            method,
            path,
            Stream.of(item, operation)
                .flatMap(owner -> owner.path("parameters").valueStream())
                .map(this::follow)
                .flatMap(given -> spread(given, unsupported)));
    JsonNode body =
        operation.has("requestBody")
            ? follow(operation.path("requestBody"))
            : Swagger2.requestBody(
                declared,
                operation.has("consumes") ? operation.path("consumes") : document.path("consumes"));
    List<Operation.Media> bodies =
        body.path("content")
            .propertyStream()
            .map(media -> media(media.getKey(), follow(media.getValue())))
            .toList();
    String description = text(operation, "description");
    String summary =
        Stream.of(text(operation, "summary"), text(item, "summary"), description)
            .filter(given -> !given.isEmpty())
            .findFirst()
            .orElse("");
    List<String> servers = Servers.of(Servers.of(operation).isEmpty() ? item : operation);
    Optional<String> own =
        servers.stream().filter(url -> Servers.isOwn(url, Servers.of(document))).findFirst();
    Optional<String> server = own.or(() -> servers.stream().findFirst());
    server
        .filter(url -> Servers.pathOf(url).contains("{"))
        .ifPresent(
            url -> unsupported.add("servers: " + url + ", with a variable that has no default"));
    List<Operation.Parameter> outsideBody = Parameters.of(path, declared);
    outsideBody.stream()
        .filter(Operation.Parameter::required)
        .forEach(each -> Parameters.unsupported(each).ifPresent(unsupported::add));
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
        outsideBody,
        flag(body, "required"),
        bodies,
        operation
            .path("responses")
            .propertyStream()
            .map(reply -> reply(reply.getKey(), follow(reply.getValue())))
            .toList(),
        own.isEmpty() ? server.map(Servers::hostOf).orElse(null) : null,
        server.map(Servers::pathOf).map(Servers::basePath).orElse(null),
        unsupported.isEmpty()
            ? null
            : Texts.shorten(ControlCodes.oneLine(String.join("; ", unsupported)), 400));
  }

  /**
   * A {@code querystring} parameter in a form's encoding is a query parameter for each property.
   */
  private Stream<JsonNode> spread(JsonNode parameter, List<String> unsupported) {
    if (!text(parameter, "in").equals("querystring") || !parameter.has("content")) {
      return Stream.of(parameter.has("content") ? withContentFollowed(parameter) : parameter);
    }
    JsonNode media = follow(parameter.path("content").path("application/x-www-form-urlencoded"));
    JsonNode schema = follow(media.path("schema"));
    if (!schema.has("properties")) {
      unsupported.add("in: querystring, other than as a form with listed properties");
    }
    return schema
        .path("properties")
        .propertyStream()
        .map(
            property -> {
              JsonNode encoding = object(media.path("encoding").path(property.getKey()));
              ObjectNode one =
                  Json.object()
                      .setAll(encoding.asObject())
                      .put("name", property.getKey())
                      .put("in", "query")
                      .put(
                          "required",
                          schema
                              .path("required")
                              .valueStream()
                              .anyMatch(name -> name.asString("").equals(property.getKey())));
              boolean asJson =
                  text(encoding, "contentType").contains("json")
                      || (encoding.isEmpty()
                          && text(follow(property.getValue()), "type").equals("object"));
              (asJson ? one.putObject("content").putObject("application/json") : one)
                  .set("schema", property.getValue());
              return one;
            });
  }

  private JsonNode withContentFollowed(JsonNode parameter) {
    ObjectNode content = Json.object();
    parameter.path("content").forEachEntry((type, media) -> content.set(type, follow(media)));
    return Json.object().setAll(parameter.asObject()).set("content", content);
  }

  private Operation.Media media(String type, JsonNode media) {
    JsonNode schema =
        media.has("itemSchema")
            ? Json.object().put("type", "array").set("items", media.get("itemSchema"))
            : object(media.path("schema"));
    JsonNode encoding = object(media.path("encoding")).deepCopy();
    for (JsonNode field : encoding) {
      if (field.path("headers") instanceof ObjectNode headers) {
        List.copyOf(headers.propertyNames())
            .forEach(name -> headers.set(name, follow(headers.get(name))));
      }
    }
    return new Operation.Media(type.toLowerCase(Locale.ROOT), schema, encoding, example(media));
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
        status.startsWith("2") ? schema : null,
        List.copyOf(reply.path("headers").propertyNames()));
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

  private Optional<JsonNode> target(String written) {
    String self = text(document, "$self") + "#";
    String ref = written.startsWith(self) ? written.substring(self.length() - 1) : written;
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
