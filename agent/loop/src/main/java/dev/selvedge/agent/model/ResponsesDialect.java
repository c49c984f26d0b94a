package dev.selvedge.agent.model;

import static java.util.stream.Collectors.joining;

import dev.selvedge.agent.model.ModelSettings.Effort;
import dev.selvedge.api.Content;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * OpenAI's Responses API. Nothing is stored there, so reasoning travels encrypted in each request.
 */
final class ResponsesDialect extends Dialect {
  private boolean streamedText;
  private boolean refused;

  ResponsesDialect(Model model, ModelRequest prompt, ReplyBuilder reply) {
    super(model, prompt, reply);
  }

  @Override
  String path() {
    return "/responses";
  }

  @Override
  ObjectNode body() {
    ObjectNode body =
        Json.object().put("model", model.name()).put("stream", true).put("store", false);
    if (!prompt.system().isBlank()) {
      body.put("instructions", prompt.system());
    }
    ArrayNode input = body.putArray("input");
    for (Message message : prompt.messages()) {
      switch (message) {
        case Message.User user ->
            input
                .addObject()
                .put("type", "message")
                .put("role", "user")
                .set("content", content(user));
        case Message.Assistant said -> addAssistant(input, said);
        case Message.ToolResult result ->
            input
                .addObject()
                .put("type", "function_call_output")
                .put("call_id", portable(result.callId()))
                .set("output", content(result));
      }
    }
    // Strict is the default here, and would make every optional argument a required one.
    prompt
        .tools()
        .forEach(
            tool ->
                body.withArrayProperty("tools")
                    .add(declare(tool, "parameters").put("type", "function").put("strict", false)));
    if (forcesCall()) {
      body.put("tool_choice", "required");
    }
    maxTokens().ifPresent(tokens -> body.put("max_output_tokens", tokens));
    putTemperature(body);
    if (effort() != Effort.DEFAULT) {
      body.putObject("reasoning").put("effort", JsonShape.nameOf(effort()));
    }
    if (!Objects.equals(model.info().reasons(), false)
        && !needs(Workarounds.Kind.NO_REASONING_REPLAY)) {
      body.putArray("include").add("reasoning.encrypted_content");
    }
    return body;
  }

  private JsonNode content(Message message) {
    List<Content> images = imagesOf(message);
    if (images.isEmpty()) {
      return Json.tree(textOf(message));
    }
    ArrayNode content = Json.array();
    content.addObject().put("type", "input_text").put("text", textOf(message));
    images.forEach(
        image ->
            content
                .addObject()
                .put("type", "input_image")
                .put("detail", "auto")
                .put("image_url", dataUrl(image)));
    return content;
  }

  /** A stored part stands for each call, so that reasoning keeps its place among them. */
  private void addAssistant(ArrayNode input, Message.Assistant said) {
    Iterator<Message.ToolCall> calls = said.calls().iterator();
    List<JsonNode> parts = partsOf(said);
    if (parts.isEmpty() && (!said.text().isBlank() || !calls.hasNext())) {
      input.add(message(textOf(said)));
    }
    for (JsonNode part : parts) {
      if (!part.path("type").asString("").equals("function_call")) {
        input.add(part);
      } else if (calls.hasNext()) {
        input.add(call(calls.next()));
      }
    }
    calls.forEachRemaining(call -> input.add(call(call)));
  }

  private static ObjectNode message(String text) {
    return Json.object().put("type", "message").put("role", "assistant").put("content", text);
  }

  private ObjectNode call(Message.ToolCall call) {
    return Json.object()
        .put("type", "function_call")
        .put("call_id", portable(call.id()))
        .put("name", call.tool())
        .put("arguments", Json.compact(call.argumentsOrNone()));
  }

  @Override
  void read(JsonNode event) {
    switch (event.path("type").asString("")) {
      case "response.output_text.delta", "response.refusal.delta" -> {
        streamedText = true;
        reply.text(event.path("delta").stringValue(""));
      }
      case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
          reply.thinking(event.path("delta").stringValue(""));
      case "response.output_item.done" -> readItem(event.path("item"));
      case "response.completed", "response.incomplete" -> readEnd(event.path("response"));
      case "response.failed" -> reply.finish = ModelReply.Finish.CONTENT_FILTER;
      default -> {}
    }
  }

  /** The one kind of failed response that is read here: a refusal, which is not tried again. */
  static boolean isBlocked(JsonNode event) {
    return event
        .at("/response/error/code")
        .stringValue("")
        .matches("invalid_prompt|(?!image).*_policy.*");
  }

  private void readItem(JsonNode item) {
    switch (item.path("type").asString("")) {
      case "reasoning" -> {
        if (!item.path("encrypted_content").stringValue("").isEmpty()) {
          reply.parts.add(((ObjectNode) item).retain("type", "id", "summary", "encrypted_content"));
        }
      }
      case "function_call" -> {
        reply
            .call(item.path("call_id").stringValue(""), item.path("name").stringValue(""))
            .arguments
            .append(item.path("arguments").stringValue(""));
        reply.parts.add(Json.object().put("type", "function_call"));
      }
      case "message" -> {
        refused |= item.path("content").valueStream().anyMatch(part -> part.has("refusal"));
        String text =
            item.path("content")
                .valueStream()
                .map(part -> part.path(part.has("refusal") ? "refusal" : "text").stringValue(""))
                .collect(joining());
        reply.text(streamedText ? "" : text);
        streamedText = false;
        ObjectNode message = message(text);
        item.path("phase").stringValueOpt().ifPresent(phase -> message.put("phase", phase));
        reply.parts.add(message);
      }
      default -> {}
    }
  }

  private void readEnd(JsonNode response) {
    reply.received = response.at("/usage/output_tokens").asLong(0);
    String reason = response.at("/incomplete_details/reason").stringValue("");
    reply.finish =
        switch (reason) {
          // llama.cpp calls a reply complete even when the limit has cut it.
          case "" ->
              refused
                  ? ModelReply.Finish.CONTENT_FILTER
                  : reply.received >= maxTokens().orElse(Integer.MAX_VALUE)
                      ? ModelReply.Finish.LENGTH
                      : ModelReply.Finish.STOP;
          case "max_output_tokens" -> ModelReply.Finish.LENGTH;
          case "content_filter" -> ModelReply.Finish.CONTENT_FILTER;
          default -> throw unusable(reason);
        };
    reply.sent = response.at("/usage/input_tokens").asLong(0);
    reply.cached = response.at("/usage/input_tokens_details/cached_tokens").asLong(0);
    reply.stored = response.at("/usage/input_tokens_details/cache_write_tokens").asLong(0);
  }
}
