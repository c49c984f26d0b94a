package dev.selvedge.market.outcome;

import dev.selvedge.market.store.PackedExtremes;
import org.jspecify.annotations.Nullable;

/**
 * The highest or lowest price of any range: its two ragged ends are read directly, and the whole
 * blocks between come from a table of spans that grow fourfold.
 *
 * <p>Prices are compared as keys made of their bits, which needs no branch: the more extreme price
 * has the greater key, and NaN the least.
 */
final class RangeExtremes {
  private static final int BLOCK = PackedExtremes.BLOCK;

  /** Four spans of the top level cover the 630 blocks of a week. */
  private static final int LEVELS = 5;

  private final double[] prices;

  /** Takes the place of {@code prices}. Its rows start {@code shift} before the caller's. */
  private final @Nullable PackedExtremes packed;

  private final int shift;
  private final long flip;
  private final long offset;
  private final long[][] table = new long[LEVELS][];

  RangeExtremes(double[] prices, boolean highest) {
    this(prices, null, 0, highest);
  }

  RangeExtremes(PackedExtremes packed, int origin, boolean highest) {
    this(new double[0], packed, origin - packed.origin(), highest);
  }

  private RangeExtremes(
      double[] prices, @Nullable PackedExtremes packed, int shift, boolean highest) {
    this.prices = prices;
    this.packed = packed;
    this.shift = shift;
    flip = highest ? 0 : -1;
    // One more in the exponent carries NaN, and nothing else, into the sign.
    offset = highest ? 1L << 52 : 0;
    table[0] = new long[packed != null ? packed.blocks() : prices.length / BLOCK];
    for (int b = 0; b < table[0].length; b++) {
      table[0][b] = packed != null ? key(packed.ofBlock(b)) : block(b * BLOCK);
    }
    for (int level = 1; level < LEVELS; level++) {
      long[] below = table[level - 1];
      int step = 1 << (2 * level - 2);
      long[] spans = new long[Math.max(0, below.length - 3 * step)];
      for (int b = 0; b < spans.length; b++) {
        spans[b] =
            Math.max(
                Math.max(below[b], below[b + step]),
                Math.max(below[b + 2 * step], below[b + 3 * step]));
      }
      table[level] = spans;
    }
  }

  long restOfBlock(int row) {
    int from = row + shift;
    return scan(
        from,
        packed != null ? from | (BLOCK - 1) : Math.min(from | (BLOCK - 1), prices.length - 1),
        Long.MIN_VALUE);
  }

  /** {@code start} is the {@link #restOfBlock} of the first row, which all horizons share. */
  double through(int firstRow, int lastRow, long start) {
    int from = firstRow + shift;
    int to = lastRow + shift;
    int first = from / BLOCK + 1;
    int last = to / BLOCK;
    long most = first > last ? scan(from, to, Long.MIN_VALUE) : scan(last * BLOCK, to, start);
    if (first < last) {
      int level = Math.min(LEVELS - 1, (31 - Integer.numberOfLeadingZeros(last - first)) / 2);
      int span = 1 << (2 * level);
      for (int b = first; b < last; b += span) {
        most = Math.max(most, table[level][Math.min(b, last - span)]);
      }
    }
    return Double.longBitsToDouble((most - offset) ^ flip);
  }

  /** As {@link #scan}, with a fixed length that lets the compiler unroll it whole. */
  private long block(int from) {
    long most = Long.MIN_VALUE;
    for (int i = 0; i < BLOCK; i++) {
      most = Math.max(most, key(prices[from + i]));
    }
    return most;
  }

  private long key(double price) {
    return (Double.doubleToRawLongBits(price) ^ flip) + offset;
  }

  private long scan(int from, int to, long start) {
    if (packed != null) {
      return Math.max(start, key(packed.within(from, to)));
    }
    long most = start;
    for (int i = from; i <= to; i++) {
      most = Math.max(most, key(prices[i]));
    }
    return most;
  }
}
