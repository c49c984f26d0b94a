package dev.selvedge.agent.acp;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The other end of the connection: sends it messages, and matches its answers to our requests. */
final class EditorConnection {
  private final PrintStream out;
  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, CompletableFuture<JsonNode>> awaited = new ConcurrentHashMap<>();

  EditorConnection(PrintStream out) {
    this.out = out;
  }

  synchronized void send(JsonNode message) {
    out.writeBytes(JsonRpcMessages.bytes(message));
    out.write('\n');
    out.flush();
  }

  void update(String sessionId, ObjectNode update) {
    send(
        JsonRpcMessages.notification(
            "session/update", Json.object().put("sessionId", sessionId).set("update", update)));
  }

  /** The result, which is missing if the editor answers with an error. */
  JsonNode ask(String method, ObjectNode params, Cancellation cancellation) {
    long id = ids.incrementAndGet();
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    awaited.put(id, answer);
    try {
      send(JsonRpcMessages.notification(method, params).put("id", id));
      cancellation.awaitWinding(answer, Duration.ZERO);
      cancellation.check();
      return answer.join();
    } finally {
      awaited.remove(id);
    }
  }

  void take(JsonNode response) {
    Optional.ofNullable(awaited.get(response.path("id").asLong(0)))
        .ifPresent(answer -> answer.complete(response.path("result")));
  }
}
