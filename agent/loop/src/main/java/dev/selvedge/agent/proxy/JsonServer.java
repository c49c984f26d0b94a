package dev.selvedge.agent.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.agent.model.RequestFailure;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.JettyListener;
import dev.selvedge.server.http.RequestBodies;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A small HTTP server whose errors have the shape that OpenAI's clients read. */
public final class JsonServer implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 16 << 20;

  private final RequestBodies bodies = new RequestBodies(MAX_BODY_BYTES);
  private final JettyListener listener;

  public JsonServer(String host, int port, Consumer<Exchange> routes) {
    listener = new JettyListener(host, port);
    listener.start(exchange -> serve(exchange, routes));
  }

  private void serve(Exchange exchange, Consumer<Exchange> routes) {
    try (RequestBodies.Share share = bodies.share()) {
      if (exchange.path().matches("(/v1)?/health")) {
        exchange.sendJson(200, Json.object().put("status", "ok"));
      } else {
        exchange.readBody(share);
        routes.accept(exchange);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      ToolError error = ExceptionMapper.explain(e);
      exchange.sendJson(error.code().httpStatus(), problem(error));
    }
  }

  public String url() {
    return listener.address();
  }

  public boolean isLoopback() {
    return listener.isOnLoopback();
  }

  @Override
  public void close() {
    listener.closeAtOnce();
  }

  /** Whoever presents a key. */
  public record Holder(String id, Role role) {}

  /** The holder of the request's key, who must be an operator. */
  public static Holder admit(Exchange exchange, Function<String, Optional<Holder>> holderOfKey) {
    Optional<Holder> holder = exchange.bearerToken().flatMap(holderOfKey);
    if (holder.isEmpty()) {
      exchange.with("WWW-Authenticate", "Bearer");
      throw new ToolError(
          ErrorCode.UNAUTHENTICATED,
          "Send a key as `Authorization: Bearer KEY`. `selvedge key create NAME --role operator`"
              + " makes one.");
    }
    if (!holder.get().role().includes(Role.OPERATOR)) {
      throw ToolError.forbidden("Models cost money, so this needs a key with the operator role.");
    }
    return holder.get();
  }

  public static <T> T body(Exchange exchange, Class<T> type) {
    return Binder.TOLERANT.bind(
        Json.parse(new String(exchange.body(), UTF_8), "The request"), type, "");
  }

  /** The answer to {@code GET /v1/models}. A model's owner is the start of its id. */
  public static ObjectNode modelList(List<String> ids) {
    ObjectNode list = Json.object().put("object", "list");
    ArrayNode data = list.putArray("data");
    for (String id : ids) {
      data.addObject()
          .put("id", id)
          .put("object", "model")
          .put("created", 0)
          .put("owned_by", id.replaceFirst("/.*", ""));
    }
    return list;
  }

  static ObjectNode problem(ToolError error) {
    ObjectNode document = Json.object();
    document
        .putObject("error")
        .put("message", CredentialRedactor.redact(error.getMessage()))
        .put("type", error.code().httpStatus() < 500 ? "invalid_request_error" : "api_error")
        .put(
            "code",
            RequestFailure.of(error).overflow()
                ? "context_length_exceeded"
                : JsonShape.nameOf(error.code()));
    return document;
  }
}
