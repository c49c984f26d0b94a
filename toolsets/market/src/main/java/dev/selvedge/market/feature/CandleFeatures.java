package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/** The shapes of the last completed clock candles. */
final class CandleFeatures {
  private static final List<String> SIDES = List.of("none", "bullish", "bearish");

  /** For each minute, the candle of {@code n} minutes that ends there. */
  private record Candles(int n, Series open, Series high, Series low, Series close) {
    static Candles of(FeatureFrame frame, int n) {
      return new Candles(
          n,
          frame.column(Column.OPEN).lag(n - frame.barMinutes()),
          frame.highest(n),
          frame.lowest(n),
          frame.close());
    }

    Series share(Series part) {
      return part.over(high.minus(low)).completed(n);
    }

    /** Labels each candle that is whole and follows a whole one. */
    Series label(IntToDoubleFunction rule) {
      return close
          .byMinute(t -> isNaN(high.at(t) + high.at(t - n)) ? NaN : rule.applyAsDouble(t))
          .completed(n);
    }

    double engulfing(int t) {
      double before = close.at(t - n) - open.at(t - n);
      if (before < 0 && open.at(t) <= close.at(t - n) && close.at(t) > open.at(t - n)) {
        return 1;
      }
      return before > 0 && open.at(t) >= close.at(t - n) && close.at(t) < open.at(t - n) ? 2 : 0;
    }

    double sweep(int t) {
      boolean under = low.at(t) < low.at(t - n) && close.at(t) > low.at(t - n);
      boolean over = high.at(t) > high.at(t - n) && close.at(t) < high.at(t - n);
      return under == over ? 0 : under ? 1 : 2;
    }

    double containment(int t) {
      if (high.at(t) < high.at(t - n) && low.at(t) > low.at(t - n)) {
        return 1;
      }
      return high.at(t) > high.at(t - n) && low.at(t) < low.at(t - n) ? 2 : 0;
    }
  }

  private CandleFeatures() {}

  static void declare(List<Feature> all) {
    FeatureGroup candle = new FeatureGroup(all, DataKind.KLINES);
    for (String span : List.of("15m", "1h")) {
      int n = FeatureRegistry.minutes(span);
      String last = "the last completed " + span + " candle";
      candle.add(
          "candle_body_" + span,
          Unit.BALANCE,
          "Signed body of " + last + ", as a share of its range",
          on(n, c -> c.share(c.close.minus(c.open))));
      candle.add(
          "candle_upper_wick_" + span,
          Unit.SHARE,
          "Upper wick of " + last + ", as a share of its range",
          on(n, c -> c.share(c.high.minus(c.close.with(c.open, Math::max)))));
      candle.add(
          "candle_lower_wick_" + span,
          Unit.SHARE,
          "Lower wick of " + last + ", as a share of its range",
          on(n, c -> c.share(c.close.with(c.open, Math::min).minus(c.low))));
      candle.labels(
          "candle_engulfing_" + span,
          SIDES,
          "Whether the body of " + last + " covers and reverses the one before",
          on(n, c -> c.label(c::engulfing)));
      candle.labels(
          "candle_sweep_reclaim_" + span,
          SIDES,
          "Whether "
              + last
              + " passed one end of the one before and closed back; bullish is the low",
          on(n, c -> c.label(c::sweep)));
      candle.labels(
          "candle_containment_" + span,
          List.of("none", "inside", "outside"),
          "Whether " + last + " lies inside or around the one before",
          on(n, c -> c.label(c::containment)));
    }
    for (String span : List.of("15m", "1h", "4h")) {
      int n = FeatureRegistry.minutes(span);
      candle.add(
          "candle_compression_" + span,
          Unit.MULTIPLE,
          "Range of the last completed " + span + " candle over the mean of the six before",
          f -> {
            Series range = f.range(n).completed(n);
            return range.over(range.mean(6 * n).lag(f.barMinutes()).completed(n));
          });
    }
  }

  private static Function<FeatureFrame, Series> on(int minutes, Function<Candles, Series> formula) {
    return frame -> formula.apply(Candles.of(frame, minutes));
  }
}
