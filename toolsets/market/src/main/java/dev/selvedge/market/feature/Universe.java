package dev.selvedge.market.feature;

import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.Kind;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Warehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All markets of a revision around one period, for the length of one call. */
public final class Universe {
  /** More than any feature, aggregate and sequence together look back. */
  static final int HISTORY = 12 * Minutes.DAY;

  private static final long MOST_RANKED_MINUTES = 60_000_000;

  private final Warehouse warehouse;
  private final Revision revision;
  private final int from;
  private final int to;
  private final Map<String, List<Series>> everywhere = new HashMap<>();

  public Universe(Warehouse warehouse, Revision revision, int from, int to) {
    this.warehouse = warehouse;
    this.revision = revision;
    this.from = from;
    this.to = to;
  }

  /** One market, with the history that features need and the week that outcomes need. */
  public Frame frame(String symbol) {
    List<Partition> candles =
        revision.partitions(symbol, Kind.KLINES, from - HISTORY, to + Minutes.WEEK);
    if (candles.isEmpty()) {
      return new Frame(this, symbol, from, 0);
    }
    int origin = Math.max(from, candles.getFirst().first()) - HISTORY;
    return new Frame(
        this,
        symbol,
        origin,
        Math.max(0, Math.min(to + Minutes.WEEK, candles.getLast().last()) - origin + 1));
  }

  List<double[]> read(String symbol, List<Column> columns, int origin, int length) {
    return warehouse.read(
        revision.partitions(symbol, columns.getFirst().kind(), origin, origin + length - 1),
        columns,
        origin,
        length);
  }

  synchronized List<Series> everywhere(String feature) {
    long minutes =
        (long) revision.symbols().size()
            * (Math.min(to, revision.last()) - Math.max(from, revision.first()));
    if (minutes * (everywhere.size() + 1) > MOST_RANKED_MINUTES
        && !everywhere.containsKey(feature)) {
      throw ToolError.tooLarge(
          "Cross-market ranks take at most 60 million market-minutes in one study. Shorten the"
              + " period.");
    }
    return everywhere.computeIfAbsent(
        feature,
        _ -> revision.symbols().stream().map(symbol -> frame(symbol).feature(feature)).toList());
  }
}
