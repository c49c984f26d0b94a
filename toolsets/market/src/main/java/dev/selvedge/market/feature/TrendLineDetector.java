package dev.selvedge.market.feature;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A kind of trend line, and the bars on which it is looked for. */
public enum TrendLineDetector {
  DESC_RESISTANCE(240, 180),
  DESC_RESISTANCE_SHORT(60, 120),
  ASC_SUPPORT(240, 180),
  ASC_SUPPORT_SHORT(60, 120);

  final int barMinutes;

  /** A line is given up this many bars after its first touch. */
  final int longestLine;

  TrendLineDetector(int barMinutes, int longestLine) {
    this.barMinutes = barMinutes;
    this.longestLine = longestLine;
  }

  /** The detector that a feature, or a window over one, comes from. */
  public static Optional<TrendLineDetector> of(Feature feature) {
    return Stream.of(values())
        .filter(it -> feature.id().contains("." + it.label() + "_"))
        .reduce((_, longerName) -> longerName);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Support is found as resistance is, in prices that are multiplied by this. */
  int sign() {
    return this == ASC_SUPPORT || this == ASC_SUPPORT_SHORT ? -1 : 1;
  }

  /** The minutes that can bear on a reading: a remembered break, its line, and that line's lead. */
  int history() {
    return (TrendLines.BREAK_MEMORY + longestLine + Bars.ATR_BARS + 4) * barMinutes;
  }
}
