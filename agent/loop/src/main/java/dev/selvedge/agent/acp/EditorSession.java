package dev.selvedge.agent.acp;

import static java.util.stream.Collectors.joining;

import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.PromptCommands;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.agent.loop.UserInput;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.Content;
import dev.selvedge.api.Images;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool.NoInput;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One conversation as an editor holds it. Approvals become its permission requests. */
final class EditorSession implements UserPrompter {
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

  private final EditorConnection editor;
  private final Conversation conversation;
  private final Map<String, String> running = new ConcurrentSkipListMap<>();
  private final Set<String> allowedScopes = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Cancellation> prompt = new AtomicReference<>();

  EditorSession(EditorConnection editor, Function<UserPrompter, Conversation> open) {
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
    Map<String, String> commands = new TreeMap<>(new PromptCommands(conversation).help());
    commands.putAll(conversation.hooks().commands());
    commands.putAll(COMMANDS);
    send(SessionUpdates.commands(commands));
  }

  /** Reserves the session at once, so that a cancellation which follows finds the prompt. */
  Supplier<JsonNode> begin(JsonNode blocks) {
    UserInput input = new UserInput(text(blocks)).with(images(blocks));
    Cancellation cancellation = new Cancellation();
    if (!prompt.compareAndSet(null, cancellation)) {
      throw ToolError.conflict("A prompt is still running in this session. Cancel it first.");
    }
    return () -> {
      try {
        return Json.object().put("stopReason", answer(input, cancellation));
      } finally {
        prompt.set(null);
      }
    };
  }

  void cancel() {
    Optional.ofNullable(prompt.get()).ifPresent(Cancellation::cancel);
    conversation.cancel();
  }

  private String answer(UserInput input, Cancellation cancellation) {
    String text = input.typed();
    Optional<String> commanded =
        text.startsWith("/") ? command(text.substring(1).strip(), cancellation) : Optional.empty();
    if (commanded.isPresent()) {
      send(SessionUpdates.aside(commanded.get()));
      return "end_turn";
    }
    String[] words = (text + " ").split("\\s", 2);
    UserInput expanded =
        words[0].matches("/[\\w:-]+")
            ? new PromptCommands(conversation)
                .expand(words[0].substring(1), words[1].strip(), this::relay, cancellation)
                .map(made -> made.with(input.images()))
                .orElse(input)
            : input;
    TurnOutcome.Stop stop = conversation.say(expanded, this::relay, cancellation).stop();
    if (stop == TurnOutcome.Stop.MAX_SPEND || stop == TurnOutcome.Stop.NO_ANSWER) {
      send(SessionUpdates.aside(stop.explanation()));
    }
    return switch (stop) {
      case MAX_ITERATIONS, MAX_SPEND -> "max_turn_requests";
      case NO_ANSWER -> "end_turn";
      case END_TURN, MAX_TOKENS, REFUSAL, CANCELLED -> JsonShape.nameOf(stop);
    };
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

  private void relay(TurnEvent event) {
    if (event instanceof TurnEvent.ToolStart start) {
      running.put(start.id(), start.tool());
    } else if (event instanceof TurnEvent.ToolEnd end) {
      running.remove(end.id());
    }
    SessionUpdates.of(event, conversation.agent()).forEach(this::send);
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
                  case "image" -> "[An image is attached.]";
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
                          + CredentialRedactor.redact(
                              block.at("/resource/text").asString("(not text)"))
                          + "\n</file>";
                  default ->
                      throw ToolError.invalid(
                          "This agent takes text, files and images, not sound.");
                })
        .collect(joining("\n"));
  }

  private static List<Content> images(JsonNode blocks) {
    ToolError unreadable =
        ToolError.invalid("An image must be a PNG, JPEG, GIF or WebP, in base64.");
    try {
      return blocks
          .valueStream()
          .filter(block -> block.path("type").asString("").equals("image"))
          .map(
              block ->
                  Images.of(
                          Base64.getDecoder().decode(block.path("data").asString("")), "The image")
                      .orElseThrow(() -> unreadable))
          .toList();
    } catch (IllegalArgumentException _) {
      throw unreadable;
    }
  }

  void useMode(String name) {
    conversation.useMode(ConversationOptions.modeNamed(name));
    allowedScopes.clear();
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
  public UserPrompter.Answer confirm(String question) {
    return confirm(question, "");
  }

  @Override
  public UserPrompter.Answer confirm(String question, String scope) {
    if (allowedScopes.contains(scope)) {
      return UserPrompter.Answer.YES;
    }
    Cancellation cancellation = prompt.get();
    if (cancellation == null) {
      return UserPrompter.Answer.NO;
    }
    ObjectNode params = Json.object().put("sessionId", conversation.id());
    params
        .putObject("toolCall")
        .put("toolCallId", running.keySet().stream().findFirst().orElse("approval"))
        .put("title", Texts.shorten(ControlCodes.oneLine(question), 300))
        .set("content", SessionUpdates.content(question));
    ArrayNode options = params.putArray("options");
    options.addObject().put("optionId", "allow").put("name", "Allow").put("kind", "allow_once");
    options.addObject().put("optionId", "reject").put("name", "Reject").put("kind", "reject_once");
    if (!scope.isEmpty()) {
      options
          .addObject()
          .put("optionId", "always")
          .put("name", "Allow " + scope)
          .put("kind", "allow_always");
    }
    JsonNode outcome =
        editor.ask("session/request_permission", params, cancellation).path("outcome");
    String chosen =
        outcome.path("outcome").asString("").equals("selected")
            ? outcome.path("optionId").asString("")
            : "";
    if (chosen.equals("always") && !scope.isEmpty()) {
      allowedScopes.add(scope);
    }
    return chosen.equals("allow") || allowedScopes.contains(scope)
        ? UserPrompter.Answer.YES
        : UserPrompter.Answer.NO;
  }
}
