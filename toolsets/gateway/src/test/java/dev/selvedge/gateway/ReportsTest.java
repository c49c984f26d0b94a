package dev.selvedge.gateway;

import static dev.selvedge.gateway.TestGateway.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.demo.Simulator;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.ManualClock;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The clock stands at 2 March 2026, 10:00, so last month is a February of 40,320 minutes. */
class ReportsTest {
  private final ManualClock clock = new ManualClock();
  @TempDir Path folder;
  private Simulator simulator;
  private TestGateway gateway;

  @BeforeEach
  void start() {
    simulator = new Simulator(0, clock);
    gateway = new TestGateway(Environment.isolatedIn(folder).withClock(clock));
    gateway.add(simulator, "{}");
  }

  @AfterEach
  void stop() {
    gateway.close();
    simulator.close();
  }

  /** Each figure as it is printed, and each section's status, by id. */
  private Map<String, String> run(String order) throws IOException {
    gateway.asOwner("run_report", order);
    ReportMetrics metrics =
        Json.read(Files.readString(folder.resolve("report/metrics.json")), ReportMetrics.class);
    Map<String, String> figures = new HashMap<>();
    metrics.byId().forEach((id, metric) -> figures.put(id, metric.text()));
    metrics.sections().forEach(section -> figures.put(section.id(), section.status().name()));
    metrics
        .sections()
        .forEach(section -> figures.put(section.id() + " covers", section.covers().text()));
    figures.put("scope", metrics.scope());
    return figures;
  }

  @Test
  void availabilityCountsPlantedOutagesOnceAndSilenceAsMissing() throws IOException {
    // Four appliances report. Reachability: 1 - (180 + 12) / (4 x 40,320).
    // Underlay: 1 - (2 x 180 + 12 + 40,320) / (8 x 40,320); without the dead tunnel, 1 - 372 / (7 x
    // 40,320).
    assertThat(run("{'report': 'availability'}"))
        .containsAllEntriesOf(
            Map.of(
                "reachability.share",
                "99.880%",
                "reachability.downtime",
                "3 h 12 min",
                "reachability.unobserved",
                "1",
                "reachability",
                "WATCH",
                "underlay.share",
                "87.384%",
                "underlay",
                "BAD",
                "overlay.share",
                "99.880%"));
    assertThat(Files.readString(folder.resolve("report/report.html")))
        .contains("<svg", "branch-lima", "no data")
        .doesNotContain("<script", "{{", "simulated-");
    assertThat(run("{'report': 'availability', 'down_tunnels': 'separate', 'target': '99.9'}"))
        .containsAllEntriesOf(
            Map.of("underlay.share", "99.868%", "underlay.never_up", "1", "reachability", "BAD"));
    assertThat(run("{'report': 'availability', 'scope': 'HQ-London, 2.NE'}"))
        .containsAllEntriesOf(Map.of("reachability.share", "100.000%", "reachability", "GOOD"));
    assertThat(run("{'report': 'availability', 'scope': 'branch-lima'}"))
        .containsAllEntriesOf(Map.of("reachability.share", "no data", "reachability", "NO_DATA"));
    assertThat(Files.readString(folder.resolve("report/bundle.json")) + gateway.auditTrail())
        .doesNotContain("simulated-")
        .contains("/stats/aggregate/availability/tunnel");
  }

  @Test
  void theOtherReportsFindWhatWasPlanted() throws IOException {
    assertThat(run("{'report': 'noc'}"))
        .containsAllEntriesOf(
            Map.of(
                "appliances.unreachable",
                "1",
                "alarms.critical",
                "1",
                "alarms.major",
                "1",
                "alarms.day",
                "1",
                "alarms.week",
                "4",
                "tunnels.down",
                "4",
                "tunnels.total",
                "15",
                "health.troubled",
                "1"));
    // A third of all hours are at the peak, so the P95 is the peak.
    assertThat(run("{'report': 'capacity', 'top': 3}"))
        .containsAllEntriesOf(
            Map.of(
                "links.highest",
                "92.0%",
                "links.busiest",
                "branch-oslo wan0",
                "links.full",
                "1",
                "links.filling",
                "1",
                "links.measured",
                "3",
                "links.total",
                "8"));
    assertThat(run("{'report': 'lifecycle'}"))
        .containsAllEntriesOf(
            Map.of(
                "licences.expired",
                "1",
                "licences.expiring",
                "1",
                "backups.never",
                "1",
                "backups.stale",
                "1",
                "software.releases",
                "3",
                "advisories.open",
                "1",
                "advisories",
                "WATCH"));
    assertThat(run("{'report': 'incident', 'alarm_id': '4711'}"))
        .containsAllEntriesOf(
            Map.of(
                "impact.window",
                "45 min",
                "impact.alarms",
                "2",
                "impact.sites",
                "1",
                "changes.before",
                "1",
                "changes.during",
                "0"));
    assertThat(run("{'report': 'executive'}"))
        .containsKeys("availability", "noc", "capacity", "lifecycle")
        .containsEntry("links.highest", "92.0%");

    Files.writeString(
        gateway.core.home().folder().resolve("advisories.yaml"),
        "updated: 2026-02-20\n"
            + "advisories:\n"
            + "- {id: TEST-1, title: <b>Made up</b>, product: ecos, affected: {from: 9.5, fixed:"
            + " 9.6.2.1}}\n"
            + "- {id: TEST-2, title: Made up, product: orchestrator, affected: {from: 9.10}}\n");
    assertThat(run("{'report': 'lifecycle'}"))
        .containsAllEntriesOf(Map.of("advisories.applying", "1", "advisories.age", "10"));
    assertThat(Files.readString(folder.resolve("report/report.html"))).contains("&lt;b&gt;Made up");

    Files.writeString(
        gateway.core.home().folder().resolve("advisories.yaml"),
        "{updated: 2026-02-20, advisories: []}");
    assertThat(run("{'report': 'lifecycle'}"))
        .as("lima's train is older than any that a built-in advisory assesses")
        .containsEntry("advisories", "WATCH");
    assertThat(run("{'report': 'lifecycle', 'scope': '1.NE'}")).containsEntry("advisories", "GOOD");
    Files.delete(gateway.core.home().folder().resolve("advisories.yaml"));
    assertThat(run("{'report': 'lifecycle', 'scope': '1.NE'}"))
        .containsEntry("advisories", "INCOMPLETE");
  }

