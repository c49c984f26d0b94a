package dev.selvedge.gateway.demo;

import java.time.Clock;
import java.util.stream.LongStream;

/** The simulator's time, in epoch seconds. Faults are planted relative to when it started. */
record SimulatedTime(Clock clock, long started) {
  static final long HOUR = 3_600;
  static final long DAY = 24 * HOUR;

  long now() {
    return clock.instant().getEpochSecond();
  }

  /** The starts of the hours in a window, as far as there is a record of them. */
  LongStream hours(long from, long to) {
    return LongStream.rangeClosed(
            Math.ceilDiv(Math.max(from, now() - 400 * DAY), HOUR), Math.min(to, now()) / HOUR)
        .map(hour -> hour * HOUR);
  }
}
