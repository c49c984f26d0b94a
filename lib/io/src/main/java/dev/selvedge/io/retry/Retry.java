package dev.selvedge.io.retry;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The retry policy: wait as long as the server asks, or else twice as long as the last time, with
 * jitter. A server that asks for more than {@code maxWait} is not tried again.
 */
public record Retry(int maxAttempts, Duration firstWait, Duration maxWait) {
  private static final long MAX_JITTER_MILLIS = 1_000;

  /** One run of the work, which says here whether its outcome is worth another. */
  public final class Attempt {
    private int number;
    private Optional<Duration> wait = Optional.empty();

    private Attempt() {}

    /** Counts from 1. */
    public int number() {
      return number;
    }

    /**
     * Asks for another attempt once this one has returned or thrown.
     *
     * @param asked the server's own wait, if it named one
     * @return the wait, or nothing if there will be no other attempt
     */
    public Optional<Duration> retry(Optional<Duration> asked) {
      wait =
          Optional.of(asked.orElse(backoff(number)))
              .filter(length -> number < maxAttempts && length.compareTo(maxWait) <= 0);
      return wait;
    }
  }

  /** The wait after this many failures in a row, also for work that is scheduled elsewhere. */
  public Duration backoff(int failures) {
    Duration doubled = firstWait.multipliedBy(1L << Math.clamp(failures - 1L, 0, 30));
    return doubled.compareTo(maxWait) < 0 ? doubled : maxWait;
  }

  /**
   * Returns or throws what the last attempt did.
   *
   * @param pause waits in place of Failsafe, whose sleep a caller could not see or cancel
   */
  public <T> T run(Consumer<Duration> pause, Function<Attempt, T> work) {
    Attempt attempt = new Attempt();
    RetryPolicy<T> policy =
        RetryPolicy.<T>builder()
            .handleIf((_, _) -> attempt.wait.isPresent())
            .withMaxAttempts(Math.max(1, maxAttempts))
            .build();
    return Failsafe.with(policy)
        .get(
            context -> {
              Optional<Duration> due = attempt.wait;
              attempt.wait = Optional.empty();
              due.ifPresent(wait -> pause.accept(wait.plusMillis(jitter(attempt.number))));
              attempt.number = context.getAttemptCount() + 1;
              return work.apply(attempt);
            });
  }

  /** Keeps clients that were refused together from coming back together. */
  private long jitter(int failures) {
    return ThreadLocalRandom.current()
        .nextLong(1 + Math.min(MAX_JITTER_MILLIS, backoff(failures).toMillis() / 2));
  }
}
