package dev.selvedge.gateway.report.figures;

import static dev.selvedge.gateway.report.figures.SectionBuilder.cell;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Section;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Service level and path quality over a month. */
record AvailabilityFigures(ReportData bundle) {
  /** Minutes observed, down and impaired, for one appliance or all. */
  private record Tally(String name, double observed, double down, double impaired, long neverUp) {
    Optional<Double> share() {
      return observed > 0 ? Optional.of(100 * (1 - down / observed)) : Optional.empty();
    }

    Optional<Double> ifObserved(double minutes) {
      return share().map(_ -> minutes);
    }

    Tally plus(Tally other) {
      return new Tally(
          name,
          observed + other.observed,
          down + other.down,
          impaired + other.impaired,
          neverUp + other.neverUp);
    }
  }

  /** At or above {@code good} is good; below {@code least} needs action. */
  private record Limits(double least, double good) {
    Status judge(Optional<Double> share) {
      return share
          .map(
              value ->
                  value + 1e-9 >= good
                      ? Status.GOOD
                      : value + 1e-9 >= least ? Status.WATCH : Status.BAD)
          .orElse(Status.NO_DATA);
    }
  }

  List<Section> sections() {
    return List.of(
        section("reachability", "Appliance reachability", "reachability", this::reachability),
        section(
            "underlay",
            "Underlay tunnels",
            "underlayAvailability",
            one -> tunnels("underlay", one)),
        section(
            "overlay", "Overlay tunnels", "overlayAvailability", one -> tunnels("overlay", one)),
        alarms());
  }

  private Tally reachability(ReportData.Appliance one) {
    Optional<JsonNode> row =
        bundle
            .rows("reachability/" + one.nePk(), "samplecount")
            .flatMap(rows -> rows.stream().findFirst());
    Optional<Double> reachable =
        row.flatMap(first -> ReplyRows.number(first, "appliancereachability"));
    double observed =
        reachable.flatMap(_ -> ReplyRows.number(row.orElseThrow(), "samplecount")).orElse(0.0);
    return new Tally(one.name(), observed, Math.max(0, observed - reachable.orElse(0.0)), 0, 0);
  }

  /** {@code tunnel_state} and {@code blackout} are the same downtime, so only one is counted. */
  private Tally tunnels(String layer, ReportData.Appliance one) {
    Tally sum = new Tally(one.name(), 0, 0, 0, 0);
    for (JsonNode row : bundle.rows(layer + "/" + one.nePk(), "count").orElse(List.of())) {
      double observed = ReplyRows.number(row, "count").orElse(0.0);
      Optional<Double> down =
          ReplyRows.number(row, "tunnel_state")
              .or(() -> ReplyRows.number(row, "blackout"))
              .map(seconds -> Math.min(observed, seconds / 60));
      if (observed > 0 && down.isPresent()) {
        boolean neverUp = down.get() >= observed;
        sum =
            sum.plus(
                neverUp && bundle.separateDownTunnels()
                    ? new Tally("", 0, 0, 0, 1)
                    : new Tally(
                        "",
                        observed,
                        down.get(),
                        ReplyRows.number(row, "brownout").orElse(0.0) / 60,
                        neverUp ? 1 : 0));
      }
    }
    return sum;
  }

  private Limits limits(String key) {
    if (bundle.target() != null) {
      return new Limits(bundle.target(), bundle.target());
    }
    JsonNode set = bundle.read("thresholds").orElseGet(Json::object).path(key);
    double one = ReplyRows.number(set, "goodLimit").orElse(99.0);
    double other = ReplyRows.number(set, "okLimit").orElse(99.99);
    return new Limits(Math.min(one, other), Math.max(one, other));
  }

