package dev.selvedge.market.store;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A stored column. The order within a kind is part of the stored format. */
public enum Column {
  OPEN(DataKind.KLINES),
  HIGH(DataKind.KLINES),
  LOW(DataKind.KLINES),
  CLOSE(DataKind.KLINES),
  VOLUME(DataKind.KLINES),
  QUOTE_VOLUME(DataKind.KLINES),
  TRADE_COUNT(DataKind.KLINES),
  TAKER_BUY_VOLUME(DataKind.KLINES),
  FUNDING_RATE(DataKind.FUNDING),
  FUNDING_HOURS(DataKind.FUNDING),
  /** The minute of the settlement, which may lie just before the row's own. */
  SETTLED_MINUTE(DataKind.FUNDING),
  OPEN_INTEREST(DataKind.METRICS),
  OPEN_INTEREST_USD(DataKind.METRICS),
  TOP_ACCOUNT_RATIO(DataKind.METRICS),
  TOP_POSITION_RATIO(DataKind.METRICS),
  GLOBAL_RATIO(DataKind.METRICS),
  BOUGHT_USD(DataKind.TRADES),
  SOLD_USD(DataKind.TRADES),
  LARGE_USD(DataKind.TRADES),
  LONG_LIQUIDATED_USD(DataKind.LIQUIDATIONS),
  SHORT_LIQUIDATED_USD(DataKind.LIQUIDATIONS),
  /** When in its minute the last snapshot was taken, which is the one kept. */
  SNAPSHOT_MILLIS(DataKind.DEPTH),
  BID_USD_20BPS(DataKind.DEPTH),
  BID_USD_1PCT(DataKind.DEPTH),
  BID_USD_2PCT(DataKind.DEPTH),
  BID_USD_3PCT(DataKind.DEPTH),
  BID_USD_4PCT(DataKind.DEPTH),
  BID_USD_5PCT(DataKind.DEPTH),
  ASK_USD_20BPS(DataKind.DEPTH),
  ASK_USD_1PCT(DataKind.DEPTH),
  ASK_USD_2PCT(DataKind.DEPTH),
  ASK_USD_3PCT(DataKind.DEPTH),
  ASK_USD_4PCT(DataKind.DEPTH),
  ASK_USD_5PCT(DataKind.DEPTH),
  BID(DataKind.QUOTES),
  ASK(DataKind.QUOTES),
  BID_QUANTITY(DataKind.QUOTES),
  ASK_QUANTITY(DataKind.QUOTES),
  /** Of all the minute's quotes; the other columns are its last. */
  WIDEST_SPREAD_BPS(DataKind.QUOTES),
  MARK_CLOSE(DataKind.MARK),
  INDEX_CLOSE(DataKind.INDEX),
  PREMIUM_CLOSE(DataKind.PREMIUM),
  SPOT_CLOSE(DataKind.SPOT),
  EXTRA_VALUE(DataKind.EXTRA);

  private static final Map<DataKind, List<Column>> BY_KIND =
      Stream.of(values())
          .collect(Collectors.groupingBy(Column::kind, Collectors.toUnmodifiableList()));

  private final DataKind kind;

  Column(DataKind kind) {
    this.kind = kind;
  }

  static List<Column> of(DataKind kind) {
    return requireNonNull(BY_KIND.get(kind));
  }

  public DataKind kind() {
    return kind;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
