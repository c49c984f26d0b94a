package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonTrimmer;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.guard.RequestPolicy;
import dev.selvedge.gateway.guard.WriteRisk;
import dev.selvedge.gateway.http.ParameterStyles;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.gateway.spec.Operation;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes something through an API, in two steps. */
public final class WriteTool {
  private static final int MAX_SHOWN = 60_000;

  record Input(
      @Doc("As for api_get") @Alias("orchestrator") @Nullable String api,
      @Doc("POST, PUT, PATCH or DELETE") @Positional("METHOD") String method,
      @Doc("As for api_get") @Positional("PATH") String path,
      @Doc("Query parameters") @Nullable ObjectNode query,
      @Doc("Values for {names} in path") @Nullable ObjectNode pathParams,
      @Doc("Documented headers") @Nullable ObjectNode headers,
      @Doc("JSON, or a form's fields; a file is {$file: path}") @Nullable JsonNode body,
      @Doc("The code from the first call") @Nullable String confirmation) {}

  private record Change(
      String api,
      String method,
      String path,
      String operation,
      WriteRisk.@Nullable Level risk,
      @Nullable List<String> warnings,
      @Nullable JsonNode query,
      @Nullable JsonNode headers,
      @Nullable JsonNode body,
      @Nullable List<WriteDiff.Entry> diff) {}

  private final ApiRegistry apis;
  private final Gateway gateway;

  public WriteTool(ApiRegistry apis, Gateway gateway) {

    this.apis = apis;
    this.gateway = gateway;
  }

  public Tool<?, ?> tool() {
    return Tool.named("api_write", Input.class, WriteOutcome.class)
        .description(
            "Changes something, if the API allows writes. The first call sends nothing and returns"
                + " the change with a code. Show the user the change; only after their yes, repeat"
                + " the call with the code. Send <REDACTED:...> tokens back unchanged.")
        .effect(Effect.DESTRUCTIVE)
        .role(Role.OPERATOR)
        .traits(Trait.OPEN_WORLD, Trait.AUDITED)
        .command(
            "api write",
            "Show a write, and send it once you agree.",
            "api write POST /user/repos --body '{\"name\": \"notes\"}'")
        .view(WriteOutcome::view)
        .shortfall(WriteOutcome::shortfall)
        .handler(this::write);
  }

  private WriteOutcome write(Input input, Call call) {
    ConnectedApi service = apis.open(input.api());
    UncheckedRequest ask =
        UncheckedRequest.of(
            input.method(),
            input.path(),
            input.pathParams(),
            input.query(),
            input.headers(),
            input.body());
    RequestPolicy policy = new RequestPolicy(service);
    gateway.note(service, ask, call);
    policy.checkWritesAreOn();
    ValidatedRequest request = gateway.check(service, ask, call);
    if (request.method().equals("GET") && policy.isRead(request)) {
      throw ToolError.invalid(request.operation().label() + " only reads. Use api_get.");
    }
    gateway.prepareWrite(service, request);
    boolean hasCode = input.confirmation() != null && !input.confirmation().isBlank();
    if (hasCode || !service.api().rules().unconfirmedWrites()) {
      // Describing reads the current state, which the holder of a code has seen already.
      ObjectNode change = hasCode ? Json.object() : describe(service, ask, request, call);
      if (!hasCode) {
        call.describeEvent(gateway.facts(service, request).at("awaiting_confirmation"));
      }
      Preview.Refusal refusal =
          call.tryToConfirm(
                  Preview.orCode(
                      hasCode ? "" : ChangeText.question(change),
                      input.confirmation(),
                      identity(service, request)))
              .orElse(null);
      if (refusal != null && refusal.code() != null) {
        return WriteOutcome.awaiting(refusal.code(), change);
      }
      if (refusal != null) {
        call.describeEvent(gateway.facts(service, request).at("declined"));
        return WriteOutcome.declined(change);
      }
    }
    return WriteOutcome.done(
        TrimmedResponse.of(gateway.write(service, request, call), null, null, call.caller()));
  }

  /** The same for two calls only if they would send the same thing, whatever the order of keys. */
  private static String identity(ConnectedApi service, ValidatedRequest request) {
    return Json.compact(
        sorted(
            Json.tree(
                new Change(
                    service.name() + " " + service.api().url(),
                    request.method(),
                    request.encodedPath(),
                    request.media() == null ? "" : request.media().type(),
                    null,
                    null,
                    ValidatedRequest.asTree(request.query()),
                    ValidatedRequest.asTree(request.headers()),
                    request.body(),
                    null))));
  }

  private static JsonNode sorted(JsonNode node) {
    if (node.isObject()) {
      ObjectNode sorted = Json.object();
      new TreeSet<>(node.propertyNames()).forEach(name -> sorted.set(name, sorted(node.get(name))));
      return sorted;
    }
    return node.isArray()
        ? Json.array().addAll(node.valueStream().map(WriteTool::sorted).toList())
        : node;
  }

  private ObjectNode describe(
      ConnectedApi service, UncheckedRequest ask, ValidatedRequest request, Call call) {
    JsonNode body = gateway.masked(service, request, FileSummaries.bodyOf(request));
    WriteRisk risk = WriteRisk.of(service, request);
    List<WriteDiff.Entry> diff =
        currentState(service, ask, request, call)
            .map(
                current ->
                    WriteDiff.between(
                        request.method(), current, body, service.profile().postsReplace()))
            .orElse(null);
    ObjectNode change =
        (ObjectNode)
            Json.tree(
                new Change(
                    service.name(),
                    request.method(),
                    request.path(),
                    request.operation().summary(),
                    risk.level(),
                    risk.warnings().isEmpty() ? null : risk.warnings(),
                    gateway.masked(service, request, ValidatedRequest.asTree(request.query())),
                    gateway.masked(service, request, ValidatedRequest.asTree(request.headers())),
                    body,
                    diff));
    JsonNode shown = JsonTrimmer.within(change, MAX_SHOWN);
    return shown.equals(change)
        ? change
        : ((ObjectNode) shown)
            .put("not_shown", JsonTrimmer.describe(change, shown) + " All of it would be sent.");
  }

  /** What a GET of the same path shows, where there is one and the write replaces that. */
  private Optional<JsonNode> currentState(
      ConnectedApi service, UncheckedRequest ask, ValidatedRequest request, Call call) {
    JsonNode body = requireNonNullElse(request.body(), Json.object());
    if (request.method().equals("GET")
        || (request.method().equals("POST")
            && !service.profile().postsReplace()
            && !request.operation().path().endsWith("}"))) {
      return Optional.empty();
    }
    try {
      String path = ask.path().replaceFirst("(?s)\\?.*", "");
      ObjectNode query = Json.object();
      for (Operation.Parameter parameter :
          service
              .spec()
              .operation(RequestPath.match(service, "GET", path).route())
              .parametersIn(Operation.Place.QUERY)) {
        request
            .queryValue(parameter.name())
            .or(
                () ->
                    Optional.of(body.path(parameter.name()))
                        .filter(value -> value.isValueNode() && parameter.name().matches("name|id"))
                        .map(ParameterStyles::text))
            .ifPresent(value -> query.put(parameter.name(), value));
      }
      Gateway.Answer answer =
          gateway.read(
              service,
              UncheckedRequest.of("GET", path, ask.pathParams(), query, null, null),
              1,
              call);
      return Optional.ofNullable(answer.body()).filter(JsonNode::isContainer);
    } catch (ToolError e) {
      call.progress().checkCancelled();
      return Optional.empty();
    }
  }
}
