package dev.selvedge.runtime.trail;

import dev.selvedge.api.Surface;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One line of the audit trail.
 *
 * @param address the caller's on the network, on a team server
 * @param outcome {@code ok}, the code of an error, or {@code step} for a call still under way
 * @param facts what the tool chose to have kept, with secrets already masked
 */
public record AuditRecord(
    int version,
    Instant at,
    String requestId,
    String caller,
    @Nullable String address,
    String connection,
    Surface surface,
    String tool,
    String outcome,
    @Nullable String error,
    @Nullable Long millis,
    @Nullable JsonNode facts) {
  public static final int VERSION = 1;
}
