package dev.selvedge.market.feature;

import static java.lang.Double.NaN;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;

/** Volume, and which side took the trades. */
final class FlowFeatures {
  private FlowFeatures() {}

  static void declare(List<Feature> all) {
    FeatureGroup flow = new FeatureGroup(all, DataKind.KLINES);
    for (String span : List.of("15m", "1h", "24h")) {
      flow.add(
          "volume_usd_" + span,
          Unit.USD,
          "Quote volume of " + span,
          f -> f.column(Column.QUOTE_VOLUME).sum(FeatureRegistry.minutes(span)));
    }
    for (String span : List.of("15m", "1h", "4h")) {
      int n = FeatureRegistry.minutes(span);
      flow.add(
          "taker_buy_ratio_" + span,
          Unit.SHARE,
          "Share of the volume of " + span + " that takers bought",
          f -> f.column(Column.TAKER_BUY_VOLUME).sum(n).over(f.column(Column.VOLUME).sum(n)));
      flow.add(
          "taker_net_ratio_" + span,
          Unit.BALANCE,
          "Taker buys minus sells over the volume of " + span,
          f -> f.feature("taker_buy_ratio_" + span).map(x -> 2 * x - 1));
    }
    flow.rank("volume_usd_pctrank", "volume_usd_15m");
    flow.add(
        "turnover_multiple_1h",
        Unit.MULTIPLE,
        "The hour's quote volume over the mean hour of the 24 before",
        f -> f.feature("volume_usd_1h").over(f.feature("volume_usd_24h").lag(60)).map(x -> 24 * x));
    flow.add(
        "trade_count_1h",
        Unit.COUNT,
        "Trades in the hour; 0 marks a halted or delisted market",
        f -> f.column(Column.TRADE_COUNT).sum(60));
    flow.add(
        "avg_trade_usd_1h",
        Unit.USD,
        "Mean size of the hour's trades",
        f -> f.feature("volume_usd_1h").over(f.feature("trade_count_1h")));
    flow.add(
        "vwap_dist",
        Unit.CHANGE,
        "Close over the volume-weighted price of 24h, minus 1",
        f ->
            f.close()
                .over(
                    f.feature("volume_usd_24h").over(f.column(Column.VOLUME).sum(EpochMinutes.DAY)))
                .map(x -> x - 1));
    flow.add(
        "amihud_illiq_1h",
        Unit.SIZE,
        "Absolute ret_1h for each million dollars traded",
        f -> f.feature("ret_1h").over(f.feature("volume_usd_1h")).map(x -> Math.abs(x) * 1e6));
    flow.rank("amihud_illiq_pctrank", "amihud_illiq_1h");
    flow.add(
        "flow_autocorr_1h",
        Unit.BALANCE,
        "Correlation of each minute's net taker volume with the minute before, over 1h",
        f -> correlation(net(f), net(f).lag(f.barWithin(60))));
    flow.add(
        "vpin_kline",
        Unit.SHARE,
        "A proxy of VPIN from candles: absolute net taker volume of each minute over all volume, in"
            + " 4h",
        f ->
            net(f)
                .map(Math::abs)
                .sum(240)
                .over(f.column(Column.VOLUME).sum(240))
                .map(x -> Math.min(1, x)));
    flow.rank("vpin_kline_pctrank", "vpin_kline");

    FeatureGroup trades = new FeatureGroup(all, DataKind.TRADES);
    trades.add(
        "vpin",
        Unit.SHARE,
        "Mean taker imbalance of 50 equal-volume buckets that fill the past 24h, renewed every 5"
            + " minutes",
        FlowFeatures::vpin);
    trades.rank("vpin_pctrank", "vpin");
    trades.labels(
        "vpin_regime",
        List.of("normal", "elevated", "critical"),
        "Elevated from a vpin_pctrank of 0.8, critical from 0.95",
        f -> f.feature("vpin_pctrank").map(x -> x >= 0.95 ? 2 : x >= 0.8 ? 1 : 0));
    trades.add(
        "large_trade_share_15m",
        Unit.SHARE,
        "Share of 15m's value in aggregate trades of 10,000 dollars or more",
        f -> f.column(Column.LARGE_USD).sum(15).over(traded(f).sum(15)).map(x -> Math.min(1, x)));
  }

  private static Series net(FeatureFrame frame) {
    return frame
        .column(Column.TAKER_BUY_VOLUME)
        .with(frame.column(Column.VOLUME), (bought, all) -> 2 * bought - all);
  }

  private static Series traded(FeatureFrame frame) {
    return frame.column(Column.BOUGHT_USD).plus(frame.column(Column.SOLD_USD));
  }

  private static Series correlation(Series x, Series y) {
    return covariance(x, y)
        .over(covariance(x, x).times(covariance(y, y)).map(Math::sqrt))
        .map(r -> Math.clamp(r, -1, 1));
  }

  private static Series covariance(Series x, Series y) {
    return x.times(y).mean(60).minus(x.mean(60).times(y.mean(60)));
  }

  /** A minute that straddles two buckets is shared between them in proportion. */
  private static Series vpin(FeatureFrame frame) {
    Series traded = traded(frame);
    Series net = frame.column(Column.BOUGHT_USD).minus(frame.column(Column.SOLD_USD));
    Series total = traded.sum(EpochMinutes.DAY);
    return total
        .byMinute(
            t -> {
              double size = total.at(t) / 50;
              if (t % 5 != 0 || !(size > 0)) {
                return NaN;
              }
              double imbalance = 0;
              double open = 0;
              double room = size;
              for (int minute = t - EpochMinutes.DAY + 1; minute <= t; minute++) {
                double left = traded.at(minute);
                double tilt = left > 0 ? net.at(minute) / left : 0;
                while (left >= room) {
                  imbalance += Math.abs(open + tilt * room);
                  left -= room;
                  open = 0;
                  room = size;
                }
                open += tilt * left;
                room -= left;
              }
              return Math.min(1, (imbalance + Math.abs(open)) / total.at(t));
            })
        .completed(5);
  }
}
