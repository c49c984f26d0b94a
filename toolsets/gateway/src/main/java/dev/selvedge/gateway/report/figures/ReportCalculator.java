package dev.selvedge.gateway.report.figures;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportKind;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Section;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import dev.selvedge.gateway.report.advisory.Advisories;
import dev.selvedge.gateway.spec.OperationName;
import java.util.List;
import java.util.Locale;

/** Computes a report from its bundle. */
public final class ReportCalculator {
  private ReportCalculator() {}

  public static ReportMetrics compute(ReportData bundle, Advisories advisories) {
    List<Section> sections =
        bundle.report() == ReportKind.EXECUTIVE
            ? bundle.report().parts().stream()
                .map(part -> summarize(part, sectionsOf(part, bundle, advisories)))
                .toList()
            : sectionsOf(bundle.report(), bundle, advisories);
    String period =
        switch (bundle.report()) {
          case NOC, LIFECYCLE -> "As of " + SectionBuilder.moment(bundle.collectedAt()) + " UTC";
          case AVAILABILITY, CAPACITY, INCIDENT, EXECUTIVE ->
              SectionBuilder.moment(bundle.from())
                  + " to "
                  + SectionBuilder.moment(bundle.to())
                  + " UTC";
        };
    return new ReportMetrics(
        ReportMetrics.FORMAT,
        bundle.report(),
        bundle.api(),
        period,
        bundle.collectedAt(),
        Status.worst(sections.stream().map(Section::status)),
        sections,
        gaps(bundle));
  }

  public static List<ReportMetrics.Gap> gaps(ReportData bundle) {
    return bundle.missing().entrySet().stream()
        .map(
            gap ->
                new ReportMetrics.Gap(
                    OperationName.segmentsOf(gap.getKey()).stream()
                        .map(bundle::nameOf)
                        .collect(joining(" of ")),
                    gap.getValue()))
        .toList();
  }

  private static List<Section> sectionsOf(
      ReportKind report, ReportData bundle, Advisories advisories) {
    return switch (report) {
      case AVAILABILITY -> new AvailabilityFigures(bundle).sections();
      case NOC -> new OperationsFigures(bundle).sections();
      case CAPACITY -> CapacityFigures.sections(bundle);
      case LIFECYCLE -> new LifecycleFigures(bundle, advisories).sections();
      case INCIDENT -> new IncidentFigures(bundle).sections();
      case EXECUTIVE ->
          throw new IllegalArgumentException("A summary is made of the other reports");
    };
  }

  /** A whole report as one section: its gravest status, and the leading figure of each part. */
  private static Section summarize(ReportKind report, List<Section> sections) {
    List<ReportMetrics.Metric> leading =
        sections.stream()
            .flatMap(section -> section.metrics().stream().limit(Math.max(1, 4 / sections.size())))
            .toList();
    Status status = Status.worst(sections.stream().map(Section::status));
    List<String> grave =
        sections.stream()
            .filter(section -> section.status() == status)
            .map(section -> section.title().toLowerCase(Locale.ROOT).replace("wan", "WAN"))
            .toList();
    String prose =
        switch (status) {
          case GOOD -> "Everything measured is as it should be.";
          case NO_DATA -> "Data is lacking for: " + String.join("; ", grave) + ".";
          case WATCH -> "To keep an eye on: " + String.join("; ", grave) + ".";
          case BAD -> "Needs attention: " + String.join("; ", grave) + ".";
        };
    return new Section(
        JsonShape.nameOf(report),
        report.title().replaceFirst(" (report|digest)$", ""),
        status,
        prose,
        leading,
        List.of(),
        List.of());
  }
}
