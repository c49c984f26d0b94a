package dev.selvedge.market.outcome;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.store.Column;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The outcomes of one market's minutes. A horizon is present when the candle at its end is; minutes
 * missing on the way are passed over, and the anchor's own candle is left out.
 */
public final class Outcomes {
  private static final int[] SPANS =
      OutcomeMetrics.HORIZONS.stream().mapToInt(FeatureRegistry::minutes).toArray();

  private final int origin;
  private final double[] close;
  private final RangeExtremes highs;
  private final RangeExtremes lows;

  public Outcomes(FeatureFrame frame) {
    this(
        frame.origin(),
        frame.values(Column.HIGH),
        frame.values(Column.LOW),
        frame.values(Column.CLOSE));
  }

  Outcomes(int origin, double[] high, double[] low, double[] close) {
    this.origin = origin;
    this.close = close;
    highs = new RangeExtremes(high, true);
    lows = new RangeExtremes(low, false);
  }

  boolean hasCandle(int minute) {
    return minute >= origin && minute - origin < close.length && !isNaN(close[minute - origin]);
  }

  /** Fills in the 18 metrics of a minute of the grid, with NaN for absent ones. */
  public void at(int minute, double[] metrics) {
    int anchor = minute - origin;
    double price = close[anchor];
    long best = highs.restOfBlock(anchor + 1);
    long worst = lows.restOfBlock(anchor + 1);
    for (int h = 0; h < SPANS.length; h++) {
      int end = anchor + SPANS[h];
      boolean present = end < close.length && !isNaN(close[end]);
      metrics[3 * h] = present ? close[end] / price - 1 : NaN;
      metrics[3 * h + 1] = present ? highs.through(anchor + 1, end, best) / price - 1 : NaN;
      metrics[3 * h + 2] = present ? lows.through(anchor + 1, end, worst) / price - 1 : NaN;
    }
  }

  /** One metric of a minute of the grid, or NaN. */
  public double one(int minute, int metric) {
    int anchor = minute - origin;
    int end = anchor + SPANS[metric / 3];
    if (end >= close.length || isNaN(close[end])) {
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
    for (int m = 0; m < metrics.length; m++) {
      if (!isNaN(metrics[m])) {
        named.put(OutcomeMetrics.NAMES.get(m), metrics[m]);
      }
    }
    return named;
  }
}
