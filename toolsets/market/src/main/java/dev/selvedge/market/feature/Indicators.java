package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.EpochMinutes;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The classic indicators of a market's completed bars, with TA-Lib's start values. They run from
 * the market's first candle and pass over missing ones, so a reading never depends on a study's
 * period.
 */
final class Indicators {
  final double[] close;
  final double[] volume;
  private final double[] high;
  private final double[] low;
  private final int[] ends;
  private final int count;
  private final FeatureFrame frame;
  private final int life;

  /** {@code size} is that of the clock bars to make; 0 takes the market's own. */
  Indicators(FeatureFrame frame, int size) {
    BarSize bars = frame.timeline().bars();
    if (!bars.divides(size)) {
      throw new Timeline.TooCoarse();
    }
    this.frame = frame;
    boolean own = size == 0 || size == bars.minutes();
    life = own ? 1 : bars.closes() ? size + EpochMinutes.WEEK : size;
    FeatureFrame whole = frame.fromTheStart();
    BitSet present = whole.close().present();
    int most =
        own
            ? present.cardinality()
            : Math.min(present.cardinality(), (whole.end() - whole.origin()) / size + 3);
    ends = new int[most];
    high = new double[most];
    low = new double[most];
    close = new double[most];
    volume = new double[most];
    double[] highs = whole.values(Column.HIGH);
    double[] lows = whole.values(Column.LOW);
    double[] closes = whole.values(Column.CLOSE);
    double[] volumes = whole.values(Column.VOLUME);
    int bar = -1;
    for (int row = present.nextSetBit(0); row >= 0; row = present.nextSetBit(row + 1)) {
      int minute = whole.timeline().minute(row);
      int end = own ? minute : Math.ceilDiv(minute, size) * size;
      if (bar < 0 || ends[bar] != end) {
        ends[++bar] = end;
        low[bar] = lows[row];
      }
      high[bar] = Math.max(high[bar], highs[row]);
      low[bar] = Math.min(low[bar], lows[row]);
      close[bar] = closes[row];
      volume[bar] += volumes[row];
    }
    count = bar + 1;
  }

  /** Gives each row of the frame the reading of the last bar that was complete at it. */
  Series series(IntToDoubleFunction ofBar) {
    int[] bar = {-1};
    return frame
        .close()
        .byMinute(
            minute -> {
              while (bar[0] + 1 < count && ends[bar[0] + 1] <= minute) {
                bar[0]++;
              }
              return bar[0] >= 0 && minute - ends[bar[0]] < life
                  ? ofBar.applyAsDouble(bar[0])
                  : NaN;
            });
  }

  private double[] each(IntToDoubleFunction ofBar) {
    return IntStream.range(0, count).mapToDouble(ofBar).toArray();
  }

  double[] minus(double[] a, double[] b) {
    return each(i -> a[i] - b[i]);
  }

  /** Nothing is ever subtracted from a sum, so no error builds up. */
  double[] mean(double[] values, int n) {
    MinuteGrid rows = new MinuteGrid(0, count, new ArrayDeque<>());
    return new Series(rows, values).mean(n).values();
  }

  double[] ema(double[] values, int n) {
    return smooth(values, n, 2.0 / (n + 1), 0);
  }

  /** Starts from the plain mean of the first {@code n} values that follow {@code skipped} ones. */
  private double[] smooth(double[] values, int n, double weight, int skipped) {
    double[] out = each(_ -> NaN);
    double level = 0;
    int seen = 0;
    for (int i = skipped; i < count; i++) {
      if (!isNaN(values[i])) {
        seen++;
        level =
            seen < n
                ? level + values[i]
                : seen == n ? (level + values[i]) / n : level + weight * (values[i] - level);
        out[i] = seen < n ? NaN : level;
      }
    }
    return out;
  }

  double[] rsi(int n) {
    double[] gain =
        smooth(each(i -> i == 0 ? NaN : Math.max(0, close[i] - close[i - 1])), n, 1.0 / n, 0);
    double[] loss =
        smooth(each(i -> i == 0 ? NaN : Math.max(0, close[i - 1] - close[i])), n, 1.0 / n, 0);
    return each(i -> 100 * (gain[i] / (gain[i] + loss[i])));
  }

  double[] atr(int n) {
    return smooth(
        each(i -> i == 0 ? NaN : Math.max(high[i], close[i - 1]) - Math.min(low[i], close[i - 1])),
        n,
        1.0 / n,
        0);
  }

  /** Both averages start at the same bar. */
  double[] macd(int fast, int slow) {
    return minus(smooth(close, fast, 2.0 / (fast + 1), slow - fast), ema(close, slow));
  }

  /** The standard deviation of the closes up to a bar, whose mean is given. */
  double deviation(int bar, int n, double mean) {
    double squares = 0;
    for (int i = Math.max(0, bar - n + 1); i <= bar; i++) {
      squares += (close[i] - mean) * (close[i] - mean);
    }
    // Rounding leaves equal closes a trace of deviation.
    return squares < n * mean * mean * 1e-26 ? 0 : Math.sqrt(squares / n);
  }

  /** 1 where a difference turns positive, 2 where it turns negative, and else 0. */
  Series crossings(double[] gap) {
    return series(
        i ->
            i == 0 || isNaN(gap[i - 1] + gap[i])
                ? NaN
                : gap[i] > 0 && gap[i - 1] <= 0 ? 1 : gap[i] < 0 && gap[i - 1] >= 0 ? 2 : 0);
  }
}
