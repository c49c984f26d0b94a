package dev.selvedge.market.trade;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The sum of the returns so far, at each exit. Every trade stakes the same amount, so nothing
 * compounds.
 */
public record EquityCurve(List<Point> points) {
  /** {@code equity} is a fraction of one stake. */
  public record Point(String time, double equity) {}

  public static EquityCurve of(List<TradeSimulator.Trade> trades) {
    Map<String, Double> byExit = new TreeMap<>();
    trades.stream()
        .filter(it -> it.exitTime() != null)
        .forEach(it -> byExit.merge(requireNonNull(it.exitTime()), net(it), Double::sum));
    List<Point> points = new ArrayList<>();
    if (!byExit.isEmpty()) {
      points.add(new Point(trades.getFirst().signalTime(), 0));
    }
    byExit.forEach((time, gain) -> points.add(new Point(time, points.getLast().equity() + gain)));
    return new EquityCurve(points);
  }

  /** A completed trade's return after fees, slippage and any funding that is known. */
  public static double net(TradeSimulator.Trade trade) {
    return requireNonNull(trade.returnAfterFeesSlippage())
        + requireNonNullElse(trade.fundingReturn(), 0.0);
  }

  public double total() {
    return points.isEmpty() ? 0 : points.getLast().equity();
  }

  /** The largest fall from a peak, as a negative number. */
  public double drawdown() {
    double peak = 0;
    double deepest = 0;
    for (Point point : points) {
      peak = Math.max(peak, point.equity());
      deepest = Math.min(deepest, point.equity() - peak);
    }
    return deepest;
  }
}
