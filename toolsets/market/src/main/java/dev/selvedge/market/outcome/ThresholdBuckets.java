package dev.selvedge.market.outcome;

import static java.lang.Double.NaN;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The thresholds, and the 28 buckets between them. Each rung is a sum of whole buckets. */
public final class ThresholdBuckets {
  public static final List<Double> SIZES =
      List.of(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0, 2.0, 4.0);
  public static final int BUCKETS = 28;

  /** The rung that every rise meets; every fall meets its negative. */
  static final double ANY_RISE = Double.MIN_VALUE;

  private static final int FALLS = 12;

  /** The rises, then the falls. */
  public static final List<Double> RUNGS =
      Stream.concat(SIZES.stream(), SIZES.stream().limit(FALLS).map(it -> -it)).toList();

  public static final List<Double> EDGES =
      Stream.concat(RUNGS.stream(), Stream.of(0.0)).sorted().toList();

  private static final double[] STEPS =
      DoubleStream.concat(SIZES.stream().mapToDouble(it -> it), DoubleStream.of(NaN)).toArray();

  /**
   * By a size's exponent and first three bits: the steps surely passed. At most one more can be.
   */
  private static final byte[] PASSED = new byte[1 << 14];

  static {
    for (int prefix = 0; prefix < PASSED.length; prefix++) {
      double least = Double.longBitsToDouble((long) prefix << 49);
      while (least >= STEPS[PASSED[prefix]]) {
        PASSED[prefix]++;
      }
    }
  }

  private ThresholdBuckets() {}

  /** Falls go in (low, high], and the rest in [low, high). */
  public static int bucket(double value) {
    double size = Math.abs(value);
    int passed = PASSED[(int) (Double.doubleToRawLongBits(size) >>> 49)];
    passed += size >= STEPS[passed] ? 1 : 0;
    return value < 0 ? FALLS - Math.min(passed, FALLS) : FALLS + 1 + passed;
  }
}
