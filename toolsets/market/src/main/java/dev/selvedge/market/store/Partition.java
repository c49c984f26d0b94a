package dev.selvedge.market.store;

/**
 * One month of one kind of data for one symbol.
 *
 * @param hash of the rows, not of the file that holds them
 * @param days how many UTC days have a row
 */
public record Partition(
    DataKind kind,
    String symbol,
    String month,
    String hash,
    int rows,
    int first,
    int last,
    int days) {
  String key() {
    return key(kind, symbol, month);
  }

  static String key(DataKind kind, String symbol, String month) {
    return symbol + " " + kind.label() + " " + month;
  }

  String file() {
    return "parquet/" + hash + ".parquet";
  }
}
