package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Pacer;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.text.Units;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;

/** Paces calls through the database, so that all processes and replicas share each rate. */
public final class SharedPacer implements Pacer {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long BURST_MICROS = 2 * MICROS_PER_SECOND;

  private final Supplier<? extends Database> database;
  private final Clock clock;

  public SharedPacer(Supplier<? extends Database> database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** {@code due_at} is when all calls so far would be done if none had been let through early. */
  @Override
  public void await(String name, double perSecond, Progress progress) {
    long interval = perSecond > 0 ? (long) Math.min(MICROS_PER_SECOND / perSecond, 1e12) : 0;
    long wait =
        interval == 0
            ? checked(
                name,
                database.get().number("SELECT held_until FROM pace WHERE name = ?", name) - now())
            : database
                .get()
                .write(
                    sql -> {
                      long now = now();
                      long start =
                          Math.max(
                              now, sql.number("SELECT held_until FROM pace WHERE name = ?", name));
                      long due =
                          Math.max(
                                  start, sql.number("SELECT due_at FROM pace WHERE name = ?", name))
                              + interval;
                      sql.update(
                          "INSERT INTO pace (name, due_at, held_until) VALUES (?, ?, 0) ON CONFLICT"
                              + " (name) DO UPDATE SET due_at = excluded.due_at",
                          name,
                          due);
                      return checked(
                          name, Math.max(start, due - Math.max(BURST_MICROS, interval)) - now);
                    });
    progress.pause("Keeping to the rate of " + name, Duration.of(wait, ChronoUnit.MICROS));
  }

  @Override
  public void holdOff(String name, Duration length) {
    long until = now() + Math.clamp(length.toMillis(), 0, Duration.ofHours(1).toMillis()) * 1_000;
    database
        .get()
        .update(
            "INSERT INTO pace (name, due_at, held_until) VALUES (?, 0, ?) ON CONFLICT (name) DO"
                + " UPDATE SET held_until = excluded.held_until",
            name,
            until);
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
