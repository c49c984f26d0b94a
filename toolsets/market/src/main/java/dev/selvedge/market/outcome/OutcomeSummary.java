package dev.selvedge.market.outcome;

import static java.util.Objects.requireNonNull;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.store.EpochMinutes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** The outcomes of a whole set of anchors. */
public record OutcomeSummary(Map<String, Metric> metrics, @Nullable List<Day> occurrencesPerDay) {
  /** The metrics whose rungs at 1% and 2% carry intervals. */
  private static final List<String> HEADLINE =
      List.of("fwd_ret_1h", "mfe_1h", "mae_1h", "fwd_ret_24h");

  /** A rate divides by {@code present}. */
  public record Metric(
      long present, long absent, @Nullable List<Rung> thresholds, @Nullable List<Bin> buckets) {}

  /** How many anchors met a threshold. */
  public record Rung(
      String op,
      double threshold,
      long count,
      @Nullable Double rate,
      @Nullable Double baselineRate,
      @Nullable Double lift,
      @Nullable List<Double> rateInterval,
      @Nullable List<Double> liftInterval,
      @Nullable String keptFor) {
    Rung keptFor(String reason) {
      return new Rung(
          op, threshold, count, rate, baselineRate, lift, rateInterval, liftInterval, reason);
    }
  }

  /** One bucket of a histogram. An open end is written as null. */
  public record Bin(@Nullable JsonNode lo, @Nullable JsonNode hi, long count) {
    public Bin {
      lo = lo == null ? NullNode.getInstance() : lo;
      hi = hi == null ? NullNode.getInstance() : hi;
    }
  }

  /** The anchors of one UTC date. */
  public record Day(String date, int count) {}

  /** Counts alone, as a reference has them. */
  public static OutcomeSummary of(DailyCounts tally) {
    return new OutcomeSummary(of(tally, new DailyCounts(), "0".repeat(16)).metrics, null);
  }

  public static OutcomeSummary of(DailyCounts tally, DailyCounts reference, String seed) {
    // The intervals take long enough to keep the other cores waiting, and each has its own draws.
    List<Metric> each =
        IntStream.range(0, OutcomeMetrics.COUNT)
            .parallel()
            .mapToObj(m -> metric(tally, reference, m, seed))
            .toList();
    Map<String, Metric> metrics = new LinkedHashMap<>();
    each.forEach(it -> metrics.put(OutcomeMetrics.NAMES.get(metrics.size()), it));
    return new OutcomeSummary(
        metrics,
        tally.anchorsByDay().entrySet().stream()
            .map(it -> new Day(EpochMinutes.date(it.getKey()), it.getValue()))
            .toList());
  }

  private static Metric metric(DailyCounts tally, DailyCounts reference, int metric, String seed) {
    long[] buckets = tally.buckets(metric);
    long[] usual = reference.buckets(metric);
    List<Rung> rungs =
        ThresholdBuckets.RUNGS.stream()
            .map(
                rung ->
                    rung(
                        buckets,
                        usual,
                        rung,
                        isHeadline(OutcomeMetrics.NAMES.get(metric), rung)
                            ? Bootstrap.of(
                                tally,
                                reference,
                                metric,
                                OutcomeMetrics.minutes(metric),
                                rung,
                                seed)
                            : new Bootstrap(List.of(), List.of())))
            .toList();
    List<Bin> bins =
        IntStream.range(0, ThresholdBuckets.BUCKETS)
            .mapToObj(b -> new Bin(edge(b - 1), edge(b), buckets[b]))
            .toList();
    long present = Arrays.stream(buckets).sum();
    return new Metric(present, tally.anchors() - present, rungs, bins);
  }

  private static @Nullable JsonNode edge(int index) {
    return index < 0 || index >= ThresholdBuckets.EDGES.size()
        ? null
        : Json.tree(ThresholdBuckets.EDGES.get(index));
  }

  private static boolean isHeadline(String metric, double rung) {
    return HEADLINE.contains(metric)
        && List.of(0.01, 0.02).contains(Math.abs(rung))
        && !metric.startsWith(rung > 0 ? "mae" : "mfe");
  }

  private static Rung rung(long[] buckets, long[] usual, double rung, Bootstrap intervals) {
    return rung(
        rung > 0 ? "gte" : "lte",
        rung,
        meeting(buckets, rung),
        Arrays.stream(buckets).sum(),
        (double) meeting(usual, rung) / Arrays.stream(usual).sum(),
        intervals);
  }

  static Rung rung(
      String operator,
      double rung,
      long count,
      long present,
      double baseline,
      Bootstrap intervals) {
    double rate = (double) count / present;
    return new Rung(
        operator,
        rung,
        count,
        rounded(rate),
        rounded(baseline),
        rounded(rate / baseline),
        intervals.rate().isEmpty() ? null : intervals.rate(),
        intervals.lift().isEmpty() ? null : intervals.lift(),
        null);
  }

  private static long meeting(long[] buckets, double rung) {
    return (rung > 0
            ? Arrays.stream(buckets, ThresholdBuckets.bucket(rung), buckets.length)
            : Arrays.stream(buckets, 0, ThresholdBuckets.bucket(rung) + 1))
        .sum();
  }

  /** Six significant digits, or nothing where a denominator was zero. */
  public static @Nullable Double rounded(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).round(new MathContext(6)).doubleValue()
        : null;
  }

  /** Every denominator, the headline rungs, and the best lift among rungs that 30 anchors met. */
  public OutcomeSummary trimmed() {
    return trimmed(true);
  }

  /** Without {@code others}, only the hour's return keeps its headline rungs. */
  public OutcomeSummary trimmed(boolean others) {
    Rung best =
        metrics.values().stream()
            .flatMap(OutcomeSummary::rungs)
            .filter(it -> it.count() >= 30 && it.lift() != null)
            .max(Comparator.comparingDouble(it -> requireNonNull(it.lift())))
            .orElse(null);
    Map<String, Metric> kept = new LinkedHashMap<>();
    metrics.forEach(
        (name, metric) -> {
          List<Rung> rungs =
              rungs(metric)
                  .filter(
                      it ->
                          it.equals(best)
                              || (isHeadline(name, it.threshold())
                                  && (name.equals(HEADLINE.getFirst())
                                      || (others && Math.abs(it.threshold()) == 0.01))))
                  .map(
                      it ->
                          it.equals(best) ? it.keptFor("largest lift, picked after the fact") : it)
                  .toList();
          kept.put(
              name,
              new Metric(metric.present(), metric.absent(), rungs.isEmpty() ? null : rungs, null));
        });
    return new OutcomeSummary(kept, null);
  }

  private static Stream<Rung> rungs(Metric metric) {
    return metric.thresholds() == null ? Stream.empty() : metric.thresholds().stream();
  }
}
