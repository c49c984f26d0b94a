package dev.selvedge.gateway.report.figures;

import static dev.selvedge.gateway.report.figures.SectionBuilder.cell;

import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** WAN links by the 95th percentile of their hourly load. */
final class CapacityFigures {
  private static final double WATCH_FROM = 60;
  private static final double BAD_FROM = 80;

  private record Measured(WanLink link, Optional<Double> p95, int hours) {
    /** An average can show that a link is full, but never that its peaks are low. */
    Status status() {
      Status good = p95.isPresent() ? Status.GOOD : Status.INCOMPLETE;
      return p95.or(link::average)
          .map(load -> load >= BAD_FROM ? Status.BAD : load >= WATCH_FROM ? Status.WATCH : good)
          .orElse(Status.NO_DATA);
    }
  }

  private CapacityFigures() {}

  static List<ReportMetrics.Section> sections(ReportData bundle) {
    List<Measured> links =
        WanLink.busiestFirst(bundle.appliances(), bundle.reads(), bundle.to()).stream()
            .map(link -> measure(link, bundle))
            .sorted(Comparator.comparingDouble(link -> -link.p95().orElse(-1.0)))
            .toList();
    List<Measured> known = links.stream().filter(link -> link.p95().isPresent()).toList();
    boolean byAverage = known.isEmpty();
    Function<Measured, Optional<Double>> load =
        link -> byAverage ? link.link().average() : link.p95();
    List<Measured> drawn = links.stream().filter(link -> load.apply(link).isPresent()).toList();
    Optional<Measured> busiest = drawn.stream().findFirst();
    SectionBuilder draft =
        new SectionBuilder(bundle, "links", "WAN links")
            .over(SectionBuilder.span(bundle.from(), bundle.to()) + hoursCovered(known, bundle))
            .without(
                bundle.appliances().stream()
                    .filter(
                        one ->
                            links.stream()
                                .noneMatch(
                                    link ->
                                        link.link().appliance().equals(one)
                                            && link.status() != Status.NO_DATA))
                    .map(ReportData.Appliance::name))
            .figure(
                byAverage ? "average" : "highest",
                byAverage ? "Highest average load" : "Highest P95 load",
                busiest.flatMap(load),
                SectionBuilder::percent)
            .text("busiest", "Busiest link", busiest.map(link -> link.link().label()))
            .count(
                "full",
                "Links at 80% or more",
                busiest.map(
                    _ -> links.stream().filter(link -> link.status() == Status.BAD).count()))
            .count(
                "filling",
                "Links from 60% to 80%",
                busiest.map(
                    _ -> links.stream().filter(link -> link.status() == Status.WATCH).count()))
            .count("measured", "Links with a P95", known.size())
            .count("total", "WAN links", links.size());
    if (byAverage) {
      draft.figure("highest", "Highest P95 load", Optional.empty(), SectionBuilder::percent);
    }
    return List.of(
        draft
            .chart(
                (byAverage ? "Average load" : "P95 of hourly load")
                    + ", in the busier direction; the line is at 80%",
                drawn.stream()
                    .map(
                        link ->
                            new ReportMetrics.Bar(
                                link.link().label(),
                                load.apply(link).orElseThrow(),
                                SectionBuilder.percent(load.apply(link).orElseThrow()),
                                link.status())),
                BAD_FROM,
                100.0)
            .table(
                "All WAN links",
                List.of(
                    "Appliance",
                    "Link",
                    "Bandwidth",
                    "Average load",
                    "P95 load",
                    "Hours in the P95"),
                links,
                link ->
                    List.of(
                        cell(link.link().appliance().name()),
                        cell(link.link().name()),
                        cell(
                            link.link()
                                .kbps()
                                .map(
                                    kbps ->
                                        BigDecimal.valueOf(Math.round(kbps), 3)
                                                .stripTrailingZeros()
                                                .toPlainString()
                                            + " Mbit/s")
                                .orElse(SectionBuilder.NO_DATA)),
                        cell(
                            link.link()
                                .average()
                                .map(SectionBuilder::percent)
                                .orElse(SectionBuilder.NO_DATA)),
                        cell(
                            link.p95(),
                            SectionBuilder::percent,
                            link.p95().isPresent() ? link.status() : Status.NO_DATA),
                        cell(Units.number(link.hours()))),
                "No WAN link reported traffic.")
            .finish(
                Status.together(links.stream().map(Measured::status)),
                byAverage
                    ? "The busiest link is {busiest}, with an average load of {average}. The"
                        + " Orchestrator gave no hourly figures for this period, so links are"
                        + " judged by their averages, and their peaks are not known."
                    : "The busiest link is {busiest}, with a P95 load of {highest}. Links that are"
                        + " nearly full: {full}; filling: {filling}. The Orchestrator keeps"
                        + " hourly figures for a limited time, so a P95 covers only the hours"
                        + " shown."));
  }

  /** Says so where the hourly figures start later than the period does. */
  private static String hoursCovered(List<Measured> known, ReportData bundle) {
    return known.stream()
        .flatMap(
            link -> bundle.rows(link.link().hourlyKey(), "tx_bytes").orElse(List.of()).stream())
        .flatMap(hour -> ReplyRows.number(hour, "timestamp").stream())
        .min(Double::compare)
        .map(seconds -> Instant.ofEpochSecond(seconds.longValue()))
        .filter(first -> first.isAfter(bundle.from()))
        .map(first -> ", P95 from " + SectionBuilder.moment(first))
        .orElse("");
  }

  /** The nearest-rank percentile: a load that was really seen. */
  private static Measured measure(WanLink link, ReportData bundle) {
    List<Double> loads =
        bundle.rows(link.hourlyKey(), "tx_bytes").orElse(List.of()).stream()
            .flatMap(hour -> WanLink.load(List.of(hour), "%s_bytes", "max_bw_%s", 3_600).stream())
            .sorted()
            .toList();
    return new Measured(
        link,
        loads.isEmpty()
            ? Optional.empty()
            : Optional.of(loads.get(Math.ceilDiv(95 * loads.size(), 100) - 1)),
        loads.size());
  }
}
