package dev.selvedge.runtime.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Old events, in bundles of gzipped JSON lines. They stay in the database, so that every replica,
 * every backup and {@link #forget} see the same archive.
 */
public record EventArchive(Database database) {
  private static final int FORMAT = 1;
  private static final int BUNDLE = 2_000;

  /** Moves the events from before a time into the archive, and returns how many there were. */
  public long rotate(Instant before) {
    long moved = 0;
    for (int bundled = bundle(before); bundled > 0; bundled = bundle(before)) {
      moved += bundled;
    }
    return moved;
  }

  private int bundle(Instant before) {
    return database.write(
        sql -> {
          List<Map.Entry<Long, Event>> old =
              sql.list(
                  "SELECT * FROM event WHERE at < ? ORDER BY at, id LIMIT ?",
                  row -> Map.entry(row.number("id"), EventLog.read(row)),
                  before,
                  BUNDLE);
          if (!old.isEmpty()) {
            sql.update(
                "INSERT INTO event_archive (format, events) VALUES (?, ?)",
                FORMAT,
                pack(old.stream().map(Map.Entry::getValue).toList()));
            sql.update(
                "DELETE FROM event WHERE id IN (" + Sql.marks(old.size()) + ")",
                old.stream().map(Map.Entry::getKey).toArray());
          }
          return old.size();
        });
  }

  /** Removes a caller's archived events, and returns how many there were. */
  public long forget(String caller) {
    long removed = 0;
    for (long id : bundles()) {
      if (eventsIn(database, id).stream().anyMatch(event -> event.caller().equals(caller))) {
        removed += database.write(sql -> forget(sql, id, caller));
      }
    }
    return removed;
  }

  private static int forget(Sql sql, long id, String caller) {
    List<Event> all = eventsIn(sql, id);
    List<Event> kept = all.stream().filter(event -> !event.caller().equals(caller)).toList();
    if (kept.isEmpty()) {
      sql.update("DELETE FROM event_archive WHERE id = ?", id);
    } else {
      sql.update("UPDATE event_archive SET events = ? WHERE id = ?", pack(kept), id);
    }
    return all.size() - kept.size();
  }

  /** Every event, archived or not, oldest first. */
  public void forEach(Consumer<Event> action) {
    database.read(
        sql -> {
          bundles().forEach(id -> eventsIn(sql, id).forEach(action));
          sql.forEach("SELECT * FROM event ORDER BY id", row -> action.accept(EventLog.read(row)));
          return true;
        });
  }

  private List<Long> bundles() {
    return database.list("SELECT id FROM event_archive ORDER BY id", row -> row.number("id"));
  }

  private static List<Event> eventsIn(Sql sql, long id) {
    return sql.first(
            "SELECT events FROM event_archive WHERE id = ?", row -> unpack(row.bytes("events")), id)
        .orElse(List.of());
  }

  private static byte[] pack(List<Event> events) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      for (Event event : events) {
        out.write((Json.compact(event) + "\n").getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static List<Event> unpack(byte[] bundle) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bundle))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> Json.read(line, Event.class))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
