package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNull;

import dev.selvedge.market.store.Column;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One market on a grid of minutes, which computes each feature once. For one thread. */
public final class Frame {
  private final Universe universe;
  private final String symbol;
  private final int origin;
  private final int length;
  private final Map<Column, double[]> columns = new EnumMap<>(Column.class);
  private final Map<String, Series> features = new HashMap<>();

  Frame(Universe universe, String symbol, int origin, int length) {
    this.universe = universe;
    this.symbol = symbol;
    this.origin = origin;
    this.length = length;
  }

  public String symbol() {
    return symbol;
  }

  public int origin() {
    return origin;
  }

  /** The last minute of the grid. */
  public int end() {
    return origin + length - 1;
  }

  /** Reads columns of one kind in a single pass. */
  public Frame load(Column... wanted) {
    List<Column> missing = Stream.of(wanted).filter(it -> !columns.containsKey(it)).toList();
    if (!missing.isEmpty()) {
      List<double[]> read = universe.read(symbol, missing, origin, length);
      for (int c = 0; c < missing.size(); c++) {
        columns.put(missing.get(c), read.get(c));
      }
    }
    return this;
  }

  /** A column from {@link #origin} on. The array is shared, so nobody may change it. */
  public double[] values(Column column) {
    return requireNonNull(load(column).columns.get(column));
  }

  public Series column(Column column) {
    return new Series(origin, values(column));
  }

  public Series close() {
    return column(Column.CLOSE);
  }

  public Series feature(Feature feature) {
    Series series = features.get(feature.id());
    if (series == null) {
      series = feature.formula().apply(this);
      features.put(feature.id(), series);
    }
    return series;
  }

  /** Frees what has been computed, for a caller that walks the whole registry. */
  public void forgetFeatures() {
    features.clear();
  }

  Series feature(String name) {
    return feature(Registry.find(Registry.PREFIX + name).orElseThrow());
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
    Series own = feature(name);
    int[] others = new int[length];
    int[] halves = new int[length];
    for (Series market : universe.everywhere(name)) {
      for (int i = 0; i < length; i++) {
        double value = market.at(origin + i);
        double mine = own.at(origin + i);
        others[i] += isNaN(value) ? 0 : 1;
        halves[i] += (value < mine ? 1 : 0) + (value <= mine ? 1 : 0);
      }
    }
    // The market met itself once, as a tie.
    return own.byMinute(
        t ->
            isNaN(own.at(t)) || others[t - origin] < 3
                ? NaN
                : (halves[t - origin] - 1) / (2.0 * (others[t - origin] - 1)));
  }
}
