package dev.selvedge.market.outcome;

import dev.selvedge.market.feature.FeatureRegistry;
import java.util.List;
import java.util.stream.Stream;

/** The 18 outcome metrics by position: return, best and worst excursion, for each horizon. */
public final class OutcomeMetrics {
  public static final List<String> HORIZONS = List.of("30m", "1h", "4h", "24h", "72h", "7d");
  public static final List<String> NAMES =
      HORIZONS.stream()
          .flatMap(it -> Stream.of("fwd_ret_" + it, "mfe_" + it, "mae_" + it))
          .toList();
  public static final int COUNT = 18;

  private OutcomeMetrics() {}

  public static int minutes(int metric) {
    return FeatureRegistry.minutes(HORIZONS.get(metric / 3));
  }
}
