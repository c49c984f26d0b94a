package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;

/** What {@link Series} computes over trailing minutes, for rows that are bars. */
final class BarWindows {
  private BarWindows() {}

  static double[] lag(Timeline timeline, double[] values, int span, double[] out) {
    int[] earlier = timeline.shifted(-span);
    Arrays.setAll(out, row -> earlier[row] < 0 ? NaN : values[earlier[row]]);
    return out;
  }

  /** Folds the bars that end within a span. It is absent if one of them is, or is missing. */
  static double[] fold(
      Timeline timeline, double[] values, int span, DoubleBinaryOperator step, double[] out) {
    BarSize bars = timeline.bars();
    // Trading days differ in length, so their first bar is found from the day before.
    boolean byDays =
        bars.closes() && span % EpochMinutes.DAY == 0 && bars.minutes() < EpochMinutes.DAY;
    int[] edge = timeline.shifted(byDays ? -span : bars.minutes() - span);
    for (int row = 0; row < out.length; row++) {
      int first = edge[row] + (byDays ? 1 : 0);
      double folded = edge[row] < 0 || !timeline.isUnbroken(first, row) ? NaN : values[row];
      for (int i = first; i < row && !isNaN(folded); i++) {
        folded = step.applyAsDouble(folded, values[i]);
      }
      out[row] = folded;
    }
    return out;
  }

  /**
   * Ranks among as many earlier readings as a span has hours: one an hour, or each longer bar's.
   */
  static double[] rank(
      Timeline timeline, double[] values, int span, int leastSamples, double[] out) {
    int stride = Math.max(1, 60 / timeline.bars().minutes());
    for (int row = 0; row < out.length; row++) {
      int samples = 0;
      int halves = 0;
      for (int i = row - stride; i >= Math.max(0, row - span / 60 * stride); i -= stride) {
        samples += isNaN(values[i]) ? 0 : 1;
        halves += values[i] < values[row] ? 2 : values[i] == values[row] ? 1 : 0;
      }
      out[row] = isNaN(values[row]) || samples < leastSamples ? NaN : halves / (2.0 * samples);
    }
    return out;
  }
}
