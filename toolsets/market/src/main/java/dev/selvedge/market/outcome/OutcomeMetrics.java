package dev.selvedge.market.outcome;

import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;

/** The 18 outcome metrics by position: return, best and worst excursion, for each horizon. */
public final class OutcomeMetrics {
  public static final List<String> HORIZONS = List.of("30m", "1h", "4h", "24h", "72h", "7d");
  public static final List<String> NAMES =
      HORIZONS.stream().flatMap(it -> names(it).stream()).toList();
  public static final int COUNT = 18;

  static final int LONGEST = 366 * EpochMinutes.DAY;

  private OutcomeMetrics() {}

  static List<String> names(String horizon) {
    return List.of("fwd_ret_" + horizon, "mfe_" + horizon, "mae_" + horizon);
  }

  /** The one spelling of a horizon. */
  public static String horizon(int minutes) {
    return HORIZONS.stream()
        .filter(it -> FeatureRegistry.minutes(it) == minutes)
        .findFirst()
        .orElse(BarSize.label(minutes));
  }

  /** A study of minutes reads a week ahead, and one of longer bars all that there is. */
  public static boolean canShow(BarSize bars, int horizon) {
    return bars.divides(horizon) && horizon <= (bars.isEveryMinute() ? EpochMinutes.WEEK : LONGEST);
  }

  public static int minutes(int metric) {
    return FeatureRegistry.minutes(HORIZONS.get(metric / 3));
  }

  /** The horizons that are a whole number of bars. */
  public static List<String> horizons(BarSize bars) {
    return HORIZONS.stream().filter(it -> bars.divides(FeatureRegistry.minutes(it))).toList();
  }
}
