package dev.selvedge.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one thing. */
public final class Timings {
  private final List<Double> seconds = new ArrayList<>();

  public static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  public static String format(double seconds) {
    return seconds < 1
        ? String.format(Locale.ROOT, "%.1f ms", seconds * 1000)
        : String.format(Locale.ROOT, "%.2f s", seconds);
  }

  public void add(double taken) {
    seconds.add(taken);
  }

  /** The least measurement that this share of them do not exceed. */
  public double percentile(double share) {
    return seconds.stream().sorted().toList().get((int) Math.ceil(share * seconds.size()) - 1);
  }

  public double median() {
    return percentile(0.5);
  }
}
