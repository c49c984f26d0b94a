package dev.selvedge.market.trade;

import static java.lang.Double.isNaN;

import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.Series;
import dev.selvedge.market.feature.Timeline;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plays one market's signals through its candles. */
public final class TradeSimulator {
  /** Prices are before slippage, times are the ends of bars, and returns are fractions. */
  public record Trade(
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
  private final FeatureFrame minutes;
  private final TradeRules rules;
  private final int side;
  private int busyUntil;

  TradeSimulator(FeatureFrame frame, TradeRules rules) {
    this.frame = frame;
    minutes = frame.byTheMinute(List.of(DataKind.FUNDING));
    this.rules = rules;
    side = rules.direction() == TradeRules.Side.LONG ? 1 : -1;
  }

  /** Signals must come in order of time. */
  Trade play(int signal) {
    if (rules.overlap() == TradeRules.Overlap.SKIP_UNTIL_EXIT && signal < busyUntil) {
      return without(signal, "skipped_overlap");
    }
    Timeline timeline = frame.timeline();
    double[] open = frame.values(Column.OPEN);
    double[] adverse = frame.values(side > 0 ? Column.LOW : Column.HIGH);
    double[] favourable = frame.values(side > 0 ? Column.HIGH : Column.LOW);
    double[] close = frame.values(Column.CLOSE);
    int row = timeline.row(signal);
    if (!follows(row + 1)) {
      return without(signal, "unavailable_entry");
    }
    double entry = open[row + 1];
    // Levels are signed, so that lower is worse on either side.
    double stop = level(entry, rules.stopFraction(), -1);
    double target = level(entry, rules.targetFraction(), 1);
    int hold = rules.maxHoldMinutes();
    int last =
        timeline.bars().closes()
            ? timeline.shifted(hold)[row]
            : row + hold / timeline.bars().minutes();
    for (int bar = row + 1; follows(bar); bar++) {
      int end = timeline.minute(bar);
      if (side * adverse[bar] <= stop) {
        return exit(signal, entry, end, side * Math.min(stop, side * open[bar]), "stop");
      }
      if (side * favourable[bar] >= target) {
        return exit(signal, entry, end, side * target, "target");
      }
      if (bar == last) {
        return exit(signal, entry, end, close[bar], "time");
      }
      stop = Math.max(stop, level(close[bar], rules.trailFraction(), -1));
    }
    busyUntil = signal + hold;
    return without(signal, "unavailable_path");
  }

  /** Whether a row has a candle, and none is missing just before it. */
  private boolean follows(int row) {
    return row < frame.timeline().length()
        && !isNaN(frame.values(Column.OPEN)[row])
        && frame.timeline().isUnbroken(row - 1, row);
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
    Series known = minutes.feature(FeatureRegistry.find("feature.funding_rate").orElseThrow());
    double paid = 0;
    for (int minute = signal + 1; minute <= exit; minute++) {
      if (isNaN(known.at(minute))) {
        return null;
      }
      double settled = minutes.column(Column.SETTLED_MINUTE).at(minute);
      if (settled > signal && settled < exit) {
        paid +=
            known.at(minute)
                * frame.values(Column.CLOSE)[frame.timeline().rowFrom((int) settled + 1) - 1]
                / entry;
      }
    }
    return -side * paid + 0.0;
  }

  private Trade without(int signal, String status) {
    return Trade.none(frame.symbol(), EpochMinutes.text(signal), status);
  }
}
