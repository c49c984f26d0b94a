package dev.selvedge.gateway.find;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.json.JsonTrimmer;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.call.RequestPath;
import dev.selvedge.gateway.guard.RequestPolicy;
import dev.selvedge.gateway.guard.WriteRisk;
import dev.selvedge.gateway.spec.ExampleGenerator;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.gateway.spec.SchemaOutline;
import dev.selvedge.gateway.spec.Spec;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Says what one operation takes and gives, within a model's budget however large its schemas are.
 */
public final class DescribeOperation {
  private static final int ROOM_FOR_PARAMETERS = 12_000;
  private static final int ROOM_FOR_BODY = 13_000;
  private static final int ROOM_FOR_REPLY = 5_000;
  private static final int ROOM_FOR_EXAMPLE = 2_000;

  record Input(
      @Doc("As for find_operations") @Alias("orchestrator") @Nullable String api,
      @Doc("The HTTP method") @Positional("METHOD") String method,
      @Doc("The path or its template") @Positional("PATH") String path,
      @Doc("Show only this dotted part of the body, in more depth") @Range(max = 500)
          @Nullable String field) {}

  record Output(
      String method,
      String path,
      String summary,
      @Nullable String description,
      String callWith,
      @Nullable String caution,
      List<ObjectNode> parameters,
      @Nullable ObjectNode requestBody,
      ObjectNode responses) {}

  private record Body(
      boolean required, List<String> mediaTypes, JsonNode schema, JsonNode example) {}

  private final ApiRegistry apis;

  public DescribeOperation(ApiRegistry apis) {
    this.apis = apis;
  }

  public Tool<?, ?> tool() {
    return Tool.named("describe_operation", Input.class, Output.class)
        .description("Gives one operation's parameters, body schema with an example, and replies.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.AUDITED)
        .command(
            "api describe",
            "Show what an operation takes and gives.",
            "api describe POST /user/repos")
        .handler((input, _) -> describe(input));
  }

  private Output describe(Input input) {
    ConnectedApi service = apis.open(input.api());
    Spec spec = service.spec();
    String method = input.method().strip().toUpperCase(Locale.ROOT);
    OperationName route =
        spec.routes().all().stream()
            .filter(each -> each.method().equals(method) && each.path().equals(input.path()))
            .findFirst()
            .orElseGet(() -> RequestPath.match(service, method, input.path()).route());
    Operation operation = spec.operation(route);
    RequestPolicy policy = new RequestPolicy(service);
    boolean reads =
        policy.isRead(method, operation.path()) && Set.of("GET", "POST", "QUERY").contains(method);
    List<String> risks =
        reads
            ? List.of()
            : policy.risksOf(operation.path(), operation.summary()).stream()
                .filter(category -> !policy.allows(category))
                .toList();
    String caution =
        Stream.of(
                operation.deprecated() ? "It is deprecated." : "",
                operation.unsupported() == null
                    ? ""
                    : "It cannot be sent, since its spec has " + operation.unsupported() + ".",
                reads ? "" : String.join(" ", WriteRisk.of(spec, operation).warnings()),
                risks.isEmpty()
                    ? ""
                    : "It is refused as high-risk (" + String.join(", ", risks) + ").",
                reads || service.api().allowsWrites() ? "" : "This API is read-only.")
            .filter(text -> !text.isEmpty())
            .collect(joining(" "));
    String description = Texts.shorten(ControlCodes.strip(operation.description()), 1_500);
    return new Output(
        method,
        operation.path(),
        operation.summary(),
        description.isEmpty() || description.equals(operation.summary()) ? null : description,
        !reads ? "api_write" : method.equals("GET") ? "api_get" : "api_read_post",
        caution.isEmpty() ? null : caution,
        parameters(spec, operation),
        body(spec, operation, input.field()),
        responses(spec, operation));
  }

  /** Every parameter is named; where there are hundreds, their descriptions go first. */
  private static List<ObjectNode> parameters(Spec spec, Operation operation) {
    int each = ROOM_FOR_PARAMETERS / Math.max(1, operation.parameters().size());
    return operation.parameters().stream()
        .map(
            parameter -> {
              ObjectNode shown =
                  Json.object()
                      .put("name", parameter.name())
                      .put("in", JsonShape.nameOf(parameter.in()));
              if (parameter.required()) {
                shown.put("required", true);
              }
              if (each > 200 && !parameter.description().isEmpty()) {
                shown.put(
                    "description",
                    Texts.shorten(
                        ControlCodes.oneLine(parameter.description()), Math.min(400, each / 2)));
              }
              return each < 110
                  ? shown.put(
                      "type", String.join("|", Spec.typesOf(spec.flatten(parameter.schema()))))
                  : shown.set(
                      "schema",
                      SchemaOutline.of(spec, parameter.schema(), each / 2, each > 800 ? 200 : 0));
            })
        .toList();
  }

  private static @Nullable ObjectNode body(Spec spec, Operation operation, @Nullable String field) {
    if (operation.bodies().isEmpty()) {
      return null;
    }
    Operation.Media media =
        operation.bodies().stream()
            .filter(Operation.Media::isJson)
            .findFirst()
            .orElse(operation.bodies().getFirst());
    JsonNode schema = media.schema();
    for (String name : field == null ? List.<String>of() : List.of(field.split("\\.", -1))) {
      schema =
          property(spec, schema, name, 0)
              .orElseThrow(
                  () ->
                      ToolError.notFound(
                          "The body has no field '"
                              + name
                              + "' there. Describe the operation without 'field' to see them."));
    }
    JsonNode example =
        field == null && media.example() != null
            ? media.example()
            : ExampleGenerator.of(spec, schema);
    return (ObjectNode)
        Json.tree(
            new Body(
                operation.bodyRequired(),
                operation.bodies().stream().map(Operation.Media::type).toList(),
                SchemaOutline.of(spec, schema, ROOM_FOR_BODY, 160),
                JsonTrimmer.within(example, ROOM_FOR_EXAMPLE)));
  }

  private static Optional<JsonNode> property(Spec spec, JsonNode schema, String name, int depth) {
    ObjectNode flat = spec.flatten(schema);
    return Optional.ofNullable(flat.path("properties").get(name))
        .or(
            () ->
                depth > 3
                    ? Optional.empty()
                    : Stream.concat(
                            Stream.ofNullable(flat.get("items")),
                            Spec.alternativesOf(flat).stream())
                        .flatMap(inner -> property(spec, inner, name, depth + 1).stream())
                        .findFirst());
  }

  private static ObjectNode responses(Spec spec, Operation operation) {
    ObjectNode responses = Json.object();
    operation.replies().stream()
        .limit(12)
        .forEach(
            reply ->
                responses
                    .putObject(reply.status())
                    .put("description", Texts.shorten(reply.description(), 100)));
    operation.replies().stream()
        .filter(reply -> reply.schema() != null)
        .findFirst()
        .ifPresent(
            reply ->
                responses
                    .withObjectProperty(reply.status())
                    .set(
                        "schema",
                        SchemaOutline.of(spec, requireNonNull(reply.schema()), ROOM_FOR_REPLY, 0)));
    return responses;
  }
}
