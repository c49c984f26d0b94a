package dev.selvedge.gateway.report.figures;

import static dev.selvedge.gateway.report.figures.SectionBuilder.cell;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Cell;
import dev.selvedge.gateway.report.ReportMetrics.Section;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is broken now, and what broke in the last day and week. */
record OperationsFigures(ReportData bundle) {
  private static final List<String> STATES =
      List.of(
          "unknown",
          "normal",
          "unreachable",
          "unsupported",
          "out of sync",
          "syncing",
          "partly connected",
          "connected",
          "not connected");

  private record Tunnel(String appliance, String layer, String name, String state) {}

  private record Health(String name, long hours, long poor) {}

  List<Section> sections() {
    return List.of(appliances(), alarms(), tunnels(), health());
  }

  private static Status statusOf(ReportData.Appliance one) {
    return switch (one.state()) {
      case 1, 7 -> Status.GOOD;
      case 2, 8 -> Status.BAD;
      case 3, 4, 5, 6 -> Status.WATCH;
      default -> Status.NO_DATA;
    };
  }

  private Section appliances() {
    Optional<List<String>> paused =
        bundle
            .read("maintenance")
            .map(
                reply ->
                    reply
                        .path("pauseOrchestration")
                        .valueStream()
                        .map(nePk -> nePk.asString(""))
                        .toList());
    Predicate<ReportData.Appliance> inMaintenance =
        one -> paused.orElse(List.of()).contains(one.nePk());
    return new SectionBuilder(bundle, "appliances", "Appliances")
        .without(
            bundle.appliances().stream()
                .filter(one -> statusOf(one) == Status.NO_DATA)
                .map(ReportData.Appliance::name))
        .count(
            "unreachable",
            "Unreachable appliances",
            bundle.appliances().stream().filter(one -> statusOf(one) == Status.BAD).count())
        .count("total", "Appliances", bundle.appliances().size())
        .count(
            "maintenance",
            "In maintenance",
            paused.map(_ -> bundle.appliances().stream().filter(inMaintenance).count()))
        .table(
            "Not in their normal state",
            List.of("Appliance", "Site", "State", "Maintenance"),
            bundle.appliances().stream()
                .filter(one -> statusOf(one) != Status.GOOD || inMaintenance.test(one))
                .toList(),
            one ->
                List.of(
                    cell(one.name()),
                    cell(one.site()),
                    new Cell(
                        one.state() >= 0 && one.state() < STATES.size()
                            ? STATES.get(one.state())
                            : SectionBuilder.NO_DATA,
                        statusOf(one)),
                    cell(inMaintenance.test(one) ? "yes" : "no")),
            "Every appliance is in its normal state.")
        .finish(
            Status.together(bundle.appliances().stream().map(OperationsFigures::statusOf)),
            "Unreachable appliances: {unreachable} of {total}.");
  }

