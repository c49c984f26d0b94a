package dev.selvedge.io.http;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Holds one request to its limits. The caller's thread blocks in reads, and a client's own timeout
 * ends with the headers, so a second thread watches and aborts the connection.
 */
final class RequestLimitEnforcer {
  private static final Duration POLL = Duration.ofMillis(50);

  /** A response whose headers have come. */
  record Opened(Response head, InputStream body) {}

  /** A request under way. {@code abort} may run on any thread, and more than once. */
  record Connection(Future<Opened> response, Runnable abort) {}

  private final Duration timeout;
  private final boolean timesOnlySilence;
  private final long maxBytes;
  private final Progress progress;
  private volatile long since = System.nanoTime();
  private volatile boolean waiting = true;
  private volatile boolean aborted;

  RequestLimitEnforcer(
      Duration timeout, boolean timesOnlySilence, long maxBytes, Progress progress) {
    this.timeout = timeout;
    this.timesOnlySilence = timesOnlySilence;
    this.maxBytes = maxBytes;
    this.progress = progress;
  }

  <T> T read(Connection connection, Http.BodyReader<T> reader) throws HttpFailure {
    Thread watchdog = Thread.startVirtualThread(() -> watch(connection));
    try {
      Opened opened = connection.response().get();
      waiting = false;
      Body body = new Body(opened);
      T result = reader.read(opened.head(), body);
      body.rethrow();
      return result;
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof ToolError refusal) {
        throw refusal;
      }
      throw explain(requireNonNullElse(e.getCause(), e));
    } catch (IOException | CancellationException e) {
      throw explain(e);
    } finally {
      watchdog.interrupt();
      connection.abort().run();
    }
  }

  private void watch(Connection connection) {
    try {
      do {
        Thread.sleep(POLL);
      } while (!progress.isCancelled() && !isLate());
      aborted = true;
      connection.abort().run();
    } catch (InterruptedException _) {
      // The exchange has ended.
    }
  }

  private boolean isLate() {
    return (waiting || !timesOnlySilence)
        && Duration.ofNanos(System.nanoTime() - since).compareTo(timeout) > 0;
  }

  private HttpFailure explain(Throwable cause) {
    progress.checkCancelled();
    if (Thread.currentThread().isInterrupted()) {
      throw ToolError.interrupted(new InterruptedException());
    }
    return aborted ? timedOut() : HttpFailure.of(cause);
  }

  private HttpFailure timedOut() {
    return new HttpFailure(
        HttpFailure.Kind.TIMEOUT, "no answer within " + Units.duration(timeout), null);
  }

  /** Counts the bytes, and keeps a failure in case the reader swallows it. */
  private final class Body extends InputStream {
    private final InputStream in;
    private final long declared;
    private long total;
    private @Nullable IOException failure;

    Body(Opened opened) {
      String length = opened.head().header("Content-Length");
      this.in = opened.body();
      this.declared = length.matches("\\d{1,18}") ? Long.parseLong(length) : 0;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (timesOnlySilence) {
        since = System.nanoTime();
      }
      waiting = true;
      try {
        int read = in.read(buffer, offset, length);
        if (aborted) {
          throw timedOut();
        }
        total += Math.max(read, 0);
        if (read > 0 && Math.max(declared, total) > maxBytes) {
          throw HttpFailure.tooLarge(maxBytes);
        }
        return read;
      } catch (IOException e) {
        failure = aborted ? timedOut() : e;
        throw failure;
      } finally {
        waiting = false;
      }
    }

    void rethrow() throws IOException {
      if (failure != null) {
        throw failure;
      }
    }
  }
}
