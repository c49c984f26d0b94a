package dev.selvedge.market.guide;

import static java.util.stream.Collectors.joining;

import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.Revision;
import java.util.List;
import java.util.stream.Stream;

/** The conditions that traders have a name for. */
final class NamedConditions {
  record Entry(String phrases, String feature, String operator, Object value, String meaning) {}

  private NamedConditions() {}

  static List<Entry> of(Revision revision, BarSize bars) {
    String rsi = "an RSI of 14 bars of " + bars.label();
    String average = "that the average of 50 bars of " + bars.label() + " crossed that of 200";
    String macd = "the MACD of 12, 26 and 9 bars of " + bars.label();
    String bands = "bands of 2 deviations over 20 bars of " + bars.label();
    String volume = "high volume|elevated volume|heavy volume|volume surge|volume spike";
    return List.of(
        new Entry("negative funding", "funding_rate", "lt", 0, ""),
        new Entry("positive funding", "funding_rate", "gt", 0, ""),
        new Entry("oversold", "rsi_14", "lt", 30, rsi + " below 30"),
        new Entry("overbought", "rsi_14", "gt", 70, rsi + " above 70"),
        new Entry(
            "bullish macd cross|bullish macd crossover|macd crosses above its signal|macd crosses"
                + " above signal",
            "macd_cross_12_26_9",
            "eq",
            "above",
            macd),
        new Entry(
            "bearish macd cross|bearish macd crossover|macd crosses below its signal|macd crosses"
                + " below signal",
            "macd_cross_12_26_9",
            "eq",
            "below",
            macd),
        new Entry(
            "below the lower bollinger band|below its lower bollinger band",
            "bb_position_20",
            "lt",
            0,
            bands),
        new Entry(
            "above the upper bollinger band|above its upper bollinger band",
            "bb_position_20",
            "gt",
            1,
            bands),
        new Entry("golden cross", "sma_cross_50_200", "eq", "above", average),
        new Entry("death cross", "sma_cross_50_200", "eq", "below", average),
        new Entry(
            "one-sided buying|aggressive buying|heavy buying",
            "taker_buy_ratio_15m",
            "gte",
            0.6,
            "60% of the takers' volume in 15 minutes"),
        new Entry(
            "one-sided selling|aggressive selling|heavy selling",
            "taker_buy_ratio_15m",
            "lte",
            0.4,
            "60% of the takers' volume in 15 minutes"),
        bars.isEveryMinute()
            ? high(volume, "volume_usd_pctrank")
            : new Entry(
                volume, "volume_ratio_20", "gte", 2, "twice the mean of the 20 bars before"),
        bars.isEveryMinute()
            ? low("low volume", "volume_usd_pctrank")
            : new Entry(
                "low volume", "volume_ratio_20", "lte", 0.5, "half the mean of the 20 bars before"),
        high(
            "high volatility|elevated volatility|volatility surge|volatility spike",
            "realized_vol_pctrank"),
        low("low volatility", "realized_vol_pctrank"),
        high(
            "high liquidations|elevated liquidations|liquidation surge|liquidation"
                + " spike|liquidation cascade",
            "liq_intensity_pctrank"),
        low("low liquidations", "liq_intensity_pctrank"),
        high(
            "high vpin|elevated vpin",
            revision.has(DataKind.TRADES) ? "vpin_pctrank" : "vpin_kline_pctrank"),
        low("low vpin", revision.has(DataKind.TRADES) ? "vpin_pctrank" : "vpin_kline_pctrank"),
        high("wide spread|wide spreads", "spread_pctrank"),
        low("tight spread|tight spreads", "spread_pctrank"),
        high("deep book|deep order book", "depth_usd_pctrank"),
        low("thin book|thin order book", "depth_usd_pctrank"),
        high("high basis", "basis_pctrank"),
        low("low basis", "basis_pctrank"),
        new Entry(
            "breakout|breakouts|"
                + breaks(
                    "out of resistance",
                    "above resistance",
                    "through resistance",
                    "resistance",
                    "out"),
            "desc_resistance_short_broken",
            "eq",
            1,
            "that an hour closed above a falling trend line"),
        new Entry(
            "breakdown|breakdowns|" + breaks("below support", "through support", "support"),
            "asc_support_short_broken",
            "eq",
            1,
            "that an hour closed below a rising trend line"));
  }

  private static String breaks(String... what) {
    return Stream.of(what)
        .flatMap(it -> Stream.of("break ", "breaks ", "broke ").map(verb -> verb + it))
        .collect(joining("|"));
  }

  private static Entry high(String phrases, String rank) {
    return new Entry(phrases, rank, "gte", 0.9, "the highest tenth of the past week, by " + rank);
  }

  private static Entry low(String phrases, String rank) {
    return new Entry(phrases, rank, "lte", 0.1, "the lowest tenth of the past week, by " + rank);
  }
}
