package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNull;

import dev.selvedge.market.store.EpochMinutes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A value for each minute or bar of a grid, NaN where it is absent. Every operation reads only the
 * present and the past, and gives the same bits wherever the grid starts.
 */
public final class Series {
  private static final int LEAST_SAMPLES = 24;

  /** What stays in the processor's nearest cache between two passes. */
  private static final int CACHED_VALUES = 1_024;

  private final MinuteGrid grid;
  private final int origin;
  private double @Nullable [] stored;
  private @Nullable Returns returns;
  private @Nullable BitSet present;

  Series(MinuteGrid grid, double @Nullable [] values) {
    this.grid = grid;
    this.origin = grid.origin;
    this.stored = values;
  }

  /** As {@link #change}, for the closes, which are positive and last as long as their frame. */
  Series returns(int minutes) {
    if (isOfBars()) {
      return change(minutes);
    }
    Series series = new Series(grid, null);
    series.returns = new Returns(values(), present(), minutes);
    return series;
  }

  double[] values() {
    if (stored == null) {
      Returns lazy = requireNonNull(returns);
      stored = new Series(grid, lazy.closes).change(lazy.span).values();
    }
    return stored;
  }

  /** Absent for returns that have not been needed as a whole. */
  double @Nullable [] stored() {
    return stored;
  }

  /** For a caller that knows, and spares a pass over the values. */
  void setPresent(BitSet rows) {
    present = rows;
  }

  public double at(int minute) {
    int row = grid.timeline.row(minute);
    return row < 0 ? NaN : returns != null ? returns.at(row) : values()[row];
  }

  private boolean isOfBars() {
    return !grid.timeline.isEveryMinute();
  }

