package dev.selvedge.market.store;

import static java.lang.Double.NaN;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The highs or lows of a market's minutes, left packed. A scan needs only the extreme of each
 * block, and the single prices of the few blocks in which its outcomes start and end. So the copy
 * of a month ends in an index: for each block its extreme, and where in the steps it starts.
 */
public final class PackedExtremes {
  /** Blocks are fixed to the clock, so none lies in two months. */
  public static final int BLOCK = 16;

  private static final int ENTRY_BYTES = Double.BYTES + Long.BYTES + Integer.BYTES;

  private static final class Month {
    final byte[] bytes;
    final ByteBuffer copy;
    final int index;
    final int first;
    final int last;

    Month(Partition month, byte[] bytes) {
      this.bytes = bytes;
      copy = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      index = bytes.length - indexBytes(month);
      first = month.first();
      last = month.last();
    }

    int entry(int minute) {
      return index + (minute / BLOCK - first / BLOCK) * ENTRY_BYTES;
    }
  }

  private final boolean highest;
  private final int origin;
  private final @Nullable Month[] months;

  PackedExtremes(boolean highest, int from, int to) {
    this.highest = highest;
    origin = from - Math.floorMod(from, BLOCK);
    months = new Month[(to - origin) / BLOCK + 1];
  }

  static int indexBytes(Partition month) {
    return (month.last() / BLOCK - month.first() / BLOCK + 1) * ENTRY_BYTES;
  }

  static byte[] withIndex(Partition month, byte[] steps, boolean highest) {
    ByteBuffer copy =
        ByteBuffer.allocate(steps.length + indexBytes(month))
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(steps);
    TickEncoding.Cursor cursor = new TickEncoding.Cursor(steps, TickEncoding.FIRST_STEP, 0);
    for (int minute = month.first(); minute <= month.last(); ) {
      int count = Math.min(month.last(), minute | (BLOCK - 1)) - minute + 1;
      copy.putLong(cursor.level).putInt(cursor.place).putDouble(cursor.extreme(count, highest));
      minute += count;
    }
    return copy.array();
  }

  void add(Partition month, byte[] copy) {
    Arrays.fill(
        months,
        Math.clamp(Math.floorDiv(month.first() - origin, BLOCK), 0, months.length),
        Math.clamp(Math.floorDiv(month.last() - origin, BLOCK) + 1, 0, months.length),
        new Month(month, copy));
  }

  /** The minute of row 0. */
  public int origin() {
    return origin;
  }

  public int blocks() {
    return months.length;
  }

  /** NaN, here and in {@link #within}, if there is no price. */
  public double ofBlock(int block) {
    Month month = months[block];
    return month == null
        ? NaN
        : month.copy.getDouble(month.entry(origin + block * BLOCK) + Long.BYTES + Integer.BYTES);
  }

  /** The extreme from one row to another of the same block. */
  public double within(int from, int to) {
    Month month = from / BLOCK < months.length ? months[from / BLOCK] : null;
    if (month == null) {
      return NaN;
    }
    int first = Math.max(origin + from, month.first);
    int count = Math.min(origin + to, month.last) - first + 1;
    if (count <= 0) {
      return NaN;
    }
    int entry = month.entry(first);
    TickEncoding.Cursor cursor =
        new TickEncoding.Cursor(
            month.bytes, month.copy.getInt(entry + Long.BYTES), month.copy.getLong(entry));
    cursor.extreme(first - Math.max(month.first, first - first % BLOCK), highest);
    return cursor.extreme(count, highest);
  }
}
