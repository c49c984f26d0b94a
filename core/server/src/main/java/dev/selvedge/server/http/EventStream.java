package dev.selvedge.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.json.Json;
import java.io.IOException;
import tools.jackson.databind.JsonNode;

/** Turns a response into server-sent events, but only once there is something to send early. */
public final class EventStream {
  private final Exchange exchange;
  private final boolean accepted;
  private boolean open;

  /** Nothing is sent to a client that has not {@code accepted} events. */
  public EventStream(Exchange exchange, boolean accepted) {
    this.exchange = exchange;
    this.accepted = accepted;
  }

  public boolean isAccepted() {
    return accepted;
  }

  public synchronized boolean isOpen() {
    return open;
  }

  /** Says whether the client is still there. */
  public boolean send(JsonNode message) {
    return write("event: message\ndata: " + Json.compact(message) + "\n\n");
  }

  /** Says whether the client is still there. */
  public synchronized boolean write(String frame) {
    if (!accepted) {
      return true;
    }
    if (!open) {
      open = true;
      exchange.with("Content-Type", "text/event-stream").with("X-Accel-Buffering", "no");
    }
    try {
      exchange.response().getOutputStream().write(frame.getBytes(UTF_8));
      exchange.response().flushBuffer();
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
