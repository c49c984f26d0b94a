package dev.selvedge.market.outcome;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One measure, read over all anchors beside its opposite and the reference. */
public record SelectedOutcome(
    String schemaVersion, OutcomeMeasure measure, Share matched, Share opposite, Share reference) {

  /**
   * A count with its denominator; intervals are 95%, by day blocks.
   *
   * @param reason why there is no count
   */
  public record Share(
      String metric,
      String operator,
      double threshold,
      boolean available,
      @Nullable Long count,
      long present,
      long absent,
      @Nullable Double rate,
      @Nullable Double baselineRate,
      @Nullable Double lift,
      @Nullable List<Double> rateInterval,
      @Nullable List<Double> liftInterval,
      @Nullable String reason) {

    public static Share of(String metric, OutcomeSummary.Rung rung, long present, long absent) {
      return new Share(
          metric,
          rung.op(),
          rung.threshold(),
          true,
          rung.count(),
          present,
          absent,
          rung.rate(),
          rung.baselineRate(),
          rung.lift(),
          rung.rateInterval(),
          rung.liftInterval(),
          null);
    }
  }

  public static SelectedOutcome of(
      OutcomeMeasure measure, DailyCounts matched, DailyCounts reference, String seed) {
    return new SelectedOutcome(
        "selected_outcome.v1",
        measure,
        share(measure, matched, reference, seed),
        share(measure.opposite(), matched, reference, seed),
        share(measure, reference, new DailyCounts(), seed));
  }

  private static Share share(
      OutcomeMeasure measure, DailyCounts tally, DailyCounts reference, String seed) {
    String metric = OutcomeMetrics.NAMES.get(measure.metric());
    long[] buckets = tally.buckets(measure.metric());
    long present = Arrays.stream(buckets).sum();
    long absent = tally.anchors() - present;
    if (!measure.onLadder()) {
      return new Share(
          metric,
          measure.operator(),
          measure.threshold(),
          false,
          null,
          present,
          absent,
          null,
          null,
          null,
          null,
          null,
          "This size is no rung of the ladder in list_features, and is never rounded to one.");
    }
    Bootstrap intervals =
        Bootstrap.of(tally, reference, measure.metric(), measure.threshold(), seed);
    return Share.of(
        metric,
        OutcomeSummary.rung(
            buckets, reference.buckets(measure.metric()), measure.threshold(), intervals),
        present,
        absent);
  }
}
