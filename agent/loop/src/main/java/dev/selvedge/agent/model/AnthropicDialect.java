package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.ModelSettings.Effort;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Anthropic's Messages API. It binds a thinking block to the system prompt, tools and messages that
 * were sent before it, and refuses the block after any change to those. So each reply keeps a hash
 * of them, and its thinking is sent back only while that still holds.
 */
final class AnthropicDialect extends Dialect {
  /** The API has no default. */
  private static final int REPLY_TOKENS = 32_000;

  private final Map<Integer, ObjectNode> blocks = new HashMap<>();
  private final Map<Integer, ReplyBuilder.Call> calls = new HashMap<>();
  private long uncached;

  AnthropicDialect(Model model, ModelRequest prompt, ReplyBuilder reply) {
    super(model, prompt, reply);
  }

  @Override
  String path() {
    return "/messages";
  }

  @Override
  ObjectNode body() {
    ObjectNode body = Json.object().put("model", model.name()).put("stream", true);
    boolean caching = model.setting(ModelSettings.CACHING);
    if (!prompt.system().isBlank()) {
      ObjectNode system =
          body.putArray("system").addObject().put("type", "text").put("text", prompt.system());
      if (caching) {
        system.putObject("cache_control").put("type", "ephemeral");
      }
    }
    if (caching) {
      body.putObject("cache_control").put("type", "ephemeral");
    }
    prompt
        .tools()
        .forEach(tool -> body.withArrayProperty("tools").add(declare(tool, "input_schema")));
    body.set("messages", messages(Sha256.of(prompt.system() + body.path("tools"))));
    if (forcesCall()) {
      body.putObject("tool_choice").put("type", "any");
    }
    putThinking(body);
    return body;
  }

  private void putThinking(ObjectNode body) {
    Effort effort = effort();
    int budget = thinksOnBudget() && !forcesCall() ? thinkingBudget() : 0;
    int most = requireNonNullElse(model.info().maxOutput(), Integer.MAX_VALUE);
    int tokens =
        Math.min(most, maxTokens().isPresent() ? maxTokens().getAsInt() + budget : REPLY_TOKENS);
    body.put("max_tokens", tokens);
    if (effort == Effort.NONE) {
      body.putObject("thinking").put("type", "disabled");
    } else if (budget > 0) {
      body.putObject("thinking")
          .put("type", "enabled")
          .put("budget_tokens", Math.min(budget, tokens - 1));
      return;
    } else if (effort != Effort.DEFAULT && !thinksOnBudget()) {
      body.putObject("thinking").put("type", "adaptive").put("display", "summarized");
      body.putObject("output_config")
          .put("effort", JsonShape.nameOf(effort == Effort.MINIMAL ? Effort.LOW : effort));
      return;
    }
    putTemperature(body);
  }

  private ArrayNode messages(String start) {
    ArrayNode messages = Json.array();
    String prefix = start;
    for (Message message : prompt.messages()) {
      String role = message instanceof Message.Assistant ? "assistant" : "user";
      ArrayNode content =
          switch (message) {
            case Message.User user -> content(user);
            case Message.Assistant said -> assistant(said, prefix);
            case Message.ToolResult result ->
                Json.array()
                    .add(
                        Json.object()
                            .put("type", "tool_result")
                            .put("tool_use_id", portable(result.callId()))
                            .put("is_error", result.failed())
                            .set("content", content(result)));
          };
      prefix = Sha256.of(prefix + role + Json.compact(content));
      JsonNode last = messages.path(messages.size() - 1);
      if (last.path("role").asString("").equals(role)) {
        last.withArrayProperty("content").addAll(content);
      } else {
        messages.addObject().put("role", role).set("content", content);
      }
    }
    reply.prefix = prefix;
    return messages;
  }

  private ArrayNode content(Message message) {
    ArrayNode content = Json.array();
    content.addObject().put("type", "text").put("text", textOf(message));
    imagesOf(message)
        .forEach(
            image ->
                content
                    .addObject()
                    .put("type", "image")
                    .putObject("source")
                    .put("type", "base64")
                    .put("media_type", image.mimeType())
                    .put("data", image.blob()));
    return content;
  }

