package dev.selvedge.agent.acp;

import static java.util.stream.Collectors.joining;

import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.Event;
import dev.selvedge.agent.loop.Outcome;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.Person;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool.NoInput;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Shape;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Texts;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One conversation as an editor holds it. Approvals become its permission requests. */
final class EditorSession implements Person {
  private static final Map<String, String> COMMANDS =
      Map.of(
          "undo",
          "Undo the file edits of the last turn",
          "compact",
          "Summarize the conversation to make room",
          "model",
          "Show the model, or change it to PROVIDER/MODEL",
          "cost",
          "Show the tokens and cost so far");

  private final Editor editor;
  private final Conversation conversation;
  private final Map<String, String> running = new ConcurrentSkipListMap<>();
  private final AtomicReference<@Nullable Cancellation> prompt = new AtomicReference<>();

  EditorSession(Editor editor, Function<Person, Conversation> open) {
    this.editor = editor;
    this.conversation = open.apply(this);
  }

  Conversation conversation() {
    return conversation;
  }

  void send(ObjectNode update) {
    editor.update(conversation.id(), update);
  }

  void announceCommands() {
    Map<String, String> commands = new TreeMap<>(conversation.companions().commands());
    commands.putAll(COMMANDS);
    send(Updates.commands(commands));
  }

  /** Reserves the session at once, so that a cancellation which follows finds the prompt. */
  Supplier<JsonNode> begin(JsonNode blocks) {
    String text = text(blocks);
    Cancellation cancellation = new Cancellation();
    if (!prompt.compareAndSet(null, cancellation)) {
      throw ToolError.conflict("A prompt is still running in this session. Cancel it first.");
    }
    return () -> {
      try {
        return Json.object().put("stopReason", answer(text, cancellation));
      } finally {
        prompt.set(null);
      }
    };
  }

  void cancel() {
    Optional.ofNullable(prompt.get()).ifPresent(Cancellation::cancel);
    conversation.cancel();
  }

  private String answer(String text, Cancellation cancellation) {
    Optional<String> commanded =
        text.startsWith("/") ? command(text.substring(1).strip(), cancellation) : Optional.empty();
    if (commanded.isPresent()) {
      send(Updates.aside(commanded.get()));
      return "end_turn";
    }
    Outcome.Stop stop = conversation.say(text, this::relay, cancellation).stop();
    if (stop == Outcome.Stop.MAX_SPEND) {
      send(Updates.aside(stop.explanation()));
    }
    return stop == Outcome.Stop.MAX_ITERATIONS || stop == Outcome.Stop.MAX_SPEND
        ? "max_turn_requests"
        : Shape.nameOf(stop);
  }

  private Optional<String> command(String line, Cancellation cancellation) {
    String[] words = (line + " ").split("\\s", 2);
    return switch (words[0]) {
      case "undo" ->
          Optional.of(
              conversation.callAsOwner(WorkspaceTools.UNDO, new NoInput(), Progress.NONE).text());
      case "compact" ->
          Optional.of(
              conversation.compact(this::relay, cancellation) == 0
                  ? "There is nothing to summarize yet."
                  : "Done.");
      case "cost" -> Optional.of(conversation.session().usage().summary());
      case "model" -> {
        if (!words[1].isBlank()) {
          conversation.useModel(words[1]);
        }
        yield Optional.of("The model is " + conversation.model().id() + ".");
      }
      default -> conversation.command(words[0], words[1].strip(), this::relay, cancellation);
    };
  }

  private void relay(Event event) {
    if (event instanceof Event.ToolStart start) {
      running.put(start.id(), start.tool());
    } else if (event instanceof Event.ToolEnd end) {
      running.remove(end.id());
    }
    Updates.of(event, conversation.agent()).forEach(this::send);
  }

  private static String text(JsonNode blocks) {
    if (!blocks.isArray()) {
      throw ToolError.invalid("'prompt' must be a list of content blocks.");
    }
    return blocks
        .valueStream()
        .map(
            block ->
                switch (block.path("type").asString("")) {
                  case "text" -> block.path("text").asString("");
                  case "resource_link" ->
                      "["
                          + block.path("name").asString("")
                          + "]("
                          + block.path("uri").asString("")
                          + ")";
                  case "resource" ->
                      "<file uri=\""
                          + block.at("/resource/uri").asString("")
                          + "\">\n"
                          + Credentials.redact(block.at("/resource/text").asString("(not text)"))
                          + "\n</file>";
                  default ->
                      throw ToolError.invalid(
                          "This agent takes text and files, not images or sound.");
                })
        .collect(joining("\n"));
  }

  /** An editor has no forms, only permission requests. */
  @Override
  public boolean canBeAsked() {
    return false;
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    return Optional.empty();
  }

  @Override
  public Person.Answer confirm(String question) {
    Cancellation cancellation = prompt.get();
    if (cancellation == null) {
      return Person.Answer.NO;
    }
    ObjectNode params = Json.object().put("sessionId", conversation.id());
    params
        .putObject("toolCall")
        .put("toolCallId", running.keySet().stream().findFirst().orElse("approval"))
        .put("title", Texts.shorten(Controls.oneLine(question), 300))
        .set("content", Updates.content(question));
    ArrayNode options = params.putArray("options");
    options.addObject().put("optionId", "allow").put("name", "Allow").put("kind", "allow_once");
    options.addObject().put("optionId", "reject").put("name", "Reject").put("kind", "reject_once");
    JsonNode outcome =
        editor.ask("session/request_permission", params, cancellation).path("outcome");
    return outcome.path("outcome").asString("").equals("selected")
            && outcome.path("optionId").asString("").equals("allow")
        ? Person.Answer.YES
        : Person.Answer.NO;
  }
}
