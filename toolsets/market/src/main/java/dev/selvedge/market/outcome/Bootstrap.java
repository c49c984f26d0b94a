package dev.selvedge.market.outcome;

import dev.selvedge.market.store.EpochMinutes;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * 95% intervals of a rate and its lift, from resampling blocks of whole UTC days with all markets
 * together, since matches cluster in time.
 *
 * @param rate empty, like {@code lift}, when too few blocks have matches
 */
public record Bootstrap(List<Double> rate, List<Double> lift) {
  private static final int DRAWS = 1_000;
  private static final int LEAST_BLOCKS = 10;

  /** {@code seed} is a hash, in hexadecimal. */
  public static Bootstrap of(
      DailyCounts matched,
      DailyCounts reference,
      int metric,
      int horizon,
      double rung,
      String seed) {
    int span = Math.ceilDiv(horizon, EpochMinutes.DAY);
    Map<Integer, long[]> sums = new TreeMap<>();
    reference
        .days()
        .forEach(
            day -> {
              long[] block = sums.computeIfAbsent(day / span, _ -> new long[4]);
              block[0] += matched.count(day, metric, rung);
              block[1] += matched.count(day, metric, 0);
              block[2] += reference.count(day, metric, rung);
              block[3] += reference.count(day, metric, 0);
            });
    long[][] blocks = sums.values().toArray(long[][]::new);
    if (Stream.of(blocks).filter(block -> block[1] > 0).count() < LEAST_BLOCKS) {
      return new Bootstrap(List.of(), List.of());
    }
    double[] rates = new double[DRAWS];
    double[] lifts = new double[DRAWS];
    draw(blocks, HexFormat.fromHexDigitsToLong(seed, 0, 16), rates, lifts);
    return new Bootstrap(middle(rates), middle(lifts));
  }

  private static void draw(long[][] blocks, long seed, double[] rates, double[] lifts) {
    long start = seed;
    for (int draw = 0; draw < DRAWS; draw++) {
      long[] total = new long[4];
      start = resample(blocks, start, total);
      rates[draw] = (double) total[0] / total[1];
      lifts[draw] = rates[draw] / ((double) total[2] / total[3]);
    }
  }

  /**
   * Adds up one draw, and returns the generator's next state. It is a 64-bit linear congruential
   * one of our own, since the bytes of a result must not depend on the JDK.
   */
  private static long resample(long[][] blocks, long start, long[] total) {
    long state = start;
    long hits = 0;
    long present = 0;
    long usualHits = 0;
    long usualPresent = 0;
    for (int n = 0; n < blocks.length; n++) {
      state = state * 6364136223846793005L + 1442695040888963407L;
      long[] block = blocks[(int) (((state >>> 32) * blocks.length) >>> 32)];
      hits += block[0];
      present += block[1];
      usualHits += block[2];
      usualPresent += block[3];
    }
    total[0] = hits;
    total[1] = present;
    total[2] = usualHits;
    total[3] = usualPresent;
    return state;
  }

  private static List<Double> middle(double[] draws) {
    double[] sorted = Arrays.stream(draws).filter(Double::isFinite).sorted().toArray();
    int tail = sorted.length / 40;
    return sorted.length < DRAWS * 0.95
        ? List.of()
        : Stream.of(sorted[tail], sorted[sorted.length - 1 - tail])
            .map(it -> Math.rint(it * 1e4) / 1e4)
            .toList();
  }
}
