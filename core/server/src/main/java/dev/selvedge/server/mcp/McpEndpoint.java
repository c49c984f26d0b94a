package dev.selvedge.server.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.offer.Methods;
import dev.selvedge.mcp.offer.ResultForm;
import dev.selvedge.mcp.protocol.Flights;
import dev.selvedge.mcp.protocol.HandshakeEra;
import dev.selvedge.mcp.protocol.ModernEra;
import dev.selvedge.mcp.protocol.Roots;
import dev.selvedge.mcp.protocol.Wire;
import dev.selvedge.server.access.SharedValues;
import dev.selvedge.server.access.Tokens;
import dev.selvedge.server.http.Callers;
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

  private final Callers callers;
  private final Replies replies;
  private final Flights flights = new Flights();
  private final HandshakeEra handshake;
  private final HttpServletMcpTransport modern;

  public McpEndpoint(Methods methods, Callers callers, SharedValues shared) {
    this.callers = callers;
    this.replies = new Replies(shared, flights);
    this.handshake = new HandshakeEra(methods, false);
    byte[] stateKey = shared.secret("mcp request state", Duration.ofDays(36_500)).getBytes(UTF_8);
    this.modern =
        HttpServletMcpTransport.builder(new ModernEra(methods, stateKey))
            .jsonMapper(Wire.sdkMapper())
            .maxRequestSize(Integer.MAX_VALUE)
            .httpHeaderValidator(_ -> {}) // The perimeter has checked Host and Origin.
            .contextExtractor(request -> ((ReadRequest) request).context())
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
    flights.stopListening();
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
      message = Wire.parse(exchange.body());
    } catch (McpException e) {
      refuse(exchange, 400, e);
      return;
    }
    Caller caller = callers.of(exchange, Surface.MCP);
    boolean newerVersion =
        exchange
            .header("MCP-Protocol-Version")
            .filter(version -> !HandshakeEra.VERSIONS.contains(version))
            .isPresent();
    if (Wire.isModern(message) || (newerVersion && !Wire.methodOf(message).equals("initialize"))) {
      try {
        McpTransportContext context = ModernEra.contextFor(caller, formFor(exchange, message));
        modern.service(new ReadRequest(exchange, context), exchange.response());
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
        message.isArray() ? Optional.empty() : Wire.refusalOf(message);
    if (refusal.isPresent()) {
      exchange.sendJson(400, refusal.get());
      return;
    }
    if (Wire.methodOf(message).equals("initialize")) {
      String forms = HandshakeEra.Terms.of(message).showsForms() ? SHOWS_FORMS : "plain-";
      String text = formFor(exchange, message) == ResultForm.TEXT ? TEXT_ONLY : "";
      exchange.with(SESSION, Tokens.name(forms + text));
    }
    EventStream stream =
        new EventStream(
            exchange, exchange.header("Accept").orElse("").contains("text/event-stream"));
    List<JsonNode> responses = new ArrayList<>();
    for (JsonNode part : message.isArray() ? message : List.of(message)) {
      Wire.refusalOf(part)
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
    if (!Wire.isRequest(message)) {
      replies.receive(connection, message);
      return Optional.empty();
    }
    boolean showsForms =
        stream.isAccepted()
            && exchange.header(SESSION).filter(id -> id.startsWith(SHOWS_FORMS)).isPresent();
    try (Replies.Wait wait = replies.waitOn(connection, stream);
        Flights.Flight flight =
            flights.begin(
                connection,
                message.path("id"),
                early -> {
                  if (Wire.isRequest(early)) {
                    exchange.endTurn();
                    wait.expect(early.path("id").asString());
                  }
                  stream.send(early);
                })) {
      return Optional.of(
          handshake.answer(
              message,
              caller,
              new HandshakeEra.Terms(showsForms, formFor(exchange, message), Roots.NONE),
              flight));
    }
  }

  /** Asks the address, then the client's name, then its session id, and last its user agent. */
  private static ResultForm formFor(Exchange exchange, JsonNode message) {
    return switch (exchange.parameter("results").toLowerCase(Locale.ROOT)) {
      case "text" -> ResultForm.TEXT;
      case "structured" -> ResultForm.STRUCTURED;
      case "" ->
          ResultForm.forSenderOf(message)
              .or(
                  () ->
                      exchange
                          .header(SESSION)
                          .map(
                              id ->
                                  id.contains(TEXT_ONLY) ? ResultForm.TEXT : ResultForm.STRUCTURED))
              .orElseGet(() -> ResultForm.forClient(exchange.header("User-Agent").orElse("")));
      default -> throw ToolError.invalid("'results' in the address takes text or structured.");
    };
  }

  private static void refuse(Exchange exchange, int status, McpException why) {
    exchange.sendJson(status, Wire.error(NullNode.instance, why));
  }
}
