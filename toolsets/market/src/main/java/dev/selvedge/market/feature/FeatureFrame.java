package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.PackedExtremes;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One market on a grid of minutes, which computes each feature once. For one thread. */
public final class FeatureFrame {
  private final Universe universe;
  private final String symbol;
  private final MinuteGrid grid;
  private final Map<Column, Series> columns = new EnumMap<>(Column.class);
  private final Map<String, Series> features = new HashMap<>();

  private final Map<TrendLineDetector, TrendLines> trendLines =
      new EnumMap<>(TrendLineDetector.class);
  private int depth;
  private boolean tooCoarse;

  FeatureFrame(Universe universe, String symbol, MinuteGrid grid) {
    this.universe = universe;
    this.symbol = symbol;
    this.grid = grid;
  }

  public String symbol() {
    return symbol;
  }

  public int origin() {
    return grid.origin;
  }

  /** The last minute of the grid. */
  public int end() {
    return grid.timeline.minute(grid.length - 1);
  }

  public Timeline timeline() {
    return grid.timeline;
  }

  int barMinutes() {
    return timeline().bars().minutes();
  }

  /** The size of a bar, for a formula that needs several of them in a span. */
  int barWithin(int span) {
    if (barMinutes() >= span) {
      throw new Timeline.TooCoarse();
    }
    return barMinutes();
  }

  /** A column from {@link #origin} on. The array is shared, so nobody may change it. */
  public double[] values(Column column) {
    return column(column).values();
  }

  public Series column(Column column) {
    return columns.computeIfAbsent(
        column,
        _ -> {
          Series series =
              new Series(grid, universe.read(symbol, column, null, timeline(), grid.borrow()));
          if (column == Column.CLOSE && timeline().isEveryMinute()) {
            universe.unbrokenCandles(symbol, origin(), grid.length).ifPresent(series::setPresent);
          }
          return series;
        });
  }

  /** The highs or the lows of a grid of minutes, without unpacking them. */
  public PackedExtremes extremes(Column column) {
    return universe.extremes(symbol, column, origin(), Math.max(origin(), end()));
  }

  /** A column that the market's own files brought. */
  Series extra(String name) {
    return new Series(
        grid, universe.read(symbol, Column.EXTRA_VALUE, name, timeline(), grid.borrow()));
  }

  public Series close() {
    return column(Column.CLOSE);
  }

  /** Whether this market has the kinds of data that a feature is made of. */
  public boolean canRead(Feature feature) {
    return feature.inputs().stream().allMatch(kind -> universe.has(symbol, kind));
  }

  public Series feature(Feature feature) {
    Series series = features.get(feature.id());
    if (series == null) {
      depth++;
      try {
        series = compute(feature);
      } catch (Timeline.TooCoarse _) {
        tooCoarse = true;
        series = close().map(_ -> NaN);
      }
      features.put(feature.id(), series);
      if (--depth == 0) {
        grid.giveBackAllBut(Stream.concat(columns.values().stream(), features.values().stream()));
      }
    }
    return series;
  }

  private Series compute(Feature feature) {
    if (timeline().isEveryMinute()
        || feature.market().isPresent()
        || feature.inputs().contains(DataKind.KLINES)) {
      return feature.formula().apply(this);
    }
    // Funding and the like are recorded by the minute, whatever the candles are.
    return close().byMinute(byTheMinute(feature.inputs()).feature(feature)::at);
  }

  /** The same market on a grid of minutes, as far as it has data of some kinds. */
  public FeatureFrame byTheMinute(List<DataKind> kinds) {
    return timeline().isEveryMinute() ? this : universe.minutesOf(symbol, kinds);
  }

  /** Whether a feature was absent throughout because the bars are too long for it. */
  boolean wasTooCoarse() {
    return tooCoarse;
  }

  /** A feature of another market, as its last bar left it. */
  Series ofMarket(String market, Feature feature) {
    if (grid.length == 0) {
      return close();
    }
    FeatureFrame other = universe.frame(market);
    Series there = other.feature(feature).with(other.close(), (value, _) -> value);
    Timeline times = other.timeline();
    Series here =
        close()
            .byMinute(
                t -> {
                  int row = times.rowFrom(t + 1) - 1;
                  return row >= 0 && t - times.minute(row) < other.barMinutes()
                      ? there.values()[row]
                      : NaN;
                });
    other.release();
    return here;
  }

  /** The same market from its first candle on, for a reading that never forgets one. */
  FeatureFrame fromTheStart() {
    return reachingBack(Math.max(0, grid.origin - universe.firstCandle(symbol)));
  }

  /** The lines that a detector finds in this market. */
  public TrendLines trendLines(TrendLineDetector detector) {
    return trendLines.computeIfAbsent(
        detector,
        _ -> new TrendLines(detector, new Bars(reachingBack(detector.history()), detector)));
  }

  /** Every describing feature that is present at a minute, by id. */
  public Map<String, JsonNode> readings(int minute) {
    Map<String, JsonNode> readings = new TreeMap<>();
    for (Feature feature : universe.describing()) {
      if (canRead(feature) && !isNaN(feature(feature).at(minute))) {
        readings.put(feature.id(), feature.show(feature(feature).at(minute)));
      }
    }
    return readings;
  }

  /** Frees what has been computed, for a caller that walks the whole registry. */
  public void forgetFeatures() {
    features.clear();
    grid.giveBackAllBut(columns.values().stream());
  }

  /** Hands the arrays on to the next market. Nothing read from this frame may be used after it. */
  public void release() {
    columns.clear();
    forgetFeatures();
  }

  Series feature(String name) {
    return feature(FeatureRegistry.find(FeatureRegistry.PREFIX + name).orElseThrow());
  }

  /** The same market from earlier on, for the few features that look back for weeks. */
  FeatureFrame reachingBack(int minutes) {
    if (!timeline().isEveryMinute() || minutes == 0) {
      return this;
    }
    return new FeatureFrame(
        universe,
        symbol,
        new MinuteGrid(grid.origin - minutes, grid.length + minutes, new ArrayDeque<>()));
  }

  Series highest(int minutes) {
    return column(Column.HIGH).max(minutes);
  }

  Series lowest(int minutes) {
    return column(Column.LOW).min(minutes);
  }

  Series range(int minutes) {
    return highest(minutes).minus(lowest(minutes));
  }

  Series crossRank(String name) {
    if (!timeline().isEveryMinute() && feature(name).present().isEmpty()) {
      return feature(name);
    }
    return close().byMinute(universe.crossRanks(name).of(symbol));
  }
}
