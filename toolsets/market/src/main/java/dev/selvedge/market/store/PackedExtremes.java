package dev.selvedge.market.store;

import static java.lang.Double.NaN;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The highs or lows of a market's minutes, left packed. A scan needs only the extreme of each
 * block, and the single prices of the few blocks in which its outcomes start and end.
 */
public final class PackedExtremes {
  /** Blocks are fixed to the clock, so none lies in two months. */
  public static final int BLOCK = 16;

  /** Its first and last rows, counted from the origin. */
  private static final class Month {
    final byte[] bytes;
    final int first;
    final int last;

    Month(byte[] bytes, int first, int last) {
      this.bytes = bytes;
      this.first = first;
      this.last = last;
    }
  }

  private final boolean highest;
  private final int origin;
  private final List<Month> months = new ArrayList<>();
  private final double[] extremes;

  /** For each block: its month, counted from 1, and the cursor at its first row. */
  private final short[] monthOf;

  private final int[] places;
  private final long[] levels;

  PackedExtremes(boolean highest, int from, int to) {
    this.highest = highest;
    origin = from - Math.floorMod(from, BLOCK);
    extremes = new double[(to - origin) / BLOCK + 1];
    Arrays.fill(extremes, NaN);
    monthOf = new short[extremes.length];
    places = new int[extremes.length];
    levels = new long[extremes.length];
  }

  void add(Partition partition, byte[] packed) {
    Month month = new Month(packed, partition.first() - origin, partition.last() - origin);
    months.add(month);
    TickEncoding.Cursor cursor = new TickEncoding.Cursor(packed, TickEncoding.FIRST_STEP, 0);
    int last = Math.min(Math.floorDiv(month.last, BLOCK), extremes.length - 1);
    for (int block = Math.floorDiv(month.first, BLOCK); block <= last; block++) {
      int count =
          Math.min(month.last + 1, (block + 1) * BLOCK) - Math.max(month.first, block * BLOCK);
      if (block < 0) {
        cursor.extreme(count, highest);
        continue;
      }
      monthOf[block] = (short) months.size();
      places[block] = cursor.place;
      levels[block] = cursor.level;

      extremes[block] =
          count == BLOCK ? cursor.extremeOfBlock(highest) : cursor.extreme(count, highest);
    }
  }

  /** The minute of row 0. */
  public int origin() {
    return origin;
  }

  public int blocks() {
    return extremes.length;
  }

  /** NaN, here and in {@link #within}, if there is no price. */
  public double ofBlock(int block) {
    return extremes[block];
  }

  /** The extreme from one row to another of the same block. */
  public double within(int from, int to) {
    int block = from / BLOCK;
    if (block >= monthOf.length || monthOf[block] == 0) {
      return NaN;
    }
    Month month = months.get(monthOf[block] - 1);
    int first = Math.max(from, month.first);
    int count = Math.min(to, month.last) - first + 1;
    if (count <= 0) {
      return NaN;
    }
    TickEncoding.Cursor cursor = new TickEncoding.Cursor(month.bytes, places[block], levels[block]);
    cursor.extreme(first - Math.max(month.first, block * BLOCK), highest);
    return cursor.extreme(count, highest);
  }
}
