package dev.selvedge.gateway.report.figures;

import static dev.selvedge.gateway.report.figures.SectionBuilder.cell;

import dev.selvedge.formats.json.Binder;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics.Cell;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What three of the reports say of alarms. */
record AlarmFigures(ReportData bundle, Optional<Alarm.History> history) {
  static final List<String> SEVERITIES = List.of("critical", "major", "minor", "warning");

  AlarmFigures(ReportData bundle) {
    this(
        bundle,
        bundle
            .read("alarms")
            .map(tree -> Binder.TOLERANT.bind(tree, Alarm.History.class, "alarms")));
  }

  /** Empty if the alarms could not be listed. */
  Optional<List<Alarm>> where(Predicate<Alarm> wanted) {
    return history.map(known -> known.alarms().stream().filter(wanted).toList());
  }

  /** The totals that stand in where alarms cannot be listed. */
  Optional<Long> total(String severity) {
    List<JsonNode> counts =
        bundle.appliances().stream()
            .flatMap(one -> bundle.read("alarm totals/" + one.nePk()).stream())
            .flatMap(reply -> reply.findValues("alarmCountsInPeriod").stream())
            .toList();
    return counts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            counts.stream()
                .flatMap(JsonNode::propertyStream)
                .filter(count -> count.getKey().toLowerCase(Locale.ROOT).contains(severity))
                .mapToLong(count -> count.getValue().asLong(0))
                .sum());
  }

  static Optional<Long> count(Optional<List<Alarm>> alarms, String severity) {
    return alarms.map(
        list -> list.stream().filter(alarm -> alarm.severity().contains(severity)).count());
  }

  boolean isCompleteFrom(Instant start) {
    return history.filter(known -> !known.completeFrom().isAfter(start)).isPresent();
  }

  static Status statusOf(Optional<Long> critical, Optional<Long> major) {
    return critical.isEmpty()
        ? Status.NO_DATA
        : critical.get() > 0 ? Status.BAD : major.orElse(0L) > 0 ? Status.WATCH : Status.GOOD;
  }

  SectionBuilder list(SectionBuilder draft, String heading, Optional<List<Alarm>> alarms) {
    return draft.table(
        heading,
        List.of("Raised (UTC)", "Appliance", "Severity", "Alarm", "Lasted"),
        alarms.orElse(List.of()),
        alarm ->
            List.of(
                cell(SectionBuilder.moment(alarm.raised())),
                cell(alarm.nePk().isEmpty() ? "Orchestrator" : bundle.nameOf(alarm.nePk())),
                new Cell(
                    alarm.severity(),
                    alarm.severity().equals("critical")
                        ? Status.BAD
                        : alarm.severity().equals("major") ? Status.WATCH : null),
                cell(alarm.description()),
                cell(
                    !alarm.closed()
                        ? "still active"
                        : alarm.cleared() == null
                            ? SectionBuilder.NO_DATA
                            : SectionBuilder.minutes(
                                Duration.between(alarm.raised(), alarm.cleared()).toSeconds()
                                    / 60.0))),
        alarms.isEmpty() ? "The alarms could not be listed." : "None is on record.");
  }

  /** The appliances that totals leave out, where those stand in for the list. */
  Stream<String> uncounted() {
    return bundle.appliances().stream()
        .filter(one -> history.isEmpty() && bundle.read("alarm totals/" + one.nePk()).isEmpty())
        .map(ReportData.Appliance::name);
  }
}
