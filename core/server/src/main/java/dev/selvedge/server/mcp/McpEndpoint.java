package dev.selvedge.server.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.mcp.methods.ToolResultFormat;
import dev.selvedge.mcp.protocol.HandshakeProtocol;
import dev.selvedge.mcp.protocol.InFlightRequests;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import dev.selvedge.mcp.protocol.Roots;
import dev.selvedge.mcp.protocol.StatelessProtocol;
import dev.selvedge.server.access.ExpiringValueStore;
import dev.selvedge.server.access.TokenGenerator;
import dev.selvedge.server.http.CallerFactory;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.EventStream;
import dev.selvedge.server.http.Exchange;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * Answers MCP's POSTs. 2026-07-28 goes to the SDK's transport. For earlier versions, the session id
 * itself carries the little that a handshake settles, so any replica can answer any request.
 */
public final class McpEndpoint {
  /** The last always asks for a sign-in, even where the catalog is open. */
  public static final List<String> PATHS = List.of("/mcp", "/api/mcp", "/mcp/pro");

  private static final String SESSION = "Mcp-Session-Id";
  private static final String SHOWS_FORMS = "forms-";
  private static final String TEXT_ONLY = "text.";
  private static final int MAX_BATCH = 20;

  private final CallerFactory callers;
  private final PendingReplies replies;
  private final InFlightRequests inFlight = new InFlightRequests();
  private final HandshakeProtocol handshake;
  private final HttpServletMcpTransport modern;

  public McpEndpoint(McpMethods methods, CallerFactory callers, ExpiringValueStore shared) {
    this.callers = callers;
    this.replies = new PendingReplies(shared, inFlight);
    this.handshake = new HandshakeProtocol(methods, false);
    byte[] stateKey = shared.secret("mcp request state", Duration.ofDays(36_500)).getBytes(UTF_8);
    this.modern =
        HttpServletMcpTransport.builder(new StatelessProtocol(methods, stateKey))
            .jsonMapper(JsonRpcMessages.sdkMapper())
            .maxRequestSize(Integer.MAX_VALUE)
            .httpHeaderValidator(_ -> {}) // The perimeter has checked Host and Origin.
            .contextExtractor(request -> ((BufferedRequest) request).context())
            .build();
  }

  public List<Endpoint> endpoints() {
    return PATHS.stream()
        .map(
            path ->
                new Endpoint(
                    "POST",
                    path,
                    Endpoint.Style.MCP,
                    path.equals(PATHS.getLast()) ? Audience.READER : Audience.CATALOG,
                    this::serve))
        .toList();
  }

  /** Ends every wait for a person, so that the server can stop. */
  public void stop() {
    inFlight.stopListening();
  }

  private void serve(Exchange exchange) {
    if (!exchange
        .header("Content-Type")
        .orElse("")
        .toLowerCase(Locale.ROOT)
        .startsWith("application/json")) {
      refuse(
          exchange,
          415,
          new McpException(ErrorCodes.INVALID_REQUEST, "Content-Type must be application/json."));
      return;
    }
    JsonNode message;
    try {
      message = JsonRpcMessages.parse(exchange.body());
    } catch (McpException e) {
      refuse(exchange, 400, e);
      return;
    }
    Caller caller = callers.of(exchange, Surface.MCP);
    boolean newerVersion =
        exchange
            .header("MCP-Protocol-Version")
            .filter(version -> !HandshakeProtocol.VERSIONS.contains(version))
            .isPresent();
    if (JsonRpcMessages.isModern(message)
        || (newerVersion && !JsonRpcMessages.methodOf(message).equals("initialize"))) {
      try {
        McpTransportContext context =
            StatelessProtocol.contextFor(caller, formFor(exchange, message));
        modern.service(new BufferedRequest(exchange, context), exchange.response());
      } catch (IOException | ServletException _) {
        // The client has gone, and there is nobody to tell.
      }
    } else if (message.isArray() && (message.isEmpty() || message.size() > MAX_BATCH)) {
      refuse(
          exchange,
          400,
          new McpException(
              ErrorCodes.INVALID_REQUEST, "A batch holds 1 to " + MAX_BATCH + " messages."));
    } else {
      serveHandshakeEra(exchange, caller, message);
    }
  }

