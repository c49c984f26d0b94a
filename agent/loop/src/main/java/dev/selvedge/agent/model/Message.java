package dev.selvedge.agent.model;

import dev.selvedge.api.Content;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One entry of a conversation, in no provider's dialect. */
public sealed interface Message {
  String text();

  /** About how many tokens a model will count for it. */
  default int tokens() {
    return 4 + text().length() / 4 + 1_500 * images().size();
  }

  default List<Content> images() {
    return List.of();
  }

  /** What the person wrote. */
  record User(String text, List<Content> images) implements Message {
    public User(String text) {
      this(text, List.of());
    }
  }

  /** What the model answered. */
  record Assistant(String text, List<ToolCall> calls, @Nullable Thought thought)
      implements Message {
    private static final String INTERRUPTED = "\n\n[This reply was interrupted here.]";

    /** What had come of a reply when its turn was cancelled. */
    public static Assistant interrupted(String text) {
      return saying(text + INTERRUPTED);
    }

    /** Whether it ends a turn. */
    public boolean isFinal() {
      return calls.isEmpty() && !text.endsWith(INTERRUPTED);
    }

    public static Assistant saying(String text) {
      return new Assistant(text, List.of(), null);
    }

    @Override
    public int tokens() {
      return Message.super.tokens()
          + calls.stream().mapToInt(call -> 8 + call.arguments().length() / 4).sum();
    }
  }

  /** How one of the model's calls ended. */
  record ToolResult(String callId, String tool, String text, boolean failed, List<Content> images)
      implements Message {
    public static ToolResult failure(ToolCall call, String why) {
      return new ToolResult(call.id(), call.tool(), why, true, List.of());
    }
  }

  /** A call that the model asks for, with its arguments as it wrote them, be they JSON or not. */
  record ToolCall(String id, String tool, String arguments) {
    /** Throws a {@link ToolError} that a model can act on if they are no JSON object. */
    public ObjectNode parsedArguments() {
      if (arguments.isBlank()) {
        return Json.object();
      }
      if (Json.parse(arguments, "The text of the arguments") instanceof ObjectNode object) {
        return object;
      }
      throw ToolError.invalid("The arguments must be one JSON object of names and values.");
    }

    /** The arguments, or none where they cannot be read. */
    public ObjectNode argumentsOrNone() {
      try {
        return parsedArguments();
      } catch (ToolError _) {
        return Json.object();
      }
    }
  }

  /**
   * Reasoning, which only the same model takes back.
   *
   * @param parts the reply's signed parts in their order, as the dialect that made them wrote them
   * @param prefix the hash of what was sent before it, where the provider binds it to that
   */
  record Thought(
      String model,
      String text,
      Provider.@Nullable Wire wire,
      List<JsonNode> parts,
      @Nullable String prefix) {}
}
