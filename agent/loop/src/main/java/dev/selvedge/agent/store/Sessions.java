package dev.selvedge.agent.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores conversations message by message, so that a kill loses at most a reply in flight. */
public final class Sessions {
  private static final int SHORTEST_PREFIX = 4;

  /** What stands in for the messages before {@code firstKept}. */
  public record Summary(String text, int firstKept) {
    public static final Summary NONE = new Summary("", 0);
  }

  /** A message that matches a search. */
  public record Hit(
      @Doc("The conversation") String sessionId,
      @Doc("Its title") @Untrusted String title,
      @Doc("When the message was written") Instant at,
      @Doc("The text around the match") @Untrusted String excerpt,
      @Doc("Higher for a better match") double score) {}

  private enum Speaker {
    USER,
    ASSISTANT,
    TOOL
  }

  private record Details(
      List<Message.ToolCall> calls,
      Message.@Nullable Thought thought,
      @Nullable String callId,
      @Nullable String tool,
      boolean failed,
      List<Content> images) {}

  private final Supplier<Database> database;

  public Sessions(Supplier<Database> database) {
    this.database = database;
  }

  /**
   * Stores the messages that bring a conversation to the state {@code now}.
   *
   * @throws ToolError if another process has added to it meanwhile
   */
  public void append(Session now, List<? extends Message> added) {
    long before = now.messages() - added.size();
    database
        .get()
        .change(
            sql -> {
              int changed =
                  sql.update(
                      """
                      INSERT INTO conversation (id, parent, title, model, platform, folder, started_at, updated_at, messages, usage, summary, first_kept)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', 0)
                      ON CONFLICT (id) DO UPDATE SET model = excluded.model, updated_at = excluded.updated_at,
                        messages = excluded.messages, usage = excluded.usage
                      WHERE conversation.messages = ?
                      """,
                      now.id(),
                      now.parent(),
                      storable(now.title()),
                      now.model(),
                      now.platform(),
                      now.folder(),
                      now.startedAt(),
                      now.updatedAt(),
                      now.messages(),
                      Json.compact(now.usage()),
                      before);
              if (changed == 0) {
                throw ToolError.conflict(
                    "Conversation "
                        + now.id()
                        + " has been continued elsewhere. Resume it to see what was said there.");
              }
              for (int i = 0; i < added.size(); i++) {
                insert(sql, now, before + i, added.get(i));
              }
            });
  }

  private static void insert(Sql sql, Session session, long position, Message message) {
    String text = storable(message.text());
    Speaker speaker =
        message instanceof Message.User
            ? Speaker.USER
            : message instanceof Message.Assistant ? Speaker.ASSISTANT : Speaker.TOOL;
    Details details =
        switch (message) {
          case Message.User user ->
              user.images().isEmpty()
                  ? null
                  : new Details(List.of(), null, null, null, false, user.images());
          case Message.Assistant said ->
              new Details(said.calls(), said.thought(), null, null, false, List.of());
          case Message.ToolResult result ->
              new Details(
                  List.of(),
                  null,
                  result.callId(),
                  result.tool(),
                  result.failed(),
                  result.images());
        };
    sql.update(
        "INSERT INTO conversation_message (conversation, position, at, role, text, folded, details)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?)",
        session.id(),
        position,
        session.updatedAt(),
        speaker,
        text,
        speaker == Speaker.TOOL || text.chars().allMatch(c -> c < 128)
            ? null
            : text.toLowerCase(Locale.ROOT),
        details == null ? null : Json.compact(details));
  }

  /** PostgreSQL's text holds no zero. */
  private static String storable(String text) {
    return text.replace('\0', '\ufffd');
  }

  public void summarize(String id, Summary summary) {
    database
        .get()
        .update(
            "UPDATE conversation SET summary = ?, first_kept = ? WHERE id = ?",
            storable(summary.text()),
            summary.firstKept(),
            id);
  }

  public Summary summaryOf(String id) {
    return database
        .get()
        .first(
            "SELECT summary, first_kept FROM conversation WHERE id = ?",
            row -> new Summary(row.text("summary"), (int) row.number("first_kept")),
            id)
        .orElse(Summary.NONE);
  }

  public List<Message> messages(String id, int from) {
    return database
        .get()
        .list(
            "SELECT role, text, details FROM conversation_message WHERE conversation = ? AND"
                + " position >= ? ORDER BY position",
            Sessions::message,
            id,
            from);
  }

  private static Message message(Row row) {
    Details details = Json.read(requireNonNullElse(row.textOrNull("details"), "{}"), Details.class);
    return switch (row.choice("role", Speaker.class)) {
      case USER -> new Message.User(row.text("text"), details.images());
      case ASSISTANT -> new Message.Assistant(row.text("text"), details.calls(), details.thought());
      case TOOL ->
          new Message.ToolResult(
              requireNonNull(details.callId()),
              requireNonNull(details.tool()),
              row.text("text"),
              details.failed(),
              details.images());
    };
  }

