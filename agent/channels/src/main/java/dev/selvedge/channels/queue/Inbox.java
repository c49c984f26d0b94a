package dev.selvedge.channels.queue;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.file.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The messages that the agent has to answer, and the chats that they come from. */
public final class Inbox {
  private static final Duration REMEMBERED = Duration.ofDays(30);
  private static final int RECENT_CHATS = 50;

  /**
   * Something to answer.
   *
   * @param fresh whether it starts a new conversation
   * @param deliver where the answer goes, if not back; empty for nowhere
   */
  public record Message(
      ChatAddress from,
      String id,
      String sender,
      String text,
      String thread,
      boolean fresh,
      @Nullable String deliver) {
    /** A prompt that no person sent, and that gets a conversation of its own. */
    public static Message errand(ChatAddress from, String id, String prompt, String deliver) {
      return new Message(from, id, "", prompt, "", true, deliver);
    }
  }

  /** A message in line. Where a turn was cut off, it had begun at message {@code began}. */
  public record Waiting(
      long position, Message message, long attempts, @Nullable String conversation, int began) {}

  /** A chat in which someone was let in. */
  public record Known(
      @Doc("As CHANNEL:CHAT") String chat,
      @Doc("Who last wrote there") @Untrusted String name,
      @Doc("When they did") Instant lastAt) {}

  private final ToolsetContext context;

  public Inbox(ToolsetContext context) {
    this.context = context;
  }

  /** Returns false for a message that was here before. One that is {@code done} is only noted. */
  public boolean add(Sql sql, Message message, boolean done) {
    return sql.update(
            """
            INSERT INTO channel_inbox (position, channel, id, chat, sender, text, thread, fresh, deliver, at, done, attempts, began)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0) ON CONFLICT (channel, id) DO NOTHING
            """,
            sql.number("SELECT max(position) FROM channel_inbox") + 1,
            message.from().channel(),
            Sha256.of(message.from().chat() + "\n" + message.id()),
            message.from().chat(),
            message.sender(),
            done ? "" : message.text(),
            message.thread(),
            message.fresh(),
            message.deliver(),
            context.clock().instant(),
            done)
        > 0;
  }

  public void noteChat(Sql sql, Message message, String name) {
    sql.update(
        """
        INSERT INTO channel_chat (channel, chat, name, last_id, last_at) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (channel, chat) DO UPDATE SET name = excluded.name, last_id = excluded.last_id, last_at = excluded.last_at
        """,
        message.from().channel(),
        message.from().chat(),
        name,
        message.id(),
        context.clock().instant());
  }

  public Optional<Waiting> next(ChatAddress chat) {
    return context
        .database()
        .first(
            "SELECT * FROM channel_inbox WHERE done = 0 AND channel = ? AND chat = ? ORDER BY"
                + " position LIMIT 1",
            row ->
                new Waiting(
                    row.number("position"),
                    new Message(
                        chat,
                        row.text("id"),
                        row.text("sender"),
                        row.text("text"),
                        row.text("thread"),
                        row.flag("fresh"),
                        row.textOrNull("deliver")),
                    row.number("attempts"),
                    row.textOrNull("conversation"),
                    (int) row.number("began")),
            chat.channel(),
            chat.chat());
  }

  public void begin(Waiting waiting, String conversation, long began) {
    context
        .database()
        .update(
            "UPDATE channel_inbox SET attempts = attempts + 1, conversation = ?, began = ? WHERE"
                + " position = ?",
            conversation,
            began,
            waiting.position());
  }

  public void finish(Sql sql, Waiting waiting) {
    sql.update(
        "UPDATE channel_inbox SET done = 1, text = '' WHERE position = ?", waiting.position());
  }

  public long waitingIn(ChatAddress chat) {
    return context
        .database()
        .number(
            "SELECT count(*) FROM channel_inbox WHERE done = 0 AND channel = ? AND chat = ?",
            chat.channel(),
            chat.chat());
  }

  public long arrivedSince(ChatAddress chat, Instant since) {
    return context
        .database()
        .number(
            "SELECT count(*) FROM channel_inbox WHERE done IN (0, 1) AND channel = ? AND chat = ?"
                + " AND at > ? AND at <= ?",
            chat.channel(),
            chat.chat(),
            since,
            // What arrived before the clock was set back is not recent.
            context.clock().instant().plusSeconds(5));
  }

  public List<ChatAddress> chatsWaiting() {
    return context
        .database()
        .list("SELECT DISTINCT channel, chat FROM channel_inbox WHERE done = 0", ChatAddress::of);
  }

  public List<Known> chats() {
    return context
        .database()
        .list(
            "SELECT * FROM channel_chat ORDER BY last_at DESC",
            row ->
                new Known(
                    ChatAddress.of(row).toString(), row.text("name"), row.instant("last_at")));
  }

  public Map<String, String> lastMessages(String channel) {
    Map<String, String> last = new LinkedHashMap<>();
    context
        .database()
        .forEach(
            "SELECT chat, last_id FROM channel_chat WHERE channel = ? ORDER BY last_at DESC LIMIT"
                + " ?",
            row -> last.put(row.text("chat"), row.text("last_id")),
            channel,
            RECENT_CHATS);
    return last;
  }

  public Optional<String> conversationOf(ChatAddress chat) {
    return context
        .database()
        .first(
            "SELECT conversation FROM channel_chat WHERE channel = ? AND chat = ? AND conversation"
                + " IS NOT NULL",
            row -> row.text("conversation"),
            chat.channel(),
            chat.chat());
  }

  public void keepConversation(ChatAddress chat, String conversation) {
    context
        .database()
        .update(
            "UPDATE channel_chat SET conversation = ? WHERE channel = ? AND chat = ?",
            conversation,
            chat.channel(),
            chat.chat());
  }

  /** The chat that a caller's conversation belongs to, also where the caller is a sub-agent. */
  public Optional<ChatAddress> chatOf(Caller caller) {
    return context
        .database()
        .first(
            "SELECT channel, chat FROM channel_chat WHERE conversation = ?",
            ChatAddress::of,
            caller.conversation());
  }

  public Optional<String> cursor(String channel) {
    return context
        .database()
        .first(
            "SELECT value FROM channel_cursor WHERE channel = ?",
            row -> row.text("value"),
            channel);
  }

  public void advance(String channel, String cursor) {
    context
        .database()
        .update(
            "INSERT INTO channel_cursor (channel, value) VALUES (?, ?) ON CONFLICT (channel) DO"
                + " UPDATE SET value = excluded.value",
            channel,
            cursor);
  }

  public void prune() {
    context
        .database()
        .update(
            "DELETE FROM channel_inbox WHERE done = 1 AND at < ?",
            context.clock().instant().minus(REMEMBERED));
  }
}
