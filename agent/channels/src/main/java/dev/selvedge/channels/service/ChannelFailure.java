package dev.selvedge.channels.service;

import dev.selvedge.io.retry.Retry;
import java.time.Duration;
import java.util.Objects;

/** A service did not do as asked. The message never holds a token. */
public final class ChannelFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private static final Retry RETRY =
      new Retry(Integer.MAX_VALUE, Duration.ofSeconds(1), Duration.ofMinutes(1));

  private final boolean passing;
  private final boolean endsChannel;
  private final Duration wait;

  private ChannelFailure(String message, boolean passing, boolean endsChannel, Duration wait) {
    super(message);
    this.passing = passing;
    this.endsChannel = endsChannel;
    this.wait = wait;
  }

  /** Trying again will not help. */
  public static ChannelFailure lasting(String message) {
    return new ChannelFailure(message, false, true, Duration.ZERO);
  }

  /**
   * The message is given up, but not the channel: a firewall's or a permission's no may not last.
   */
  public static ChannelFailure forbidden(String message) {
    return new ChannelFailure(message, false, false, Duration.ZERO);
  }

  public static ChannelFailure passing(String message) {
    return passing(message, Duration.ZERO);
  }

  public static ChannelFailure passing(String message, Duration wait) {
    return new ChannelFailure(message, true, false, wait);
  }

  public boolean endsChannel() {
    return endsChannel;
  }

  public boolean isPassing() {
    return passing;
  }

  /** As long as the service asked for, or else doubling with each failure, up to a minute. */
  public Duration waitAfter(int failures) {
    return wait.isPositive() ? wait : RETRY.backoff(failures + 1);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
