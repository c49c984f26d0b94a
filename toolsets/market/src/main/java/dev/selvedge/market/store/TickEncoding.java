package dev.selvedge.market.store;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * A column as steps of whole ticks, which unpacks to the same bits many times faster than Parquet
 * crosses JNI. It is a row of 16-bit words: the number of decimals, then a step for each minute.
 * The three lowest words announce an absent value, a 32-bit step and a value that is no whole tick.
 */
final class TickEncoding {
  private static final short ABSENT = Short.MIN_VALUE;
  private static final short LONG_STEP = ABSENT + 1;
  private static final short EXACT = ABSENT + 2;
  private static final double[] SCALES = DoubleStream.iterate(1, it -> it * 10).limit(13).toArray();

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle DOUBLES =
      MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

  static final int FIRST_STEP = Short.BYTES;

  /** After this many short steps in a row, the next are unpacked together. */
  private static final int LEAST_RUN = 16;

  /** What stays in the processor's nearest cache between the two passes over it. */
  private static final int LONGEST_RUN = 2_048;

  private TickEncoding() {}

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

  /**
   * Writes the values that the first {@code size} bytes hold from index {@code start} on, and
   * passes over those outside the column.
   */
  static void unpack(byte[] bytes, int size, double[] column, int start) {
    Cursor cursor = new Cursor(bytes, FIRST_STEP, 0);
    int at = start;
    int shortSteps = 0;
    while (cursor.place < size && at < column.length) {
      shortSteps = wordAt(bytes, cursor.place) > EXACT ? shortSteps + 1 : 0;
      if (shortSteps > LEAST_RUN && at >= 0) {
        at +=
            cursor.run(
                column,
                at,
                Math.min(LONGEST_RUN, Math.min((size - cursor.place) / 2, column.length - at)));
        continue;
      }
      double value = cursor.next();
      if (at >= 0) {
        column[at] = value;
      }
      at++;
    }
  }

  /** A position in a packed column. */
  static final class Cursor {
    private final byte[] bytes;
    private final double scale;
    int place;
    long level;

    Cursor(byte[] bytes, int place, long level) {
      this.bytes = bytes;
      this.place = place;
      this.level = level;
      scale = SCALES[bytes[0]];
    }

    double next() {
      int word = wordAt(bytes, place);
      place += Short.BYTES;
      if (word == ABSENT) {
        return NaN;
      }
      if (word == EXACT) {
        double value = (double) DOUBLES.get(bytes, place);
        place += Double.BYTES;
        level = Math.round(value * scale);
        return value;
      }
      if (word == LONG_STEP) {
        word = (int) INTS.get(bytes, place);
        place += Integer.BYTES;
      }
      level += word;
      return level / scale;
    }

    /** Unpacks the short steps that follow, and returns how many there were. */
    int run(double[] column, int at, int most) {
      long sum = level;
      int start = place;
      int run = 0;
      for (; run < most && wordAt(bytes, start + 2 * run) > EXACT; run++) {
        sum += wordAt(bytes, start + 2 * run);
        column[at + run] = (double) sum;
      }
      level = sum;
      place += 2 * run;
      divide(column, at, at + run, scale);
      return run;
    }

    /** Moves over some values, and returns the highest or lowest; NaN if all are absent. */
    double extreme(int count, boolean highest) {
      int sum = 0;
      int most = Integer.MIN_VALUE;
      int leastWord = 0;
      int flip = highest ? 0 : -1;
      for (int i = 0; i < count; i++) {
        int word = wordAt(bytes, place + 2 * i);
        leastWord = Math.min(leastWord, word);
        sum += word;
        most = Math.max(most, sum ^ flip);
      }
      if (leastWord <= EXACT) {
        return extremeOfAny(count, highest);
      }
      double extreme = (level + (most ^ flip)) / scale;
      level += sum;
      place += 2 * count;
      return extreme;
    }

    private double extremeOfAny(int count, boolean highest) {
      double extreme = NaN;
      for (int i = 0; i < count; i++) {
        double value = next();
        extreme = isNaN(extreme) || (highest ? value > extreme : value < extreme) ? value : extreme;
      }
      return extreme;
    }
  }

  private static int wordAt(byte[] bytes, int place) {
    return (short) WORDS.get(bytes, place);
  }

  /** In a loop of its own, this runs on vector instructions. */
  private static void divide(double[] values, int from, int to, double scale) {
    for (int i = from; i < to; i++) {
      values[i] /= scale;
    }
  }
}
