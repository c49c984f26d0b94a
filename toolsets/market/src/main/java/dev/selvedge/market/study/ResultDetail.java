package dev.selvedge.market.study;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.outcome.SelectedOutcome;
import dev.selvedge.market.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How much of a result a caller wants. Trimming only removes, and says what it removed. */
record ResultDetail(int rows, boolean fullRows, boolean fullOutcomes, boolean fullCounts) {
  private static final int BUSIEST = 5;

  ScanResult apply(
      ComputedScan computed,
      @Nullable OutcomeMeasure measure,
      Query query,
      StudyContext studyContext,
      Call call,
      String etag) {
    ScanResult whole = computed.scan();
    String usual = OutcomeMeasure.usual(query.bars()).horizon();
    List<String> removed = new ArrayList<>();
    List<ScanResult.Occurrence> all = requireNonNull(whole.occurrences());
    List<ScanResult.Occurrence> kept = fullCounts ? all : all.stream().limit(rows).toList();
    if (kept.size() < all.size()) {
      removed.add((all.size() - kept.size()) + " rows of this page (rows, or full_counts)");
    }
    Map<String, Map<String, Double>> outcomes = new LinkedHashMap<>();
    for (ScanResult.Occurrence row : kept) {
      Map<String, Double> values =
          new LinkedHashMap<>(requireNonNull(requireNonNull(whole.outcomes()).get(row.id())));
      values.keySet().removeIf(name -> !fullCounts && !fullRows && !name.endsWith("_" + usual));
      outcomes.put(row.id(), values);
    }
    if (!fullCounts && !fullRows) {
      removed.add("the rows' other features and horizons (full_rows)");
    }
    Map<String, ScanResult.Matching> bySymbol =
        new TreeMap<>(requireNonNull(whole.countsBySymbol()));
    List<Map.Entry<String, ScanResult.Matching>> quiet =
        whole.countsBySymbol().entrySet().stream()
            .sorted(Comparator.comparingInt(it -> -it.getValue().totalMatching()))
            .skip(fullCounts ? bySymbol.size() : BUSIEST)
            .toList();
    quiet.forEach(it -> bySymbol.remove(it.getKey()));
    if (!quiet.isEmpty()) {
      removed.add(
          quiet.size()
              + " symbols with "
              + quiet.stream().mapToLong(it -> it.getValue().totalMatching()).sum()
              + " matches (full_counts)");
    }
    boolean ladders = fullCounts || fullOutcomes;
    if (!ladders) {
      removed.add(
          "other rungs, histograms, daily counts and the reference's ladders (full_outcomes)");
    }
    OutcomeSummary summary = requireNonNull(whole.outcomesSummary());
    ScanResult.Baseline baseline = requireNonNull(whole.baseline());
    SelectedOutcome selected = null;
    ScanResult.Distribution distribution =
        ScanResult.Distribution.of("fwd_ret_" + usual, summary, baseline);
    if (measure != null) {
      MeasureCounts counts = MeasureCounts.of(studyContext, query, computed, measure, call);
      selected = counts.select(measure, query);
      distribution = counts.distribution(measure);
    }
    return new ScanResult(
        whole.resultEncoding(),
        whole.query(),
        whole.reproducibilityKey(),
        whole.occurrenceRule(),
        whole.counts(),
        bySymbol,
        whole.predicateCoverage(),
        fullRows ? RowFeatures.complete(kept, studyContext.dataStore(), query.revision()) : kept,
        outcomes,
        ladders ? summary : summary.trimmed(measure == null),
        ladders ? baseline : new ScanResult.Baseline(baseline.anchors(), null),
        selected,
        distribution,
        whole.representatives(),
        whole.page(),
        whole.notes(),
        new ScanResult.Projection(etag, false, removed),
        null);
  }
}
