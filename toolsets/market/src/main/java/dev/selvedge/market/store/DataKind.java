package dev.selvedge.market.store;

import java.util.List;
import java.util.Locale;

/** A kind of recorded data. Each is a table of one row a minute at most. */
public enum DataKind {
  KLINES,
  FUNDING,
  METRICS,
  TRADES,
  LIQUIDATIONS,
  DEPTH,
  QUOTES,
  MARK,
  INDEX,
  PREMIUM,
  SPOT,
  /** A numeric column of a file of candles that has no meaning here. */
  EXTRA;

  public List<Column> columns() {
    return Column.of(this);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
