package dev.selvedge.agent.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Journal;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.Models;
import dev.selvedge.agent.model.Prompt;
import dev.selvedge.agent.model.Setback;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Shape;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.dispatch.Failures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Serves the providers, not the agent: a client's tools pass through and are never run here. */
public final class ModelProxy implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 16 << 20;
  private static final int REMEMBERED_THOUGHTS = 1_000;

  private final Agent agent;
  private final Function<String, Optional<Role>> roleOfKey;
  private final HttpServer server;
  private final SequencedMap<String, Message.Thought> thoughts = new LinkedHashMap<>();

  public ModelProxy(
      Agent agent, String host, int port, Function<String, Optional<Role>> roleOfKey) {
    this.agent = agent;
    this.roleOfKey = roleOfKey;
    try {
      server = HttpServer.create(new InetSocketAddress(host, port), 0);
    } catch (IOException | IllegalArgumentException e) {
      throw new ToolError(
          ErrorCode.CONFLICT,
          "Could not listen on "
              + host
              + ":"
              + port
              + ": "
              + e.getMessage()
              + ". Choose another --port or --host.",
          e);
    }
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", this::handle);
    server.start();
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        route(exchange);
      } catch (RuntimeException e) {
        ToolError error = Failures.explain(e);
        Long wait = Setback.of(error).retryAfterMs();
        if (wait != null) {
          exchange
              .getResponseHeaders()
              .set("Retry-After", String.valueOf(Math.ceilDiv(wait, 1000)));
        }
        // A provider's refusal of our key is not the client's fault.
        boolean upstream =
            error.code() == ErrorCode.UNAUTHENTICATED
                && exchange.getResponseHeaders().getFirst("WWW-Authenticate") == null;
        reply(
            exchange,
            upstream ? 502 : Setback.of(error).overflow() ? 400 : error.code().httpStatus(),
            problem(error));
      }
    }
  }

  private void route(HttpExchange exchange) throws IOException {
    String asked = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    if (asked.equals("GET /health") || asked.equals("GET /v1/health")) {
      reply(exchange, 200, Json.object().put("status", "ok"));
      return;
    }
    admit(exchange);
    switch (asked) {
      case "GET /v1/models" -> {
        ObjectNode list = Json.object().put("object", "list");
        ArrayNode data = list.putArray("data");
        agent
            .models()
            .suggestions()
            .forEach(
                id ->
                    data.addObject()
                        .put("id", id)
                        .put("object", "model")
                        .put("created", 0)
                        .put("owned_by", id.replaceFirst("/.*", "")));
        reply(exchange, 200, list);
      }
      case "POST /v1/chat/completions" -> complete(exchange);
      default ->
          throw ToolError.notFound(
              "This proxy answers only POST /v1/chat/completions and GET /v1/models.");
    }
  }

  private void admit(HttpExchange exchange) {
    String header = requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    Optional<Role> role =
        header.regionMatches(true, 0, "Bearer ", 0, 7)
            ? roleOfKey.apply(header.substring(7))
            : Optional.empty();
    if (role.isEmpty()) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
      throw new ToolError(
          ErrorCode.UNAUTHENTICATED,
          "Send a key as `Authorization: Bearer KEY`. `selvedge key create NAME --role operator`"
              + " makes one.");
    }
    if (!role.get().includes(Role.OPERATOR)) {
      throw ToolError.forbidden("Models cost money, so this needs a key with the operator role.");
    }
  }

  private void complete(HttpExchange exchange) throws IOException {
    String body = Texts.read(exchange.getRequestBody(), MAX_BODY_BYTES, "The request");
    CompletionRequest request =
        Binder.TOLERANT.bind(Json.parse(body, "The request"), CompletionRequest.class, "");
    Prompt prompt = request.prompt(this::recall);
    Model model = modelFor(request.model());
    new Completion(exchange, request, agent.core().environment().clock().instant())
        .run(model, prompt)
        .ifPresent(
            answer -> {
              remember(answer.message());
              agent
                  .journal()
                  .write(Journal.Level.INFO, "proxy", model.id() + ": " + answer.usage().summary());
            });
  }

  /** A name without a provider is looked for at the usual model's. */
  private Model modelFor(String name) {
    Models models = agent.models();
    if (name.contains("/")) {
      return models.named(name);
    }
    Model usual = models.chosen(null);
    return name.equals("default") ? usual : models.named(usual.provider().name() + "/" + name);
  }

  private synchronized void remember(Message.Assistant message) {
    if (message.thought() != null && !message.calls().isEmpty()) {
      thoughts.put(message.calls().getFirst().id(), message.thought());
      if (thoughts.size() > REMEMBERED_THOUGHTS) {
        thoughts.pollFirstEntry();
      }
    }
  }

  private synchronized Message.@Nullable Thought recall(String callId) {
    return thoughts.get(callId);
  }

  static ObjectNode problem(ToolError error) {
    ObjectNode document = Json.object();
    document
        .putObject("error")
        .put("message", Credentials.redact(error.getMessage()))
        .put("type", error.code().httpStatus() < 500 ? "invalid_request_error" : "api_error")
        .put(
            "code",
            Setback.of(error).overflow() ? "context_length_exceeded" : Shape.nameOf(error.code()));
    return document;
  }

  static void reply(HttpExchange exchange, int status, JsonNode document) throws IOException {
    byte[] body = Json.compact(document).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
