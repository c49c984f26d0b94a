package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.store.EpochMinutes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.function.IntToDoubleFunction;

/** How every market stands among the others in one feature, minute by minute. */
final class CrossSectionalRanks {
  /** Bounds the readings that are held while they are ranked. */
  private static final int MOST_HELD = 2_000_000;

  private final List<String> symbols;
  private final int from;

  /**
   * For each market and minute: 1, plus 2 for each lower market and 1 for each tie; 0 if absent.
   */
  private final char[][] halves;

  private final int[] markets;

  CrossSectionalRanks(Universe universe, List<String> symbols, String feature, int from, int to) {
    this.symbols = symbols;
    this.from = from;
    markets = new int[Math.max(0, to - from + 1)];
    halves = new char[symbols.size()][markets.length];
    int stride = MOST_HELD / symbols.size();
    for (int start = from; start <= to; start += stride) {
      int end = Math.min(to, start + stride - 1);
      Queue<double[]> spare = new ArrayDeque<>();
      Series[] readings = new Series[symbols.size()];
      for (int m = 0; m < readings.length; m++) {
        // No ranked feature looks back more than a day.
        readings[m] =
            new FeatureFrame(
                    universe,
                    symbols.get(m),
                    new MinuteGrid(
                        start - EpochMinutes.DAY, end - start + EpochMinutes.DAY + 1, spare))
                .feature(feature);
      }
      rank(readings, start, end);
    }
  }

  private void rank(Series[] readings, int start, int end) {
    double[] sorted = new double[readings.length];
    for (int minute = start; minute <= end; minute++) {
      int size = 0;
      for (Series market : readings) {
        sorted[size] = market.at(minute);
        size += isNaN(sorted[size]) ? 0 : 1;
      }
      Arrays.sort(sorted, 0, size);
      markets[minute - from] = size;
      for (int m = 0; m < readings.length; m++) {
        double value = readings[m].at(minute);
        halves[m][minute - from] =
            (char)
                (Series.below(sorted, size, value)
                    + Series.below(sorted, size, Math.nextUp(value)));
      }
    }
  }

  /** One market's rank by the minute. It needs two others. */
  IntToDoubleFunction of(String symbol) {
    int market = Collections.binarySearch(symbols, symbol);
    return minute -> {
      int at = minute - from;
      return market < 0
              || at < 0
              || at >= markets.length
              || markets[at] < 3
              || halves[market][at] == 0
          ? NaN
          : (halves[market][at] - 1) / (2.0 * (markets[at] - 1));
    };
  }
}
