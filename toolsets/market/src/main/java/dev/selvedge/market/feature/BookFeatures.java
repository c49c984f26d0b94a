package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.OrderBookFormat;
import java.util.List;
import java.util.stream.Stream;

/** The order book: its depth in bands around the price, and its best bid and ask. */
final class BookFeatures {
  /** Snapshots come about twice a minute, and a quiet market's quote may stand for minutes. */
  private static final int LIFE = 5;

  private static final double ORDER_USD = 100_000;

  private BookFeatures() {}

  static void declare(List<Feature> all) {
    declareDepth(new FeatureGroup(all, DataKind.DEPTH));
    declareQuotes(new FeatureGroup(all, DataKind.QUOTES));
  }

  private static void declareDepth(FeatureGroup depth) {
    for (String side : List.of("bid", "ask")) {
      List<Column> bands = side.equals("bid") ? OrderBookFormat.BIDS : OrderBookFormat.ASKS;
      depth.add(
          "depth_" + side + "_usd_1pct",
          Unit.USD,
          "Value of the " + side + "s within 1% of the price",
          f -> last(f, bands.get(1)));
      depth.add(
          "depth_" + side + "_pull_max_1m",
          Unit.SHARE,
          "Largest share by which the " + side + "s within 1%, 2% or 5% shrank in the last minute",
          f ->
              Stream.of(1, 2, 5)
                  .map(band -> f.column(bands.get(band)).change(1).map(x -> Math.max(0, -x)))
                  .reduce((a, b) -> a.with(b, Math::max))
                  .orElseThrow());
      depth.add(
          "depth_cost_" + side + "_100k_bps",
          Unit.BPS,
          "Mean distance from the price at which 100,000 dollars would fill against the "
              + side
              + "s, taking each band as evenly filled; absent if 5% is not enough",
          f -> cost(f, bands));
    }
    depth.add(
        "book_imbalance",
        Unit.BALANCE,
        "Bids minus asks over both, by value within 1% of the price",
        f -> balance(last(f, Column.BID_USD_1PCT), last(f, Column.ASK_USD_1PCT)));
    depth.add(
        "book_imbalance_5pct",
        Unit.BALANCE,
        "Bids minus asks over both, by value within 5% of the price",
        f -> balance(last(f, Column.BID_USD_5PCT), last(f, Column.ASK_USD_5PCT)));
    depth.rank("book_imbalance_pctrank", "book_imbalance");
    depth.add(
        "depth_usd_1pct",
        Unit.USD,
        "Value of the bids and asks within 1% of the price",
        f -> f.feature("depth_bid_usd_1pct").plus(f.feature("depth_ask_usd_1pct")));
    depth.rank("depth_usd_pctrank", "depth_usd_1pct");
  }

  private static void declareQuotes(FeatureGroup quotes) {
    quotes.add(
        "spread_bps",
        Unit.BPS,
        "The last ask minus the last bid, over their middle",
        f -> last(f, Column.BID).with(last(f, Column.ASK), OrderBookFormat::spreadBps));
    quotes.add(
        "spread_norm",
        Unit.MULTIPLE,
        "spread_bps over its mean in the past 24h",
        f -> f.feature("spread_bps").over(f.feature("spread_bps").mean(EpochMinutes.DAY)));
    quotes.rank("spread_pctrank", "spread_bps");
    quotes.add(
        "spread_max_bps_15m",
        Unit.BPS,
        "The widest spread of any quote in 15m",
        f -> {
          Series widest = f.column(Column.WIDEST_SPREAD_BPS);
          Series standing = f.feature("spread_bps");
          return widest.byMinute(t -> isNaN(widest.at(t)) ? standing.at(t) : widest.at(t)).max(15);
        });
    quotes.add(
        "quote_imbalance",
        Unit.BALANCE,
        "The quantity at the best bid minus that at the best ask, over both",
        f -> balance(last(f, Column.BID_QUANTITY), last(f, Column.ASK_QUANTITY)));
  }

  /** A column of the last recorded row, so that one reading never mixes two snapshots. */
  private static Series last(FeatureFrame frame, Column column) {
    Series rows = frame.column(column.kind().columns().getFirst());
    Series minutes = rows.byMinute(t -> isNaN(rows.at(t)) ? NaN : t).held(LIFE);
    Series values = frame.column(column);
    return minutes.map(minute -> values.at((int) minute));
  }

  private static Series balance(Series bids, Series asks) {
    return bids.with(asks, (bid, ask) -> (bid - ask) / (bid + ask));
  }

  private static Series cost(FeatureFrame frame, List<Column> columns) {
    List<Series> bands = columns.stream().map(frame::column).toList();
    Series rows = frame.column(Column.SNAPSHOT_MILLIS);
    // An order that cannot fill is marked, so that no earlier snapshot's cost is held in its place.
    return rows.byMinute(t -> isNaN(rows.at(t)) ? NaN : costAt(bands, t))
        .held(LIFE)
        .map(bps -> bps < 0 ? NaN : bps);
  }

  /** Negative if the order cannot fill. A band that was not recorded is part of the next. */
  private static double costAt(List<Series> bands, int minute) {
    double filled = 0;
    double reached = 0;
    double cost = 0;
    for (int band = 0; band < bands.size(); band++) {
      double usd = bands.get(band).at(minute);
      double edge = 100 * OrderBookFormat.BANDS.get(band);
      if (usd > filled) {
        double taken = Math.min(usd, ORDER_USD) - filled;
        cost += taken * (reached + (edge - reached) * taken / (usd - filled) / 2);
        if (usd >= ORDER_USD) {
          return cost / ORDER_USD;
        }
        filled = usd;
      }
      reached = isNaN(usd) ? reached : edge;
    }
    return -1;
  }
}
