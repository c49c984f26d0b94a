package dev.selvedge.api;

import java.time.Duration;

/** Keeps calls to an outside system to a rate, by waiting. All processes on a home share it. */
public interface RateLimiter {
  /** A turn further off than this is refused as rate limited. */
  Duration LONGEST_WAIT = Duration.ofSeconds(60);

  /** Waits for a turn. Two seconds' worth may go at once, and a rate of zero is no limit. */
  void await(String name, double perSecond, Progress progress);

  /** Gives nobody a turn for a while, as a {@code Retry-After} asks. */
  void holdOff(String name, Duration length);
}
