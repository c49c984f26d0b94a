package dev.selvedge.agent.store;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.Message;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists, searches, exports and deletes stored conversations. */
public final class SessionTools {
  public static final String SEARCH = "session_search";

  record Listed(
      @Doc("How many to list; 20 by default") @Range(min = 1, max = 10_000)
          @Nullable Integer limit) {}

  /** Conversations. */
  public record All(@Doc("The newest first") List<Session> sessions) {}

  record Query(
      @Doc("Words that one message holds")
          @Positional(value = "WORDS", words = true)
          @Range(max = 500)
          String query,
      @Doc("How many conversations; 10 by default") @Range(min = 1, max = 50)
          @Nullable Integer limit) {}

  record Found(@Doc("The best message of each conversation") List<Sessions.Hit> hits) {}

  record Named(@Doc("Its id, or the start of it") @Positional("ID") String id) {}

  record Entry(
      @Doc("user, assistant or tool") String role,
      @Doc("The text") @Untrusted String content,
      @Doc("The calls that an assistant made") @Untrusted List<Call> toolCalls,
      @Doc("The call that a result answers") @Nullable String toolCallId) {}

  record Call(
      @Doc("The call's id") String id,
      @Doc("The tool") String name,
      @Doc("As the model wrote them") String arguments) {}

  record Exported(
      @Doc("The version of this format") int version,
      @Doc("The conversation") Session session,
      @Doc("Every message, compacted ones too") List<Entry> messages) {}

  private final Sessions sessions;

  public SessionTools(Sessions sessions) {
    this.sessions = sessions;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("list_sessions", Listed.class, All.class, Effect.READ)
            .description("Lists the agent's conversations.")
            .command("agent sessions list", "List conversations.", "agent sessions list --limit 50")
            .view(SessionTools::table)
            .handler(
                (input, _) ->
                    new All(sessions.recent(null, requireNonNullElse(input.limit(), 20)))),
        Tool.named(SEARCH, Query.class, Found.class)
            .kind(Tool.Kind.SEARCH)
            .description(
                "Searches earlier conversations with the user for words. Use it when they refer to"
                    + " past work.")
            .effect(Effect.READ)
            .role(Role.OPERATOR)
            .traits(Trait.LOCAL_ONLY)
            .command(
                "agent sessions search",
                "Search conversations.",
                "agent sessions search flaky test")
            .view(SessionTools::excerpts)
            .handler(
                (input, _) ->
                    new Found(
                        sessions.search(input.query(), requireNonNullElse(input.limit(), 10)))),
        Tool.forOwner("export_session", Named.class, Exported.class, Effect.READ)
            .description("Gives a whole conversation, with credentials redacted.")
            .command(
                "agent sessions export",
                "Print a conversation: Markdown as text, or JSON.",
                "agent sessions export 3f9c -o text > talk.md")
            .text(SessionTools::markdown)
            .handler((input, _) -> export(sessions.require(input.id()))),
        Tool.forOwner("delete_session", Named.class, Session.class, Effect.DESTRUCTIVE)
            .description("Deletes a conversation for good.")
            .command(
                "agent sessions delete", "Delete a conversation.", "agent sessions delete 3f9c")
            .text(session -> "Deleted " + session.id() + ": " + session.title())
            .handler(
                (input, _) -> {
                  Session session = sessions.require(input.id());
                  sessions.delete(session.id());
                  return session;
                }));
  }

  private Exported export(Session session) {
    return new Exported(
        1, session, sessions.messages(session.id(), 0).stream().map(SessionTools::entry).toList());
  }

  private static Entry entry(Message message) {
    return switch (message) {
      case Message.User user -> new Entry("user", user.text(), List.of(), null);
      case Message.Assistant said ->
          new Entry(
              "assistant",
              said.text(),
              said.calls().stream()
                  .map(call -> new Call(call.id(), call.tool(), call.arguments()))
                  .toList(),
              null);
      case Message.ToolResult result ->
          new Entry("tool", result.text(), List.of(), result.callId());
    };
  }

  private static String markdown(Exported exported) {
    Session session = exported.session();
    StringBuilder text =
        new StringBuilder(
            "# "
                + session.title()
                + "\n\n"
                + session.id()
                + ", "
                + session.model()
                + ", "
                + session.startedAt()
                + "\n");
    for (Entry entry : exported.messages()) {
      if (entry.role().equals("tool")) {
        text.append('\n').append(entry.content().indent(4));
      } else if (!entry.content().isBlank()) {
        text.append(entry.role().equals("user") ? "\n## You\n\n" : "\n## Agent\n\n")
            .append(entry.content().strip())
            .append('\n');
      }
      entry
          .toolCalls()
          .forEach(
              call ->
                  text.append("\nCalls `")
                      .append(call.name())
                      .append("` with:\n\n")
                      .append(call.arguments().indent(4)));
    }
    return text.toString();
  }

  private static View table(All all) {
    if (all.sessions().isEmpty()) {
      return new View().line("There are no conversations yet.").hint("Start one", "selvedge agent");
    }
    return new View()
        .table(
            List.of("ID", "LAST (UTC)", "MESSAGES", "MODEL", "TITLE"),
            all.sessions(),
            session ->
                List.of(
                    Tone.STRONG.of(session.id()),
                    Tone.PLAIN.of(minute(session.updatedAt())),
                    Tone.PLAIN.of(Units.number(session.messages())),
                    Tone.FAINT.of(session.model()),
                    Tone.PLAIN.of(session.title())))
        .blank()
        .hint("Continue one", "selvedge agent --resume ID");
  }

  private static View excerpts(Found found) {
    View view =
        found.hits().isEmpty()
            ? new View().line("No message holds all of those words.")
            : new View();
    found
        .hits()
        .forEach(
            hit ->
                view.line(
                        Tone.STRONG.of(hit.sessionId()),
                        Tone.FAINT.of("  " + minute(hit.at()) + "  " + hit.title()))
                    .indented(2, Tone.PLAIN.of(hit.excerpt())));
    return view;
  }

  private static String minute(Instant at) {
    return at.toString().substring(0, 16).replace('T', ' ');
  }
}
