package dev.selvedge.market.feature;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;

/** Price action, volatility, and how a market stands among the others. */
final class PriceFeatures {
  private PriceFeatures() {}

  static void declare(List<Feature> all) {
    FeatureGroup price = new FeatureGroup(all, DataKind.KLINES);
    for (String span : List.of("1m", "5m", "15m", "30m", "1h", "4h", "24h")) {
      price.add(
          "ret_" + span,
          Unit.CHANGE,
          "Close over the close " + span + " earlier, minus 1",
          f -> f.close().returns(FeatureRegistry.minutes(span)));
    }
    for (String span : List.of("15m", "1h", "4h", "24h")) {
      int n = FeatureRegistry.minutes(span);
      price.add(
          "range_pct_" + span,
          Unit.SIZE,
          "Highest high minus lowest low of " + span + ", over the close",
          f -> f.range(n).over(f.close()));
      price.add(
          "realized_vol_" + span,
          Unit.SIZE,
          "Root of the summed squares of each bar's log return over " + span,
          f -> logReturns(f).map(r -> r * r).sum(n).map(Math::sqrt));
    }
    for (String span : List.of("1h", "24h")) {
      int n = FeatureRegistry.minutes(span);
      price.add(
          "dist_high_" + span,
          Unit.CHANGE,
          "Close over the highest high of " + span + ", minus 1",
          f -> f.close().over(f.highest(n)).map(x -> x - 1));
      price.add(
          "dist_low_" + span,
          Unit.SIZE,
          "Close over the lowest low of " + span + ", minus 1",
          f -> f.close().over(f.lowest(n)).map(x -> x - 1));
      price.add(
          "range_position_" + span,
          Unit.SHARE,
          "Where the close lies in the range of " + span + ": 0 at the low, 1 at the high",
          f -> f.close().minus(f.lowest(n)).over(f.range(n)));
    }
    price.add(
        "trend_efficiency_1h",
        Unit.BALANCE,
        "The hour's net move over the sum of its bars' moves",
        f -> {
          Series steps = f.close().minus(f.close().lag(f.barWithin(60)));
          return steps.sum(60).over(steps.map(Math::abs).sum(60));
        });
    price.add(
        "jump_ratio_1h",
        Unit.SHARE,
        "Share of the hour's variance beyond its bipower variation",
        f -> {
          Series size = logReturns(f).map(Math::abs);
          return size.times(size.lag(f.barWithin(60)))
              .sum(60)
              .over(size.times(size).sum(60))
              .map(x -> Math.max(0, 1 - Math.PI / 2 * x));
        });
    price.add(
        "vol_ratio_1h_24h",
        Unit.MULTIPLE,
        "The hour's realized volatility over that of an average hour of the day",
        f ->
            f.feature("realized_vol_1h")
                .over(f.feature("realized_vol_24h"))
                .map(x -> x * Math.sqrt(24)));
    price.rank("ret_1h_pctrank", "ret_1h");
    price.rank("realized_vol_pctrank", "realized_vol_1h");
    price.add(
        "hour_utc",
        Unit.COUNT,
        "Hour of the UTC day, 0 to 23",
        f -> f.close().byMinute(t -> t / 60 % 24));
    price.add(
        "weekday_utc",
        Unit.COUNT,
        "UTC weekday, 1 for Monday to 7",
        // A longer bar that ends at midnight is of the day before.
        f ->
            f.close()
                .byMinute(t -> ((f.barMinutes() > 1 ? t - 1 : t) / EpochMinutes.DAY + 3) % 7 + 1));
    for (String base : List.of("ret_1h", "ret_24h", "realized_vol_1h", "volume_usd_24h")) {
      price.add(
          base + "_xrank",
          Unit.RANK,
          "Share of the other imported markets whose "
              + base
              + " is lower at this minute; needs two others",
          f -> f.crossRank(base));
    }
  }

  /** StrictMath gives the same bits on every machine. */
  private static Series logReturns(FeatureFrame frame) {
    return frame.close().change(frame.barMinutes()).map(StrictMath::log1p);
  }
}
