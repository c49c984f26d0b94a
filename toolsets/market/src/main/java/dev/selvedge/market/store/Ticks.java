package dev.selvedge.market.store;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * A column as steps of whole ticks, which unpacks to the same bits many times faster than Parquet
 * crosses JNI. It is a row of 16-bit words: the number of decimals, then a step for each minute.
 * The three lowest words announce an absent value, a 32-bit step and a value that is no whole tick.
 */
final class Ticks {
  private static final short ABSENT = Short.MIN_VALUE;
  private static final short LONG_STEP = ABSENT + 1;
  private static final short EXACT = ABSENT + 2;
  private static final double[] SCALES = DoubleStream.iterate(1, it -> it * 10).limit(13).toArray();

  private Ticks() {}

  static byte[] pack(double[] values, int from, int to) {
    int decimals = decimals(values, from, to);
    double scale = SCALES[decimals];
    ByteBuffer out = ByteBuffer.allocate(2 + 10 * (to - from)).order(ByteOrder.LITTLE_ENDIAN);
    out.putShort((short) decimals);
    long level = 0;
    for (int i = from; i < to; i++) {
      long ticks = Math.round(values[i] * scale);
      long step = ticks - level;
      if (isNaN(values[i])) {
        out.putShort(ABSENT);
        continue;
      }
      if (Double.compare(ticks / scale, values[i]) != 0 || step != (int) step) {
        out.putShort(EXACT).putDouble(values[i]);
      } else if (step > EXACT && step <= Short.MAX_VALUE) {
        out.putShort((short) step);
      } else {
        out.putShort(LONG_STEP).putInt((int) step);
      }
      level = ticks;
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** A sample is enough, since a value with more decimals is still kept exactly. */
  private static int decimals(double[] values, int from, int to) {
    int most = 0;
    for (int i = from; i < to; i += 1 + (to - from) / 200) {
      for (int decimals = most; decimals < SCALES.length; decimals++) {
        if (Math.rint(values[i] * SCALES[decimals]) / SCALES[decimals] == values[i]) {
          most = decimals;
          break;
        }
      }
    }
    return most;
  }

  /** Writes the values from index {@code start} on, and passes over those outside the column. */
  static void unpack(byte[] bytes, double[] column, int start) {
    ByteBuffer packed = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    double scale = SCALES[bytes[0]];
    long level = 0;
    for (int b = 2, at = start; b < bytes.length && at < column.length; b += 2, at++) {
      int word = (bytes[b] & 0xFF) | (bytes[b + 1] << 8);
      double value = NaN;
      if (word > EXACT) {
        level += word;
        value = level / scale;
      } else if (word == LONG_STEP) {
        level += packed.getInt(b + 2);
        value = level / scale;
        b += Integer.BYTES;
      } else if (word == EXACT) {
        value = packed.getDouble(b + 2);
        level = Math.round(value * scale);
        b += Double.BYTES;
      }
      if (at >= 0) {
        column[at] = value;
      }
    }
  }
}
