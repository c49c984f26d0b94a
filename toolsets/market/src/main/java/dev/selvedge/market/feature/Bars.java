package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.store.Column;

/**
 * A market's completed clock bars for one detector, upside down if it looks for support. A bar has
 * the candles that there are, and is NaN without any. Bars are numbered from the frame's start.
 */
final class Bars {
  static final int ATR_BARS = 14;

  /** A swing stands out from this many bars on each side, and is known only after them. */
  static final int SWING = 3;

  final int count;
  final double[] high;
  final double[] low;
  final double[] close;

  /** The mean true range of the last bars; NaN if half of them are missing, or all are flat. */
  final double[] atr;

  private final int size;
  private final int start;

  Bars(FeatureFrame frame, TrendLineDetector detector) {
    size = detector.barMinutes;
    start = Math.ceilDiv(frame.origin(), size) * size;
    count = frame.timeline().bars().divides(size) ? Math.max(0, (frame.end() - start) / size) : 0;
    high = new double[count];
    low = new double[count];
    close = new double[count];
    atr = new double[count];
    int sign = detector.sign();
    Series highs = frame.column(sign > 0 ? Column.HIGH : Column.LOW);
    Series lows = frame.column(sign > 0 ? Column.LOW : Column.HIGH);
    Series closes = frame.close();
    for (int bar = 0; bar < count; bar++) {
      high[bar] = NaN;
      low[bar] = NaN;
      close[bar] = NaN;
      for (int minute = end(bar) - size + 1; minute <= end(bar); minute++) {
        if (!isNaN(closes.at(minute))) {
          high[bar] = high[bar] > sign * highs.at(minute) ? high[bar] : sign * highs.at(minute);
          low[bar] = low[bar] < sign * lows.at(minute) ? low[bar] : sign * lows.at(minute);
          close[bar] = sign * closes.at(minute);
        }
      }
      atr[bar] = meanTrueRange(bar);
    }
  }

  /** The minute at which a bar is complete. */
  int end(int bar) {
    return start + (bar + 1) * size;
  }

  /** The last bar that is complete at a minute; negative before the first. */
  int completedAt(int minute) {
    return Math.floorDiv(minute - start, size) - 1;
  }

  boolean isSwingHigh(int bar) {
    return standsOut(high, bar, 1);
  }

  boolean isSwingLow(int bar) {
    return standsOut(low, bar, -1);
  }

  /** Of equal neighbours, the first is the swing. */
  private boolean standsOut(double[] prices, int bar, int way) {
    if (bar < SWING || bar + SWING >= count) {
      return false;
    }
    for (int step = 1; step <= SWING; step++) {
      if (!(way * prices[bar] > way * prices[bar - step]
          && way * prices[bar] >= way * prices[bar + step])) {
        return false;
      }
    }
    return true;
  }

  private double meanTrueRange(int last) {
    double sum = 0;
    int present = 0;
    for (int bar = Math.max(1, last - ATR_BARS + 1); bar <= last; bar++) {
      double range = Math.max(high[bar], close[bar - 1]) - Math.min(low[bar], close[bar - 1]);
      if (!isNaN(range)) {
        sum += range;
        present++;
      }
    }
    return 2 * present > ATR_BARS && sum > 0 ? sum / present : NaN;
  }
}