  public Optional<Session> find(String id) {
    return database.get().first("SELECT * FROM conversation WHERE id = ?", Sessions::session, id);
  }

  /** Finds a conversation by its id, or by a start that only its id has. */
  public Session require(String typed) {
    return find(typed)
        .or(
            () -> {
              List<Session> alike =
                  database
                      .get()
                      .list(
                          "SELECT * FROM conversation WHERE parent IS NULL AND substr(id, 1, ?) = ?"
                              + " LIMIT 2",
                          Sessions::session,
                          typed.length(),
                          typed);
              return alike.size() == 1 && typed.length() >= SHORTEST_PREFIX
                  ? Optional.of(alike.getFirst())
                  : Optional.empty();
            })
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no conversation '"
                        + Texts.shorten(typed, 60)
                        + "'. `selvedge agent sessions list` shows them."));
  }

  /** The newest first, without those of sub-agents. */
  public List<Session> recent(@Nullable String folder, int limit) {
    return database
        .get()
        .list(
            "SELECT * FROM conversation WHERE parent IS NULL AND (? = '' OR folder = ?) ORDER BY"
                + " updated_at DESC, id LIMIT ?",
            Sessions::session,
            requireNonNullElse(folder, ""),
            requireNonNullElse(folder, ""),
            limit);
  }

  private static Session session(Row row) {
    return new Session(
        row.text("id"),
        row.textOrNull("parent"),
        row.text("title"),
        row.text("model"),
        row.text("platform"),
        row.text("folder"),
        row.instant("started_at"),
        row.instant("updated_at"),
        row.number("messages"),
        Json.read(row.text("usage"), TokenUsageTotals.class));
  }

  /** The best message of each conversation in which one holds all of the words. */
  public List<Hit> search(String query, int limit) {
    List<String> words =
        Stream.of(query.toLowerCase(Locale.ROOT).split("[\\s\"]+", -1))
            .filter(word -> !word.isEmpty())
            .distinct()
            .limit(20)
            .toList();
    if (words.isEmpty()) {
      throw ToolError.invalid("There is no word to search for. Give at least one.");
    }
    Map<String, Hit> best = new HashMap<>();
    database
        .get()
        .forEach(
            "SELECT c.id, c.title, m.at, m.text FROM conversation_message m JOIN conversation c ON"
                + " c.id = m.conversation WHERE m.role <> 'tool' AND c.parent IS NULL"
                + " AND coalesce(m.folded, lower(m.text)) LIKE ? ESCAPE '!'".repeat(words.size())
                + " ORDER BY m.at DESC LIMIT 2000",
            row ->
                best.merge(
                    row.text("id"),
                    hit(row, words),
                    (one, other) -> other.score() > one.score() ? other : one),
            words.stream()
                .map(word -> "%" + storable(word).replaceAll("[!%_]", "!$0") + "%")
                .toArray());
    return best.values().stream()
        .sorted(Comparator.comparingDouble(Hit::score).thenComparing(Hit::at).reversed())
        .limit(limit)
        .toList();
  }

  private static Hit hit(Row row, List<String> words) {
    String text = ControlCodes.oneLine(row.text("text"));
    String folded = text.toLowerCase(Locale.ROOT);
    int phrase = folded.indexOf(String.join(" ", words));
    int start =
        Math.clamp(
            (phrase >= 0 ? phrase : folded.indexOf(words.getFirst())) - 40L, 0, text.length());
    // It starts at a word where there is one near; some scripts have no spaces.
    int space = text.indexOf(' ', start, Math.min(start + 40, text.length()));
    int boundary = start == 0 ? 0 : space >= 0 ? space + 1 : text.offsetByCodePoints(start, -1);
    return new Hit(
        row.text("id"),
        row.text("title"),
        row.instant("at"),
        (boundary > 0 ? "…" : "") + Texts.shorten(text.substring(boundary), 200),
        phrase >= 0 ? 1 : 0.5);
  }

  /** Deletes a conversation with those of its sub-agents. */
  public void delete(String id) {
    database
        .get()
        .change(
            sql -> {
              String family = "SELECT id FROM conversation WHERE id = ? OR substr(id, 1, ?) = ?";
              sql.update(
                  "DELETE FROM conversation_message WHERE conversation IN (" + family + ")",
                  id,
                  id.length() + 1,
                  id + "/");
              sql.update(
                  "DELETE FROM conversation WHERE id IN (" + family + ")",
                  id,
                  id.length() + 1,
                  id + "/");
            });
  }
}
