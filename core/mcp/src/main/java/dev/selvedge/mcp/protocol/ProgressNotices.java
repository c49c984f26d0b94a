package dev.selvedge.mcp.protocol;

import dev.selvedge.api.Progress;
import dev.selvedge.formats.json.Json;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a handler's reports into progress notifications. The protocol wants one figure that only
 * grows, while each stage counts from zero, so a stage starts where the one before it ended.
 */
final class ProgressNotices implements Progress {
  static final String METHOD = "notifications/progress";
  private static final long PAUSE = Duration.ofMillis(40).toNanos();

  private final JsonNode token;
  private final Consumer<ObjectNode> client;
  private final BooleanSupplier cancelled;
  private String stage = "";
  private long stageStart;
  private long sent = -1;
  private long sentAt;

  ProgressNotices(JsonNode params, Consumer<ObjectNode> client, BooleanSupplier cancelled) {
    this.token = params.path("_meta").path("progressToken");
    this.client = client;
    this.cancelled = cancelled;
  }

  static ProgressNotices of(JsonNode params, InFlightRequests.Flight flight) {
    return new ProgressNotices(
        params,
        notice -> flight.send(JsonRpcMessages.notification(METHOD, notice)),
        flight::isCancelled);
  }

  @Override
  public synchronized void report(String name, long done, long total) {
    if (!token.isString() && !token.isNumber()) {
      return;
    }
    boolean begins = !name.equals(stage);
    if (begins) {
      stage = name;
      stageStart = sent + 1;
    }
    long figure = stageStart + done;
    long now = System.nanoTime();
    if (figure <= sent || (!begins && done != total && now - sentAt < PAUSE)) {
      return;
    }
    sent = figure;
    sentAt = now;
    ObjectNode notice = Json.object().set("progressToken", token).put("progress", figure);
    if (total > 0) {
      notice.put("total", stageStart + Math.max(total, done));
    }
    client.accept(notice.put("message", name));
  }

  @Override
  public boolean isCancelled() {
    return cancelled.getAsBoolean();
  }
}
