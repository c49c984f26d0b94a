package dev.selvedge.market.trade;

import static java.lang.Double.isNaN;

import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.Series;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.EpochMinutes;
import org.jspecify.annotations.Nullable;

/** Plays one market's signals through its candles. */
final class TradeSimulator {
  /** Prices are before slippage, times are the ends of bars, and returns are fractions. */
  record Trade(
      String symbol,
      String signalTime,
      String status,
      @Nullable Double entryPrice,
      @Nullable String exitTime,
      @Nullable Double exitPrice,
      @Nullable String exitReason,
      @Nullable Double grossReturn,
      @Nullable Double returnAfterFeesSlippage,
      @Nullable Double fundingReturn) {
    /** A signal that made no trade, for the reason that its status gives. */
    static Trade none(String symbol, String signalTime, String status) {
      return new Trade(symbol, signalTime, status, null, null, null, null, null, null, null);
    }
  }

  private final FeatureFrame frame;
  private final TradeRules rules;
  private final int side;
  private int busyUntil;

  TradeSimulator(FeatureFrame frame, TradeRules rules) {
    this.frame = frame;
    this.rules = rules;
    side = rules.direction() == TradeRules.Side.LONG ? 1 : -1;
  }

  /** Signals must come in order of time. */
  Trade play(int signal) {
    if (rules.overlap() == TradeRules.Overlap.SKIP_UNTIL_EXIT && signal < busyUntil) {
      return without(signal, "skipped_overlap");
    }
    Series open = frame.column(Column.OPEN);
    Series adverse = frame.column(side > 0 ? Column.LOW : Column.HIGH);
    Series favourable = frame.column(side > 0 ? Column.HIGH : Column.LOW);
    double entry = open.at(signal + 1);
    if (isNaN(entry)) {
      return without(signal, "unavailable_entry");
    }
    // Levels are signed, so that lower is worse on either side.
    double stop = level(entry, rules.stopFraction(), -1);
    double target = level(entry, rules.targetFraction(), 1);
    int last = signal + rules.maxHoldMinutes();
    for (int bar = signal + 1; bar <= last; bar++) {
      if (isNaN(open.at(bar))) {
        busyUntil = last;
        return without(signal, "unavailable_path");
      }
      if (side * adverse.at(bar) <= stop) {
        return exit(signal, entry, bar, side * Math.min(stop, side * open.at(bar)), "stop");
      }
      if (side * favourable.at(bar) >= target) {
        return exit(signal, entry, bar, side * target, "target");
      }
      stop = Math.max(stop, level(frame.close().at(bar), rules.trailFraction(), -1));
    }
    return exit(signal, entry, last, frame.close().at(last), "time");
  }

  /** The signed price a fraction better (1) or worse (-1); out of reach without a fraction. */
  private double level(double price, @Nullable Double fraction, int way) {
    return fraction == null || fraction == 0
        ? way * Double.POSITIVE_INFINITY
        : side * price * (1 + way * side * fraction);
  }

  private Trade exit(int signal, double entry, int bar, double price, String reason) {
    busyUntil = bar;
    double slippage = rules.slippageBpsPerSide() / 1e4;
    double ratio = price * (1 - side * slippage) / (entry * (1 + side * slippage));
    double net = side * (ratio - 1) - rules.feeBpsPerSide() / 1e4 * (1 + ratio);
    return new Trade(
        frame.symbol(),
        EpochMinutes.text(signal),
        "completed",
        entry,
        EpochMinutes.text(bar),
        price,
        reason,
        side * (price / entry - 1),
        net,
        rules.includeFunding() != null ? funding(signal, entry, bar) : null);
  }

  /** Settlements after the entry and before the exit bar's end; absent where rates are. */
  private @Nullable Double funding(int signal, double entry, int exit) {
    Series known = frame.feature(FeatureRegistry.find("feature.funding_rate").orElseThrow());
    double paid = 0;
    for (int minute = signal + 1; minute <= exit; minute++) {
      if (isNaN(known.at(minute))) {
        return null;
      }
      double settled = frame.column(Column.SETTLED_MINUTE).at(minute);
      if (settled > signal && settled < exit) {
        paid += known.at(minute) * frame.close().at((int) settled) / entry;
      }
    }
    return -side * paid + 0.0;
  }

  private Trade without(int signal, String status) {
    return Trade.none(frame.symbol(), EpochMinutes.text(signal), status);
  }
}
