package dev.selvedge.mcp.protocol;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The requests being answered, so that a later message can cancel one or reply to its question. */
public final class InFlightRequests {
  private static final Duration TIME_TO_ANSWER = Duration.ofMinutes(10);

  private final Set<Flight> inFlight = ConcurrentHashMap.newKeySet();
  private volatile boolean deaf;

  /** Registers a request; {@code client} takes what is sent ahead of its response. */
  public Flight begin(String connection, JsonNode id, Consumer<JsonNode> client) {
    Flight flight = new Flight(connection, id, client);
    inFlight.add(flight);
    return flight;
  }

  /** Takes a notification or a response. One that concerns no request in flight is dropped. */
  public void receive(String connection, JsonNode message) {
    boolean cancels = JsonRpcMessages.methodOf(message).equals("notifications/cancelled");
    for (Flight flight : inFlight) {
      if (!flight.connection.equals(connection)) {
        continue;
      }
      if (cancels && flight.id.equals(message.path("params").path("requestId"))) {
        flight.cancel();
      } else if (!message.has("method")) {
        Optional.ofNullable(flight.questions.get(message.path("id").asString("")))
            .ifPresent(question -> question.complete(message.path("result")));
      }
    }
  }

  /** Gives up on every question, now and later, because the client can no longer reply. */
  public void stopListening() {
    deaf = true;
    inFlight.forEach(Flight::dropQuestions);
  }

  /** One request, from its arrival until it is closed. */
  public final class Flight implements AutoCloseable {
    private final String connection;
    private final JsonNode id;
    private final Consumer<JsonNode> client;
    private final Map<String, CompletableFuture<JsonNode>> questions = new ConcurrentHashMap<>();
    private volatile boolean cancelled;

    private Flight(String connection, JsonNode id, Consumer<JsonNode> client) {
      this.connection = connection;
      this.id = id;
      this.client = client;
    }

    public boolean isCancelled() {
      return cancelled;
    }

    /** Handlers are told, never interrupted: an interrupt closes files that other calls share. */
    public void cancel() {
      cancelled = true;
      dropQuestions();
    }

    void send(JsonNode message) {
      if (!cancelled) {
        client.accept(message);
      }
    }

    /** Sends the client a request and waits. The result is missing if it fails or never comes. */
    JsonNode ask(String method, ObjectNode params) {
      return ask(method, params, TIME_TO_ANSWER);
    }

    JsonNode ask(String method, ObjectNode params, Duration timeout) {
      String questionId = UUID.randomUUID().toString();
      CompletableFuture<JsonNode> reply = new CompletableFuture<>();
      questions.put(questionId, reply);
      if (deaf || cancelled) {
        return MissingNode.getInstance();
      }
      send(JsonRpcMessages.notification(method, params).put("id", questionId));
      return reply
          .completeOnTimeout(MissingNode.getInstance(), timeout.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    }

    private void dropQuestions() {
      questions.values().forEach(question -> question.complete(MissingNode.getInstance()));
    }

    @Override
    public void close() {
      inFlight.remove(this);
    }
  }
}
