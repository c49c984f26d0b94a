package dev.selvedge.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.server.http.CallerFactory;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers {@code /api/v1/TOOL}: the body is the input record, and the response the output record.
 */
public record RestApi(Dispatcher dispatcher, CallerFactory callers) {
  public static final String PREFIX = "/api/v1/";

  /** A thin client sends this as {@code mcp} when it calls for a model, whose limits then apply. */
  public static final String SURFACE_HEADER = "Selvedge-Surface";

  public List<Endpoint> endpoints() {
    return List.of(
        new Endpoint(
            "POST",
            PREFIX + "{tool}",
            Endpoint.Style.API,
            Audience.CATALOG,
            exchange -> call(exchange, exchange.json())),
        new Endpoint("GET", PREFIX + "{tool}", Endpoint.Style.API, Audience.CATALOG, this::read),
        new Endpoint(
            "GET", "/openapi.json", Endpoint.Style.DATA, Audience.CATALOG, this::describe));
  }

  private void read(Exchange exchange) {
    if (effectOf(exchange).filter(effect -> effect != Effect.READ).isPresent()) {
      exchange
          .with("Allow", "POST")
          .sendFailure(
              405,
              ErrorDocument.of(
                  new ToolError(
                      ErrorCode.USAGE,
                      "Only a tool that just reads can be called with GET. Use POST.")));
      return;
    }
    ObjectNode arguments = Json.object();
    exchange
        .fields()
        .forEach(
            (name, values) ->
                arguments.set(name, Json.tree(values.size() == 1 ? values.getFirst() : values)));
    call(exchange, arguments);
  }

  private void call(Exchange exchange, JsonNode arguments) {
    Surface surface =
        exchange.header(SURFACE_HEADER).filter("mcp"::equals).isPresent()
            ? Surface.MCP
            : Surface.REST;
    RemotePrompter questions = new RemotePrompter(exchange.header(RemotePrompter.HEADER));
    ProgressEvents progress = new ProgressEvents(exchange);
    Result result =
        dispatcher.call(
            callers.of(exchange, surface),
            exchange.parameter("tool"),
            arguments,
            progress,
            questions);
    switch (questions.unanswered().<Result>map(Result.Failure::new).orElse(result)) {
      case Result.Failure(ErrorDocument failure) -> {
        if (!progress.finish(failure.code().httpStatus(), Json.tree(failure))) {
          exchange
              .with("X-Request-Id", failure.error().requestId())
              .sendFailure(exchange.prepareFailure(failure), failure);
        }
      }
      case Result.Success success -> {
        JsonNode output = Json.tree(success.output());
        if (!progress.finish(200, output)) {
          send(exchange.with("X-Request-Id", success.requestId()), output);
        }
      }
    }
  }

  private void send(Exchange exchange, JsonNode output) {
    byte[] body = Json.compact(output).getBytes(UTF_8);
    if (effectOf(exchange).orElse(Effect.WRITE).changesState() || output.has("request_id")) {
      exchange.send(200, "application/json", body);
    } else {
      exchange.sendUnlessHeld(tagOf(output, body), "application/json", body);
    }
  }

  /** What differs between equal runs lies under {@code meta}, and so is left out of a weak tag. */
  private static String tagOf(JsonNode output, byte[] body) {
    if (output instanceof ObjectNode whole && whole.has("meta")) {
      return "W/"
          + Exchange.tagOf(
              Json.compact(Json.object().setAll(whole).without("meta")).getBytes(UTF_8));
    }
    return Exchange.tagOf(body);
  }

  private Optional<Effect> effectOf(Exchange exchange) {
    return dispatcher
        .registry()
        .find(exchange.parameter("tool"))
        .map(listing -> listing.tool().effect());
  }

  private void describe(Exchange exchange) {
    Caller caller = callers.of(exchange, Surface.REST);
    List<RegisteredTool> offered = dispatcher.registry().offeredTo(caller);
    byte[] document =
        Json.compact(OpenApiDocument.of(offered, caller, exchange.origin())).getBytes(UTF_8);
    exchange.sendUnlessHeld(Exchange.tagOf(document), "application/json", document);
  }
}
