package dev.selvedge.market.outcome;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.Timeline;
import dev.selvedge.market.store.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The outcomes of one market's minutes. A horizon is present when the candle at its end is; minutes
 * missing on the way are passed over, and the anchor's own candle is left out.
 */
public final class Outcomes {
  private final List<String> horizons;
  private final int[] spans;

  private final Timeline timeline;

  /** For rows that are bars: where each horizon ends, or nothing if they are too long for it. */
  private final int[][] ends;

  private final double[] close;
  private final RangeExtremes highs;
  private final RangeExtremes lows;

  public Outcomes(FeatureFrame frame) {
    this(frame, OutcomeMetrics.HORIZONS);
  }

  /** For up to six horizons, whose metrics take the first positions. */
  public Outcomes(FeatureFrame frame, List<String> horizons) {
    this(
        horizons,
        frame.timeline(),
        extremes(frame, Column.HIGH),
        extremes(frame, Column.LOW),
        frame.values(Column.CLOSE));
  }

  Outcomes(int origin, double[] high, double[] low, double[] close) {
    this(
        OutcomeMetrics.HORIZONS,
        new Timeline(origin, close.length),
        new RangeExtremes(high, true),
        new RangeExtremes(low, false),
        close);
  }

  private Outcomes(
      List<String> horizons,
      Timeline timeline,
      RangeExtremes highs,
      RangeExtremes lows,
      double[] close) {
    this.horizons = horizons;
    spans = horizons.stream().mapToInt(FeatureRegistry::minutes).toArray();
    this.timeline = timeline;
    ends =
        IntStream.of(spans)
            .mapToObj(
                span ->
                    timeline.isEveryMinute() || !timeline.bars().divides(span)
                        ? new int[0]
                        : timeline.shifted(span))
            .toArray(int[][]::new);
    this.close = close;
    this.highs = highs;
    this.lows = lows;
  }

  private static RangeExtremes extremes(FeatureFrame frame, Column column) {
    return frame.timeline().isEveryMinute()
        ? new RangeExtremes(frame.extremes(column), frame.origin(), column == Column.HIGH)
        : new RangeExtremes(frame.values(column), column == Column.HIGH);
  }

  boolean hasCandle(int minute) {
    int row = timeline.row(minute);
    return row >= 0 && !isNaN(close[row]);
  }

  /** The minutes of a period at which candles end. */
  public int[] candles(int from, int to) {
    return IntStream.range(timeline.rowFrom(from), timeline.rowFrom(to + 1))
        .filter(row -> !isNaN(close[row]))
        .map(timeline::minute)
        .toArray();
  }

  /** The row at which a horizon ends, or -1 without a candle there. */
  private int end(int anchor, int horizon) {
    int end =
        timeline.isEveryMinute()
            ? anchor + spans[horizon]
            : ends[horizon].length == 0 ? -1 : ends[horizon][anchor];
    return end >= 0 && end < close.length && !isNaN(close[end]) ? end : -1;
  }

  /** Fills in the metrics of a minute of the grid, with NaN for absent ones. */
  public void at(int minute, double[] metrics) {
    int anchor = timeline.row(minute);
    double price = close[anchor];
    long best = highs.restOfBlock(anchor + 1);
    long worst = lows.restOfBlock(anchor + 1);
    for (int h = 0; h < spans.length; h++) {
      int end = end(anchor, h);
      boolean present = end >= 0;
      metrics[3 * h] = present ? close[end] / price - 1 : NaN;
      metrics[3 * h + 1] = present ? highs.through(anchor + 1, end, best) / price - 1 : NaN;
      metrics[3 * h + 2] = present ? lows.through(anchor + 1, end, worst) / price - 1 : NaN;
    }
  }

  /** One metric of a minute of the grid, or NaN. */
  public double one(int minute, int metric) {
    int anchor = timeline.row(minute);
    int end = anchor < 0 ? -1 : end(anchor, metric / 3);
    if (end < 0) {
      return NaN;
    }
    RangeExtremes path = metric % 3 == 1 ? highs : lows;
    return (metric % 3 == 0
                ? close[end]
                : path.through(anchor + 1, end, path.restOfBlock(anchor + 1)))
            / close[anchor]
        - 1;
  }

  /** The present metrics by name. */
  public Map<String, Double> named(int minute) {
    double[] metrics = new double[OutcomeMetrics.COUNT];
    at(minute, metrics);
    Map<String, Double> named = new LinkedHashMap<>();
    for (int m = 0; m < 3 * spans.length; m++) {
      if (!isNaN(metrics[m])) {
        named.put(OutcomeMetrics.names(horizons.get(m / 3)).get(m % 3), metrics[m]);
      }
    }
    return named;
  }
}
