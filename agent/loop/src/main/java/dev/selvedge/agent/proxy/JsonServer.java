package dev.selvedge.agent.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A small HTTP server whose errors have the shape that OpenAI's clients read. */
public final class JsonServer implements AutoCloseable {
  private final HttpServer server;

  public JsonServer(String host, int port, HttpHandler routes) {
    // Otherwise each small piece of a stream may wait for the one before to be acknowledged.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    // Seconds in which a request must arrive whole, and how many may be open meanwhile.
    System.setProperty("sun.net.httpserver.maxReqTime", "60");
    System.setProperty("jdk.httpserver.maxConnections", "10000");
    try {
      server = HttpServer.create(new InetSocketAddress(host, port), 1_024);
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
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            try {
              if (exchange.getRequestURI().getPath().matches("(/v1)?/health")) {
                reply(exchange, 200, Json.object().put("status", "ok"));
              } else {
                routes.handle(exchange);
              }
            } catch (RuntimeException | OutOfMemoryError e) {
              ToolError error = Failures.explain(e);
              reply(exchange, error.code().httpStatus(), problem(error));
            }
          }
        });
    server.start();
  }

  public String url() {
    String host = server.getAddress().getAddress().getHostAddress();
    return "http://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + server.getAddress().getPort();
  }

  public boolean isLoopback() {
    return server.getAddress().getAddress().isLoopbackAddress();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  /** Whoever presents a key. */
  public record Holder(String id, Role role) {}

  /** The holder of the request's key, who must be an operator. */
  public static Holder admit(
      HttpExchange exchange, Function<String, Optional<Holder>> holderOfKey) {
    String header =
        Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    Optional<Holder> holder =
        header.regionMatches(true, 0, "Bearer ", 0, 7)
            ? holderOfKey.apply(header.substring(7))
            : Optional.empty();
    if (holder.isEmpty()) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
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

  public static <T> T body(HttpExchange exchange, Class<T> type) throws IOException {
    return Binder.TOLERANT.bind(
        Json.parse(Texts.read(exchange.getRequestBody(), 16 << 20, "The request"), "The request"),
        type,
        "");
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
        .put("message", Credentials.redact(error.getMessage()))
        .put("type", error.code().httpStatus() < 500 ? "invalid_request_error" : "api_error")
        .put(
            "code",
            Setback.of(error).overflow() ? "context_length_exceeded" : Shape.nameOf(error.code()));
    return document;
  }

  public static void reply(HttpExchange exchange, int status, Object document) throws IOException {
    reply(exchange, status, "application/json", Json.compact(document));
  }

  public static void reply(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