  /** The minutes with a value, counted from the grid's start. Nobody may change the set. */
  public BitSet present() {
    if (present == null && returns != null) {
      present = returns.present();
    } else if (present == null) {
      between(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    }
    return requireNonNull(present);
  }

  /** The minutes whose value lies in a closed range. It may leave out those not {@code wanted}. */
  public BitSet between(double low, double high, BitSet wanted) {
    return returns != null ? returns.between(low, high, wanted) : between(low, high);
  }

  /** The same pass finds the present minutes. */
  BitSet between(double low, double high) {
    double[] values = values();
    long[] inside = new long[(values.length + 63) / 64];
    long[] absent = new long[inside.length];
    for (int i = 0; i < values.length; i++) {
      double value = values[i];
      // NaN fails both tests, so the usual value outside the range costs nothing more.
      if (!(value > high || value < low)) {
        (isNaN(value) ? absent : inside)[i >> 6] |= 1L << i;
      }
    }
    BitSet found = BitSet.valueOf(absent);
    found.flip(0, values.length);
    present = found;
    return BitSet.valueOf(inside);
  }

  /** Makes a series on the same grid from a function of the minute. */
  Series byMinute(IntToDoubleFunction function) {
    double[] out = grid.borrow();
    for (int i = 0; i < out.length; i++) {
      out[i] = finite(function.applyAsDouble(grid.timeline.minute(i)));
    }
    return new Series(grid, out);
  }

  Series map(DoubleUnaryOperator function) {
    double[] values = values();
    double[] out = grid.borrow();
    for (int i = 0; i < out.length; i++) {
      out[i] = isNaN(values[i]) ? NaN : finite(function.applyAsDouble(values[i]));
    }
    return new Series(grid, out);
  }

  Series with(Series other, DoubleBinaryOperator function) {
    double[] values = values();
    double[] others = other.values();
    double[] out = grid.borrow();
    for (int i = 0; i < out.length; i++) {
      out[i] =
          isNaN(values[i]) || isNaN(others[i])
              ? NaN
              : finite(function.applyAsDouble(values[i], others[i]));
    }
    return new Series(grid, out);
  }

  Series over(Series divisor) {
    double[] values = values();
    double[] others = divisor.values();
    double[] out = grid.borrow();
    for (int i = 0; i < out.length; i++) {
      out[i] = finite(values[i] / others[i]);
    }
    return new Series(grid, out);
  }

  Series plus(Series other) {
    return with(other, Double::sum);
  }

  Series minus(Series other) {
    return with(other, (a, b) -> a - b);
  }

  Series times(Series other) {
    return with(other, (a, b) -> a * b);
  }

  Series lag(int minutes) {
    double[] values = values();
    if (isOfBars()) {
      return new Series(grid, BarWindows.lag(grid.timeline, values, minutes, grid.borrow()));
    }
    double[] out = grid.borrow();
    int shift = Math.min(minutes, out.length);
    Arrays.fill(out, 0, shift, NaN);
    System.arraycopy(values, 0, out, shift, out.length - shift);
    return new Series(grid, out);
  }

  /** Exactly {@code now / then - 1}. */
  Series change(int minutes) {
    double[] values = values();
    if (isOfBars()) {
      return with(lag(minutes), (now, then) -> now / then - 1);
    }
    double[] out = grid.borrow();
    Arrays.fill(out, 0, Math.min(minutes, out.length), NaN);
    // A loop gets vector instructions only if it reads all its arrays at one index.
    for (int start = minutes; start < out.length; start += CACHED_VALUES) {
      int end = Math.min(out.length, start + CACHED_VALUES);
      System.arraycopy(values, start - minutes, out, start, end - start);
      changeFrom(out, start, end);
    }
    return new Series(grid, out);
  }

  private void changeFrom(double[] earlier, int start, int end) {
    double[] values = values();
    for (int i = start; i < end; i++) {
      earlier[i] = finite(values[i] / earlier[i] - 1);
    }
  }

  /** Carries each value forward, for fewer than {@code minutes}. */
  Series held(int minutes) {
    double[] values = values();
    double[] out = grid.borrow();
    int last = -1;
    for (int i = 0; i < out.length; i++) {
      last = isNaN(values[i]) ? last : i;
      out[i] = last >= 0 && i - last < minutes ? values[last] : NaN;
    }
    return new Series(grid, out);
  }

  /**
   * The sum of the last minutes, absent if any is. Each window is the tail of one block plus the
   * head of the next, with blocks fixed to the clock: nothing is subtracted, so no error builds up.
   */
  public Series sum(int minutes) {
    double[] values = values();
    if (isOfBars()) {
      return fold(minutes, Double::sum);
    }
    double[] out = grid.borrow();
    double[] tails = new double[minutes + 1];
    Arrays.fill(tails, 0, minutes, NaN);
    for (int start = -(origin % minutes); start < out.length; start += minutes) {
      int end = Math.min(start + minutes, out.length);
      double head = start < 0 ? NaN : 0;
      for (int i = Math.max(start, 0); i < end; i++) {
        head += values[i];
        out[i] = tails[i - start + 1] + head;
      }
      for (int i = end - 1; i >= Math.max(start, 0); i--) {
        tails[i - start] = values[i] + tails[i - start + 1];
      }
    }
    return new Series(grid, out);
  }

  public Series mean(int minutes) {
    return isOfBars()
        ? sum(minutes).over(map(_ -> 1).sum(minutes))
        : sum(minutes).map(sum -> sum / minutes);
  }

  private Series fold(int minutes, DoubleBinaryOperator step) {
    double[] values = values();
    return new Series(grid, BarWindows.fold(grid.timeline, values, minutes, step, grid.borrow()));
  }

  /** The highest of the last minutes, absent if any is. */
  public Series max(int minutes) {
    double[] values = values();
    if (isOfBars()) {
      return fold(minutes, Math::max);
    }
    double[] out = grid.borrow();
    int[] queue = new int[values.length];
    int head = 0;
    int tail = 0;
    int lastAbsent = -1;
    for (int i = 0; i < out.length; i++) {
      lastAbsent = isNaN(values[i]) ? i : lastAbsent;
      while (tail > head && !(values[queue[tail - 1]] > values[i])) {
        tail--;
      }
      queue[tail++] = i;
      head += queue[head] <= i - minutes ? 1 : 0;
      out[i] = i - lastAbsent >= minutes ? values[queue[head]] : NaN;
    }
    return new Series(grid, out);
  }

  public Series min(int minutes) {
    return map(value -> -value).max(minutes).map(value -> -value);
  }

  Series rank() {
    return rank(EpochMinutes.WEEK);
  }

  /** The share of the span's earlier whole-hour readings that lie lower, with ties counted half. */
  Series rank(int span) {
    double[] values = values();
    if (isOfBars()) {
      return new Series(
          grid, BarWindows.rank(grid.timeline, values, span, LEAST_SAMPLES, grid.borrow()));
    }
    double[] out = grid.borrow();
    double[] sorted = new double[span / 60 + 1];
    int size = 0;
    int lower = 0;
    int notHigher = 0;
    for (int i = 0; i < out.length; i++) {
      double value = values[i];
      // A reading lies near the one before, so walking there beats a search.
      lower = walk(sorted, size, lower, value);
      notHigher =
          lower < size && sorted[lower] == value
              ? walk(sorted, size, notHigher, Math.nextUp(value))
              : lower;
      out[i] = isNaN(value) || size < LEAST_SAMPLES ? NaN : (lower + notHigher) / (2.0 * size);
      if ((origin + i) % 60 == 0) {
        if (i >= span && !isNaN(values[i - span])) {
          int place = below(sorted, size, values[i - span]);
          System.arraycopy(sorted, place + 1, sorted, place, --size - place);
        }
        if (!isNaN(value)) {
          int place = below(sorted, size, value);
          System.arraycopy(sorted, place, sorted, place + 1, size++ - place);
          sorted[place] = value;
        }
      }
    }
    return new Series(grid, out);
  }

  /** As {@link #below}, from a guess. */
  private static int walk(double[] sorted, int size, int guess, double value) {
    int place = Math.min(guess, size);
    while (place < size && sorted[place] < value) {
      place++;
    }
    while (place > 0 && sorted[place - 1] >= value) {
      place--;
    }
    return place;
  }

  static int below(double[] sorted, int size, double value) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Keeps the reading from the end of the last completed clock period. */
  Series completed(int period) {
    return period == grid.timeline.bars().minutes()
        ? this
        : byMinute(minute -> at(minute - minute % period));
  }

  /** Turns an infinity into NaN without a branch, so that loops use vector instructions. */
  private static double finite(double value) {
    return value + value * 0;
  }
}
