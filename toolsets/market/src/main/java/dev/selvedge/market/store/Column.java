package dev.selvedge.market.store;

import java.util.Locale;

/** A stored column. The order within a kind is part of the stored format. */
public enum Column {
  OPEN(Kind.KLINES),
  HIGH(Kind.KLINES),
  LOW(Kind.KLINES),
  CLOSE(Kind.KLINES),
  VOLUME(Kind.KLINES),
  QUOTE_VOLUME(Kind.KLINES),
  TRADE_COUNT(Kind.KLINES),
  TAKER_BUY_VOLUME(Kind.KLINES),
  FUNDING_RATE(Kind.FUNDING),
  FUNDING_HOURS(Kind.FUNDING),
  /** The minute of the settlement, which may lie just before the row's own. */
  SETTLED_MINUTE(Kind.FUNDING),
  OPEN_INTEREST(Kind.METRICS),
  OPEN_INTEREST_USD(Kind.METRICS),
  TOP_ACCOUNT_RATIO(Kind.METRICS),
  TOP_POSITION_RATIO(Kind.METRICS),
  GLOBAL_RATIO(Kind.METRICS),
  BOUGHT_USD(Kind.TRADES),
  SOLD_USD(Kind.TRADES),
  LARGE_USD(Kind.TRADES),
  LONG_LIQUIDATED_USD(Kind.LIQUIDATIONS),
  SHORT_LIQUIDATED_USD(Kind.LIQUIDATIONS);

  private final Kind kind;

  Column(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
