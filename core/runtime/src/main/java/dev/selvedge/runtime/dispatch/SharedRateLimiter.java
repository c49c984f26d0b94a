package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.RateLimiter;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.text.Units;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;

/** Paces calls through the database, so that all processes and replicas share each rate. */
public final class SharedRateLimiter implements RateLimiter {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long BURST_MICROS = 2 * MICROS_PER_SECOND;

  /** Replicas' clocks may differ by so much. */
  private static final long SKEW_MICROS = MICROS_PER_SECOND;

  private final Supplier<? extends Database> database;
  private final Clock clock;

  public SharedRateLimiter(Supplier<? extends Database> database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /**
   * The state of one rate, in epoch microseconds.
   *
   * @param dueAt when all calls so far would be done if none had been let through early
   * @param seenAt what the clock said when this was stored
   */
  private record Pace(long dueAt, long heldUntil, long seenAt) {
    /** If the clock has been set back since, what lay ahead is still only as far ahead. */
    Pace at(long now) {
      long setBack = seenAt - now > SKEW_MICROS ? seenAt - now : 0;
      return new Pace(dueAt - setBack, heldUntil - setBack, now);
    }
  }

  @Override
  public void await(String name, double perSecond, Progress progress) {
    long interval = perSecond > 0 ? (long) Math.min(MICROS_PER_SECOND / perSecond, 1e12) : 0;
    if (interval == 0 && read(database.get(), name).heldUntil() <= now()) {
      return;
    }
    // The state is stored even for a refusal, so that time runs on from a clock that was set back.
    long wait =
        database
            .get()
            .write(
                sql -> {
                  long now = now();
                  Pace pace = read(sql, name).at(now);
                  long start = Math.max(now, pace.heldUntil());
                  long due = Math.max(start, pace.dueAt()) + interval;
                  long turn =
                      interval == 0
                          ? start
                          : Math.max(start, due - Math.max(BURST_MICROS, interval));
                  boolean takesTurn =
                      interval > 0 && turn - now <= LONGEST_WAIT.toSeconds() * MICROS_PER_SECOND;
                  store(sql, name, takesTurn ? new Pace(due, pace.heldUntil(), now) : pace);
                  return turn - now;
                });
    progress.pause(
        "Keeping to the rate of " + name, Duration.of(checked(name, wait), ChronoUnit.MICROS));
  }

  @Override
  public void holdOff(String name, Duration length) {
    long micros = Math.clamp(length.toMillis(), 0, Duration.ofHours(1).toMillis()) * 1_000;
    database
        .get()
        .change(
            sql -> {
              long now = now();
              store(sql, name, new Pace(read(sql, name).at(now).dueAt(), now + micros, now));
            });
  }

  private static Pace read(Sql sql, String name) {
    return sql.first(
            "SELECT * FROM pace WHERE name = ?",
            row -> new Pace(row.number("due_at"), row.number("held_until"), row.number("seen_at")),
            name)
        .orElse(new Pace(0, 0, 0));
  }

  private static void store(Sql sql, String name, Pace pace) {
    sql.update(
        "INSERT INTO pace (name, due_at, held_until, seen_at) VALUES (?, ?, ?, ?) ON CONFLICT"
            + " (name) DO UPDATE SET due_at = excluded.due_at, held_until = excluded.held_until,"
            + " seen_at = excluded.seen_at",
        name,
        pace.dueAt(),
        pace.heldUntil(),
        pace.seenAt());
  }

  private static long checked(String name, long waitMicros) {
    if (waitMicros > LONGEST_WAIT.toSeconds() * MICROS_PER_SECOND) {
      throw new ToolError(
          ErrorCode.RATE_LIMITED,
          "The next turn for "
              + name
              + " is "
              + Units.duration(Duration.of(waitMicros, ChronoUnit.MICROS))
              + " away, so nothing was sent. Try again then.");
    }
    return Math.max(0, waitMicros);
  }

  private long now() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant());
  }
}
