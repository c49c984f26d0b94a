package dev.selvedge.agent.model;

import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one model has refused in its requests, so that the next ones do without it. No catalog knows
 * every model, and a refusal that stayed in the history would end a conversation for good.
 */
final class Workarounds {
  /** Each has the words by which providers refuse the thing, and what the person is told. */
  enum Kind {
    NO_REASONING_REPLAY(
        "thinking`? block|bound to a different|signature|encrypted.content",
        "without its earlier reasoning"),
    NO_IMAGES("image|vision|multimodal", "without the images"),
    // A model that refuses another type of thinking names the adaptive one as the remedy.
    THINKING_BUDGET(
        "^(?!.*thinking.type.(dis|en)abled).*(adaptive|output_config|thinking.?level|effort"
            + " parameter)",
        "with a budget for its thinking"),
    NO_EFFORT(
        "tools.*reasoning.effort|reasoning.effort.*tools",
        "with no reasoning, as it takes tools here only so"),
    NO_FORCED_CALL("tool.choice", "without insisting on a tool call"),
    REASONING_CONTENT("reasoning_content", "with its earlier reasoning"),
    DEFAULT_EFFORT(
        "effort|thinking.?(type|level|budget|config|mode)|support (thinking|reasoning)",
        "with the model's own reasoning effort"),

    NO_TEMPERATURE("temperature", "without model.temperature"),
    NO_STREAM_OPTIONS("stream_options", "without asking for its usage"),
    COMPLETION_TOKENS("max_completion_tokens", "with max_completion_tokens");

    private final Pattern refusal;
    final String remedy;

    Kind(String refusal, String remedy) {
      this.refusal = Pattern.compile(refusal, Pattern.CASE_INSENSITIVE);
      this.remedy = remedy;
    }
  }

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);

  /**
   * Only the reasoning and images that were in a refused request are left out, and no later ones.
   */
  private final Set<Object> leftOut = Collections.newSetFromMap(new IdentityHashMap<>());

  synchronized boolean has(Kind kind) {
    return kinds.contains(kind);
  }

  synchronized boolean leavesOut(Object thoughtOrImage) {
    return leftOut.contains(thoughtOrImage);
  }

  /** Takes up the first workaround that a refusal names and that {@code changesRequest}. */
  synchronized Optional<Kind> learn(
      String refusal, List<Message> messages, BooleanSupplier changesRequest) {
    for (Kind kind : Kind.values()) {
      if (kind.refusal.matcher(refusal).find()) {
        List<Object> more =
            messages.stream()
                .flatMap(message -> affected(kind, message))
                .filter(each -> !leftOut.contains(each))
                .toList();
        boolean isNew = kinds.add(kind);
        leftOut.addAll(more);
        if (changesRequest.getAsBoolean()) {
          return Optional.of(kind);
        }
        more.forEach(leftOut::remove);
        if (isNew) {
          kinds.remove(kind);
        }
      }
    }
    return Optional.empty();
  }

  private static Stream<Object> affected(Kind kind, Message message) {
    if (kind == Kind.NO_REASONING_REPLAY && message instanceof Message.Assistant said) {
      return Stream.ofNullable(said.thought());
    }
    return kind == Kind.NO_IMAGES
        ? message.images().stream().map(Object.class::cast)
        : Stream.empty();
  }
}
