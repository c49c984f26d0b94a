package dev.selvedge.server.http;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Lets a few requests run and a few more wait. The rest are refused at once, at almost no cost. */
public final class ConcurrencyLimiter {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Semaphore running;
  private final Semaphore inside;

  public ConcurrencyLimiter(int maxRunning, int maxWaiting) {
    if (maxRunning < 1 || maxWaiting < 0) {
      throw ToolError.invalid(
          "serve.max_running must be at least 1, and serve.max_waiting at least 0.");
    }
    running = new Semaphore(maxRunning, true);
    inside = new Semaphore(maxRunning + maxWaiting);
  }

  /** A request's place among those running. */
  final class Turn implements AutoCloseable {
    private final AtomicBoolean held = new AtomicBoolean(true);

    @Override
    public void close() {
      if (held.getAndSet(false)) {
        running.release();
        inside.release();
      }
    }
  }

  Turn enter() {
    if (inside.tryAcquire()) {
      try {
        if (running.tryAcquire(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
          return new Turn();
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
      inside.release();
    }
    throw tooBusy();
  }

  static ToolError tooBusy() {
    return new ToolError(
            ErrorCode.UNAVAILABLE,
            "The server is too busy, and did not start on this request. Try again in a second.")
        .withDetails(new Shed(true, 1));
  }

  public int waiting() {
    return running.getQueueLength();
  }

  /** Tells a client that even a request which changes something is safe to send again. */
  record Shed(boolean notStarted, long retryAfterSeconds) {}
}
