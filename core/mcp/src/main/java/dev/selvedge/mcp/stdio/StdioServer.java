package dev.selvedge.mcp.stdio;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Lazy;
import dev.selvedge.formats.file.Heap;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Unguessable;
import dev.selvedge.formats.text.Units;
import dev.selvedge.mcp.offer.Methods;
import dev.selvedge.mcp.offer.ResultForm;
import dev.selvedge.mcp.protocol.Flights;
import dev.selvedge.mcp.protocol.HandshakeEra;
import dev.selvedge.mcp.protocol.ModernEra;
import dev.selvedge.mcp.protocol.Wire;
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

  private final Pipe pipe;
  private final Caller caller;
  private final @Nullable ResultForm chosenForm;
  private final HandshakeEra handshake;
  private final Lazy<ModernEra> modern;
  private final Flights flights = new Flights();
  private HandshakeEra.Terms terms = HandshakeEra.Terms.NONE;

  /** {@code chosenForm} is the user's choice; without one the client's name decides. */
  public StdioServer(Pipe pipe, Methods methods, Caller caller, @Nullable ResultForm chosenForm) {
    this.chosenForm = chosenForm;
    this.pipe = pipe;
    this.caller = caller;
    this.handshake = new HandshakeEra(methods, true);
    this.modern = new Lazy<>(() -> new ModernEra(methods, Unguessable.bytes(32)));
  }

  public void run() {
    try (ExecutorService calls =
        Executors.newFixedThreadPool(
            CALLS_AT_ONCE, Thread.ofPlatform().name("mcp-call-", 1).factory())) {
      try {
        for (Pipe.Line line = pipe.take(); line.bytes.length > 0; line = pipe.take()) {
          receive(line, calls);
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      } finally {
        flights.stopListening();
      }
    }
  }

  private void receive(Pipe.Line line, ExecutorService calls) {
    JsonNode message;
    try {
      if (line.bytes.length > Pipe.MAX_LINE) {
        throw new McpException(
            ErrorCodes.INVALID_REQUEST,
            "A message may be " + Units.bytes(Pipe.MAX_LINE) + " long at most.");
      }
      message = Wire.parse(line.bytes);
    } catch (McpException e) {
      send(Wire.error(NullNode.instance, e));
      return;
    } catch (OutOfMemoryError _) {
      String why = "The message is too large for Java's memory. " + Heap.ADVICE;
      send(Wire.error(NullNode.instance, new McpException(ErrorCodes.INVALID_REQUEST, why)));
      return;
    }
    if (message.isArray() && !message.isEmpty()) {
      List<Supplier<Optional<ObjectNode>>> batch = new ArrayList<>();
      message.forEach(part -> batch.add(admit(part)));
      calls.execute(() -> answerBatch(batch));
      return;
    }
    Supplier<Optional<ObjectNode>> work = admit(message);
    OpeningRequest opening = line.opening;
    if (opening != null) {
      work.get().ifPresent(response -> open(opening, response, line.answered));
    } else if (Wire.methodOf(message).equals("ping")) {
      work.get().ifPresent(this::send);
    } else {
      calls.execute(() -> work.get().ifPresent(this::send));
    }
  }

  /** Does at once what must keep its order among messages, and returns the rest of the work. */
  private Supplier<Optional<ObjectNode>> admit(JsonNode message) {
    Optional<ObjectNode> refusal = Wire.refusalOf(message);
    if (refusal.isPresent()) {
      return () -> refusal;
    }
    if (!Wire.isRequest(message)) {
      flights.receive(caller.connection(), message);
      terms.roots().receive(message);
      return Optional::empty;
    }
    if (Wire.methodOf(message).equals("initialize")) {
      terms = HandshakeEra.Terms.of(message);
    }
    terms = terms.with(ResultForm.forSenderOf(message).orElse(terms.form()));
    HandshakeEra.Terms agreed = chosenForm == null ? terms : terms.with(chosenForm);
    Flights.Flight flight = flights.begin(caller.connection(), message.path("id"), this::send);
    return () -> {
      try (flight) {
        return flight.isCancelled()
            ? Optional.empty()
            : Optional.of(answer(message, agreed, flight)).filter(_ -> !flight.isCancelled());
      }
    };
  }

  private ObjectNode answer(JsonNode request, HandshakeEra.Terms agreed, Flights.Flight flight) {
    try {
      return Wire.isModern(request)
          ? modern.get().answer(request, caller, agreed.form(), flight)
          : handshake.answer(request, caller, agreed, flight);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      LoggerFactory.getLogger(StdioServer.class).error("{} failed", Wire.methodOf(request), e);
      return Wire.error(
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

  private void open(OpeningRequest opening, ObjectNode response, boolean answered) {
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
      send(Wire.notification("notifications/" + list + "/list_changed", Json.object()));
    }
  }

  private void send(JsonNode message) {
    pipe.send(Wire.bytes(message));
  }
}
