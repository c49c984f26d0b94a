package dev.selvedge.agent.proxy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.ModelRequest;
import dev.selvedge.api.Alias;
import dev.selvedge.api.Range;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Chat Completions request, as far as every provider can honour it. */
record CompletionRequest(
    @Range(min = 1) String model,
    @Range(min = 1) List<Entry> messages,
    List<Offered> tools,
    @Nullable JsonNode toolChoice,
    boolean stream,
    @Nullable StreamOptions streamOptions,
    @Alias("max_completion_tokens") @Range(min = 1) @Nullable Integer maxTokens,
    @Range(min = 0, max = 2) @Nullable Double temperature,
    @Range(min = 1, max = 1) @Nullable Integer n,
    @Nullable JsonNode responseFormat) {
  enum Speaker {
    SYSTEM,
    DEVELOPER,
    USER,
    ASSISTANT,
    TOOL
  }

  record Entry(
      Speaker role,
      @Nullable JsonNode content,
      List<Made> toolCalls,
      @Nullable String toolCallId) {}

  record Made(String id, Invoked function) {}

  record Invoked(String name, @Nullable String arguments) {}

  record Offered(Declared function) {}

  record Declared(String name, @Nullable String description, @Nullable ObjectNode parameters) {}

  record StreamOptions(boolean includeUsage) {}

  /** Takes the reasoning that went with each call, which this API has no place for. */
  ModelRequest prompt(Function<String, Message.@Nullable Thought> thoughtOfCall) {
    if (responseFormat != null && !responseFormat.path("type").asString("").equals("text")) {
      throw ToolError.invalid(
          "response_format is not supported here. Ask for JSON in the prompt, or through a tool.");
    }
    StringJoiner system = new StringJoiner("\n\n");
    Map<String, String> toolOfCall = new HashMap<>();
    List<Message> history = new ArrayList<>();
    for (Entry entry : messages) {
      String text = text(entry.content());
      List<Message.ToolCall> calls =
          entry.toolCalls().stream()
              .map(
                  call ->
                      new Message.ToolCall(
                          call.id(),
                          call.function().name(),
                          requireNonNullElse(call.function().arguments(), "")))
              .toList();
      calls.forEach(call -> toolOfCall.put(call.id(), call.tool()));
      switch (entry.role()) {
        case SYSTEM, DEVELOPER -> system.add(text);
        case USER -> history.add(new Message.User(text));
        case ASSISTANT ->
            history.add(
                new Message.Assistant(
                    text,
                    calls,
                    calls.isEmpty() ? null : thoughtOfCall.apply(calls.getFirst().id())));
        case TOOL -> {
          String id = requireNonNullElse(entry.toolCallId(), "");
          String tool = toolOfCall.get(id);
          if (tool == null) {
            throw ToolError.invalid(
                "A tool message answers the call '"
                    + Texts.shorten(id, 60)
                    + "', which no earlier message makes.");
          }
          history.add(new Message.ToolResult(id, tool, text, false, List.of()));
        }
      }
    }
    if (history.isEmpty()) {
      throw ToolError.invalid("'messages' must hold a message from the user.");
    }
    String choice =
        toolChoice == null ? "auto" : toolChoice.isString() ? toolChoice.asString() : "named";
    String named = toolChoice == null ? "" : toolChoice.at("/function/name").asString("");
    List<ModelRequest.ToolSpec> specs =
        tools.stream()
            .map(Offered::function)
            .filter(
                tool -> !choice.equals("none") && (named.isEmpty() || named.equals(tool.name())))
            .map(
                tool ->
                    new ModelRequest.ToolSpec(
                        tool.name(),
                        requireNonNullElse(tool.description(), ""),
                        requireNonNullElse(tool.parameters(), Json.object())))
            .toList();
    return new ModelRequest(
        system.toString(),
        history,
        specs,
        maxTokens,
        temperature,
        !specs.isEmpty() && !choice.equals("auto"));
  }

  private static String text(@Nullable JsonNode content) {
    if (content == null || content.isString()) {
      return content == null ? "" : content.asString();
    }
    if (!content.isArray()
        || content.valueStream().anyMatch(part -> !part.path("text").isString())) {
      throw ToolError.invalid("Only text is supported here, not images, sound or files.");
    }
    return content.valueStream().map(part -> part.path("text").asString()).collect(joining("\n"));
  }
}
