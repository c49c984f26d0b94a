package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.http.client.sse.ServerSentEventContext;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.selvedge.formats.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Brings one reply's events into the form that the library expects, where servers stray from it.
 */
final class StreamNormalizer implements ServerSentEventListener {
  private static final Set<String> CHAT_REASONS =
      Set.of("stop", "length", "tool_calls", "content_filter");

  private final Provider.Wire wire;
  private final ServerSentEventListener library;

  /** The server's index of each call, or none, mapped to the call that it means now. */
  private final Map<Integer, Integer> positions = new HashMap<>();

  private final List<String> ids = new ArrayList<>();

  StreamNormalizer(Provider.Wire wire, ServerSentEventListener library) {
    this.wire = wire;
    this.library = library;
  }

  @Override
  public void onEvent(ServerSentEvent event, ServerSentEventContext context) {
    String data = requireNonNullElse(event.data(), "");
    boolean mayStray =
        data.contains("\"tool_calls\"") || data.contains("\"error\"") || data.contains("\"finish");
    if (wire == Provider.Wire.ANTHROPIC || !mayStray) {
      library.onEvent(event, context);
      return;
    }
    JsonNode chunk = Json.parse(data, "The reply");
    if (chunk.hasNonNull("error")) {
      library.onError(
          new IOException(chunk.at("/error/message").asString(chunk.path("error").toString())));
      return;
    }
    if (chunk.at("/choices/0") instanceof ObjectNode choice) {
      fix(choice);
    }
    if (chunk.at("/candidates/0") instanceof ObjectNode candidate
        && candidate.path("finishReason").asString("").equals("FUNCTION_CALL")) {
      candidate.put("finishReason", "STOP");
    }
    library.onEvent(new ServerSentEvent(event.event(), Json.compact(chunk)), context);
  }

  private void fix(ObjectNode choice) {
    if (choice.has("message") && !choice.has("delta")) {
      choice.set("delta", choice.remove("message"));
    }
    String reason = choice.path("finish_reason").asString("");
    if (!reason.isEmpty() && !CHAT_REASONS.contains(reason)) {
      choice.put(
          "finish_reason",
          reason.equals("error")
              ? null
              : reason.matches("(?i).*(length|max_tokens).*") ? "length" : "stop");
    }
    for (JsonNode call : choice.at("/delta/tool_calls")) {
      int index = call.path("index").asInt(-1);
      String id = call.path("id").asString("");
      if (id.isEmpty() ? !positions.containsKey(index) : !ids.contains(id)) {
        ids.add(id);
        positions.put(index, ids.size() - 1);
      }
      if (call instanceof ObjectNode fragment) {
        fragment.put("index", positions.getOrDefault(index, ids.indexOf(id)));
        if (id.isEmpty()) {
          fragment.remove("id");
        }
      }
    }
  }

  @Override
  public void onError(Throwable failure) {
    library.onError(failure);
  }
}
