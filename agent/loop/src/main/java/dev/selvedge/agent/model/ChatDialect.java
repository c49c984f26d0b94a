package dev.selvedge.agent.model;

import dev.selvedge.agent.model.ModelSettings.Effort;
import dev.selvedge.api.Content;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI's Chat Completions, with the ways in which other servers stray from it. */
final class ChatDialect extends Dialect {
  /** Where Google's compatible endpoints put a call's signature, which they want back. */
  private static final String SIGNED_CALL = "extra_content";

  private final String provider = model.provider().name();

  /** These two turn thinking off with a field of their own, and always want it back. */
  private final boolean switchesThinking = provider.equals("deepseek") || provider.equals("zai");

  /** By the server's index, which may be missing or used again. */
  private final Map<Integer, ReplyBuilder.Call> calls = new HashMap<>();

  private final Map<String, ReplyBuilder.Call> callsById = new HashMap<>();
  private boolean refused;

  ChatDialect(Model model, ModelRequest prompt, ReplyBuilder reply) {
    super(model, prompt, reply);
  }

  @Override
  String path() {
    return "/chat/completions";
  }

  @Override
  ObjectNode body() {
    ObjectNode body = Json.object().put("model", model.name()).put("stream", true);
    body.set("messages", messages());
    if (!provider.equals("mistral") && !needs(Workarounds.Kind.NO_STREAM_OPTIONS)) {
      body.putObject("stream_options").put("include_usage", true);
    }
    prompt
        .tools()
        .forEach(
            tool ->
                body.withArrayProperty("tools")
                    .addObject()
                    .put("type", "function")
                    .set("function", declare(tool, "parameters")));
    if (forcesCall()) {
      body.put("tool_choice", "required");
    }
    boolean newer = provider.equals("openai") || needs(Workarounds.Kind.COMPLETION_TOKENS);
    maxTokens()
        .ifPresent(tokens -> body.put(newer ? "max_completion_tokens" : "max_tokens", tokens));
    putTemperature(body);
    Effort effort = needs(Workarounds.Kind.NO_EFFORT) ? Effort.NONE : effort();
    if (switchesThinking
        && model.setting(ModelSettings.EFFORT) == Effort.NONE
        && effort != Effort.DEFAULT) {
      body.putObject("thinking").put("type", "disabled");
    } else if (effort != Effort.DEFAULT) {
      body.put("reasoning_effort", JsonShape.nameOf(effort));
    }
    if (provider.equals("openrouter")
        && model.name().startsWith("anthropic/")
        && model.setting(ModelSettings.CACHING)) {
      body.putObject("cache_control").put("type", "ephemeral");
    }
    return body;
  }

  private ArrayNode messages() {
    ArrayNode messages = Json.array();
    if (!prompt.system().isBlank()) {
      messages.addObject().put("role", "system").put("content", prompt.system());
    }
    // A tool's message holds no image, so those follow the last of one reply's results.
    List<Content> images = new ArrayList<>();
    for (Message message : prompt.messages()) {
      if (!(message instanceof Message.ToolResult)) {
        addImagesOfResults(messages, images);
      }
      switch (message) {
        case Message.User user -> addUser(messages, textOf(user), imagesOf(user));
        case Message.Assistant said -> messages.add(assistant(said));
        case Message.ToolResult result -> {
          messages
              .addObject()
              .put("role", "tool")
              .put("tool_call_id", portable(result.callId()))
              .put("content", textOf(result));
          images.addAll(imagesOf(result));
        }
      }
    }
    addImagesOfResults(messages, images);
    if (provider.equals("mistral")) {
      messages.forEach(ChatDialect::addMistralsDefaults);
    }
    return messages;
  }

  /** Its own SDK always writes these. */
  private static void addMistralsDefaults(JsonNode message) {
    if (message.path("role").asString("").equals("assistant")) {
      message.asObject().put("prefix", false);
      message.path("tool_calls").forEach(call -> call.asObject().put("index", 0));
    }
  }

  private void addImagesOfResults(ArrayNode messages, List<Content> images) {
    if (!images.isEmpty()) {
      addUser(messages, "The images that the tools returned:", images);
      images.clear();
    }
  }

  private void addUser(ArrayNode messages, String text, List<Content> images) {
    if (provider.equals("mistral") && messages.path(messages.size() - 1).has("tool_call_id")) {
      // Mistral refuses a user's message straight after a tool's.
      messages.addObject().put("role", "assistant").put("content", "(no reply)");
    }
    ObjectNode user = messages.addObject().put("role", "user").put("content", text);
    if (!images.isEmpty()) {
      ArrayNode content = user.putArray("content");
      content.addObject().put("type", "text").put("text", text);
      images.forEach(
          image ->
              content
                  .addObject()
                  .put("type", "image_url")
                  .putObject("image_url")
                  .put("url", dataUrl(image)));
    }
  }