  private void serveHandshakeEra(Exchange exchange, Caller caller, JsonNode message) {
    Optional<? extends JsonNode> refusal =
        message.isArray() ? Optional.empty() : JsonRpcMessages.refusalOf(message);
    if (refusal.isPresent()) {
      exchange.sendJson(400, refusal.get());
      return;
    }
    if (JsonRpcMessages.methodOf(message).equals("initialize")) {
      String forms = HandshakeProtocol.Terms.of(message).showsForms() ? SHOWS_FORMS : "plain-";
      String text = formFor(exchange, message) == ToolResultFormat.TEXT ? TEXT_ONLY : "";
      exchange.with(SESSION, TokenGenerator.name(forms + text));
    }
    EventStream stream =
        new EventStream(
            exchange, exchange.header("Accept").orElse("").contains("text/event-stream"));
    List<JsonNode> responses = new ArrayList<>();
    for (JsonNode part : message.isArray() ? message : List.of(message)) {
      JsonRpcMessages.refusalOf(part)
          .map(JsonNode.class::cast)
          .or(() -> answer(part, exchange, caller, stream))
          .ifPresent(responses::add);
    }
    if (stream.isOpen()) {
      responses.forEach(stream::send);
    } else if (responses.isEmpty()) {
      exchange.send(202);
    } else {
      exchange.sendJson(
          200, message.isArray() ? Json.array().addAll(responses) : responses.getFirst());
    }
  }

  private Optional<JsonNode> answer(
      JsonNode message, Exchange exchange, Caller caller, EventStream stream) {
    String connection = caller.id() + " " + caller.connection();
    if (!JsonRpcMessages.isRequest(message)) {
      replies.receive(connection, message);
      return Optional.empty();
    }
    boolean showsForms =
        stream.isAccepted()
            && exchange.header(SESSION).filter(id -> id.startsWith(SHOWS_FORMS)).isPresent();
    try (PendingReplies.Wait wait = replies.waitOn(connection, stream);
        InFlightRequests.Flight flight =
            inFlight.begin(
                connection,
                message.path("id"),
                early -> {
                  if (JsonRpcMessages.isRequest(early)) {
                    exchange.endTurn();
                    wait.expect(early.path("id").asString());
                  }
                  stream.send(early);
                })) {
      return Optional.of(
          handshake.answer(
              message,
              caller,
              new HandshakeProtocol.Terms(showsForms, formFor(exchange, message), Roots.NONE),
              flight));
    }
  }

  /** Asks the address, then the client's name, then its session id, and last its user agent. */
  private static ToolResultFormat formFor(Exchange exchange, JsonNode message) {
    return switch (exchange.parameter("results").toLowerCase(Locale.ROOT)) {
      case "text" -> ToolResultFormat.TEXT;
      case "structured" -> ToolResultFormat.STRUCTURED;
      case "" ->
          ToolResultFormat.forSenderOf(message)
              .or(
                  () ->
                      exchange
                          .header(SESSION)
                          .map(
                              id ->
                                  id.contains(TEXT_ONLY)
                                      ? ToolResultFormat.TEXT
                                      : ToolResultFormat.STRUCTURED))
              .orElseGet(
                  () -> ToolResultFormat.forClient(exchange.header("User-Agent").orElse("")));
      default -> throw ToolError.invalid("'results' in the address takes text or structured.");
    };
  }

  private static void refuse(Exchange exchange, int status, McpException why) {
    exchange.sendJson(status, JsonRpcMessages.error(NullNode.instance, why));
  }
}
