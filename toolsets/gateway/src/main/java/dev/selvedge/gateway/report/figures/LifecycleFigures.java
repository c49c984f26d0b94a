package dev.selvedge.gateway.report.figures;

import static dev.selvedge.gateway.report.figures.SectionBuilder.cell;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Cell;
import dev.selvedge.gateway.report.ReportMetrics.Section;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import dev.selvedge.gateway.report.advisory.Advisories;
import dev.selvedge.gateway.report.advisory.Advisories.Advisory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Software, licences, backups and advisories. */
record LifecycleFigures(ReportData bundle, Advisories advisories) {
  private static final int LICENCE_NOTICE_DAYS = 90;
  private static final int STALE_BACKUP_DAYS = 30;
  private static final int STALE_LIST_DAYS = 90;
  private static final double NEVER_EXPIRES = -999_999;

  private record Standing(String name, String text, Status status) {
    List<Cell> row() {
      return List.of(cell(name), new Cell(text, status));
    }
  }

  private record Exposure(Advisory advisory, List<String> systems) {}

  List<Section> sections() {
    return List.of(software(), licences(), backups(), exposure());
  }

  private Optional<String> orchestratorVersion() {
    return bundle.read("version").flatMap(reply -> ReplyRows.text(reply, "current"));
  }

  private Section software() {
    Map<String, Long> byVersion =
        bundle.appliances().stream()
            .filter(one -> !one.version().isEmpty())
            .collect(
                Collectors.groupingBy(
                    one -> one.version().replaceFirst("_.*", ""),
                    TreeMap::new,
                    Collectors.counting()));
    long waiting =
        bundle.appliances().stream().filter(ReportData.Appliance::rebootRequired).count();
    return new SectionBuilder(bundle, "software", "Software")
        .without(
            bundle.appliances().stream()
                .filter(one -> one.version().isEmpty())
                .map(ReportData.Appliance::name))
        .count(
            "releases",
            "Appliance releases in use",
            byVersion.isEmpty() ? Optional.empty() : Optional.of((long) byVersion.size()))
        .text("orchestrator", "Orchestrator release", orchestratorVersion())
        .count("reboots", "Waiting for a reboot", waiting)
        .chart(
            "Appliances by release",
            byVersion.entrySet().stream()
                .map(
                    release ->
                        new ReportMetrics.Bar(
                            release.getKey(),
                            release.getValue().doubleValue(),
                            Units.number(release.getValue()),
                            Status.NO_DATA)),
            null,
            null)
        .table(
            "Appliances",
            List.of("Appliance", "Site", "Model", "Release", "Reboot"),
            bundle.appliances(),
            one ->
                List.of(
                    cell(one.name()),
                    cell(one.site()),
                    cell(one.model()),
                    cell(one.version().isEmpty() ? SectionBuilder.NO_DATA : one.version()),
                    one.rebootRequired() ? new Cell("required", Status.WATCH) : cell("no")),
            "No appliance is in scope.")
        .finish(
            byVersion.isEmpty() ? Status.NO_DATA : waiting > 0 ? Status.WATCH : Status.GOOD,
            "The Orchestrator runs {orchestrator}. Appliance releases in use: {releases}."
                + " Appliances waiting for a reboot: {reboots}.");
  }

  private Section licences() {
    JsonNode own = bundle.read("licence").orElseGet(Json::object);
    Optional<Double> days = ReplyRows.number(own, "daysToExpiration");
    List<Standing> all = new ArrayList<>();
    all.add(
        ReplyRows.number(own, "code").orElse(0.0) == -1
            ? new Standing("Orchestrator", "unlicensed", Status.BAD)
            : days.equals(Optional.of(NEVER_EXPIRES))
                ? new Standing("Orchestrator", "never expires", Status.GOOD)
                : licence("Orchestrator", days.map(Double::longValue)));
    List<JsonNode> rows = bundle.rows("appliance licences", "applianceId").orElse(List.of());
    bundle
        .appliances()
        .forEach(
            one ->
                all.add(
                    licence(
                        one.name(),
                        rows.stream()
                            .filter(
                                row ->
                                    ReplyRows.text(row, "applianceId")
                                        .orElse("")
                                        .equals(one.nePk()))
                            .flatMap(row -> ReplyRows.instant(row, "expirationDate").stream())
                            .findFirst()
                            .map(
                                end ->
                                    Math.floorDiv(
                                        Duration.between(bundle.collectedAt(), end).toSeconds(),
                                        86_400)))));
    return new SectionBuilder(bundle, "licences", "Licences")
        .without(unknown(all.subList(1, all.size())))
        .count("expired", "Licences expired", count(all, Status.BAD))
        .count("expiring", "Expiring within 90 days", count(all, Status.WATCH))
        .table("Licences", List.of("System", "Licence"), all, Standing::row, "")
        .finish(
            Status.together(all.stream().map(Standing::status)),
            "Licences that have expired: {expired}. Expiring soon: {expiring}.");
  }

  private static Standing licence(String name, Optional<Long> daysLeft) {
    return daysLeft
        .map(
            days ->
                days < 0
                    ? new Standing(name, "expired", Status.BAD)
                    : new Standing(
                        name,
                        Units.count(days, "day") + " left",
                        days <= LICENCE_NOTICE_DAYS ? Status.WATCH : Status.GOOD))
        .orElse(new Standing(name, SectionBuilder.NO_DATA, Status.NO_DATA));
  }

