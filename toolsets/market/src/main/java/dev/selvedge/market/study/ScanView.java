package dev.selvedge.market.study;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.outcome.Measure;
import dev.selvedge.market.outcome.Selected;
import dev.selvedge.market.outcome.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scan for a person at a terminal. */
public final class ScanView {
  private ScanView() {}

  public static View of(Scan scan) {
    Scan.Counts counts = scan.counts();
    View view =
        new View()
            .line(
                Tone.STRONG.of(Units.count(counts.totalMatching(), "occurrence")),
                Tone.PLAIN.of(
                    " in "
                        + Units.count(counts.eligibleSymbolBuckets(), "eligible minute")
                        + " of "
                        + Units.count(counts.symbolsScanned(), "market")
                        + "; "
                        + Units.number(counts.excludedSymbolBuckets())
                        + " excluded."));
    return view.blank()
        .table(HEADERS, rows(scan), row -> row.stream().map(Tone.PLAIN::of).toList())
        .blank()
        .line(Tone.FAINT.of(String.join(" ", scan.notes())))
        .line(
            Tone.FAINT.of(
                "Query "
                    + scan.reproducibilityKey().canonicalQueryHash()
                    + " on revision "
                    + scan.reproducibilityKey().datasetRevision()
                    + (scan.meta() == null
                        ? ""
                        : ". Variants tried: " + scan.meta().variantsTried())));
  }

  public static final List<String> HEADERS =
      List.of("Outcome", "Count", "Rate", "95% interval", "Reference", "Lift", "95% interval");

  /** The selected outcome and its opposite, then the headline rungs at 1%. */
  public static List<List<String>> rows(Scan scan) {
    List<List<String>> rows = new ArrayList<>();
    Selected selected = scan.selectedOutcome();
    if (selected != null) {
      Stream.ofNullable(selected.matched())
          .forEach(it -> rows.add(row(selected.measure().describe(), it)));
      Stream.ofNullable(selected.opposite())
          .forEach(it -> rows.add(row(selected.measure().opposite().describe(), it)));
    }
    for (String name : Summary.HEADLINE) {
      Summary.Metric metric =
          scan.outcomesSummary() == null ? null : scan.outcomesSummary().metrics().get(name);
      if (metric != null && metric.thresholds() != null) {
        metric.thresholds().stream()
            .filter(
                it ->
                    Math.abs(it.threshold()) == 0.01
                        && !name.startsWith(it.threshold() > 0 ? "mae" : "mfe"))
            .forEach(
                it ->
                    rows.add(
                        row(
                            new Measure(
                                    name.startsWith("fwd")
                                        ? Measure.Reading.CLOSE
                                        : Measure.Reading.TOUCH,
                                    it.threshold() > 0
                                        ? Measure.Direction.UP
                                        : Measure.Direction.DOWN,
                                    0.01,
                                    name.replaceAll(".*_", ""))
                                .describe(),
                            new Selected.Share(
                                it.count(),
                                metric.present(),
                                metric.absent(),
                                it.rate(),
                                it.baselineRate(),
                                it.lift(),
                                it.rateInterval(),
                                it.liftInterval()))));
      }
    }
    return rows.stream().distinct().toList();
  }

  private static List<String> row(String label, Selected.Share share) {
    return List.of(
        label,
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

  private static String times(@Nullable Double lift) {
    return lift == null ? "absent" : String.format(Locale.ROOT, "%.2f", lift);
  }

  private static String range(@Nullable List<Double> ends, Function<Double, String> format) {
    return ends == null
        ? "too few days"
        : format.apply(ends.getFirst()) + " to " + format.apply(ends.getLast());
  }
}
