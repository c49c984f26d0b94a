package dev.selvedge.runtime.events;

import dev.selvedge.api.Surface;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One finished call.
 *
 * @param outcome {@code ok}, or the code of the error
 * @param facts JSON that the tool chose to have kept
 */
public record Event(
    Instant at,
    String requestId,
    String caller,
    Surface surface,
    String tool,
    String outcome,
    long millis,
    @Nullable String facts) {

  /**
   * The facts of a call that Selvedge's own guards turned away, and not a system that it called.
   */
  public record Refusal(String refused) {}
}