  private Section backups() {
    List<Standing> all =
        bundle.appliances().stream()
            .map(
                one ->
                    bundle
                        .rows("backups/" + one.nePk(), "backupTime")
                        .map(
                            rows ->
                                rows.stream()
                                    .flatMap(row -> ReplyRows.number(row, "backupTime").stream())
                                    .max(Double::compare)
                                    .map(
                                        seconds ->
                                            (bundle.collectedAt().getEpochSecond()
                                                    - seconds.longValue())
                                                / 86_400)
                                    .map(
                                        days ->
                                            new Standing(
                                                one.name(),
                                                Units.count(days, "day") + " old",
                                                days > STALE_BACKUP_DAYS
                                                    ? Status.WATCH
                                                    : Status.GOOD))
                                    .orElse(
                                        new Standing(one.name(), "never backed up", Status.BAD)))
                        .orElse(new Standing(one.name(), SectionBuilder.NO_DATA, Status.NO_DATA)))
            .toList();
    return new SectionBuilder(bundle, "backups", "Backups")
        .without(unknown(all))
        .count("never", "Never backed up", count(all, Status.BAD))
        .count("stale", "Backups over 30 days old", count(all, Status.WATCH))
        .table(
            "Latest backups",
            List.of("Appliance", "Latest backup"),
            all,
            Standing::row,
            "No appliance is in scope.")
        .finish(
            Status.together(all.stream().map(Standing::status)),
            "Appliances that were never backed up: {never}. With only an old backup: {stale}.");
  }

  private static Stream<String> unknown(List<Standing> all) {
    return all.stream().filter(one -> one.status() == Status.NO_DATA).map(Standing::name);
  }

  private static Optional<Long> count(List<Standing> all, Status status) {
    return all.stream().allMatch(one -> one.status() == Status.NO_DATA)
        ? Optional.empty()
        : Optional.of(all.stream().filter(one -> one.status() == status).count());
  }

  private Section exposure() {
    List<Exposure> found = exposures(Advisory::affects);
    List<Exposure> open = exposures(Advisory::leavesOpen);
    long age = Math.max(0, Duration.between(advisories.updated(), bundle.collectedAt()).toDays());
    boolean versionsKnown =
        orchestratorVersion().isPresent()
            && bundle.appliances().stream().noneMatch(one -> one.version().isEmpty());
    boolean sure = versionsKnown && !advisories.partial();
    Status status =
        Status.worst(
            Stream.of(
                found.isEmpty() ? Status.GOOD : Status.BAD,
                open.isEmpty() ? Status.GOOD : Status.WATCH,
                !sure ? Status.INCOMPLETE : age > STALE_LIST_DAYS ? Status.WATCH : Status.GOOD));
    SectionBuilder draft =
        new SectionBuilder(bundle, "advisories", "Security advisories")
            .without(
                bundle.appliances().stream()
                    .filter(one -> one.version().isEmpty())
                    .map(ReportData.Appliance::name))
            .count(
                "applying",
                sure && open.isEmpty()
                    ? "Advisories that apply"
                    : "Advisories that apply, at least",
                found.size())
            .count("open", "Advisories that may apply", open.size())
            .count("age", "Age of the list, in days", age)
            .count("listed", "Advisories on the list", advisories.advisories().size());
    list(draft, "Advisories that apply", found, Status.BAD);
    if (!open.isEmpty()) {
      list(draft, "Advisories that may apply", open, Status.WATCH);
    }
    return draft.finish(
        status,
        "Advisories that apply: {applying}, going by a list that is {age} days old."
            + (open.isEmpty()
                ? ""
                : " Advisories that may apply, since they assess only newer releases: {open}.")
            + (advisories.partial() ? " The list is incomplete, so others may apply." : "")
            + (versionsKnown ? "" : " A system whose release is unknown was not checked."));
  }

  private static void list(
      SectionBuilder draft, String heading, List<Exposure> exposures, Status status) {
    draft.table(
        heading,
        List.of("Advisory", "Severity", "Subject", "Systems"),
        exposures,
        each ->
            List.of(
                cell(each.advisory().id()),
                new Cell(
                    requireNonNullElse(each.advisory().severity(), SectionBuilder.NO_DATA), status),
                cell(each.advisory().title()),
                cell(String.join(", ", each.systems()))),
        "None on the list names a release in use.");
  }

  private List<Exposure> exposures(BiPredicate<Advisory, String> concernsRelease) {
    return advisories.advisories().stream()
        .map(
            advisory ->
                new Exposure(
                    advisory,
                    systems(
                        advisory.product(), release -> concernsRelease.test(advisory, release))))
        .filter(exposure -> !exposure.systems().isEmpty())
        .toList();
  }

  private List<String> systems(Advisories.Product product, Predicate<String> release) {
    return switch (product) {
      case ECOS ->
          bundle.appliances().stream()
              .filter(one -> release.test(one.version()))
              .map(ReportData.Appliance::name)
              .toList();
      case ORCHESTRATOR ->
          orchestratorVersion().filter(release).map(_ -> "Orchestrator").stream().toList();
    };
  }
}
