package dev.selvedge.formats.time;

import java.time.Duration;
import java.time.Instant;

/** Lengths of time that stay right when the system's clock is set back. */
public final class Elapsed {
  private static final Instant START = Instant.parse("2000-01-01T00:00:00Z");
  private static final long START_NANOS = System.nanoTime();

  /** Two threads or machines may read the time in one order and use it in the other. */
  private static final Duration SKEW = Duration.ofSeconds(5);

  private Elapsed() {}

  /**
   * A time that setting the clock does not move. It says no date, and compares only with itself in
   * one process.
   */
  public static Instant steadyNow() {
    return START.plusNanos(System.nanoTime() - START_NANOS);
  }

  /** Whether less than {@code limit} has passed. A start in the future counts as long ago. */
  public static boolean isUnder(Duration limit, Instant start, Instant now) {
    return now.isBefore(start.plus(limit)) && !now.isBefore(start.minus(SKEW));
  }

  /** Never negative. */
  public static Duration between(Instant start, Instant end) {
    return end.isBefore(start) ? Duration.ZERO : Duration.between(start, end);
  }
}
