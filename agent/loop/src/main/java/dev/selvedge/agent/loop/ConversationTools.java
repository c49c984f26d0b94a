package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The tools with which a model runs its own conversation: its plan, its questions, its tools. */
public final class ConversationTools {
  public static final String CLARIFY = "clarify";
  public static final String TODO = "todo";

  /** How far a step has come. */
  public enum Status {
    PENDING,
    IN_PROGRESS,
    COMPLETED
  }

  /** One step of a plan. */
  public record Item(
      @Doc("What is to be done") @Range(max = 500) String content,
      @Doc("How far it has come") Status status,
      @Doc("A name for it, if you want one") @Nullable String id) {}

  record Change(
      @Doc("The whole list, which replaces the last; leave it out to read that") @Range(max = 100)
          @Nullable List<Item> todos) {}

  /** The to-do list. */
  public record Plan(@Doc("The list as it stands") @Untrusted List<Item> todos) {}

  record Question(
      @Doc("One question, which can be understood alone") @Range(min = 1, max = 2_000)
          String question,
      @Doc("Likely answers; the user may give another") @Range(max = 9) List<String> choices) {}

  record Reply(@Doc("What the user answered; absent if they did not") @Nullable String answer) {}

  record Search(
      @Doc("What you want to do, in a few words") @Range(min = 1, max = 500) String query) {}

  record Match(@Doc("The tool") String name, @Doc("What it does") @Untrusted String description) {}

  record Matches(
      @Doc("The best matches, which can be called from now on") List<Match> tools,
      @Doc("How their toolsets are meant to be used") String instructions) {}

  private final Conversations conversations;

  public ConversationTools(Conversations conversations) {
    this.conversations = conversations;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(TODO, Change.class, Plan.class)
            .kind(Tool.Kind.THINK)
            .description(
                "Keeps your to-do list, which the user sees. Use it for work of three steps or"
                    + " more, and update it as you go.")
            .text(
                plan ->
                    plan.todos().isEmpty()
                        ? "The list is empty."
                        : plan.todos().stream().map(ConversationTools::line).collect(joining("\n")))
            .handler(this::plan),
        declare(CLARIFY, Question.class, Reply.class)
            .traits(Trait.MAIN_AGENT_ONLY)
            .description(
                "Asks the user a question and waits. Use it only when you cannot find the answer"
                    + " and a wrong guess would be costly.")
            .text(
                reply ->
                    requireNonNullElse(
                        reply.answer(),
                        "The user gave no answer. Choose what is safest, and say what you"
                            + " assumed."))
            .handler(ConversationTools::clarify),
        declare("find_tools", Search.class, Matches.class)
            .kind(Tool.Kind.SEARCH)
            .description(
                "Finds tools that are not listed, and makes them callable: for skills' files and"
                    + " ratings, web APIs, self-hosted applications, market research, plugins and"
                    + " MCP servers.")
            .handler(this::find));
  }

  private static <I, O> Tool.Builder<I, O> declare(String name, Class<I> input, Class<O> output) {
    return Tool.named(name, input, output)
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.LOCAL_ONLY, Trait.UNRECORDED);
  }

  private Plan plan(Change change, Call call) {
    Conversation conversation = conversations.of(call);
    if (change.todos() != null) {
      conversation.keepTodo(change.todos());
    }
    return new Plan(conversation.todo());
  }

  private static String line(Item item) {
    return switch (item.status()) {
          case PENDING -> "[ ] ";
          case IN_PROGRESS -> "[>] ";
          case COMPLETED -> "[x] ";
        }
        + item.content();
  }

  private static Reply clarify(Question asked, Call call) {
    ObjectNode form = Json.object().put("type", "object");
    form.putObject("properties")
        .putObject("answer")
        .put("type", "string")
        .set("examples", Json.tree(asked.choices()));
    return new Reply(
        call.person()
            .ask(CLARIFY, asked.question(), form)
            .map(values -> values.path("answer").asString(""))
            .filter(answer -> !answer.isBlank())
            .orElse(null));
  }

  private Matches find(Search search, Call call) {
    AvailableTools toolbox = conversations.of(call).toolbox();
    Set<String> known = toolbox.listed().stream().map(RegisteredTool::toolset).collect(toSet());
    List<RegisteredTool> found = toolbox.search(search.query(), 6);
    found.forEach(listing -> toolbox.keepListed(listing.tool().name()));
    return new Matches(
        found.stream()
            .map(
                listing ->
                    new Match(
                        listing.tool().name(), Texts.shorten(listing.tool().description(), 200)))
            .toList(),
        toolbox.instructions(found.stream().filter(listing -> !known.contains(listing.toolset()))));
  }
}
