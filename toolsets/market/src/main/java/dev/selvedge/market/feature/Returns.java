package dev.selvedge.market.feature;

import static java.lang.Double.NaN;

import java.util.BitSet;

/**
 * The returns of minute closes over one span, computed where they are read. A scan only compares
 * them with a threshold, which for nearly every minute needs no division.
 */
final class Returns {
  /** Far more than rounding can move a return. */
  private static final double MARGIN = 1e-9;

  final double[] closes;
  final int span;
  private final BitSet candles;

  Returns(double[] closes, BitSet candles, int span) {
    this.closes = closes;
    this.candles = candles;
    this.span = span;
  }

  double at(int row) {
    double change = row < span ? NaN : closes[row] / closes[row - span] - 1;
    return Double.isInfinite(change) ? NaN : change;
  }

  /** Where both candles are. */
  BitSet present() {
    BitSet present = new BitSet(closes.length);
    for (int start = candles.nextSetBit(0); start >= 0; ) {
      int end = candles.nextClearBit(start);
      present.set(start + span, end + span);
      start = candles.nextSetBit(end);
    }
    present.and(candles);
    return present;
  }

  /** May leave out rows that are not {@code wanted}. */
  BitSet between(double low, double high, BitSet wanted) {
    BitSet inside = new BitSet(closes.length);
    if (wanted.cardinality() < closes.length / 8) {
      for (int row = wanted.nextSetBit(0); row >= 0; row = wanted.nextSetBit(row + 1)) {
        test(row, low, high, inside);
      }
      return inside;
    }
    // Of the two ends, the one nearer to 0 is taken to rule out more.
    double sign = Math.abs(high) <= Math.abs(low) ? 1 : -1;
    double end = sign > 0 ? high : low;
    double factor = 1 + end + sign * MARGIN * (1 + Math.abs(end));
    for (int row = next(span, sign, factor);
        row < closes.length;
        row = next(row + 1, sign, factor)) {
      test(row, low, high, inside);
    }
    return inside;
  }

  private void test(int row, double low, double high, BitSet inside) {
    double change = at(row);
    if (change >= low && change <= high) {
      inside.set(row);
    }
  }

  /** The next row that may lie on the near side of an end. */
  private int next(int from, double sign, double factor) {
    for (int row = from; row < closes.length; row++) {
      if (sign * (closes[row] - factor * closes[row - span]) <= 0) {
        return row;
      }
    }
    return closes.length;
  }
}
