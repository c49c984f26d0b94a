package dev.selvedge.market.outcome;

import static java.lang.Double.isNaN;

import dev.selvedge.market.store.EpochMinutes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** For each UTC day: a number of anchors, and how many fell in each bucket of each metric. */
public final class DailyCounts {
  static final int SIZED = 3;
  static final double MET = 0.01;
  private static final int ANCHORS = OutcomeMetrics.COUNT * ThresholdBuckets.BUCKETS;

  /** Where the counts of outcomes that are exactly 0 start. Their bucket has small rises too. */
  private static final int UNCHANGED = ANCHORS + 1;

  private static final int WIDTH = UNCHANGED + OutcomeMetrics.COUNT;
  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private final NavigableMap<Integer, int[]> days = new TreeMap<>();

  /** Counts the outcomes of minutes that have candles. */
  public static DailyCounts of(Outcomes outcomes, int[] minutes) {
    return of(outcomes, minutes, 0);
  }

  /**
   * A {@code size} above 0 needs outcomes of one horizon. The next horizon's metrics then hold
   * {@link #MET}, or its negative, for each move of at least that size, which the buckets alone
   * could not tell.
   */
  public static DailyCounts of(Outcomes outcomes, int[] minutes, double size) {
    DailyCounts tally = new DailyCounts();
    double[] metrics = new double[OutcomeMetrics.COUNT];
    Arrays.fill(metrics, Double.NaN);
    int day = -1;
    int[] counts = {};
    for (int minute : minutes) {
      if (minute / EpochMinutes.DAY != day) {
        day = minute / EpochMinutes.DAY;
        counts = tally.day(day);
      }
      outcomes.at(minute, metrics);
      for (int m = 0; size > 0 && m < 3; m++) {
        metrics[SIZED + m] = Math.abs(metrics[m]) < size ? 0 : MET * Math.signum(metrics[m]);
      }
      count(metrics, counts);
    }
    return tally;
  }

  private static void count(double[] metrics, int[] counts) {
    counts[ANCHORS]++;
    for (int m = 0; m < OutcomeMetrics.COUNT; m++) {
      if (!isNaN(metrics[m])) {
        counts[m * ThresholdBuckets.BUCKETS + ThresholdBuckets.bucket(metrics[m])]++;
        counts[UNCHANGED + m] += metrics[m] == 0 ? 1 : 0;
      }
    }
  }

  private int[] day(int day) {
    return days.computeIfAbsent(day, _ -> new int[WIDTH]);
  }

  /** Counts one more anchor. */
  public synchronized void add(int minute, double[] metrics) {
    count(metrics, day(minute / EpochMinutes.DAY));
  }

  public void add(DailyCounts other) {
    add(other, 1);
  }

  public void subtract(DailyCounts other) {
    add(other, -1);
  }

  private synchronized void add(DailyCounts other, int sign) {
    other.days.forEach(
        (day, counts) -> {
          int[] sum = day(day);
          for (int i = 0; i < WIDTH; i++) {
            sum[i] += sign * counts[i];
          }
        });
  }

  Set<Integer> days() {
    return days.keySet();
  }

  public SortedMap<Integer, Integer> anchorsByDay() {
    SortedMap<Integer, Integer> anchors = new TreeMap<>();
    days.forEach((day, counts) -> anchors.put(day, counts[ANCHORS]));
    return anchors;
  }

  public long anchors() {
    return days.values().stream().mapToLong(counts -> counts[ANCHORS]).sum();
  }

  public long[] buckets(int metric) {
    long[] sums = new long[ThresholdBuckets.BUCKETS];
    for (int[] counts : days.values()) {
      for (int b = 0; b < sums.length; b++) {
        sums[b] += counts[metric * ThresholdBuckets.BUCKETS + b];
      }
    }
    return sums;
  }

  /** One day's anchors that met a rung, or with a rung of 0, all that have the metric. */
  int count(int day, int metric, double rung) {
    int[] counts = days.get(day);
    int start = metric * ThresholdBuckets.BUCKETS;
    int end = start + (rung < 0 ? ThresholdBuckets.bucket(rung) + 1 : ThresholdBuckets.BUCKETS);
    int sum = 0;
    for (int i = start + (rung > 0 ? ThresholdBuckets.bucket(rung) : 0);
        counts != null && i < end;
        i++) {
      sum += counts[i];
    }
    return counts != null && rung == ThresholdBuckets.ANY_RISE
        ? sum - counts[UNCHANGED + metric]
        : sum;
  }

  /** As {@link #count}, over all days. */
  long total(int metric, double rung) {
    return days.keySet().stream().mapToLong(day -> count(day, metric, rung)).sum();
  }

  /** Each day, then the position and size of each of its counts but the zeros, then -1. */
  public byte[] bytes() {
    ByteBuffer buffer = ByteBuffer.allocate(days.size() * (WIDTH + 1) * 6);
    days.forEach(
        (day, counts) -> {
          buffer.putInt(day);
          for (short i = 0; i < WIDTH; i++) {
            if (counts[i] != 0) {
              buffer.putShort(i).putInt(counts[i]);
            }
          }
          buffer.putShort((short) -1);
        });
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  public static DailyCounts from(byte[] bytes) {
    DailyCounts tally = new DailyCounts();
    tally.add(bytes, 0, Integer.MAX_VALUE);
    return tally;
  }

  /** Adds some days of what {@link #bytes} wrote. */
  synchronized void add(byte[] packed, int firstDay, int lastDay) {
    for (int at = 0; at < packed.length; ) {
      int day = (int) INTS.get(packed, at);
      at =
          addDay(
              packed,
              at + Integer.BYTES,
              day >= firstDay && day <= lastDay ? day(day) : new int[WIDTH]);
    }
  }

  /** Returns where the next day starts. */
  private static int addDay(byte[] packed, int start, int[] counts) {
    int at = start;
    for (short i; (i = (short) SHORTS.get(packed, at)) >= 0; at += Short.BYTES + Integer.BYTES) {
      counts[i] += (int) INTS.get(packed, at + Short.BYTES);
    }
    return at + Short.BYTES;
  }
}