  @Test
  void withGetOnlyTheSameFiguresComeByOtherReadsAndTheRestIsMissing() throws IOException {
    gateway.add(simulator, "{'get_only': true}");
    assertThat(run("{'report': 'capacity', 'top': 1}")).containsEntry("links.highest", "92.0%");
    assertThat(run("{'report': 'noc'}"))
        .containsAllEntriesOf(
            Map.of(
                "alarms.critical",
                "1",
                "alarms.week",
                "4",
                "alarms.day",
                "no data",
                "health",
                "NO_DATA"));
    assertThat(Files.readString(folder.resolve("report/report.html")))
        .contains("What could not be read", "get_only");
  }

  @Test
  void storedAlarmsOutliveTheOrchestratorsWeek() throws IOException {
    gateway.asOwner("store_report", "{}");
    gateway.asOwner("store_report", "{'history': 'kept'}");
    clock.advance(Duration.ofDays(6));
    String window =
        "{'report': 'incident', 'from': '2026-02-28 11:00+01:00', 'to': '2026-02-28T11:00',"
            + " 'scope': '3.NE'";
    assertThat(run(window + "}")).containsEntry("impact.alarms", "2");
    assertThat(run(window + ", 'history': 'kept'}")).containsEntry("impact.alarms", "2");
    assertThat(run(window + ", 'history': 'empty'}")).containsEntry("impact.alarms", "no data");
  }

  @Test
  void theArchiveOfEdgeconnectMcpIsReadAsItIs() throws IOException {
    long noon = Instant.parse("2026-01-10T12:00:00Z").toEpochMilli();
    Path months = Files.createDirectories(folder.resolve("old/lab/alarms"));
    Files.writeString(
        months.resolve("2026-01.jsonl"),
        json(
                "{'id': 7, 'applianceId': '3.NE', 'severity': 'CRITICAL', 'timeOccurredInMills': %d}"
                    .formatted(noon))
            + "\r\n\r\n");
    Files.writeString(
        months.resolveSibling("coverage.json"),
        "{\"alarms\": [[%d, %d]]}".formatted(noon - 86_400_000, clock.millis()));
    String day =
        "{'report': 'incident', 'history': 'old', 'from': '2026-01-%d', 'to': '2026-01-%d'}";
    assertThat(run(day.formatted(10, 11))).containsEntry("impact.critical", "1");
    assertThat(run(day.formatted(11, 12))).containsEntry("impact.critical", "0");
  }

  @Test
  void aMonthWhoseHourlyFiguresAreGoneSaysSo() {
    assertThat(
            gateway
                .asOwner("collect_report", "{'report': 'capacity', 'month': '2026-01', 'top': 1}")
                .path("missing")
                .toString())
        .contains("two weeks", "--period month-to-date");
    assertThat(
            gateway.asOwner("collect_report", "{'report': 'capacity', 'top': 1}").path("missing"))
        .isEmpty();
  }

  @Test
  void aNewTemplateKeepsTheProseThatItReplaces() throws IOException {
    run("{'report': 'capacity', 'top': 1}");
    Files.writeString(folder.resolve("prose.json"), "An hour's work");
    for (int again = 0; again < 2; again++) {
      gateway.asOwner("template_report", "{'metrics': 'report/metrics.json', 'out': 'prose.json'}");
    }
    assertThat(folder.resolve("prose.json.bak")).hasContent("An hour's work");
  }

