package dev.selvedge.channels.service;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.retry.Retry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Fetches what was missed from a service that keeps no queue for a bot that is away. The channel's
 * cursor is the time up to which everything has been heard.
 */
record MissedMessageFetcher(Channel.Port port, Clock clock) {
  /** Allows for clocks that differ, and events that overtake each other. A repeat is harmless. */
  private static final Duration OVERLAP = Duration.ofSeconds(30);

  private static final Retry RETRY = new Retry(7, Duration.ofSeconds(1), Duration.ofDays(1));

  /** A request, or several, to the service. */
  @FunctionalInterface
  interface Fetch<T> {
    T get() throws InterruptedException;
  }

  /** Fetches and hands in the messages since a time. Empty means the first start. */
  @FunctionalInterface
  interface Search {
    void since(Optional<Instant> time) throws InterruptedException;
  }

  void catchUp(Search search) throws InterruptedException {
    Instant began = clock.instant();
    Optional<Instant> since = heardUntil();
    search.since(since);
    port.advance((since.isEmpty() ? began : max(since.get(), began.minus(OVERLAP))).toString());
  }

  /** Notes a live message, once the backlog is done. */
  void heard(Instant sent) {
    Instant safe = sent.minus(OVERLAP);
    if (heardUntil().filter(safe::isAfter).isPresent()) {
      port.advance(safe.toString());
    }
  }

  /**
   * Waits out rate limits, since starting over would meet them again. What the bot may not read is
   * reported, and keeps nothing else waiting.
   */
  <T> Optional<T> fetch(String what, Fetch<T> request) throws InterruptedException {
    try {
      return RETRY.run(
          wait -> Progress.NONE.pause(what, wait),
          attempt -> {
            try {
              return Optional.of(request.get());
            } catch (ChannelFailure refusal) {
              if (!refusal.isPassing()) {
                port.warn(
                    "Messages that were missed in "
                        + what
                        + " cannot be fetched. "
                        + refusal.getMessage());
                return Optional.empty();
              }
              attempt.retry(Optional.of(refusal.waitAfter(attempt.number() - 1)));
              throw refusal;
            } catch (InterruptedException e) {
              throw ToolError.interrupted(e);
            }
          });
    } catch (ToolError e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw e;
    }
  }

  private Optional<Instant> heardUntil() {
    return port.cursor().map(Instant::parse);
  }

  private static Instant max(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
