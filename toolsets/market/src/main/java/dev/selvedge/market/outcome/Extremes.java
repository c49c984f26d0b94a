package dev.selvedge.market.outcome;

/**
 * The greatest signed value of any range longer than a block: its two ragged ends are read
 * directly, and the whole blocks between come from a table of spans that double in length.
 */
final class Extremes {
  private static final int BLOCK = 16;

  /** Enough for the 630 blocks of a week. */
  private static final int LEVELS = 10;

  private final double[] values;
  private final double sign;
  private final double[][] table = new double[LEVELS][];

  Extremes(double[] values, int sign) {
    this.values = values;
    this.sign = sign;
    int blocks = values.length / BLOCK;
    table[0] = new double[blocks];
    for (int b = 0; b < blocks; b++) {
      table[0][b] = restOfBlock(b * BLOCK);
    }
    for (int level = 1; level < LEVELS; level++) {
      double[] below = table[level - 1];
      int half = 1 << (level - 1);
      double[] spans = new double[Math.max(0, below.length - half)];
      for (int b = 0; b < spans.length; b++) {
        spans[b] = Math.max(below[b], below[b + half]);
      }
      table[level] = spans;
    }
  }

  double restOfBlock(int from) {
    return scan(from, Math.min(from | (BLOCK - 1), values.length - 1), Double.NEGATIVE_INFINITY);
  }

  /** {@code start} is the {@link #restOfBlock} of {@code from}, which all horizons share. */
  double through(int from, int to, double start) {
    int first = from / BLOCK + 1;
    int last = to / BLOCK;
    double most = scan(last * BLOCK, to, start);
    if (first >= last) {
      return most;
    }
    int level = 31 - Integer.numberOfLeadingZeros(last - first);
    return Math.max(most, Math.max(table[level][first], table[level][last - (1 << level)]));
  }

  private double scan(int from, int to, double start) {
    double most = start;
    for (int i = from; i <= to; i++) {
      double value = sign * values[i];
      if (value > most) {
        most = value;
      }
    }
    return most;
  }
}
