package dev.selvedge.market.outcome;

import static java.lang.Double.isNaN;

import dev.selvedge.market.store.Minutes;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** For each UTC day: a number of anchors, and how many fell in each bucket of each metric. */
public final class Tally {
  private static final int ANCHORS = Metrics.COUNT * Ladder.BUCKETS;
  private static final int WIDTH = ANCHORS + 1;

  private final NavigableMap<Integer, int[]> days = new TreeMap<>();

  /** Counts the outcomes of minutes that have candles. */
  public static Tally of(Outcomes outcomes, int[] minutes) {
    Tally tally = new Tally();
    double[] metrics = new double[Metrics.COUNT];
    int day = -1;
    int[] counts = {};
    for (int minute : minutes) {
      if (minute / Minutes.DAY != day) {
        day = minute / Minutes.DAY;
        counts = tally.day(day);
      }
      outcomes.at(minute, metrics);
      count(metrics, counts);
    }
    return tally;
  }

  private static void count(double[] metrics, int[] counts) {
    counts[ANCHORS]++;
    for (int m = 0; m < Metrics.COUNT; m++) {
      if (!isNaN(metrics[m])) {
        counts[m * Ladder.BUCKETS + Ladder.bucket(metrics[m])]++;
      }
    }
  }

  private int[] day(int day) {
    return days.computeIfAbsent(day, _ -> new int[WIDTH]);
  }

  public void add(Tally other) {
    add(other, 1, 0, Integer.MAX_VALUE);
  }

  public void subtract(Tally other) {
    add(other, -1, 0, Integer.MAX_VALUE);
  }

  synchronized void add(Tally other, int sign, int firstDay, int lastDay) {
    other
        .days
        .subMap(firstDay, true, lastDay, true)
        .forEach(
            (day, counts) -> {
              int[] sum = day(day);
              for (int i = 0; i < WIDTH; i++) {
                sum[i] += sign * counts[i];
              }
            });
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
    long[] sums = new long[Ladder.BUCKETS];
    for (int[] counts : days.values()) {
      for (int b = 0; b < sums.length; b++) {
        sums[b] += counts[metric * Ladder.BUCKETS + b];
      }
    }
    return sums;
  }

  /** One day's anchors that met a rung, or with a rung of 0, all that have the metric. */
  int count(int day, int metric, double rung) {
    int[] counts = days.get(day);
    int start = metric * Ladder.BUCKETS;
    return counts == null
        ? 0
        : Arrays.stream(
                counts,
                start + (rung > 0 ? Ladder.bucket(rung) : 0),
                start + (rung < 0 ? Ladder.bucket(rung) + 1 : Ladder.BUCKETS))
            .sum();
  }

  public byte[] bytes() {
    ByteBuffer buffer = ByteBuffer.allocate(days.size() * (WIDTH + 1) * Integer.BYTES);
    IntBuffer numbers = buffer.asIntBuffer();
    days.forEach((day, counts) -> numbers.put(day).put(counts));
    return buffer.array();
  }

  public static Tally from(byte[] bytes) {
    Tally tally = new Tally();
    IntBuffer numbers = ByteBuffer.wrap(bytes).asIntBuffer();
    while (numbers.hasRemaining()) {
      numbers.get(tally.day(numbers.get()));
    }
    return tally;
  }
}
