package dev.selvedge.gateway.report.collect;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Alarms from the Orchestrator's last seven days, joined to those in the archive. */
public record Alarms(OrchestratorReader reads, AlarmArchive archive, Instant now) {
  static final Duration KEPT_LIVE = Duration.ofDays(7);

  /** Returns how many were read. */
  public int store() {
    List<Alarm> alarms =
        live(
            ReplyRows.with(reads.get("/appliance", Json.object()), "nePk").stream()
                .map(ReportData.Appliance::from)
                .toList());
    archive.add(alarms, new AlarmArchive.Span(now.minus(KEPT_LIVE), now));
    return alarms.size();
  }

  Alarm.History history(List<ReportData.Appliance> scope) {
    List<Alarm> live = live(scope);
    AlarmArchive.Contents kept = archive.read();
    Instant completeFrom = now.minus(KEPT_LIVE);
    for (AlarmArchive.Span span :
        kept.spans().stream()
            .sorted(Comparator.comparing(AlarmArchive.Span::to).reversed())
            .toList()) {
      if (!span.to().isBefore(completeFrom) && span.from().isBefore(completeFrom)) {
        completeFrom = span.from();
      }
    }
    Set<String> inScope =
        scope.stream().map(ReportData.Appliance::nePk).collect(Collectors.toSet());
    // Every active alarm is among the live ones, so one known only from the archive has closed.
    List<Alarm> earlier =
        kept.alarms().stream()
            .filter(alarm -> alarm.nePk().isEmpty() || inScope.contains(alarm.nePk()))
            .map(
                alarm ->
                    new Alarm(
                        alarm.id(),
                        alarm.nePk(),
                        alarm.severity(),
                        alarm.description(),
                        alarm.serviceAffecting(),
                        alarm.raised(),
                        true,
                        alarm.cleared()))
            .toList();
    return new Alarm.History(merge(earlier, live), completeFrom);
  }

  private List<Alarm> live(List<ReportData.Appliance> scope) {
    JsonNode body =
        Json.tree(Map.of("nePks", scope.stream().map(ReportData.Appliance::nePk).toList()));
    return merge(
        liveOf(query -> reads.post("/alarm/appliance", query, body), false),
        liveOf(query -> reads.get("/alarm/gms", query), true));
  }

  /** Active alarms are asked for apart, since one may have been raised before the window. */
  private List<Alarm> liveOf(Function<ObjectNode, JsonNode> read, boolean ofOrchestrator) {
    JsonNode recent =
        OrchestratorReader.window(
            now.minus(KEPT_LIVE).toEpochMilli(),
            now.toEpochMilli(),
            (from, to) ->
                read.apply(
                    OrchestratorReader.query(
                        "view",
                        "all",
                        "from",
                        from,
                        "to",
                        to,
                        "maxAlarms",
                        OrchestratorReader.pageSize())));
    return merge(
        Alarm.allIn(recent, ofOrchestrator),
        Alarm.allIn(
            read.apply(OrchestratorReader.query("view", "active", "maxAlarms", 100_000)),
            ofOrchestrator));
  }

  static List<Alarm> merge(List<Alarm> earlier, List<Alarm> later) {
    Map<String, Alarm> byKey = new HashMap<>();
    Stream.concat(earlier.stream(), later.stream()).forEach(alarm -> byKey.put(alarm.key(), alarm));
    return byKey.values().stream()
        .sorted(Comparator.comparing(Alarm::raised).thenComparing(Alarm::key))
        .toList();
  }
}