  private Section section(
      String id, String title, String thresholdKey, Function<ReportData.Appliance, Tally> measure) {
    Limits limits = limits(thresholdKey);
    List<Tally> each =
        bundle.appliances().stream()
            .map(measure)
            .sorted(Comparator.comparingDouble(tally -> tally.share().orElse(200.0)))
            .toList();
    Tally all = each.stream().reduce(new Tally("", 0, 0, 0, 0), Tally::plus);
    boolean tunnels = !id.equals("reachability");
    long unobserved = each.stream().filter(tally -> tally.share().isEmpty()).count();
    SectionBuilder draft =
        new SectionBuilder(bundle, id, title)
            .over(SectionBuilder.span(bundle.from(), bundle.to()))
            .without(each.stream().filter(tally -> tally.share().isEmpty()).map(Tally::name))
            .figure("share", title, all.share(), SectionBuilder::availability)
            .figure(
                "target",
                "Target",
                Optional.of(limits.good()),
                target -> BigDecimal.valueOf(target).stripTrailingZeros().toPlainString() + "%")
            .figure(
                "downtime",
                tunnels ? "Downtime, all tunnels" : "Downtime, all appliances",
                all.ifObserved(all.down()),
                SectionBuilder::minutes)
            .count(
                "short",
                "Appliances short of it",
                all.share()
                    .map(
                        _ ->
                            each.stream()
                                .filter(
                                    tally ->
                                        tally.share().isPresent()
                                            && limits.judge(tally.share()) != Status.GOOD)
                                .count()))
            .count("unobserved", "Appliances with no data", unobserved);
    if (tunnels) {
      draft
          .figure(
              "impaired",
              "Impaired by loss or delay",
              all.ifObserved(all.impaired()),
              SectionBuilder::minutes)
          .count(
              "never_up",
              bundle.separateDownTunnels() ? "Never up, left out" : "Never up, included",
              all.share().map(_ -> all.neverUp()));
    }
    byAppliance(draft, each, limits);
    return draft.finish(
        limits.judge(all.share()),
        "Availability was {share} against a target of {target}, with {downtime} of downtime in all."
            + (unobserved > 0 ? " Appliances that gave no data are left out of that figure." : ""));
  }

  private static void byAppliance(SectionBuilder draft, List<Tally> each, Limits limits) {
    draft
        .chart(
            "Downtime by appliance",
            each.stream()
                .map(
                    tally ->
                        new ReportMetrics.Bar(
                            tally.name(),
                            tally.ifObserved(tally.down()).orElse(null),
                            tally
                                .ifObserved(tally.down())
                                .map(SectionBuilder::minutes)
                                .orElse(SectionBuilder.NO_DATA),
                            limits.judge(tally.share()))),
            null,
            null)
        .table(
            "By appliance",
            List.of("Appliance", "Availability", "Down", "Observed"),
            each,
            tally ->
                List.of(
                    cell(tally.name()),
                    cell(tally.share(), SectionBuilder::availability, limits.judge(tally.share())),
                    cell(
                        tally
                            .ifObserved(tally.down())
                            .map(SectionBuilder::minutes)
                            .orElse(SectionBuilder.NO_DATA)),
                    cell(SectionBuilder.minutes(tally.observed()))),
            "No appliance is in scope.");
  }

  private Section alarms() {
    AlarmFigures alarms = new AlarmFigures(bundle);
    boolean complete = alarms.isCompleteFrom(bundle.from());
    Optional<List<Alarm>> affecting =
        alarms
            .where(alarm -> alarm.serviceAffecting() && alarm.overlaps(bundle.from(), bundle.to()))
            .filter(found -> complete || !found.isEmpty());
    SectionBuilder draft =
        new SectionBuilder(bundle, "outages", "Service-affecting alarms")
            .over(SectionBuilder.span(bundle.from(), bundle.to()))
            .count(
                "count",
                complete ? "Service-affecting alarms" : "Service-affecting alarms, at least",
                affecting.map(found -> (long) found.size()))
            .text(
                "since",
                "Record is complete since",
                alarms.history().map(history -> SectionBuilder.moment(history.completeFrom())));
    Status status =
        affecting.map(found -> found.isEmpty() ? Status.GOOD : Status.WATCH).orElse(Status.NO_DATA);
    return alarms
        .list(draft, "Alarms in the period", affecting)
        .finish(
            status,
            "Service-affecting alarms on record for the period: {count}."
                + (complete
                    ? ""
                    : " The record is complete only since {since}, so there may have been more."));
  }
}
