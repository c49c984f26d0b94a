package dev.selvedge.market.outcome;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One measure, read over all anchors beside its opposite and the reference. */
public record Selected(
    String schemaVersion, Measure measure, Share matched, Share opposite, Share reference) {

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

    public static Share of(String metric, Summary.Rung rung, long present, long absent) {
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

  public static Selected of(Measure measure, Tally matched, Tally reference, String seed) {
    return new Selected(
        "selected_outcome.v1",
        measure,
        share(measure, matched, reference, seed),
        share(measure.opposite(), matched, reference, seed),
        share(measure, reference, new Tally(), seed));
  }

  private static Share share(Measure measure, Tally tally, Tally reference, String seed) {
    String metric = Metrics.NAMES.get(measure.metric());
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
        Summary.rung(buckets, reference.buckets(measure.metric()), measure.threshold(), intervals),
        present,
        absent);
  }
}
