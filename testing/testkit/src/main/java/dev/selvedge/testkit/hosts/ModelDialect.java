package dev.selvedge.testkit.hosts;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads the requests of one provider's API, and writes its streamed replies. */
enum ModelDialect {
  MESSAGES("/messages"),
  RESPONSES("/responses"),
  GENERATE_CONTENT(":streamGenerateContent"),
  CHAT_COMPLETIONS("/chat/completions");

  private static final JsonMapper JSON = JsonMapper.shared();
  private static final String LAST_WORDS = "Done.";

  /**
   * A call as the host knows it.
   *
   * @param namespace empty outside Codex's MCP tools
   * @param arguments an object, or a string for a tool that takes free text
   */
  record HostCall(String namespace, String name, JsonNode arguments) {}

  private final String pathEnd;

  ModelDialect(String pathEnd) {
    this.pathEnd = pathEnd;
  }

  boolean streamsAt(String path) {
    return path.endsWith(pathEnd);
  }

  /** A host's side requests, such as for a title, offer no tools. */
  boolean offersTools(JsonNode request) {
    return request.findValues("tools").stream().anyMatch(tools -> !tools.isEmpty());
  }

  List<String> toolResults(JsonNode request) {
    Stream<JsonNode> results =
        switch (this) {
          case MESSAGES ->
              within(request.path("messages"), "content")
                  .filter(block -> block.has("tool_use_id"))
                  .map(block -> block.path("content"));
          case RESPONSES ->
              request
                  .path("input")
                  .valueStream()
                  .filter(item -> item.path("type").asString("").endsWith("call_output"))
                  .map(item -> item.path("output"));
          case GENERATE_CONTENT ->
              within(request.path("contents"), "parts")
                  .filter(part -> part.has("functionResponse"))
                  .map(part -> part.at("/functionResponse/response"))
                  .map(response -> response.has("output") ? response.get("output") : response);
          case CHAT_COMPLETIONS ->
              request
                  .path("messages")
                  .valueStream()
                  .filter(message -> message.has("tool_call_id"))
                  .map(message -> message.path("content"));
        };
    return results.map(ModelDialect::text).toList();
  }

  /** The events of a reply that makes this call or, without one, ends the turn. */
  String stream(Optional<HostCall> call, String id) {
    return switch (this) {
      case MESSAGES -> messages(call, id);
      case RESPONSES -> responses(call, id);
      case GENERATE_CONTENT -> generateContent(call);
      case CHAT_COMPLETIONS -> chatCompletions(call, id);
    };
  }

  private static String messages(Optional<HostCall> call, String id) {
    ObjectNode block = JSON.createObjectNode();
    ObjectNode delta = JSON.createObjectNode();
    if (call.isPresent()) {
      block.put("type", "tool_use").put("id", "toolu_" + id).put("name", call.get().name());
      block.putObject("input");
      delta.put("type", "input_json_delta").put("partial_json", call.get().arguments().toString());
    } else {
      block.put("type", "text").put("text", "");
      delta.put("type", "text_delta").put("text", LAST_WORDS);
    }
    return typedEvents(
        """
        {"type":"message_start","message":{"id":"msg_%s","type":"message","role":"assistant",\
        "model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}
        {"type":"content_block_start","index":0,"content_block":%s}
        {"type":"content_block_delta","index":0,"delta":%s}
        {"type":"content_block_stop","index":0}
        {"type":"message_delta","delta":{"stop_reason":"%s"},"usage":{"output_tokens":1}}
        {"type":"message_stop"}
        """
            .formatted(id, block, delta, call.isPresent() ? "tool_use" : "end_turn"));
  }

  private static String responses(Optional<HostCall> call, String id) {
    ObjectNode item = JSON.createObjectNode();
    if (call.isEmpty()) {
      item.put("type", "message").put("role", "assistant");
      item.putArray("content").addObject().put("type", "output_text").put("text", LAST_WORDS);
    } else {
      JsonNode arguments = call.get().arguments();
      item.put("call_id", "call_" + id).put("name", call.get().name());
      if (arguments.isString()) {
        item.put("type", "custom_tool_call").set("input", arguments);
      } else {
        item.put("type", "function_call").put("arguments", arguments.toString());
      }
      if (!call.get().namespace().isEmpty()) {
        item.put("namespace", call.get().namespace());
      }
    }
    return typedEvents(
        """
        {"type":"response.created","response":{"id":"resp_%s"}}
        {"type":"response.output_item.done","output_index":0,"item":%s}
        {"type":"response.completed","response":{"id":"resp_%s",\
        "usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}
        """
            .formatted(id, item, id));
  }

  private static String generateContent(Optional<HostCall> call) {
    ObjectNode part = JSON.createObjectNode();
    call.ifPresentOrElse(
        made ->
            part.putObject("functionCall").put("name", made.name()).set("args", made.arguments()),
        () -> part.put("text", LAST_WORDS));
    return """
    data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],\
    "usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}

    """
        .formatted(part);
  }

  private static String chatCompletions(Optional<HostCall> call, String id) {
    ObjectNode delta = JSON.createObjectNode().put("role", "assistant");
    call.ifPresentOrElse(
        made ->
            delta
                .putArray("tool_calls")
                .addObject()
                .put("index", 0)
                .put("id", "call_" + id)
                .put("type", "function")
                .putObject("function")
                .put("name", made.name())
                .put("arguments", made.arguments().toString()),
        () -> delta.put("content", LAST_WORDS));
    return """
    data: {"id":"%s","choices":[{"index":0,"delta":%s,"finish_reason":"%s"}]}

    data: [DONE]

    """
        .formatted(id, delta, call.isPresent() ? "tool_calls" : "stop");
  }

  private static String typedEvents(String lines) {
    return lines
        .lines()
        .map(line -> "event: " + JSON.readTree(line).path("type").asString() + "\ndata: " + line)
        .collect(joining("\n\n", "", "\n\n"));
  }

  private static Stream<JsonNode> within(JsonNode messages, String field) {
    return messages.valueStream().flatMap(message -> message.path(field).valueStream());
  }

  private static String text(JsonNode content) {
    if (content.isArray()) {
      return content.valueStream().map(ModelDialect::text).collect(joining("\n"));
    }
    return content.isString()
        ? content.asString()
        : content.path("text").asStringOpt().orElseGet(content::toString);
  }
}
