package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Converts between our messages and the library's, in a form that one model's provider accepts. */
final class MessageConverter {
  private static final String SEALED_THOUGHTS = "redacted_thinking";
  private static final Pattern PORTABLE_ID = Pattern.compile("[\\w-]{1,40}");

  private final Model model;

  /** A conversation grows only at its end, so each message is converted once. */
  private Map<Message, ChatMessage> converted = Map.of();

  private List<ModelRequest.ToolSpec> lastTools = List.of();
  private List<ToolSpecification> lastSpecifications = List.of();

  MessageConverter(Model model) {
    this.model = model;
  }

  @SuppressWarnings("IdentityHashMapUsage") // Comparing by value would read every text again.
  synchronized List<ChatMessage> messages(ModelRequest prompt) {
    Map<Message, ChatMessage> known = new IdentityHashMap<>(prompt.messages().size());
    List<ChatMessage> messages = new ArrayList<>();
    if (!prompt.system().isBlank()) {
      messages.add(SystemMessage.from(prompt.system()));
    }
    for (Message message : prompt.messages()) {
      ChatMessage theirs = converted.get(message);
      theirs = theirs == null ? convert(message) : theirs;
      known.put(message, theirs);
      messages.add(theirs);
    }
    converted = known;
    return messages;
  }

  synchronized List<ToolSpecification> tools(List<ModelRequest.ToolSpec> tools) {
    if (!tools.equals(lastTools)) {
      lastSpecifications = tools.stream().map(MessageConverter::specification).toList();
      lastTools = tools;
    }
    return lastSpecifications;
  }

  private static ToolSpecification specification(ModelRequest.ToolSpec tool) {
    JsonObjectSchema.Builder parameters = JsonObjectSchema.builder();
    tool.schema()
        .path("properties")
        .forEachEntry((name, schema) -> parameters.addProperty(name, raw(schema)));
    parameters.required(
        tool.schema().path("required").valueStream().map(JsonNode::asString).toList());
    if (tool.schema().has("$defs")) {
      parameters.definitions(
          tool.schema()
              .path("$defs")
              .propertyStream()
              .collect(Collectors.toMap(Map.Entry::getKey, entry -> raw(entry.getValue()))));
    }
    return ToolSpecification.builder()
        .name(tool.name())
        .description(tool.description())
        .parameters(parameters.build())
        .build();
  }

  private static JsonRawSchema raw(JsonNode schema) {
    return JsonRawSchema.from(schema.isObject() ? Json.compact(schema) : "{}");
  }

  private ChatMessage convert(Message message) {
    String text = message.text().isBlank() ? "(empty)" : message.text();
    return switch (message) {
      case Message.User _ -> UserMessage.from(text);
      case Message.ToolResult result ->
          ToolExecutionResultMessage.builder()
              .id(portable(result.callId()))
              .toolName(result.tool())
              .text(result.failed() ? "Error: " + text : text)
              .isError(result.failed() ? true : null)
              .build();
      case Message.Assistant said -> {
        AiMessage.Builder theirs =
            AiMessage.builder()
                .text(said.text().isBlank() && !said.calls().isEmpty() ? null : text)
                .toolExecutionRequests(said.calls().stream().map(this::request).toList());
        Message.Thought thought = said.thought();
        if (thought != null && thought.model().equals(model.id())) {
          var attributes = new HashMap<String, Object>(thought.signatures());
          if (!thought.sealed().isEmpty()) {
            attributes.put(SEALED_THOUGHTS, thought.sealed());
          }
          theirs.thinking(thought.text().isEmpty() ? null : thought.text()).attributes(attributes);
        }
        yield theirs.build();
      }
    };
  }

  /** Providers refuse a history with arguments that are no JSON, even their own model's. */
  private ToolExecutionRequest request(Message.ToolCall call) {
    return ToolExecutionRequest.builder()
        .id(portable(call.id()))
        .name(call.tool())
        .arguments(Json.compact(call.argumentsOrNone()))
        .build();
  }

  /** An id made by one provider may be refused by the next. */
  private String portable(String id) {
    boolean fits =
        model.provider().name().equals("mistral")
            ? id.matches("[A-Za-z0-9]{9}")
            : PORTABLE_ID.matcher(id).matches();
    return fits ? id : Sha256.of(id).substring(0, 9);
  }

  Message.Assistant assistant(AiMessage theirs) {
    Set<String> ids = new HashSet<>();
    List<Message.ToolCall> calls = new ArrayList<>();
    for (ToolExecutionRequest request : theirs.toolExecutionRequests()) {
      String id =
          request.id() == null || request.id().isBlank() || !ids.add(request.id())
              ? "call_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
              : request.id();
      String tool = requireNonNullElse(request.name(), "").strip().replaceAll("[^\\w-]", "_");
      calls.add(
          new Message.ToolCall(
              id,
              tool.isEmpty() ? "unnamed" : Texts.head(tool, 64),
              requireNonNullElse(request.arguments(), "")));
    }
    return new Message.Assistant(
        requireNonNullElse(theirs.text(), ""), List.copyOf(calls), thought(theirs));
  }

  private Message.@Nullable Thought thought(AiMessage theirs) {
    Map<String, String> signatures = new TreeMap<>();
    List<String> sealed = new ArrayList<>();
    theirs
        .attributes()
        .forEach(
            (name, value) -> {
              if (value instanceof String signature) {
                signatures.put(name, signature);
              } else if (name.equals(SEALED_THOUGHTS) && value instanceof List<?> blocks) {
                blocks.forEach(block -> sealed.add(String.valueOf(block)));
              }
            });
    return theirs.thinking() == null && signatures.isEmpty() && sealed.isEmpty()
        ? null
        : new Message.Thought(
            model.id(), requireNonNullElse(theirs.thinking(), ""), signatures, sealed);
  }
}
