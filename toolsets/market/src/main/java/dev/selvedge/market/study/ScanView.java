package dev.selvedge.market.study;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.outcome.SelectedOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scan for a person at a terminal. */
public final class ScanView {
  private static final List<OutcomeMeasure> USUAL =
      Stream.of(
              OutcomeMeasure.usual(),
              new OutcomeMeasure(
                  OutcomeMeasure.Reading.TOUCH, OutcomeMeasure.Direction.UP, 0.01, "1h"),
              new OutcomeMeasure(
                  OutcomeMeasure.Reading.CLOSE, OutcomeMeasure.Direction.UP, 0.01, "24h"))
          .flatMap(it -> Stream.of(it, it.opposite()))
          .toList();

  private ScanView() {}

  public static View of(ScanResult scan) {
    ScanResult.Counts counts = scan.counts();
    View view =
        new View()
            .line(
                Tone.FAINT.of(
                    String.join(
                        "; ",
                        List.of(
                            "When " + PlainWords.condition(scan.query()),
                            PlainWords.scope(scan.query())))));
    warnings(scan).forEach(it -> view.line(Tone.WARNING.of(it)));
    view.line(
        Tone.STRONG.of(Units.count(counts.totalMatching(), "occurrence")),
        Tone.PLAIN.of(
            " in "
                + Units.count(counts.eligibleSymbolBuckets(), "eligible " + counts.noun())
                + " of "
                + Units.count(counts.symbolsScanned(), "market")
                + "; "
                + Units.number(counts.excludedSymbolBuckets())
                + " excluded."));
    view.blank().table(HEADERS, rows(scan), row -> row.stream().map(Tone.PLAIN::of).toList());
    examples(scan, view);
    if (scan.meta() != null && scan.meta().links().containsKey("report")) {
      view.hint(
          "Saved as a report",
          "selvedge market report "
              + requireNonNull(scan.meta().links().get("report")).replaceFirst(".*/", ""));
    }
    return view.blank()
        .line(Tone.FAINT.of(String.join(" ", scan.notes())))
        .line(
            Tone.FAINT.of(
                "Query "
                    + scan.reproducibilityKey().canonicalQueryHash()
                    + " on revision "
                    + scan.reproducibilityKey().datasetRevision()
                    + (scan.meta() == null
                        ? ""
                        : ". Variants tried: "
                            + scan.meta().variantsTried()
                            + " "
                            + caveat(scan.meta())
                            + ".")));
  }

  public static List<String> warnings(ScanResult scan) {
    return Optional.ofNullable(scan.meta()).map(RunMetadata::warnings).orElse(List.of());
  }

  private static void examples(ScanResult scan, View view) {
    List<ScanResult.Occurrence> first =
        requireNonNullElse(scan.occurrences(), List.<ScanResult.Occurrence>of()).stream()
            .limit(3)
            .toList();
    if (!first.isEmpty()) {
      view.blank()
          .table(
              List.of("Example", "Time", "Readings"),
              first,
              it ->
                  Stream.of(
                          it.symbol(),
                          StudyTextFormatter.typedTime(it.anchorTime()),
                          PlainWords.readings(it.setup()))
                      .map(Tone.PLAIN::of)
                      .toList())
          .hint(
              "Watch one",
              "selvedge market replay "
                  + first.getFirst().symbol()
                  + " "
                  + StudyTextFormatter.typedTime(first.getFirst().anchorTime())
                  + featuresOption(first.getFirst()));
    }
  }

  private static String featuresOption(ScanResult.Occurrence row) {
    return row.evidence().isEmpty()
        ? ""
        : row.evidence().stream()
            .map(it -> it.field().replace(FeatureRegistry.PREFIX, ""))
            .distinct()
            .collect(Collectors.joining(",", " --features ", ""));
  }

  /** What the variants tried do to the measure's lift. */
  public static String caveat(RunMetadata meta) {
    return meta.variantsTried() == 1 || meta.adjustedLiftInterval() == null
        ? "on this data"
        : "on this data, which widens the lift to "
            + range(meta.adjustedLiftInterval(), ScanView::times);
  }

  public static final List<String> HEADERS =
      List.of("Outcome", "Count", "Rate", "95% interval", "Reference", "Lift", "95% interval");

  /** The selected outcome and its opposite, then the headline rungs at 1%. */
  public static List<List<String>> rows(ScanResult scan) {
    List<List<String>> rows = new ArrayList<>();
    SelectedOutcome selected = scan.selectedOutcome();
    if (selected != null) {
      rows.add(row(selected.measure(), selected.matched()));
      rows.add(row(selected.measure().opposite(), selected.opposite()));
    }
    OutcomeSummary summary = scan.outcomesSummary();
    for (OutcomeMeasure measure : USUAL) {
      String name = OutcomeMetrics.NAMES.get(measure.metric());
      OutcomeSummary.Metric metric = summary == null ? null : summary.metrics().get(name);
      if (metric != null
          && metric.thresholds() != null
          && (metric.present() > 0 || scan.counts().barMinutes() == null)) {
        metric.thresholds().stream()
            .filter(it -> it.threshold() == measure.threshold())
            .forEach(
                it ->
                    rows.add(
                        row(
                            measure,
                            SelectedOutcome.Share.of(
                                name, it, metric.present(), metric.absent()))));
      }
    }
    return rows.stream().distinct().toList();
  }

  private static List<String> row(OutcomeMeasure measure, SelectedOutcome.Share share) {
    if (share.count() == null) {
      return List.of(measure.describe(), "not on the ladder", "", "", "", "", "");
    }
    return List.of(
        measure.describe(),
        Units.number(share.count()) + " of " + Units.number(share.present()),
        percent(share.rate()),
        range(share.rateInterval(), ScanView::percent),
        percent(share.baselineRate()),
        times(share.lift()),
        range(share.liftInterval(), ScanView::times));
  }

  public static String percent(@Nullable Double share) {
    return share == null ? "absent" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  public static String times(@Nullable Double lift) {
    return lift == null ? "absent" : String.format(Locale.ROOT, "%.2f", lift);
  }

  public static String range(@Nullable List<Double> ends, Function<Double, String> format) {
    return ends == null
        ? "too few days"
        : format.apply(ends.getFirst()) + " to " + format.apply(ends.getLast());
  }
}
