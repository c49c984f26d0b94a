package dev.selvedge.server.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.json.Json;
import dev.selvedge.server.http.Exchange;
import java.io.IOException;
import tools.jackson.databind.JsonNode;

/** Turns a response into server-sent events, but only once there is something to send early. */
final class EventStream {
  private final Exchange exchange;
  private final boolean accepted;
  private boolean open;

  EventStream(Exchange exchange) {
    this.exchange = exchange;
    this.accepted = exchange.header("Accept").orElse("").contains("text/event-stream");
  }

  boolean isAccepted() {
    return accepted;
  }

  synchronized boolean isOpen() {
    return open;
  }

  void send(JsonNode message) {
    write("event: message\ndata: " + Json.compact(message) + "\n\n");
  }

  /** Says whether the client is still there. */
  synchronized boolean write(String frame) {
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
