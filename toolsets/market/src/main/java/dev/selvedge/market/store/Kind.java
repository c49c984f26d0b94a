package dev.selvedge.market.store;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A kind of recorded data. Each is a table of one row a minute at most. */
public enum Kind {
  KLINES,
  FUNDING,
  METRICS,
  TRADES,
  LIQUIDATIONS;

  public List<Column> columns() {
    return Stream.of(Column.values()).filter(column -> column.kind() == this).toList();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
