package dev.selvedge.channels.service;

import dev.selvedge.formats.json.Json;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A WebSocket that carries JSON, read by one thread at its own speed. */
final class JsonWebSocket implements AutoCloseable {
  private static final int BROKEN = 1006;

  /** What the socket brought. */
  sealed interface Frame {}

  record Data(JsonNode json) implements Frame {}

  record Closed(int code) implements Frame {}

  /** Nothing came in the time given. */
  record Silence() implements Frame {}

  private final String service;
  private final BlockingQueue<Frame> arrived = new LinkedBlockingQueue<>();
  private final WebSocket socket;
  private volatile boolean awaitsPong;

  JsonWebSocket(String service, WebSocket.Builder builder, String url) throws InterruptedException {
    this.service = service;
    try {
      socket =
          builder
              .connectTimeout(Duration.ofSeconds(20))
              .buildAsync(URI.create(url), new Listener())
              .get();
    } catch (ExecutionException | IllegalArgumentException _) {
      throw ChannelFailure.passing(service + "'s socket could not be opened.");
    }
  }

  Frame next(Duration timeout) throws InterruptedException {
    Frame frame = arrived.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
    if (frame instanceof Data) {
      socket.request(1);
    }
    return frame == null ? new Silence() : frame;
  }

  void send(JsonNode frame) throws InterruptedException {
    await(socket.sendText(Json.compact(frame), true));
  }

  /** Pings, and returns whether the ping before was answered. */
  boolean isAlive() throws InterruptedException {
    boolean answered = !awaitsPong;
    awaitsPong = true;
    await(socket.sendPing(ByteBuffer.allocate(0)));
    return answered;
  }

  private void await(CompletableFuture<WebSocket> sending) throws InterruptedException {
    try {
      sending.get(30, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException _) {
      arrived.add(new Closed(BROKEN));
    }
  }

  /** Drops the connection without a closing frame, which would end a session for good. */
  @Override
  public void close() {
    socket.abort();
  }

  private final class Listener implements WebSocket.Listener {
    private final StringBuilder text = new StringBuilder();

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      text.append(part);
      if (text.length() > ChannelHttp.MAX_BYTES) {
        arrived.add(new Closed(BROKEN));
      } else if (last) {
        // Text that is not JSON throws here, and so reaches onError.
        arrived.add(new Data(Json.parse(text.toString(), service)));
        text.setLength(0);
      } else {
        from.request(1);
      }
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onPong(WebSocket from, ByteBuffer message) {
      awaitsPong = false;
      from.request(1);
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int code, String reason) {
      arrived.add(new Closed(code));
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
      arrived.add(new Closed(BROKEN));
    }
  }
}
