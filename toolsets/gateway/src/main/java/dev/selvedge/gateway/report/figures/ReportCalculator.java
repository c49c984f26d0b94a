package dev.selvedge.gateway.report.figures;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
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
  /** A summary has one page, so it names this many appliances in a list and counts the rest. */
  private static final int NAMED_IN_SUMMARY = 8;

  private ReportCalculator() {}

  public static ReportMetrics compute(ReportData bundle, Advisories advisories) {
    List<Section> sections =
        bundle.report() == ReportKind.EXECUTIVE
            ? bundle.report().parts().stream()
                .map(part -> summarize(part, bundle, sectionsOf(part, bundle, advisories)))
                .toList()
            : sectionsOf(bundle.report(), bundle, advisories);
    String period =
        switch (bundle.report()) {
          case NOC, LIFECYCLE -> SectionBuilder.asOf(bundle);
          case AVAILABILITY, CAPACITY, INCIDENT -> SectionBuilder.span(bundle.from(), bundle.to());
          case EXECUTIVE ->
              "Availability and capacity: "
                  + SectionBuilder.span(bundle.from(), bundle.to())
                  + ". Operations and lifecycle: as of "
                  + SectionBuilder.moment(bundle.collectedAt())
                  + " UTC.";
        };
    return new ReportMetrics(
        ReportMetrics.FORMAT,
        bundle.report(),
        bundle.api(),
        period,
        scopeOf(bundle),
        bundle.collectedAt(),
        Status.together(sections.stream().map(Section::status)),
        sections,
        gaps(bundle));
  }

  private static String scopeOf(ReportData bundle) {
    List<String> names = bundle.appliances().stream().map(ReportData.Appliance::name).toList();
    Integer all = bundle.networkSize();
    if (all != null && all == names.size()) {
      return "The whole network: " + Units.count(all, "appliance");
    }
    return (all == null
            ? Units.count(names.size(), "appliance")
            : "Only " + names.size() + " of the network's " + all + " appliances")
        + ": "
        + (bundle.report() == ReportKind.EXECUTIVE ? some(names) : String.join(", ", names));
  }

  private static String some(List<String> names) {
    return names.stream().limit(NAMED_IN_SUMMARY).collect(joining(", "))
        + (names.size() > NAMED_IN_SUMMARY
            ? " and " + (names.size() - NAMED_IN_SUMMARY) + " more"
            : "");
  }

  private static ReportMetrics.Coverage coverageOf(ReportData bundle, List<Section> sections) {
    List<String> leftOut =
        sections.stream()
            .flatMap(section -> requireNonNull(section.covers()).leftOut().stream())
            .distinct()
            .toList();
    List<String> lacking =
        sections.stream()
            .filter(section -> !requireNonNull(section.covers()).leftOut().isEmpty())
            .map(ReportCalculator::inSentence)
            .toList();
    String period = requireNonNull(sections.getFirst().covers()).period();
    return new ReportMetrics.Coverage(
        period,
        leftOut,
        period
            + " · "
            + Units.count(bundle.appliances().size(), "appliance")
            + (leftOut.isEmpty()
                ? ""
                : "; "
                    + some(leftOut)
                    + " left out of "
                    + String.join(", ", lacking)
                    + ", for want of data"));
  }

  private static String inSentence(Section section) {
    return section.title().toLowerCase(Locale.ROOT).replace("wan", "WAN");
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
  private static Section summarize(ReportKind report, ReportData bundle, List<Section> sections) {
    List<ReportMetrics.Metric> leading =
        sections.stream()
            .flatMap(section -> section.metrics().stream().limit(Math.max(1, 4 / sections.size())))
            .toList();
    Status status = Status.together(sections.stream().map(Section::status));
    List<String> grave =
        sections.stream()
            .filter(section -> section.status().compareTo(status) >= 0)
            .map(ReportCalculator::inSentence)
            .toList();
    String prose =
        switch (status) {
          case GOOD -> "Everything measured is as it should be.";
          case NO_DATA, INCOMPLETE -> "Data is lacking for: " + String.join("; ", grave) + ".";
          case WATCH -> "To keep an eye on: " + String.join("; ", grave) + ".";
          case BAD -> "Needs attention: " + String.join("; ", grave) + ".";
        };
    return new Section(
        JsonShape.nameOf(report),
        report.title().replaceFirst(" (report|digest)$", "")
            + ((report == ReportKind.NOC || report == ReportKind.LIFECYCLE) ? " now" : ""),
        status,
        coverageOf(bundle, sections),
        prose,
        leading,
        List.of(),
        List.of());
  }
}
