package dev.selvedge.runtime.events;

import dev.selvedge.api.Surface;
import dev.selvedge.api.db.Database;
import java.util.List;
import java.util.function.Supplier;

/** Stores events in the database. */
public final class EventLog {
  private final Supplier<? extends Database> database;

  public EventLog(Supplier<? extends Database> database) {
    this.database = database;
  }

  public void append(Event event) {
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
        .list(
            "SELECT * FROM event ORDER BY id DESC LIMIT ?",
            row ->
                new Event(
                    row.instant("at"),
                    row.text("request_id"),
                    row.text("caller"),
                    row.choice("surface", Surface.class),
                    row.text("tool"),
                    row.text("outcome"),
                    row.number("millis"),
                    row.textOrNull("facts")),
            limit);
  }
}
