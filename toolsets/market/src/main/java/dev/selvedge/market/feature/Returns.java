package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.doubleToRawLongBits;

import java.util.BitSet;

/**
 * The returns of minute closes over one span, computed where they are read. A scan only compares
 * them with a threshold, and need not store them.
 */
final class Returns {
  /** What stays in the processor's nearest cache between two passes. */
  private static final int CHUNK = 512;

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

  /** Of the {@code wanted} rows, those whose return lies in a closed range. */
  BitSet between(double low, double high, BitSet wanted) {
    BitSet candidates = present();
    candidates.and(wanted);
    long[] words = candidates.toLongArray();
    double[] now = new double[CHUNK];
    double[] changes = new double[CHUNK];
    for (int word = 0; word < words.length; word += CHUNK / Long.SIZE) {
      keepInside(words, word, now, changes, low + 0.0, high + 0.0);
    }
    return BitSet.valueOf(words);
  }

  private void keepInside(
      long[] words, int firstWord, double[] now, double[] changes, double low, double high) {
    int start = firstWord * Long.SIZE;
    int first = Math.max(start, span);
    int count = Math.min(closes.length, start + CHUNK) - first;
    if (count <= 0) {
      return;
    }
    // A loop gets vector instructions only if it reads all its arrays at one index.
    System.arraycopy(closes, first, now, first - start, count);
    System.arraycopy(closes, first - span, changes, first - start, count);
    divide(now, changes);
    for (int word = firstWord;
        word < Math.min(words.length, firstWord + CHUNK / Long.SIZE);
        word++) {
      words[word] &=
          words[word] == 0 ? 0 : ~outside(changes, (word - firstWord) * Long.SIZE, low, high);
    }
  }

  private static void divide(double[] now, double[] earlier) {
    for (int i = 0; i < CHUNK; i++) {
      earlier[i] = now[i] / earlier[i] - 1;
    }
  }

  /**
   * A bit for each of 64 values, from the signs of its distances to the ends, which needs no
   * branch.
   */
  private static long outside(double[] values, int from, double low, double high) {
    long bits = 0;
    for (int i = from; i < from + Long.SIZE; i++) {
      bits =
          (bits >>> 1)
              | ((doubleToRawLongBits(values[i] - low) | doubleToRawLongBits(high - values[i]))
                  & Long.MIN_VALUE);
    }
    return bits;
  }
}
