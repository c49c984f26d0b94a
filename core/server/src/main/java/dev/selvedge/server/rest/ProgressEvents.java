package dev.selvedge.server.rest;

import dev.selvedge.api.Progress;
import dev.selvedge.formats.json.Json;
import dev.selvedge.server.http.EventStream;
import dev.selvedge.server.http.Exchange;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/**
 * Tells a client that asks for it how far its call is. The first report turns the response into
 * events, of which the last is an {@link End}. A client that hangs up cancels the call.
 */
public final class ProgressEvents implements Progress {
  public static final String HEADER = "Selvedge-Progress";

  private static final long PAUSE = Duration.ofMillis(100).toNanos();

  /** One report. */
  public record Step(String stage, long done, long total) {}

  /** The status and body that the response would otherwise have had. */
  public record End(int status, JsonNode body) {}

  private final EventStream stream;
  private String lastStage = "";
  private long sentAt;
  private boolean over;
  private volatile boolean cancelled;

  ProgressEvents(Exchange exchange) {
    this.stream = new EventStream(exchange, exchange.header(HEADER).isPresent());
  }

  @Override
  public synchronized void report(String stage, long done, long total) {
    long now = System.nanoTime();
    boolean due = !stage.equals(lastStage) || now - sentAt >= PAUSE;
    if (stream.isAccepted() && due && !over && !cancelled) {
      lastStage = stage;
      sentAt = now;
      cancelled = !stream.send(Json.tree(new Step(stage, done, total)));
    }
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  /** Returns false if nothing was reported, which leaves the response to be sent as usual. */
  synchronized boolean finish(int status, JsonNode body) {
    over = true;
    if (stream.isOpen()) {
      stream.send(Json.tree(new End(status, body)));
    }
    return stream.isOpen();
  }
}
