package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.home.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Counts what callers use in each clock minute or UTC day. The counts are in the database, so that
 * a limit holds across replicas and restarts. The home's owner on their own machine has none.
 */
public final class Quotas {
  public static final Setting<Integer> METERED =
      new Setting<>(
          "limits.metered_calls_per_day",
          Integer.class,
          1_000,
          "Costly calls, such as market scans, that one caller of a server may make in a UTC day");

  private static final Duration DAY = Duration.ofDays(1);

  /** Replicas' clocks may differ by so much. */
  private static final Duration SKEW = Duration.ofSeconds(5);

  /** The details of a refusal that time will lift. */
  public record Wait(long retryAfterSeconds) {}

  private final Supplier<? extends Database> database;
  private final Settings settings;
  private final Clock clock;

  public Quotas(Supplier<? extends Database> database, Settings settings, Clock clock) {
    this.database = database;
    this.settings = settings;
    this.clock = clock;
  }

  /** Counts one use, or refuses it and says how long to wait. */
  public void take(String caller, Setting<Integer> limit, Duration period) {
    if (!tryTake(caller, limit, period)) {
      long seconds = Math.ceilDiv(endOf(period) - clock.millis(), 1000);
      throw new ToolError(
              ErrorCode.RATE_LIMITED,
              "The limit of "
                  + Units.number(settings.get(limit))
                  + (period.equals(DAY) ? " a day" : " a minute")
                  + " is reached. Try again in "
                  + Units.duration(Duration.ofSeconds(seconds))
                  + ", or ask the operator to raise "
                  + limit.key()
                  + ".")
          .withDetails(new Wait(seconds));
    }
  }

  /** Counts one use, unless the limit is reached. */
  public boolean tryTake(String caller, Setting<Integer> limit, Duration period) {
    int most = settings.get(limit);
    long end = endOf(period);
    return most > 0
        && database
            .get()
            .write(
                sql -> {
                  // After the clock is set back, a count lasts to the end of this period and no
                  // longer.
                  sql.update(
                      "UPDATE quota SET ends_at = ? WHERE name = ? AND caller = ? AND ends_at > ?",
                      end,
                      limit.key(),
                      caller,
                      clock.instant().plus(period).plus(SKEW));
                  return sql.update(
                          """
                          INSERT INTO quota (name, caller, ends_at, used) VALUES (?, ?, ?, 1)
                          ON CONFLICT (name, caller) DO UPDATE SET
                            used = CASE WHEN quota.ends_at < excluded.ends_at THEN 1 ELSE quota.used + 1 END,
                            ends_at = CASE WHEN quota.ends_at < excluded.ends_at THEN excluded.ends_at ELSE quota.ends_at END
                          WHERE quota.ends_at < excluded.ends_at OR quota.used < ?
                          """,
                          limit.key(),
                          caller,
                          end,
                          most)
                      > 0;
                });
  }

  boolean spend(Caller caller, Setting<Integer> allowance) {
    return caller.local() || tryTake(caller.id(), allowance, DAY);
  }

  /** Runs a metered call. One that fails costs nothing. */
  <T> T metered(Caller caller, Supplier<T> work) {
    if (caller.local()) {
      return work.get();
    }
    take(caller.id(), METERED, DAY);
    try {
      return work.get();
    } catch (RuntimeException e) {
      database
          .get()
          .update(
              "UPDATE quota SET used = used - 1 WHERE name = ? AND caller = ? AND used > 0",
              METERED.key(),
              caller.id());
      throw e;
    }
  }

  private long endOf(Duration period) {
    return (clock.millis() / period.toMillis() + 1) * period.toMillis();
  }
}
