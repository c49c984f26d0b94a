package dev.selvedge.gateway.report.figures;

import static dev.selvedge.gateway.report.figures.SectionBuilder.cell;

import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** WAN links by the 95th percentile of their hourly load. */
final class CapacityFigures {
  private static final double WATCH_FROM = 60;
  private static final double BAD_FROM = 80;

  private record Measured(WanLink link, Optional<Double> p95, int hours) {
    Status status() {
      return p95.map(
              load ->
                  load >= BAD_FROM ? Status.BAD : load >= WATCH_FROM ? Status.WATCH : Status.GOOD)
          .orElse(Status.NO_DATA);
    }
  }

  private CapacityFigures() {}

  static List<ReportMetrics.Section> sections(ReportData bundle) {
    List<Measured> links =
        WanLink.busiestFirst(bundle.appliances(), bundle.reads()).stream()
            .map(link -> measure(link, bundle))
            .sorted(Comparator.comparingDouble(link -> -link.p95().orElse(-1.0)))
            .toList();
    List<Measured> known = links.stream().filter(link -> link.p95().isPresent()).toList();
    Optional<Measured> busiest = known.stream().findFirst();
    return List.of(
        new SectionBuilder("links", "WAN links")
            .figure(
                "highest",
                "Highest P95 load",
                busiest.flatMap(Measured::p95),
                SectionBuilder::percent)
            .text("busiest", "Busiest link", busiest.map(link -> link.link().label()))
            .count(
                "full",
                "Links at 80% or more",
                busiest.map(
                    _ -> known.stream().filter(link -> link.status() == Status.BAD).count()))
            .count(
                "filling",
                "Links from 60% to 80%",
                busiest.map(
                    _ -> known.stream().filter(link -> link.status() == Status.WATCH).count()))
            .count("measured", "Links with a P95", known.size())
            .count("total", "WAN links", links.size())
            .chart(
                "P95 of hourly load, in the busier direction; the line is at 80%",
                known.stream()
                    .map(
                        link ->
                            new ReportMetrics.Bar(
                                link.link().label(),
                                link.p95().orElseThrow(),
                                SectionBuilder.percent(link.p95().orElseThrow()),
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
                        cell(link.p95(), SectionBuilder::percent, link.status()),
                        cell(Units.number(link.hours()))),
                "No WAN link reported traffic.")
            .finish(
                Status.worst(known.stream().map(Measured::status)),
                "The busiest link is {busiest}, with a P95 load of {highest}. Links that are nearly"
                    + " full: {full}; filling: {filling}. The Orchestrator keeps hourly figures for"
                    + " a limited time, so a P95 covers only the hours shown."));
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
