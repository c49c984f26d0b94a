package dev.selvedge.market.trade;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Range;
import dev.selvedge.market.query.QueryErrors;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each signal is entered and left. A stop, target or trail that is null or 0 is not used. */
public record TradeRules(
    String version,
    Side direction,
    @Nullable Double stopFraction,
    @Nullable Double targetFraction,
    @Nullable Double trailFraction,
    @Range(min = 1, max = 525_600) int maxHoldMinutes,
    @Range(min = 0, max = 1_000) double feeBpsPerSide,
    @Range(min = 0, max = 1_000) double slippageBpsPerSide,
    Overlap overlap,
    @Nullable Boolean includeFunding) {
  /** Which way it bets. */
  public enum Side {
    LONG,
    SHORT
  }

  /** Whether a signal counts while its market has a trade open. */
  public enum Overlap {
    SKIP_UNTIL_EXIT,
    INDEPENDENT_EVENTS
  }

  public TradeRules {
    if (!version.equals("trade_rules.v1")
        || Stream.of(stopFraction, targetFraction, trailFraction)
            .anyMatch(it -> it != null && !(it >= 0 && it < 1))) {
      throw QueryErrors.refusal(
          QueryErrors.Code.INVALID_VALUE,
          "rules",
          "The version is trade_rules.v1, and each fraction is null or lies between 0 and 1: 1% is"
              + " 0.01.");
    }
    // One spelling of "none" keeps the hash the same, and survives being written out.
    stopFraction = requireNonNullElse(stopFraction, 0.0);
    targetFraction = requireNonNullElse(targetFraction, 0.0);
    trailFraction = requireNonNullElse(trailFraction, 0.0);
    includeFunding = Objects.equals(includeFunding, true) ? true : null;
  }
}
