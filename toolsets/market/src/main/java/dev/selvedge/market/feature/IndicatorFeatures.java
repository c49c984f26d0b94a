package dev.selvedge.market.feature;

import static java.lang.Double.NaN;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Features whose ids hold their settings: {@code rsi_14} reads 14 of the market's own bars, {@code
 * rsi_14_4h} reads 4h bars made of them, and {@code ret_3d} is a return over any span.
 */
final class IndicatorFeatures {
  private static final int LONGEST_PERIOD = 1_000;
  private static final int LONGEST_RETURN = 366 * EpochMinutes.DAY;
  private static final Pattern ID =
      Pattern.compile("feature\\.([a-z_]+?)((?:_[1-9]\\d{0,3}){0,3})(?:_([1-9]\\d{0,3}[mhd]))?");

  private interface Formula {
    Series of(Indicators bars, int[] periods);
  }

  /** {@code description} has a place for each period. */
  private record Family(
      String name, String usual, Unit unit, String description, Formula formula) {}

  private static final List<Family> FAMILIES =
      List.of(
          new Family(
              "rsi",
              "_14",
              Unit.INDEX,
              "Wilder's relative strength index (RSI) of %d bars",
              (b, n) -> {
                double[] rsi = b.rsi(n[0]);
                return b.series(i -> rsi[i]);
              }),
          new Family(
              "sma_dist",
              "_200",
              Unit.CHANGE,
              "Close over its simple moving average of %d bars, minus 1",
              (b, n) -> above(b, b.close, b.mean(b.close, n[0]))),
          new Family(
              "ema_dist",
              "_20",
              Unit.CHANGE,
              "Close over its exponential moving average of %d bars, minus 1",
              (b, n) -> above(b, b.close, b.ema(b.close, n[0]))),
          new Family(
              "sma_gap",
              "_50_200",
              Unit.CHANGE,
              "The simple moving average of %d bars over that of %d, minus 1",
              (b, n) -> above(b, b.mean(b.close, n[0]), b.mean(b.close, n[1]))),
          new Family(
              "ema_gap",
              "_12_26",
              Unit.CHANGE,
              "The exponential moving average of %d bars over that of %d, minus 1",
              (b, n) -> above(b, b.ema(b.close, n[0]), b.ema(b.close, n[1]))),
          new Family(
              "sma_cross",
              "_50_200",
              Unit.LABEL,
              "Whether the simple moving average of %d bars has just crossed that of %d; 1 bar is"
                  + " the close",
              (b, n) -> b.crossings(b.minus(b.mean(b.close, n[0]), b.mean(b.close, n[1])))),
          new Family(
              "ema_cross",
              "_12_26",
              Unit.LABEL,
              "Whether the exponential moving average of %d bars has just crossed that of %d; 1 bar"
                  + " is the close",
              (b, n) -> b.crossings(b.minus(b.ema(b.close, n[0]), b.ema(b.close, n[1])))),
          new Family(
              "macd",
              "_12_26",
              Unit.PRICE,
              "The MACD line of %d and %d bars",
              (b, n) -> {
                double[] line = b.macd(n[0], n[1]);
                return b.series(i -> line[i]);
              }),
          new Family(
              "macd_hist",
              "_12_26_9",
              Unit.PRICE,
              "The MACD line of %d and %d bars minus its signal line of %d",
              (b, n) -> {
                double[] gap = histogram(b, n);
                return b.series(i -> gap[i]);
              }),
          new Family(
              "macd_cross",
              "_12_26_9",
              Unit.LABEL,
              "Whether the MACD line of %d and %d bars has just crossed its signal line of %d",
              (b, n) -> b.crossings(histogram(b, n))),
          new Family(
              "atr_pct",
              "_14",
              Unit.SIZE,
              "Wilder's average true range (ATR) of %d bars, over the close",
              (b, n) -> {
                double[] atr = b.atr(n[0]);
                return b.series(i -> atr[i] / b.close[i]);
              }),
          new Family(
              "bb_position",
              "_20",
              Unit.SCORE,
              "Where the close lies in Bollinger bands of %d bars and 2 deviations: 0 at the lower,"
                  + " 1 at the upper",
              (b, n) -> {
                double[] mean = b.mean(b.close, n[0]);
                return b.series(
                    i -> 0.5 + (b.close[i] - mean[i]) / (4 * b.deviation(i, n[0], mean[i])));
              }),
          new Family(
              "bb_width",
              "_20",
              Unit.SIZE,
              "The width of Bollinger bands of %d bars and 2 deviations, over their middle",
              (b, n) -> {
                double[] mean = b.mean(b.close, n[0]);
                return b.series(i -> 4 * b.deviation(i, n[0], mean[i]) / mean[i]);
              }),
          new Family(
              "roc",
              "_10",
              Unit.CHANGE,
              "Close over the close %d bars earlier, minus 1",
              (b, n) -> b.series(i -> i < n[0] ? NaN : b.close[i] / b.close[i - n[0]] - 1)),
          new Family(
              "volume_ratio",
              "_20",
              Unit.MULTIPLE,
              "A bar's volume over the mean of the %d before",
              (b, n) -> {
                double[] mean = b.mean(b.volume, n[0]);
                return b.series(i -> i == 0 ? NaN : b.volume[i] / mean[i - 1]);
              }));

  private IndicatorFeatures() {}

  static Stream<Feature> usual() {
    return Stream.concat(
            FAMILIES.stream().map(it -> it.name() + it.usual()),
            Stream.of("rsi_14_1h", "ret_3d", "ret_7d"))
        .map(it -> find(FeatureRegistry.PREFIX + it).orElseThrow());
  }

  static Optional<Feature> find(String id) {
    Matcher parts = ID.matcher(id);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int[] periods =
        Stream.of(parts.group(2).split("_", -1)).skip(1).mapToInt(Integer::parseInt).toArray();
    String span = parts.group(3);
    int size = span == null ? 0 : FeatureRegistry.minutes(span);
    if (parts.group(1).equals("ret") && periods.length == 0 && size > 0 && size <= LONGEST_RETURN) {
      return Optional.of(
          new Feature(
              id,
              Unit.CHANGE,
              List.of(),
              List.of(DataKind.KLINES),
              "Close over the close " + span + " earlier, minus 1",
              f -> f.close().byMinute(f.reachingBack(size).close().change(size)::at)));
    }
    if (size > EpochMinutes.DAY
        || IntStream.of(periods).anyMatch(it -> it > LONGEST_PERIOD)
        || (periods.length > 1 && periods[0] >= periods[1])) {
      return Optional.empty();
    }
    return FAMILIES.stream()
        .filter(
            it ->
                it.name().equals(parts.group(1))
                    && it.usual().split("_", -1).length - 1 == periods.length)
        .findFirst()
        .map(
            it ->
                new Feature(
                    id,
                    it.unit(),
                    it.unit() == Unit.LABEL ? List.of("none", "above", "below") : List.of(),
                    List.of(DataKind.KLINES),
                    it.description().formatted(IntStream.of(periods).boxed().toArray())
                        + (span == null ? "" : " (" + span + " bars)"),
                    f -> it.formula().of(new Indicators(f, size), periods)));
  }

  private static Series above(Indicators bars, double[] a, double[] b) {
    return bars.series(i -> a[i] / b[i] - 1);
  }

  private static double[] histogram(Indicators bars, int[] periods) {
    double[] line = bars.macd(periods[0], periods[1]);
    return bars.minus(line, bars.ema(line, periods[2]));
  }
}
