package dev.selvedge.mcp.stdio;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Lazy;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Units;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.mcp.methods.ToolResultFormat;
import dev.selvedge.mcp.protocol.HandshakeProtocol;
import dev.selvedge.mcp.protocol.InFlightRequests;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import dev.selvedge.mcp.protocol.StatelessProtocol;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Serves one client until its input ends and every request received has its answer. Each request
 * chooses its own era, so a client may probe with one and go on with the other.
 */
public final class StdioServer {
  private static final int CALLS_AT_ONCE = 16;

  private final StdioLines pipe;
  private final Caller caller;
  private final @Nullable ToolResultFormat chosenForm;
  private final HandshakeProtocol handshake;
  private final Lazy<StatelessProtocol> modern;
  private final InFlightRequests inFlight = new InFlightRequests();
  private HandshakeProtocol.Terms terms = HandshakeProtocol.Terms.NONE;

  /** {@code chosenForm} is the user's choice; without one the client's name decides. */
  public StdioServer(
      StdioLines pipe, McpMethods methods, Caller caller, @Nullable ToolResultFormat chosenForm) {
    this.chosenForm = chosenForm;
    this.pipe = pipe;
    this.caller = caller;
    this.handshake = new HandshakeProtocol(methods, true);
    this.modern = new Lazy<>(() -> new StatelessProtocol(methods, RandomTokens.bytes(32)));
  }

  public void run() {
    try (ExecutorService calls =
        Executors.newFixedThreadPool(
            CALLS_AT_ONCE, Thread.ofPlatform().name("mcp-call-", 1).factory())) {
      try {
        for (StdioLines.Line line = pipe.take(); line.bytes.length > 0; line = pipe.take()) {
          receive(line, calls);
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      } finally {
        inFlight.stopListening();
      }
    }
  }

  private void receive(StdioLines.Line line, ExecutorService calls) {
    JsonNode message;
    try {
      if (line.bytes.length > StdioLines.MAX_LINE) {
        throw new McpException(
            ErrorCodes.INVALID_REQUEST,
            "A message may be " + Units.bytes(StdioLines.MAX_LINE) + " long at most.");
      }
      message = JsonRpcMessages.parse(line.bytes);
    } catch (McpException e) {
      send(JsonRpcMessages.error(NullNode.instance, e));
      return;
    } catch (OutOfMemoryError _) {
      String why = "The message is too large for Java's memory. " + HeapLimit.ADVICE;
      send(
          JsonRpcMessages.error(
              NullNode.instance, new McpException(ErrorCodes.INVALID_REQUEST, why)));
      return;
    }
    if (message.isArray() && !message.isEmpty()) {
      List<Supplier<Optional<ObjectNode>>> batch = new ArrayList<>();
      message.forEach(part -> batch.add(admit(part)));
      calls.execute(() -> answerBatch(batch));
      return;
    }
    Supplier<Optional<ObjectNode>> work = admit(message);
    HandshakeRequest opening = line.opening;
    if (opening != null) {
      work.get().ifPresent(response -> open(opening, response, line.answered));
    } else if (JsonRpcMessages.methodOf(message).equals("ping")) {
      work.get().ifPresent(this::send);
    } else {
      calls.execute(() -> work.get().ifPresent(this::send));
    }
  }

  /** Does at once what must keep its order among messages, and returns the rest of the work. */
  private Supplier<Optional<ObjectNode>> admit(JsonNode message) {
    Optional<ObjectNode> refusal = JsonRpcMessages.refusalOf(message);
    if (refusal.isPresent()) {
      return () -> refusal;
    }
    if (!JsonRpcMessages.isRequest(message)) {
      inFlight.receive(caller.connection(), message);
      terms.roots().receive(message);
      return Optional::empty;
    }
    if (JsonRpcMessages.methodOf(message).equals("initialize")) {
      terms = HandshakeProtocol.Terms.of(message);
    }
    terms = terms.with(ToolResultFormat.forSenderOf(message).orElse(terms.form()));
    HandshakeProtocol.Terms agreed = chosenForm == null ? terms : terms.with(chosenForm);
    InFlightRequests.Flight flight =
        inFlight.begin(caller.connection(), message.path("id"), this::send);
    return () -> {
      try (flight) {
        return flight.isCancelled()
            ? Optional.empty()
            : Optional.of(answer(message, agreed, flight)).filter(_ -> !flight.isCancelled());
      }
    };
  }

  private ObjectNode answer(
      JsonNode request, HandshakeProtocol.Terms agreed, InFlightRequests.Flight flight) {
    try {
      return JsonRpcMessages.isModern(request)
          ? modern.get().answer(request, caller, agreed.form(), flight)
          : handshake.answer(request, caller, agreed, flight);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      LoggerFactory.getLogger(StdioServer.class)
          .error("{} failed", JsonRpcMessages.methodOf(request), e);
      return JsonRpcMessages.error(
          request.path("id"), new McpException(ErrorCodes.INTERNAL_ERROR, "Internal error"));
    }
  }

  /** Protocol 2025-03-26 lets a client send several messages as one array. */
  private void answerBatch(List<Supplier<Optional<ObjectNode>>> batch) {
    ArrayNode responses = Json.array();
    batch.forEach(work -> work.get().ifPresent(responses::add));
    if (!responses.isEmpty()) {
      send(responses);
    }
  }

  private void open(HandshakeRequest opening, ObjectNode response, boolean answered) {
    if (!answered) {
      send(response);
    }
    // A request that was too odd for the pipe to read may have named another client.
    boolean changed =
        response.has("result")
            && opening.form() == terms.form()
            && pipe.saved().update(opening.key(), Json.compact(response.get("result")));
    if (answered && changed && opening.method().endsWith("/list") && opening.version().isEmpty()) {
      String list = opening.method().substring(0, opening.method().indexOf('/'));
      send(JsonRpcMessages.notification("notifications/" + list + "/list_changed", Json.object()));
    }
  }

  private void send(JsonNode message) {
    pipe.send(JsonRpcMessages.bytes(message));
  }
}
