package dev.selvedge.server.http;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.events.Event;
import dev.selvedge.runtime.events.EventLog;
import dev.selvedge.server.access.Identity;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * Puts requests that were turned away into the event log: by route and reason, with nothing that
 * the client sent. A flood must not fill the disk, so each minute keeps only the first of each
 * kind.
 */
public final class RefusalLog {
  public static final String TOOL = "http_refused";
  private static final int KEPT_PER_MINUTE = 60;

  /** What is kept of a refusal. */
  public record Facts(String route, String reason) {}

  private final EventLog events;
  private final Clock clock;
  private final Map<String, Integer> seen = new HashMap<>();
  private long minute;

  public RefusalLog(EventLog events, Clock clock) {
    this.events = events;
    this.clock = clock;
  }

  public void record(Exchange exchange, String route, Surface surface, ErrorDocument refusal) {
    if (!isAmongFirst(refusal.error().code())) {
      return;
    }
    String caller = exchange.identity().map(Identity::caller).orElse(Caller.ANONYMOUS);
    try {
      events.append(
          new Event(
              clock.instant(),
              refusal.error().requestId(),
              caller,
              surface,
              TOOL,
              refusal.error().code(),
              0,
              Json.compact(new Facts(route, refusal.error().message()))));
    } catch (ToolError e) {
      LoggerFactory.getLogger(RefusalLog.class)
          .warn("A refusal is missing from the event log. {}", e.getMessage());
    }
  }

  private synchronized boolean isAmongFirst(String code) {
    if (clock.millis() / 60_000 != minute) {
      minute = clock.millis() / 60_000;
      seen.clear();
    }
    return seen.merge(code, 1, Integer::sum) <= KEPT_PER_MINUTE;
  }
}
