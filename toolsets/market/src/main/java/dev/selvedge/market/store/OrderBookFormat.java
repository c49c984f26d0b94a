package dev.selvedge.market.store;

import java.util.List;

/** How the order book is recorded. */
public final class OrderBookFormat {
  /** How far from the price each band reaches, in percent. A band holds the nearer ones. */
  public static final List<Double> BANDS = List.of(0.2, 1.0, 2.0, 3.0, 4.0, 5.0);

  public static final List<Column> BIDS = DataKind.DEPTH.columns().subList(1, 1 + BANDS.size());
  public static final List<Column> ASKS =
      DataKind.DEPTH.columns().subList(1 + BANDS.size(), 1 + 2 * BANDS.size());

  private OrderBookFormat() {}

  public static double spreadBps(double bid, double ask) {
    return 2e4 * (ask - bid) / (ask + bid);
  }
}
