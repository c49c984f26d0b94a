package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.ModelSettings.Effort;
import dev.selvedge.api.Content;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes one request as a provider's API takes it, and reads the events of its reply. */
abstract sealed class Dialect
    permits ChatDialect, ResponsesDialect, AnthropicDialect, GeminiDialect {
  private static final Pattern PORTABLE_ID = Pattern.compile("[\\w-]{1,40}");

  final Model model;
  final ModelRequest prompt;
  final ReplyBuilder reply;

  Dialect(Model model, ModelRequest prompt, ReplyBuilder reply) {
    this.model = model;
    this.prompt = prompt;
    this.reply = reply;
  }

  static Dialect of(Model model, ModelRequest prompt, ReplyBuilder reply) {
    return switch (model.provider().wire()) {
      case CHAT -> new ChatDialect(model, prompt, reply);
      case RESPONSES -> new ResponsesDialect(model, prompt, reply);
      case ANTHROPIC -> new AnthropicDialect(model, prompt, reply);
      case GEMINI -> new GeminiDialect(model, prompt, reply);
    };
  }

  abstract String path();

  abstract ObjectNode body();

  /** Throws a {@link ToolError} for an event that says that the reply has failed. */
  abstract void read(JsonNode event);

  final boolean needs(Workarounds.Kind workaround) {
    return model.workarounds().has(workaround);
  }

  final OptionalInt maxTokens() {
    int tokens = requireNonNullElse(prompt.maxTokens(), model.setting(ModelSettings.MAX_TOKENS));
    return tokens > 0 ? OptionalInt.of(tokens) : OptionalInt.empty();
  }

  final void putTemperature(ObjectNode into) {
    double temperature =
        requireNonNullElse(prompt.temperature(), model.setting(ModelSettings.TEMPERATURE));
    if (temperature >= 0 && !needs(Workarounds.Kind.NO_TEMPERATURE)) {
      into.put("temperature", temperature);
    }
  }

  final boolean forcesCall() {
    return prompt.mustCallTool() && !needs(Workarounds.Kind.NO_FORCED_CALL);
  }

  /** The effort that was chosen, or the nearest that the model is known to have. */
  final Effort effort() {
    Effort chosen = model.setting(ModelSettings.EFFORT);
    if (chosen == Effort.DEFAULT
        || needs(Workarounds.Kind.DEFAULT_EFFORT)
        || Objects.equals(model.info().reasons(), false)) {
      return Effort.DEFAULT;
    }
    List<Effort> scale = List.of(Effort.values());
    return model.info().efforts().stream()
        .filter(each -> each != Effort.NONE || chosen == Effort.NONE)
        .min(Comparator.comparingInt(each -> Math.abs(scale.indexOf(each) - scale.indexOf(chosen))))
        .orElse(chosen);
  }

  /** For an older model, which takes a number of tokens in place of an effort. */
  final boolean thinksOnBudget() {
    return model.info().thinksOnBudget() || needs(Workarounds.Kind.THINKING_BUDGET);
  }

  final int thinkingBudget() {
    return switch (effort()) {
      case DEFAULT, NONE -> 0;
      case MINIMAL -> 1_024;
      case LOW -> 2_048;
      case MEDIUM -> 8_192;
      case HIGH, XHIGH, MAX -> 16_000;
    };
  }

  /** A message's reasoning, if this model can take it back. */
  final Optional<Message.Thought> thoughtOf(Message.Assistant said) {
    return Optional.ofNullable(said.thought())
        .filter(
            thought ->
                thought.model().equals(model.id()) && !model.workarounds().leavesOut(thought));
  }

  final List<JsonNode> partsOf(Message.Assistant said) {
    return thoughtOf(said)
        .filter(thought -> thought.wire() == model.provider().wire())
        .map(Message.Thought::parts)
        .orElse(List.of());
  }

  final List<Content> imagesOf(Message message) {
    return message.images().stream()
        .filter(
            image ->
                !Objects.equals(model.info().images(), false)
                    && !model.workarounds().leavesOut(image))
        .toList();
  }

  /** Never blank, which some providers refuse. */
  final String textOf(Message message) {
    String text = message.text().isBlank() ? "(empty)" : message.text();
    return (message instanceof Message.ToolResult result && result.failed()
            ? "Error: " + text
            : text)
        + (imagesOf(message).size() < message.images().size()
            ? "\n[An image is left out, because this model cannot take it. Tell the user.]"
            : "");
  }

  static String dataUrl(Content image) {
    return "data:" + image.mimeType() + ";base64," + image.blob();
  }

  /** An id made by one provider may be refused by the next. */
  final String portable(String id) {
    boolean fits =
        model.provider().name().equals("mistral")
            ? id.matches("[A-Za-z0-9]{9}")
            : PORTABLE_ID.matcher(id).matches();
    return fits ? id : Sha256.of(id).substring(0, 9);
  }

  /** Providers refuse most other keywords at the top of a tool's schema. */
  static ObjectNode declare(ModelRequest.ToolSpec tool, String schemaField) {
    ObjectNode declared =
        Json.object().put("name", tool.name()).put("description", tool.description());
    ObjectNode schema = declared.putObject(schemaField).put("type", "object");
    schema.putObject("properties");
    for (String keyword : List.of("properties", "required", "$defs", "definitions")) {
      if (!tool.schema().path(keyword).isEmpty()) {
        schema.set(keyword, tool.schema().path(keyword));
      }
    }
    return declared;
  }

  /** Adds to a text field of a part that comes in pieces. */
  static void append(ObjectNode part, String field, String piece) {
    part.put(field, part.path(field).asString("") + piece);
  }

  /** The model's reply cannot be used, and another try may give one that can. */
  final ToolError unusable(String reason) {
    return RequestFailure.broken(
        ErrorCode.UNAVAILABLE,
        model.id()
            + " gave no usable reply ("
            + Texts.shorten(ControlCodes.oneLine(reason), 80)
            + ").",
        "Try again, or with another model.");
  }

  final ToolError overflowed() {
    return RequestFailure.overflowed(
        "The conversation has filled the window of " + model.id() + ".");
  }
}
