package dev.selvedge.gateway.report;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * All that was read for one report, with secrets already hidden.
 *
 * @param target a percentage, or null for the Orchestrator's own thresholds
 * @param networkSize how many appliances the Orchestrator has, in the scope or not
 * @param reads each reply by a key such as {@code backups/1.NE}
 * @param missing why a key has no reply
 */
public record ReportData(
    int format,
    ReportKind report,
    String api,
    Instant collectedAt,
    Instant from,
    Instant to,
    @Nullable Double target,
    boolean separateDownTunnels,
    List<Appliance> appliances,
    @Nullable Integer networkSize,
    Map<String, JsonNode> reads,
    Map<String, String> missing) {
  public static final int FORMAT = 1;

  /** One appliance in the report's scope. A state of -1 means that none was given. */
  public record Appliance(
      String nePk,
      String name,
      String site,
      String model,
      String version,
      int state,
      boolean rebootRequired) {
    public static Appliance from(JsonNode row) {
      String nePk = row.path("nePk").asString(row.path("id").asString(""));
      return new Appliance(
          nePk,
          ReplyRows.text(row, "hostName").orElse(nePk),
          ReplyRows.text(row, "site").orElse(""),
          ReplyRows.text(row, "model").orElse(""),
          ReplyRows.text(row, "softwareVersion").orElse(""),
          row.path("state").asInt(-1),
          row.path("rebootRequired").asBoolean(false));
    }
  }

  public Optional<JsonNode> read(String key) {
    return Optional.ofNullable(reads.get(key));
  }

  /** The objects with a field, at any depth of a reply; empty if there was no such reply. */
  public Optional<List<JsonNode>> rows(String key, String field) {
    return read(key).map(reply -> ReplyRows.with(reply, field));
  }

  public String nameOf(String nePk) {
    return appliances.stream()
        .filter(appliance -> appliance.nePk().equals(nePk))
        .map(Appliance::name)
        .findFirst()
        .orElse(nePk);
  }
}
