package dev.selvedge.gateway.report.figures;

import static dev.selvedge.gateway.report.figures.SectionBuilder.cell;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Cell;
import dev.selvedge.gateway.report.ReportMetrics.Section;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One window: its alarms, the sites that they touched, and the changes in and before it. */
record IncidentFigures(ReportData bundle) {
  /** An alarm that was raised longer than this before the window is not part of the incident. */
  private static final Duration LEAD = Duration.ofDays(1);

  private record Impact(ReportData.Appliance appliance, double minutes) {}

  List<Section> sections() {
    return List.of(impact(), changes());
  }

  private Section impact() {
    AlarmFigures figures = new AlarmFigures(bundle);
    boolean complete = figures.isCompleteFrom(bundle.from());
    Instant earliest = bundle.from().minus(LEAD);
    Optional<List<Alarm>> older =
        figures
            .where(
                alarm ->
                    alarm.overlaps(bundle.from(), bundle.to()) && alarm.raised().isBefore(earliest))
            .filter(found -> !found.isEmpty());
    Optional<List<Alarm>> alarms =
        figures
            .where(
                alarm ->
                    alarm.overlaps(bundle.from(), bundle.to())
                        && !alarm.raised().isBefore(earliest))
            .filter(found -> complete || !found.isEmpty());
    List<Impact> impacts =
        bundle.appliances().stream()
            .map(
                one ->
                    new Impact(
                        one,
                        minutesUnder(
                            alarms.orElse(List.of()).stream()
                                .filter(
                                    alarm ->
                                        alarm.serviceAffecting() && alarm.nePk().equals(one.nePk()))
                                .toList())))
            .filter(impact -> impact.minutes() > 0)
            .sorted(Comparator.comparingDouble(Impact::minutes).reversed())
            .toList();
    Optional<Long> critical =
        AlarmFigures.count(alarms, "critical").or(() -> figures.total("critical"));
    SectionBuilder draft =
        new SectionBuilder(bundle, "impact", "Impact")
            .over(
                SectionBuilder.span(bundle.from(), bundle.to())
                    + (bundle.to().equals(bundle.collectedAt()) ? ", when it was read" : ""))
            .without(figures.uncounted())
            .count(
                "alarms",
                complete ? "Alarms" : "Alarms, at least",
                AlarmFigures.count(alarms, "").or(() -> figures.total("")))
            .count("critical", "Critical alarms", critical)
            .count(
                "sites",
                "Sites affected",
                alarms.map(
                    _ ->
                        impacts.stream()
                            .map(
                                impact ->
                                    impact.appliance().site().isEmpty()
                                        ? impact.appliance().name()
                                        : impact.appliance().site())
                            .distinct()
                            .count()))
            .figure(
                "window",
                "Length of the window",
                Optional.of(Duration.between(bundle.from(), bundle.to()).toSeconds() / 60.0),
                SectionBuilder::minutes)
            .chart(
                "Time under a service-affecting alarm",
                impacts.stream()
                    .map(
                        impact ->
                            new ReportMetrics.Bar(
                                impact.appliance().name(),
                                impact.minutes(),
                                SectionBuilder.minutes(impact.minutes()),
                                Status.BAD)),
                null,
                null);
    figures.list(draft, "Timeline of alarms", alarms);
    if (older.isPresent()) {
      figures.list(draft, "Not counted: active since over a day before the window", older);
    }
    Status own =
        AlarmFigures.statusOf(
            critical, AlarmFigures.count(alarms, "major").or(() -> figures.total("major")));
    boolean olderCritical = AlarmFigures.count(older, "critical").orElse(0L) > 0;
    return draft.finish(
        Status.worst(
            Stream.of(
                own,
                olderCritical ? Status.WATCH : Status.GOOD,
                (complete || alarms.isEmpty()) ? Status.GOOD : Status.INCOMPLETE)),
        "The window lasted {window}. Alarms in it: {alarms}, of which critical: {critical}."
            + " Sites affected: {sites}."
            + (older.isEmpty() ? "" : " Older alarms that were still active are listed apart.")
            + (complete ? "" : " The record of alarms does not cover the whole window."));
  }

  /** Takes alarms in the order in which they were raised. Time under two at once counts once. */
  private double minutesUnder(List<Alarm> alarms) {
    long seconds = 0;
    Instant covered = bundle.from();
    for (Alarm alarm : alarms) {
      Instant start = Collections.max(List.of(covered, alarm.raised()));
      Instant end =
          Collections.min(
              List.of(
                  bundle.to(),
                  requireNonNullElse(alarm.cleared(), alarm.closed() ? start : bundle.to())));
      if (end.isAfter(start)) {
        seconds += Duration.between(start, end).toSeconds();
        covered = end;
      }
    }
    return seconds / 60.0;
  }

  private Section changes() {
    Set<String> scope =
        bundle.appliances().stream().map(ReportData.Appliance::nePk).collect(Collectors.toSet());
    Optional<List<JsonNode>> changes =
        bundle
            .rows("changes", "startTime")
            .map(
                rows ->
                    rows.stream()
                        .distinct()
                        .filter(
                            row ->
                                ReplyRows.instant(row, "startTime").isPresent()
                                    && ReplyRows.text(row, "nepk")
                                        .map(scope::contains)
                                        .orElse(true))
                        .sorted(Comparator.comparing(IncidentFigures::timeOf))
                        .toList());
    return new SectionBuilder(bundle, "changes", "Changes")
        .over(SectionBuilder.span(bundle.from().minus(LEAD), bundle.to()))
        .count(
            "before",
            "In the 24 hours before",
            changes.map(
                rows -> rows.stream().filter(row -> timeOf(row).isBefore(bundle.from())).count()))
        .count(
            "during",
            "During the window",
            changes.map(
                rows -> rows.stream().filter(row -> !timeOf(row).isBefore(bundle.from())).count()))
        .table(
            "From the Orchestrator's audit log",
            List.of("Time (UTC)", "User", "Appliance", "Action", "Result"),
            changes.orElse(List.of()),
            row ->
                List.of(
                    cell(SectionBuilder.moment(timeOf(row))),
                    cell(ReplyRows.text(row, "user").orElse("")),
                    cell(ReplyRows.text(row, "nepk").map(bundle::nameOf).orElse("Orchestrator")),
                    cell(
                        Texts.shorten(
                            ReplyRows.text(row, "name").orElse("")
                                + ReplyRows.text(row, "description").map(": "::concat).orElse(""),
                            200)),
                    row.path("completionStatus").asBoolean(true)
                        ? cell(ReplyRows.text(row, "taskStatus").orElse(""))
                        : new Cell("failed", Status.BAD)),
            changes.isEmpty() ? "The audit log could not be read." : "No change is on record.")
        .finish(
            changes.map(rows -> rows.isEmpty() ? Status.GOOD : Status.WATCH).orElse(Status.NO_DATA),
            "Changes in the day before: {before}. During the window: {during}. A change that came"
                + " first is a lead, and need not be the cause.");
  }

  private static Instant timeOf(JsonNode change) {
    return ReplyRows.instant(change, "startTime").orElseThrow();
  }
}
