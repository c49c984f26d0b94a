package dev.selvedge.market.outcome;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One measure, read over all anchors beside its opposite and the reference. */
public record Selected(
    String schemaVersion,
    Measure measure,
    String metric,
    @Nullable Share matched,
    @Nullable Share opposite,
    @Nullable Share reference,
    @Nullable String unavailable) {
  /** A count with its denominator; intervals are 95%, by day blocks. */
  public record Share(
      long count,
      long present,
      long absent,
      @Nullable Double rate,
      @Nullable Double baselineRate,
      @Nullable Double lift,
      @Nullable List<Double> rateInterval,
      @Nullable List<Double> liftInterval) {}

  public static Selected of(Measure measure, Tally matched, Tally reference, String seed) {
    return new Selected(
        "selected_outcome.v1",
        measure,
        Metrics.NAMES.get(measure.metric()),
        share(measure, matched, reference, seed),
        share(measure.opposite(), matched, reference, seed),
        share(measure, reference, new Tally(), seed),
        measure.onLadder()
            ? null
            : "This size is not a rung, and is never rounded to one. The rungs are "
                + Ladder.SIZES
                + ", up to 1 for a fall.");
  }

  private static @Nullable Share share(Measure measure, Tally tally, Tally reference, String seed) {
    if (!measure.onLadder()) {
      return null;
    }
    long[] buckets = tally.buckets(measure.metric());
    Summary.Rung rung =
        Summary.rung(
            buckets,
            reference.buckets(measure.metric()),
            measure.threshold(),
            Bootstrap.of(tally, reference, measure.metric(), measure.threshold(), seed));
    long present = Arrays.stream(buckets).sum();
    return new Share(
        rung.count(),
        present,
        tally.anchors() - present,
        rung.rate(),
        rung.baselineRate(),
        rung.lift(),
        rung.rateInterval(),
        rung.liftInterval());
  }
}
