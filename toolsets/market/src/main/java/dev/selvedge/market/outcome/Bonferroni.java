package dev.selvedge.market.outcome;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Widens an interval so that those of all the variants tried hold together 95% of the time. */
public final class Bonferroni {
  private Bonferroni() {}

  /**
   * A bootstrap's draws are too few for far tails, so its ends are stretched as if the logarithm of
   * the lift were normal.
   */
  public static @Nullable List<Double> lift(SelectedOutcome.Share share, long variants) {
    Double lift = share.lift();
    List<Double> ends = share.liftInterval();
    if (lift == null || lift == 0 || ends == null) {
      return null;
    }
    double stretch = deviations(0.025 / variants) / deviations(0.025);
    return ends.stream()
        .map(end -> Math.rint(1e4 * lift * StrictMath.pow(end / lift, stretch)) / 1e4)
        .toList();
  }

  /** Where a normal tail of this size starts, within 0.0005 (Abramowitz and Stegun, 26.2.23). */
  private static double deviations(double tail) {
    double t = Math.sqrt(-2 * StrictMath.log(tail));
    return t
        - (2.515517 + t * (0.802853 + t * 0.010328))
            / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  }
}
