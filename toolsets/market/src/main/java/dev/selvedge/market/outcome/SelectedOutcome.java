package dev.selvedge.market.outcome;

import dev.selvedge.market.store.BarSize;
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

  /**
   * Reads a measure from tallies.
   *
   * @param ownSize whether {@link DailyCounts#of(Outcomes, int[], double)} made the tallies for
   *     this measure's size
   */
  public static SelectedOutcome of(
      OutcomeMeasure measure,
      DailyCounts matched,
      DailyCounts reference,
      BarSize bars,
      String seed,
      boolean ownSize) {
    return new SelectedOutcome(
        "selected_outcome.v1",
        measure,
        share(measure, matched, reference, bars, seed, ownSize),
        share(measure.opposite(), matched, reference, bars, seed, ownSize),
        share(measure, reference, new DailyCounts(), bars, seed, ownSize));
  }

  private static Share share(
      OutcomeMeasure measure,
      DailyCounts tally,
      DailyCounts reference,
      BarSize bars,
      String seed,
      boolean ownSize) {
    String metric = measure.metricName();
    int at = ownSize ? DailyCounts.SIZED + measure.metric() % 3 : measure.metric();
    long[] buckets = tally.buckets(at);
    long present = Arrays.stream(buckets).sum();
    long absent = tally.anchors() - present;
    if (!ownSize && !measure.onLadder()) {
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
    double rung =
        ownSize
            ? Math.copySign(DailyCounts.MET, measure.threshold())
            : measure.magnitude() > 0
                ? measure.threshold()
                : measure.direction() == OutcomeMeasure.Direction.UP
                    ? ThresholdBuckets.ANY_RISE
                    : -ThresholdBuckets.ANY_RISE;
    return Share.of(
        metric,
        OutcomeSummary.rung(
            measure.operator(),
            measure.threshold(),
            tally.total(at, rung),
            present,
            (double) reference.total(at, rung) / reference.total(at, 0),
            Bootstrap.of(tally, reference, at, measure.clockMinutes(bars), rung, seed)),
        present,
        absent);
  }
}
