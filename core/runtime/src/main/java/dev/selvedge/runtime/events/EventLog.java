package dev.selvedge.runtime.events;

import dev.selvedge.api.Surface;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Row;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Stores events in the database. */
public final class EventLog {
  private final Supplier<? extends Database> database;
  private final List<Consumer<Event>> listeners = new CopyOnWriteArrayList<>();

  public EventLog(Supplier<? extends Database> database) {
    this.database = database;
  }

  public void append(Event event) {
    listeners.forEach(listener -> listener.accept(event));
    database
        .get()
        .update(
            "INSERT INTO event (at, request_id, caller, surface, tool, outcome, millis, facts)"
                + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            event.at(),
            event.requestId(),
            event.caller(),
            event.surface(),
            event.tool(),
            event.outcome(),
            event.millis(),
            event.facts());
  }

  /** The newest events, newest first. */
  public List<Event> latest(int limit) {
    return database
        .get()
        .list("SELECT * FROM event ORDER BY id DESC LIMIT ?", EventLog::read, limit);
  }

  /** Tells a listener of every later event, whether or not it can be stored. */
  public void watch(Consumer<Event> listener) {
    listeners.add(listener);
  }

  /** A row of the table {@code event}. */
  public static Event read(Row row) {
    return new Event(
        row.instant("at"),
        row.text("request_id"),
        row.text("caller"),
        row.choice("surface", Surface.class),
        row.text("tool"),
        row.text("outcome"),
        row.number("millis"),
        row.textOrNull("facts"));
  }
}