  private Section alarms() {
    AlarmFigures alarms = new AlarmFigures(bundle);
    Instant now = bundle.collectedAt();
    Optional<List<Alarm>> active =
        alarms
            .where(alarm -> !alarm.closed())
            .map(
                found ->
                    found.stream()
                        .sorted(
                            Comparator.comparingInt(
                                alarm -> AlarmFigures.SEVERITIES.indexOf(alarm.severity())))
                        .toList());
    Optional<Long> critical =
        AlarmFigures.count(active, "critical").or(() -> counted("numOfCriticalAlarms"));
    Optional<Long> major =
        AlarmFigures.count(active, "major").or(() -> counted("numOfMajorAlarms"));
    SectionBuilder draft =
        new SectionBuilder(bundle, "alarms", "Alarms")
            .without(alarms.uncounted())
            .count("critical", "Active critical alarms", critical)
            .count("major", "Active major alarms", major)
            .count(
                "day",
                "Raised in the last 24 hours",
                raised(alarms, now.minus(Duration.ofDays(1)), now))
            .count(
                "week",
                "Raised in the last 7 days",
                raised(alarms, now.minus(Duration.ofDays(7)), now).or(() -> alarms.total("")))
            .chart(
                "Alarms raised, by day",
                IntStream.range(0, 7)
                    .mapToObj(
                        back -> now.truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(6L - back)))
                    .map(
                        day -> {
                          Optional<Long> count =
                              raised(alarms, day, day.plus(Duration.ofDays(1)).minusMillis(1));
                          return new ReportMetrics.Bar(
                              SectionBuilder.moment(day).replaceFirst(" \\d{4} .*", ""),
                              count.map(Long::doubleValue).orElse(null),
                              count.map(Units::number).orElse(SectionBuilder.NO_DATA),
                              Status.NO_DATA);
                        }),
                null,
                null);
    return alarms
        .list(draft, "Active alarms", active)
        .finish(
            AlarmFigures.statusOf(critical, major),
            "Active alarms: {critical} critical and {major} major. Raised in the last day: {day};"
                + " in the last week: {week}.");
  }

  private static Optional<Long> raised(AlarmFigures alarms, Instant from, Instant to) {
    return AlarmFigures.count(
        alarms.where(alarm -> !alarm.raised().isBefore(from) && !alarm.raised().isAfter(to)), "");
  }

  private Optional<Long> counted(String field) {
    Set<String> scope =
        bundle.appliances().stream().map(ReportData.Appliance::nePk).collect(Collectors.toSet());
    return bundle
        .rows("alarm counts", "applianceId")
        .map(
            rows ->
                rows.stream()
                    .filter(row -> scope.contains(ReplyRows.text(row, "applianceId").orElse("")))
                    .mapToLong(row -> ReplyRows.number(row, field).orElse(0.0).longValue())
                    .sum());
  }

  private Section tunnels() {
    List<Tunnel> all =
        Stream.of("physical", "bonded")
            .flatMap(layer -> bundle.appliances().stream().flatMap(one -> tunnelsOf(one, layer)))
            .toList();
    List<Tunnel> down =
        all.stream().filter(tunnel -> !tunnel.state().regionMatches(true, 0, "up", 0, 2)).toList();
    Status status =
        all.isEmpty()
            ? Status.NO_DATA
            : down.isEmpty()
                ? (Stream.of("physical tunnels", "bonded tunnels")
                        .allMatch(bundle.reads()::containsKey)
                    ? Status.GOOD
                    : Status.INCOMPLETE)
                : down.stream().anyMatch(tunnel -> tunnel.layer().equals("bonded"))
                    ? Status.BAD
                    : Status.WATCH;
    return new SectionBuilder(bundle, "tunnels", "Tunnels")
        .without(
            bundle.appliances().stream()
                .filter(
                    one ->
                        Stream.of("physical", "bonded")
                            .allMatch(layer -> tunnelsOf(one, layer).findAny().isEmpty()))
                .map(ReportData.Appliance::name))
        .count(
            "down",
            "Tunnels down",
            all.isEmpty() ? Optional.empty() : Optional.of((long) down.size()))
        .count(
            "total", "Tunnels", all.isEmpty() ? Optional.empty() : Optional.of((long) all.size()))
        .table(
            "Tunnels that are down",
            List.of("Appliance", "Layer", "Tunnel", "State"),
            down,
            tunnel ->
                List.of(
                    cell(tunnel.appliance()),
                    cell(tunnel.layer()),
                    cell(tunnel.name()),
                    new Cell(tunnel.state(), Status.BAD)),
            all.isEmpty() ? "The tunnels could not be listed." : "Every tunnel is up.")
        .finish(status, "Tunnels that are down: {down} of {total}.");
  }

  private Stream<Tunnel> tunnelsOf(ReportData.Appliance one, String layer) {
    return bundle
        .read(layer + " tunnels")
        .orElseGet(Json::object)
        .path(one.nePk())
        .propertyStream()
        .flatMap(
            tunnel -> {
              String name = ReplyRows.text(tunnel.getValue(), "alias").orElse(tunnel.getKey());
              return ReplyRows.text(tunnel.getValue(), "operStatus")
                  .map(state -> new Tunnel(one.name(), layer, name, state))
                  .stream();
            });
  }

  private Section health() {
    List<Health> each =
        bundle.appliances().stream()
            .map(
                one -> {
                  List<String> hours =
                      ReplyRows.with(
                              bundle.read("health").orElseGet(Json::object).path(one.nePk()),
                              "status")
                          .stream()
                          .filter(hour -> !hour.path("blank").asBoolean(false))
                          .map(hour -> ReplyRows.text(hour, "status").orElse(""))
                          .toList();
                  return new Health(
                      one.name(),
                      hours.size(),
                      hours.stream()
                          .filter(status -> status.matches("(?i)major|critical"))
                          .count());
                })
            .sorted(Comparator.comparingLong(Health::poor).reversed())
            .toList();
    Optional<Long> troubled =
        each.stream().anyMatch(one -> one.hours() > 0)
            ? Optional.of(each.stream().filter(one -> one.poor() > 0).count())
            : Optional.empty();
    return new SectionBuilder(bundle, "health", "Health over the last day")
        .over(
            SectionBuilder.span(
                bundle.collectedAt().minus(Duration.ofDays(1)), bundle.collectedAt()))
        .without(each.stream().filter(one -> one.hours() == 0).map(Health::name))
        .count("troubled", "Appliances with a bad hour", troubled)
        .chart(
            "Hours in major or critical health",
            each.stream()
                .map(
                    one ->
                        new ReportMetrics.Bar(
                            one.name(),
                            one.hours() == 0 ? null : (double) one.poor(),
                            one.hours() == 0
                                ? SectionBuilder.NO_DATA
                                : one.poor() + " of " + one.hours(),
                            one.poor() > 0 ? Status.WATCH : Status.GOOD)),
            null,
            24.0)
        .finish(
            troubled.map(count -> count > 0 ? Status.WATCH : Status.GOOD).orElse(Status.NO_DATA),
            "Appliances with an hour of major or critical health in the last day: {troubled}.");
  }
}