  private ObjectNode assistant(Message.Assistant said) {
    ObjectNode message = Json.object().put("role", "assistant");
    String text = said.text().isBlank() && !said.calls().isEmpty() ? "" : textOf(said);
    if (!text.isEmpty()) {
      message.put("content", text);
    }
    // Providers refuse a history with arguments that are no JSON, even their own model's.
    said.calls()
        .forEach(
            call ->
                message
                    .withArrayProperty("tool_calls")
                    .addObject()
                    .put("id", portable(call.id()))
                    .put("type", "function")
                    .putObject("function")
                    .put("name", call.tool())
                    .put("arguments", Json.compact(call.argumentsOrNone())));
    for (JsonNode part : partsOf(said)) {
      if (!part.has(SIGNED_CALL)) {
        message.withArrayProperty("reasoning_details").add(part);
      } else if (message.path("tool_calls").path(part.path("call").asInt(0))
          instanceof ObjectNode call) {
        call.set(SIGNED_CALL, part.path(SIGNED_CALL));
      }
    }
    String thinking = thoughtOf(said).map(Message.Thought::text).orElse("");
    if (switchesThinking || needs(Workarounds.Kind.REASONING_CONTENT)) {
      message.put("reasoning_content", thinking);
    } else if (provider.equals("mistral") && !thinking.isEmpty()) {
      ArrayNode content = message.putArray("content");
      content
          .addObject()
          .put("type", "thinking")
          .putArray("thinking")
          .addObject()
          .put("type", "text")
          .put("text", thinking);
      if (!text.isEmpty()) {
        content.addObject().put("type", "text").put("text", text);
      }
    }
    return message;
  }

  @Override
  void read(JsonNode event) {
    JsonNode choice = event.at("/choices/0");
    JsonNode delta = choice.path(choice.has("delta") ? "delta" : "message");
    reply.thinking(
        delta
            .path(delta.hasNonNull("reasoning_content") ? "reasoning_content" : "reasoning")
            .stringValue(""));
    readContent(delta.path("content"));
    String refusal = delta.path("refusal").stringValue("");
    refused |= !refusal.isEmpty();
    reply.text(refusal);
    delta.path("reasoning_details").forEach(this::readDetail);
    delta.path("tool_calls").forEach(this::readCall);
    readFinish(choice);
    JsonNode usage = event.path("usage");
    if (usage.isObject()) {
      reply.sent = usage.path("prompt_tokens").asLong(0);
      reply.received = usage.path("completion_tokens").asLong(0);
      reply.cached =
          usage
              .at("/prompt_tokens_details/cached_tokens")
              .asLong(usage.path("prompt_cache_hit_tokens").asLong(0));
      reply.stored = usage.at("/prompt_tokens_details/cache_write_tokens").asLong(0);
    }
  }

  /** Mistral's reasoning models send a list of chunks in place of a string. */
  private void readContent(JsonNode content) {
    reply.text(content.stringValue(""));
    for (JsonNode chunk : content) {
      chunk.path("thinking").forEach(inner -> reply.thinking(inner.path("text").stringValue("")));
      reply.text(chunk.path("text").stringValue(""));
    }
  }

  /**
   * OpenRouter sends a block of reasoning in pieces, and its signature holds only for the whole.
   */
  private void readDetail(JsonNode piece) {
    if (!(piece instanceof ObjectNode detail)) {
      return;
    }
    ObjectNode last = reply.parts.isEmpty() ? null : reply.parts.getLast();
    if (last == null
        || detail.has("data")
        || !last.path("type").equals(detail.path("type"))
        || !last.path("index").equals(detail.path("index"))) {
      reply.parts.add(detail);
      return;
    }
    detail.forEachEntry(
        (field, value) -> {
          if (field.equals("text") || field.equals("summary")) {
            append(last, field, value.stringValue(""));
          } else if (!value.asString("").isEmpty()) {
            last.set(field, value);
          }
        });
  }

  private void readCall(JsonNode piece) {
    int index = piece.path("index").asInt(-1);
    String id = piece.path("id").stringValue("");
    ReplyBuilder.Call call = id.isEmpty() ? calls.get(index) : callsById.get(index + " " + id);
    if (call == null) {
      call = reply.call(id, "");
      callsById.put(index + " " + id, call);
    }
    calls.put(index, call);
    if (call.tool.isEmpty()) {
      call.tool = piece.at("/function/name").stringValue("");
    }
    if (piece.path(SIGNED_CALL).isObject()) {
      reply.parts.add(
          Json.object()
              .put("call", reply.positionOf(call))
              .set(SIGNED_CALL, piece.path(SIGNED_CALL)));
    }
    JsonNode arguments = piece.at("/function/arguments");
    call.arguments.append(
        arguments.isObject() ? Json.compact(arguments) : arguments.stringValue(""));
  }

  private void readFinish(JsonNode choice) {
    String reason = choice.path("finish_reason").stringValue("").toLowerCase(Locale.ROOT);
    String original =
        choice.path("native_finish_reason").stringValue(reason).toLowerCase(Locale.ROOT);
    if (reason.isEmpty()) {
      return;
    } else if (original.equals("model_length") || original.contains("context_window")) {
      throw overflowed();
    } else if (reason.matches(".*error|insufficient_.*|abort.*")
        || original.contains("malformed")) {
      throw unusable(original);
    }
    reply.finish =
        refused
                || original.matches("refusal|sensitive|safety")
                || reason.startsWith("content_filter")
            ? ModelReply.Finish.CONTENT_FILTER
            : reason.matches(".*(length|max_tokens).*")
                ? ModelReply.Finish.LENGTH
                : ModelReply.Finish.STOP;
  }
}
