package dev.selvedge.gateway.demo;

import static dev.selvedge.gateway.demo.SimulatedEndpoint.row;
import static dev.selvedge.gateway.demo.SimulatedTime.DAY;
import static dev.selvedge.gateway.demo.SimulatedTime.HOUR;

import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What has happened on the simulated network: alarms, health and changes. */
record Incidents(SimulatedTime time) {
  List<SimulatedEndpoint> endpoints() {
    return List.of(
        SimulatedEndpoint.of(
            "POST /alarm/appliance view from to maxAlarms",
            "List appliance alarms",
            this::alarmsOfAppliances),
        SimulatedEndpoint.of(
            "GET /alarm/gms view from to maxAlarms",
            "List the Orchestrator's alarms",
            _ -> List.of()),
        SimulatedEndpoint.of(
            "GET /alarm/count/appliance",
            "Count active alarms by appliance",
            _ ->
                List.of(
                    row("applianceId", "4.NE", "numOfCriticalAlarms", 1),
                    row("applianceId", "5.NE", "numOfMajorAlarms", 1))),
        SimulatedEndpoint.of(
            "GET /health/alarmPeriodSummary applianceId* from* to*",
            "Count an appliance's alarms in a period",
            this::alarmCounts),
        SimulatedEndpoint.of(
            "POST /health",
            "Get hourly health",
            asked -> SimulatedAppliance.byNePk(site -> health(site, asked.body()))),
        SimulatedEndpoint.of(
            "GET /action startTime* endTime* limit logLevel", "Read the audit log", this::changes));
  }

  private List<ObjectNode> alarmsOfAppliances(SimulatedEndpoint.Asked asked) {
    List<JsonNode> wanted = asked.body().path("nePks").valueStream().toList();
    return alarms(asked).filter(alarm -> wanted.contains(alarm.path("applianceId"))).toList();
  }

  private ObjectNode alarmCounts(SimulatedEndpoint.Asked asked) {
    Map<String, Long> counts =
        alarms(asked)
            .filter(alarm -> alarm.path("applianceId").asString().equals(asked.text("applianceId")))
            .collect(
                Collectors.groupingBy(
                    alarm -> alarm.path("severity").asString(), Collectors.counting()));
    return row("alarmCountsInPeriod", counts);
  }

  private List<ObjectNode> health(SimulatedAppliance site, JsonNode window) {
    long troubledFrom = site.isSilent() ? time.started() - 2 * HOUR : Long.MAX_VALUE;
    return time.hours(window.path("from").asLong(0), window.path("to").asLong(0) - 1)
        .mapToObj(
            hour ->
                Json.object()
                    .put("time", hour)
                    .put("blank", false)
                    .put("status", hour >= troubledFrom ? "CRITICAL" : "HEALTHY"))
        .toList();
  }

  private List<ObjectNode> changes(SimulatedEndpoint.Asked asked) {
    long at = 1_000 * (time.started() - 2 * DAY - 600);
    return at < asked.number("startTime") || at > asked.number("endTime")
        ? List.of()
        : List.of(
            Json.object()
                .put("id", 1)
                .put("user", "netops")
                .put("nepk", "3.NE")
                .put("name", "Apply template group")
                .put("description", "Branch routing")
                .put("taskStatus", "Completed")
                .put("completionStatus", true)
                .put("startTime", at));
  }

  private Stream<ObjectNode> alarms(SimulatedEndpoint.Asked asked) {
    long from = Math.max(asked.number("from"), 1_000 * (time.now() - 7 * DAY));
    return Stream.of(
            alarm(4711, "3.NE", "CRITICAL", "Next hop is unreachable on wan0", 2 * DAY, 45),
            alarm(4712, "3.NE", "MAJOR", "Tunnel to-hub-mpls is down", 2 * DAY - 300, 30),
            alarm(4720, "2.NE", "MINOR", "Disk is nearly full", 4 * DAY, 90),
            alarm(
                4730,
                "4.NE",
                "CRITICAL",
                "The Orchestrator cannot reach this appliance",
                2 * HOUR,
                0),
            alarm(3100, "5.NE", "MAJOR", "Tunnel to-hub-internet is down", 70 * DAY, 0))
        .filter(
            alarm -> {
              long raised = alarm.path("timeOccurredInMills").asLong();
              return asked.text("view").equals("active")
                  ? !alarm.path("closed").asBoolean()
                  : raised >= from && raised <= asked.number("to");
            });
  }

  /** An alarm of no minutes is still active. */
  private ObjectNode alarm(
      int id, String nePk, String severity, String description, long secondsAgo, long minutes) {
    long raised = 1_000 * (time.started() - secondsAgo);
    return Json.object()
        .put("sequenceId", id)
        .put("applianceId", nePk)
        .put("severity", severity)
        .put("description", description)
        .put("serviceAffect", !severity.equals("MINOR"))
        .put("closed", minutes > 0)
        .put("timeOccurredInMills", raised)
        .put("clearedTimeInMills", minutes > 0 ? raised + 60_000 * minutes : 0);
  }
}
