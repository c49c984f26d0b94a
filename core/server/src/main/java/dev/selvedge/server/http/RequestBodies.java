package dev.selvedge.server.http;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.text.Units;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Reads requests' bodies, and keeps the large ones that are in hand within Java's memory. */
public final class RequestBodies {
  private static final Duration TIME_TO_SEND = Duration.ofMinutes(1);
  private static final Duration TIME_TO_DISCARD = Duration.ofSeconds(10);

  /** As a multiple of the largest body. */
  private static final int MOST_DISCARDED = 8;

  /** This much of each body is not counted, so that large ones never hold up ordinary calls. */
  private static final int FREE_BYTES = 32 << 10;

  /** As a tree, the densest JSON takes about thirty times its size. */
  private static final int COST = 48;

  /** Each holds about 64 KiB of buffers. */
  private static final int MOST_READ_AT_ONCE = 1_000;

  private static final Duration STALLED = Duration.ofSeconds(2);

  /** Those still being read, the oldest first. It is also the lock for interrupting one. */
  private final SequencedSet<Share> reading = new LinkedHashSet<>();

  private final int maxBytes;
  private final Semaphore room;

  public RequestBodies(int maxBytes) {
    this(maxBytes, Math.clamp(HeapLimit.roomFor(COST), maxBytes, Integer.MAX_VALUE));
  }

  RequestBodies(int maxBytes, int room) {
    this.maxBytes = maxBytes;
    this.room = new Semaphore(room);
  }

  /** One request's share of the room, which it holds until it has been answered. */
  public final class Share implements AutoCloseable {
    private final Thread reader = Thread.currentThread();
    private final long began = System.nanoTime();
    private volatile int held;

    /** {@code declared} is the length that the request claims, or negative. */
    byte[] read(InputStream in, long declared) throws IOException {
      synchronized (reading) {
        reading.add(this);
        if (reading.size() > MOST_READ_AT_ONCE) {
          reading.removeFirst().reader.interrupt();
        }
      }
      try {
        return readAll(in, declared);
      } finally {
        synchronized (reading) {
          reading.remove(this);
          Thread.interrupted();
        }
      }
    }

    private byte[] readAll(InputStream in, long declared) throws IOException {
      long deadline = began + TIME_TO_SEND.toNanos();
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      byte[] part = new byte[8_192];
      checkSize(declared);
      for (int length = in.read(part); length >= 0; length = in.read(part)) {
        checkSize((long) body.size() + length);
        hold(Math.max(0, body.size() + length - FREE_BYTES));
        body.write(part, 0, length);
        if (System.nanoTime() > deadline) {
          throw new IOException("too slow");
        }
      }
      return body.toByteArray();
    }

    private void hold(int bytes) throws IOException {
      int more = bytes - held;
      try {
        if (!room.tryAcquire(more)
            && !(dropStalled() && room.tryAcquire(more, 1, TimeUnit.SECONDS))) {
          throw ConcurrencyLimiter.tooBusy();
        }
      } catch (InterruptedException e) {
        throw new IOException("dropped for another", e);
      }
      held = bytes;
    }

    /** Ends the oldest other body that holds room and is slow in coming, if there is one. */
    private boolean dropStalled() {
      synchronized (reading) {
        Optional<Share> stalled =
            reading.stream()
                .filter(
                    other ->
                        !other.equals(this)
                            && other.held > 0
                            && began - other.began > STALLED.toNanos())
                .findFirst();
        stalled.filter(reading::remove).ifPresent(other -> other.reader.interrupt());
        return stalled.isPresent();
      }
    }

    @Override
    public void close() {
      room.release(held);
      held = 0;
    }
  }

  public Share share() {
    return new Share();
  }

  /**
   * Reads past a body that has been refused. Many clients send all of it before they read a
   * response, and would meet a closed connection in place of the reason.
   */
  void discard(HttpServletRequest request) {
    long deadline = System.nanoTime() + TIME_TO_DISCARD.toNanos();
    long left = (long) MOST_DISCARDED * maxBytes;
    byte[] part = new byte[8_192];
    try {
      InputStream in = request.getInputStream();
      while (left > 0 && System.nanoTime() < deadline) {
        int length = in.read(part);
        left = length < 0 ? 0 : left - length;
      }
    } catch (IOException _) {
      // The client has taken the refusal, and gone.
    }
  }

  private void checkSize(long bytes) {
    if (bytes > maxBytes) {
      throw ToolError.tooLarge(
          "A request's body may be "
              + Units.bytes(maxBytes)
              + " at most. Send less. On a team server, the operator can raise"
              + " serve.max_body_bytes.");
    }
  }
}
