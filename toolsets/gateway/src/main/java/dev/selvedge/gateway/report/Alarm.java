package dev.selvedge.gateway.report;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One alarm. Its {@code nePk} is empty if it is the Orchestrator's own. */
public record Alarm(
    String id,
    String nePk,
    String severity,
    String description,
    boolean serviceAffecting,
    Instant raised,
    boolean closed,
    @Nullable Instant cleared) {
  /** The form in which alarms stand in a bundle, with the span for which the list is complete. */
  public record History(List<Alarm> alarms, Instant completeFrom) {}

  public static List<Alarm> allIn(JsonNode reply, boolean ofOrchestrator) {
    return ReplyRows.with(reply, "timeOccurredInMills").stream()
        .flatMap(
            row ->
                ReplyRows.instant(row, "timeOccurredInMills")
                    .map(
                        raised -> {
                          Instant cleared =
                              ReplyRows.instant(row, "clearedTimeInMills").orElse(null);
                          return new Alarm(
                              ReplyRows.text(row, "sequenceId")
                                  .or(() -> ReplyRows.text(row, "id"))
                                  .orElse(""),
                              ofOrchestrator ? "" : ReplyRows.text(row, "applianceId").orElse(""),
                              ReplyRows.text(row, "severity")
                                  .orElse("unknown")
                                  .toLowerCase(Locale.ROOT),
                              ReplyRows.text(row, "description")
                                  .or(() -> ReplyRows.text(row, "name"))
                                  .orElse(""),
                              row.path("serviceAffect").asBoolean(false),
                              raised,
                              row.path("closed").asBoolean(cleared != null),
                              cleared);
                        })
                    .stream())
        .toList();
  }

  public String key() {
    return nePk + "/" + id + "/" + raised.toEpochMilli();
  }

  public boolean overlaps(Instant from, Instant to) {
    return raised.isBefore(to) && (!closed || !requireNonNullElse(cleared, raised).isBefore(from));
  }
}
