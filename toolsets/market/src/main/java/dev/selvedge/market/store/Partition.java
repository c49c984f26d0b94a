package dev.selvedge.market.store;

import org.jspecify.annotations.Nullable;

/**
 * One month of one kind of data for one symbol.
 *
 * @param hash of the rows, not of the file that holds them
 * @param days how many UTC days have a row
 * @param info absent for minute rows of unknown origin
 */
public record Partition(
    DataKind kind,
    String symbol,
    String month,
    String hash,
    int rows,
    int first,
    int last,
    int days,
    @Nullable TableInfo info) {
  public BarSize bars() {
    return info == null ? BarSize.MINUTE : info.bars();
  }

  public @Nullable String column() {
    return info == null ? null : info.column();
  }

  String key() {
    return key(kind, symbol, column(), month);
  }

  static String key(DataKind kind, String symbol, @Nullable String column, String month) {
    return symbol + " " + kind.label() + (column == null ? "" : ":" + column) + " " + month;
  }

  /** All that a result can depend on. */
  String identity() {
    return key()
        + " "
        + hash
        + (bars().isEveryMinute() ? "" : " " + bars().label() + (bars().closes() ? " closes" : ""));
  }

  String file() {
    return "parquet/" + hash + ".parquet";
  }
}
