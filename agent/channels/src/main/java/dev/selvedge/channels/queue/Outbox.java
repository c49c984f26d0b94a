package dev.selvedge.channels.queue;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.channels.service.Channel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Replies, kept from the moment that they are made until their service has taken them. */
public final class Outbox {
  private static final Duration KEPT = Duration.ofDays(7);

  /** Where a piece stands. */
  public enum State {
    WAITING,
    SENT,
    FAILED
  }

  /** A reply, or a part of a long one. */
  public record Piece(
      long position, Channel.Outgoing message, Instant at, State state, String error) {}

  private final ToolsetContext context;

  public Outbox(ToolsetContext context) {
    this.context = context;
  }

  /** Returns the positions of the pieces. */
  List<Long> add(Sql sql, ChatAddress to, List<String> pieces, String thread) {
    long position = last(sql);
    List<Long> positions = new ArrayList<>();
    for (String piece : pieces) {
      positions.add(++position);
      sql.update(
          "INSERT INTO channel_outbox (position, id, channel, chat, text, thread, at, state, error)"
              + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, '')",
          position,
          // Discord takes no more than 25 characters.
          UUID.randomUUID().toString().replace("-", "").substring(0, 24),
          to.channel(),
          to.chat(),
          piece,
          thread,
          context.clock().instant(),
          State.WAITING);
    }
    return positions;
  }

  public long last(Sql sql) {
    return sql.number("SELECT max(position) FROM channel_outbox");
  }

  public Optional<Piece> next(ChatAddress chat) {
    return in(State.WAITING, chat, 0, 1).stream().findFirst();
  }

  public List<Piece> in(State state, ChatAddress chat, long after, int limit) {
    return context
        .database()
        .list(
            "SELECT * FROM channel_outbox WHERE state = ? AND channel = ? AND chat = ? AND position"
                + " > ? ORDER BY position LIMIT ?",
            Outbox::piece,
            state,
            chat.channel(),
            chat.chat(),
            after,
            limit);
  }

  public List<Piece> between(long first, long last) {
    return context
        .database()
        .list(
            "SELECT * FROM channel_outbox WHERE position BETWEEN ? AND ? ORDER BY position",
            Outbox::piece,
            first,
            last);
  }

  private static Piece piece(Row row) {
    return new Piece(
        row.number("position"),
        new Channel.Outgoing(
            row.text("id"), row.text("chat"), row.text("text"), row.text("thread")),
        row.instant("at"),
        row.choice("state", State.class),
        row.text("error"));
  }

  void mark(Piece piece, State state, String error) {
    context
        .database()
        .update(
            "UPDATE channel_outbox SET state = ?, error = ? WHERE position = ?",
            state,
            error,
            piece.position());
  }

  public List<ChatAddress> chatsWaiting() {
    return context
        .database()
        .list(
            "SELECT DISTINCT channel, chat FROM channel_outbox WHERE state = ?",
            ChatAddress::of,
            State.WAITING);
  }

  public long count(String channel, State state) {
    return context
        .database()
        .number(
            "SELECT count(*) FROM channel_outbox WHERE state = ? AND channel = ?", state, channel);
  }

  /** The newest piece stays, so that positions never start again. */
  public void prune() {
    context
        .database()
        .change(
            sql ->
                sql.update(
                    "DELETE FROM channel_outbox WHERE state <> ? AND at < ? AND position < ?",
                    State.WAITING,
                    context.clock().instant().minus(KEPT),
                    last(sql)));
  }
}