  /** Models that think on a budget bind nothing, and need their blocks back in any case. */
  private ArrayNode assistant(Message.Assistant said, String prefix) {
    boolean holds =
        thinksOnBudget()
            || thoughtOf(said).filter(thought -> prefix.equals(thought.prefix())).isPresent();
    List<JsonNode> parts = holds ? partsOf(said) : List.of();
    Iterator<Message.ToolCall> remaining = said.calls().iterator();
    ArrayNode content =
        parts.isEmpty() && (!said.text().isBlank() || !remaining.hasNext())
            ? content(said)
            : Json.array();
    for (JsonNode part : parts) {
      String type = part.path("type").asString("");
      if (type.equals("tool_use") && remaining.hasNext()) {
        content.add(call(remaining.next()));
      } else if (type.equals("redacted_thinking")
          || !part.path(type.equals("thinking") ? "signature" : "text").asString("").isBlank()) {
        content.add(part);
      }
    }
    remaining.forEachRemaining(call -> content.add(call(call)));
    return content;
  }

  private ObjectNode call(Message.ToolCall call) {
    return Json.object()
        .put("type", "tool_use")
        .put("id", portable(call.id()))
        .put("name", call.tool())
        .set("input", call.argumentsOrNone());
  }

  @Override
  void read(JsonNode event) {
    int index = event.path("index").asInt(0);
    switch (event.path("type").asString("")) {
      case "message_start" -> readUsage(event.at("/message/usage"));
      case "content_block_start" -> readStart(index, event.path("content_block"));
      case "content_block_delta" -> readDelta(index, event.path("delta"));
      case "message_delta" -> {
        readUsage(event.path("usage"));
        readStop(event.path("delta"));
      }
      default -> {}
    }
  }

  private void readStart(int index, JsonNode start) {
    String type = start.path("type").asString("");
    ObjectNode block = Json.object().put("type", type);
    switch (type) {
      case "tool_use" ->
          calls.put(
              index,
              reply.call(start.path("id").stringValue(""), start.path("name").stringValue("")));
      case "redacted_thinking" -> block.set("data", start.path("data"));
      case "thinking" -> block.put("thinking", "");
      case "text" -> block.put("text", "");
      default -> {
        return;
      }
    }
    blocks.put(index, block);
    reply.parts.add(block);
    readDelta(index, start);
  }

  private void readDelta(int index, JsonNode delta) {
    ObjectNode block = blocks.getOrDefault(index, Json.object());
    for (String field : List.of("text", "thinking", "signature")) {
      delta.path(field).stringValueOpt().ifPresent(piece -> append(block, field, piece));
    }
    reply.text(delta.path("text").stringValue(""));
    reply.thinking(delta.path("thinking").stringValue(""));
    Optional.ofNullable(calls.get(index))
        .ifPresent(call -> call.arguments.append(delta.path("partial_json").stringValue("")));
  }

  private void readUsage(JsonNode usage) {
    uncached = usage.path("input_tokens").longValue(uncached);
    reply.cached = usage.path("cache_read_input_tokens").longValue(reply.cached);
    reply.stored = usage.path("cache_creation_input_tokens").longValue(reply.stored);
    reply.received = usage.path("output_tokens").longValue(reply.received);
    reply.sent = uncached + reply.cached + reply.stored;
  }

  private void readStop(JsonNode delta) {
    String reason = delta.path("stop_reason").stringValue("");
    reply.finish =
        switch (reason) {
          case "" -> reply.finish;
          case "end_turn", "tool_use", "stop_sequence" -> ModelReply.Finish.STOP;
          case "max_tokens", "pause_turn" -> ModelReply.Finish.LENGTH;
          case "refusal" -> ModelReply.Finish.CONTENT_FILTER;
          case "model_context_window_exceeded" -> throw overflowed();
          default -> throw unusable(reason);
        };
  }
}