  @Test
  void proseMayNeitherTypeANumberNorContradictAStatus() throws IOException {
    run("{'report': 'availability'}");
    String files = "{'metrics': 'report/metrics.json', 'narrative': 'prose.json'}";
    Map<String, String> refused =
        Map.of(
            "It was 87% up.",
            "typed number",
            "Two tunnels fell.",
            "typed number",
            "It was {{underlay.shar}}.",
            "Did you mean",
            "The underlay is healthy.",
            "contradicts",
            "The target was not breached.",
            "contradicts");
    for (Map.Entry<String, String> prose : refused.entrySet()) {
      Files.writeString(
          folder.resolve("prose.json"),
          "{\"sections\": [{\"id\": \"underlay\", \"text\": \"" + prose.getKey() + "\"}]}");
      assertThat(gateway.asOwner("validate_report", files).path("problems").toString())
          .contains(prose.getValue());
      assertThatThrownBy(() -> gateway.asOwner("render_report", files))
          .hasMessageContaining("nothing was rendered");
    }
    Files.writeString(
        folder.resolve("prose.json"),
        "{\"sections\": [{\"id\": \"underlay\", \"text\": \"At {{underlay.share}} it was not"
            + " healthy <yet>.\"}]}");
    gateway.asOwner("render_report", files);
    assertThat(Files.readString(folder.resolve("report/report.html")))
        .contains("At 87.384% it was not healthy &lt;yet&gt;.");
  }

  @Test
  void everyFigureStatesItsPeriodAndNamesWhatItLeavesOut() throws IOException {
    assertThat(run("{'report': 'capacity', 'scope': 'branch-lima,hq-london'}"))
        .containsEntry("links", "INCOMPLETE")
        .containsEntry("scope", "Only 2 of the network's 5 appliances: branch-lima, hq-london")
        .containsEntry(
            "links covers",
            "1 Feb 2026 00:00 to 1 Mar 2026 00:00 UTC, P95 from 16 Feb 2026 10:00 · 1 of 2"
                + " appliances; left out for want of data: branch-lima");
    Map<String, String> summary = run("{'report': 'executive'}");
    assertThat(summary.get("availability covers"))
        .startsWith("1 Feb 2026")
        .contains("branch-lima left out of appliance reachability");
    assertThat(summary.get("noc covers")).startsWith("As of 2 Mar 2026 10:00");
    assertThat(Files.readString(folder.resolve("report/report.html")))
        .contains("The whole network: 5 appliances", "Operations now", summary.get("noc covers"));
  }

  @Test
  void capacityWithoutHourlyFiguresGoesByAveragesOfTheTimeThatHasPassed() throws IOException {
    Map<String, String> january =
        run("{'report': 'capacity', 'month': '2026-01', 'scope': 'branch-oslo'}");
    assertThat(january.get("links")).isNotIn("NO_DATA", "GOOD");
    assertThat(january.get("links.average")).endsWith("%");
    for (String rules : List.of("{}", "{'get_only': true}")) {
      gateway.add(simulator, rules);
      run("{'report': 'capacity', 'period': 'month-to-date', 'scope': 'branch-oslo'}");
      JsonNode hours =
          Json.parse(Files.readString(folder.resolve("report/bundle.json")), "It")
              .at("/reads/hourly traffic~1wan0~13.NE");
      double mean =
          hours
              .valueStream()
              .mapToDouble(
                  hour ->
                      hour.path("tx_bytes").asDouble()
                          * 8
                          / 36_000
                          / hour.path("max_bw_tx").asDouble())
              .average()
              .orElseThrow();
      assertThat(
              Json.parse(Files.readString(folder.resolve("report/metrics.json")), "It")
                  .at("/sections/0/tables/0/rows/0/3/text")
                  .asString())
          .isEqualTo(String.format(Locale.ROOT, "%.1f%%", mean));
    }
  }

  @Test
  void anIncidentEndsNowAndLeavesOldAlarmsApart() throws IOException {
    assertThat(run("{'report': 'incident', 'from': '2026-03-02', 'to': '2026-03-03'}"))
        .containsEntry("impact.window", "10 h")
        .containsEntry("impact.sites", "1");
    assertThat(Files.readString(folder.resolve("report/report.html")))
        .contains("Not counted", "to-hub-internet");
    assertThatThrownBy(
            () -> run("{'report': 'incident', 'from': '2026-03-02T10:30', 'to': '2026-03-03'}"))
        .hasMessageContaining("has not begun");
  }

  @Test
  void theSummaryPrintsOnOnePage() throws IOException {
    String chromium = Checkout.program("chromium").toString();
    run("{'report': 'executive', 'month': '2026-01'}");
    ProcessBuilder print =
        new ProcessBuilder(
            Checkout.program("unshare").toString(),
            "--map-root-user",
            "--net",
            "env",
            "-i",
            "HOME=" + folder,
            chromium,
            "--headless",
            "--no-sandbox",
            "--print-to-pdf=report.pdf",
            "report/report.html");
    Run.of(print.directory(folder.toFile()), "").success();
    assertThat(Files.readString(folder.resolve("report.pdf"), StandardCharsets.ISO_8859_1))
        .containsOnlyOnce("/Type /Page\n");
  }
}
