package dev.selvedge.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.agent.model.ModelSettings.Effort;
import dev.selvedge.formats.json.Json;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Google's generateContent API. */
final class GeminiDialect extends Dialect {
  /** What Google documents for a call that its model did not make, and so did not sign. */
  private static final String UNSIGNED = "skip_thought_signature_validator";

  private static final Pattern FILTERED =
      Pattern.compile(".*(SAFETY|RECITATION|PROHIBITED_CONTENT)|BLOCKLIST|SPII|LANGUAGE");

  /** The calls whose id came from the provider, which then wants it in the result. */
  private final Set<String> givenIds = new HashSet<>();

  GeminiDialect(Model model, ModelRequest prompt, ReplyBuilder reply) {
    super(model, prompt, reply);
  }

  @Override
  String path() {
    return "/models/"
        + URLEncoder.encode(model.name().replaceFirst("^models/", ""), UTF_8)
        + ":streamGenerateContent?alt=sse";
  }

  @Override
  ObjectNode body() {
    ObjectNode body = Json.object();
    if (!prompt.system().isBlank()) {
      body.putObject("systemInstruction")
          .putArray("parts")
          .addObject()
          .put("text", prompt.system());
    }
    body.set("contents", contents());
    if (!prompt.tools().isEmpty()) {
      ArrayNode declarations = body.putArray("tools").addObject().putArray("functionDeclarations");
      prompt.tools().forEach(tool -> declarations.add(declare(tool, "parametersJsonSchema")));
    }
    if (forcesCall()) {
      body.putObject("toolConfig").putObject("functionCallingConfig").put("mode", "ANY");
    }
    ObjectNode config = body.putObject("generationConfig");
    maxTokens().ifPresent(tokens -> config.put("maxOutputTokens", tokens));
    putTemperature(config);
    Effort effort = effort();
    if (effort != Effort.DEFAULT) {
      ObjectNode thinking = config.putObject("thinkingConfig").put("includeThoughts", true);
      if (thinksOnBudget() || effort == Effort.NONE) {
        thinking.put("thinkingBudget", thinkingBudget());
      } else {
        thinking.put(
            "thinkingLevel", (effort.compareTo(Effort.HIGH) > 0 ? Effort.HIGH : effort).name());
      }
    }
    return body;
  }

  /** All the results of one reply's calls go in one content, with nothing else. */
  private ArrayNode contents() {
    ArrayNode contents = Json.array();
    ArrayNode results = null;
    ArrayNode images = null;
    for (Message message : prompt.messages()) {
      if (!(message instanceof Message.ToolResult result)) {
        results = null;
        images = null;
        if (message instanceof Message.Assistant said) {
          addAssistant(parts(contents, "model"), said);
        } else {
          addImages(
              parts(contents, "user").add(Json.object().put("text", textOf(message))), message);
        }
        continue;
      }
      results = results == null ? parts(contents, "user") : results;
      ObjectNode response =
          results.addObject().putObject("functionResponse").put("name", result.tool());
      response.putObject("response").put(result.failed() ? "error" : "output", textOf(result));
      if (givenIds.contains(result.callId())) {
        response.put("id", result.callId());
      }
      if (!imagesOf(result).isEmpty()) {
        images = images == null ? parts(contents, "user") : images;
        addImages(images, result);
      }
    }
    return contents;
  }

  private static ArrayNode parts(ArrayNode contents, String role) {
    return contents.addObject().put("role", role).putArray("parts");
  }

  private void addImages(ArrayNode parts, Message message) {
    imagesOf(message)
        .forEach(
            image ->
                parts
                    .addObject()
                    .putObject("inlineData")
                    .put("mimeType", image.mimeType())
                    .put("data", image.blob()));
  }

  /** A stored part holds the id and signature of each call in turn, or the text's signature. */
  private void addAssistant(ArrayNode parts, Message.Assistant said) {
    List<JsonNode> stored = partsOf(said);
    if (!said.text().isBlank() || said.calls().isEmpty()) {
      ObjectNode text = parts.addObject().put("text", textOf(said));
      stored.stream()
          .filter(part -> !part.has("id"))
          .forEach(part -> text.set("thoughtSignature", part.path("thoughtSignature")));
    }
    List<JsonNode> ofCalls = stored.stream().filter(part -> part.has("id")).toList();
    for (int i = 0; i < said.calls().size(); i++) {
      Message.ToolCall call = said.calls().get(i);
      JsonNode given = i < ofCalls.size() ? ofCalls.get(i) : Json.object();
      ObjectNode part = parts.addObject();
      ObjectNode written =
          part.putObject("functionCall")
              .put("name", call.tool())
              .set("args", call.argumentsOrNone());
      if (given.path("id").asString("").equals(call.id())) {
        written.put("id", call.id());
        givenIds.add(call.id());
      }
      if (given.has("thoughtSignature") || i == 0) {
        part.put("thoughtSignature", given.path("thoughtSignature").stringValue(UNSIGNED));
      }
    }
  }

  @Override
  void read(JsonNode event) {
    JsonNode candidate = event.at("/candidates/0");
    candidate.at("/content/parts").forEach(this::readPart);
    String reason = candidate.path("finishReason").stringValue("");
    if (event.at("/promptFeedback/blockReason").isString() || FILTERED.matcher(reason).matches()) {
      reply.finish = ModelReply.Finish.CONTENT_FILTER;
    } else if (!reason.isEmpty()) {
      reply.finish =
          switch (reason) {
            case "STOP", "FUNCTION_CALL" -> ModelReply.Finish.STOP;
            case "MAX_TOKENS", "CONTINUATION" -> ModelReply.Finish.LENGTH;
            default -> throw unusable(reason);
          };
    }
    JsonNode usage = event.path("usageMetadata");
    if (usage.has("promptTokenCount")) {
      reply.sent = usage.path("promptTokenCount").asLong(0);
      reply.cached = usage.path("cachedContentTokenCount").asLong(0);
      reply.received =
          usage.path("candidatesTokenCount").asLong(0) + usage.path("thoughtsTokenCount").asLong(0);
    }
  }

  private void readPart(JsonNode part) {
    ObjectNode kept = Json.object();
    part.path("thoughtSignature")
        .stringValueOpt()
        .ifPresent(signature -> kept.put("thoughtSignature", signature));
    JsonNode call = part.path("functionCall");
    if (call.isObject()) {
      kept.put("id", call.path("id").stringValue(""));
      reply
          .call(call.path("id").stringValue(""), call.path("name").stringValue(""))
          .arguments
          .append(call.has("args") ? Json.compact(call.path("args")) : "");
    } else if (part.path("thought").asBoolean(false)) {
      reply.thinking(part.path("text").stringValue(""));
    } else {
      reply.text(part.path("text").stringValue(""));
    }
    if (!kept.isEmpty()) {
      reply.parts.add(kept);
    }
  }
}
