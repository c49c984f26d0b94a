package dev.selvedge.market.ingest;

import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.OrderBookFormat;
import dev.selvedge.market.store.Rows;
import java.time.YearMonth;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** One synthetic market: a random walk that is seeded by its symbol, from 2025-01-01 on. */
final class RandomWalk {
  private final String symbol;
  private final boolean candlesOnly;
  private final boolean hasBook;
  private final SplittableRandom random;

  /** Apart from the other, so that the candles are the same with a book and without. */
  private final SplittableRandom bookRandom;

  private final Map<DataKind, Rows> tables = new EnumMap<>(DataKind.class);
  private int minute = EpochMinutes.firstOf(YearMonth.of(2025, 1));
  private double level;
  private double close;
  private double stress;
  private double interest = 1e6;
  private double tilt;

  RandomWalk(String symbol, boolean candlesOnly, boolean hasBook) {
    this.symbol = symbol;
    this.candlesOnly = candlesOnly;
    this.hasBook = hasBook;
    random = new SplittableRandom(symbol.hashCode());
    bookRandom = new SplittableRandom(~symbol.hashCode());
    level = 20 + 10 * random.nextDouble();
    close = tick(level);
  }

  List<Rows> nextDay() {
    tables.clear();
    for (int step = 0; step < EpochMinutes.DAY; step++) {
      minute++;
      step();
    }
    return List.copyOf(tables.values());
  }

  private void step() {
    stress = 0.999 * stress + 0.02 * random.nextGaussian();
    double sigma = 0.0008 * (1 + stress * stress + stress / 2);
    double move = sigma * random.nextGaussian();
    double open = close;
    level *= 1 + move;
    close = tick(level);
    double volume = Math.ceil(2e6 * sigma * (0.2 + random.nextDouble()));
    double bought =
        Math.rint(
            volume * Math.clamp(0.5 + 0.1 * move / sigma + 0.1 * random.nextGaussian(), 0, 1));
    add(
        DataKind.KLINES,
        open,
        tick(Math.max(open, close) * (1 + sigma * random.nextDouble())),
        tick(Math.min(open, close) * (1 - sigma * random.nextDouble())),
        close,
        volume,
        Math.rint(volume * close),
        Math.ceil(volume / 20),
        bought);
    if (!candlesOnly) {
      derivatives(move, volume, bought);
    }
    if (hasBook) {
      book(sigma);
    }
  }

  private void derivatives(double move, double volume, double bought) {
    if (minute % 480 == 0) {
      add(DataKind.FUNDING, 1e-4 * (1 + 2 * random.nextGaussian()), 8, minute);
    }
    if (minute % 5 == 0) {
      interest *= 1 + 0.002 * random.nextGaussian();
      add(
          DataKind.METRICS,
          interest,
          interest * close,
          1 + random.nextDouble(),
          1 + random.nextDouble(),
          1 + random.nextDouble());
    }
    add(
        DataKind.TRADES,
        Math.rint(bought * close),
        Math.rint((volume - bought) * close),
        Math.floor(volume * close * random.nextDouble() / 3));
    add(
        DataKind.LIQUIDATIONS,
        Math.rint(Math.max(0, -move - 0.002) * 1e7),
        Math.rint(Math.max(0, move - 0.002) * 1e7));
  }

  /** The book thins and the spread widens as the market grows restless. */
  private void book(double sigma) {
    tilt = 0.98 * tilt + 0.06 * bookRandom.nextGaussian();
    double[] depth = new double[DataKind.DEPTH.columns().size()];
    depth[0] = 30_000;
    for (int side = 0; side < 2; side++) {
      double size = 400 / sigma * StrictMath.exp(side == 0 ? tilt : -tilt);
      double sum = 0;
      for (int band = 0; band < OrderBookFormat.BANDS.size(); band++) {
        sum += size * (band == 0 ? 0.2 : 1) * (0.8 + 0.4 * bookRandom.nextDouble());
        depth[1 + side * OrderBookFormat.BANDS.size() + band] = Math.rint(sum);
      }
    }
    add(DataKind.DEPTH, depth);
    double ask = tick(close + 0.001 * Math.ceil(0.01 + 1_500 * sigma * bookRandom.nextDouble()));
    add(
        DataKind.QUOTES,
        close,
        ask,
        bookRandom.nextInt(1, 500),
        bookRandom.nextInt(1, 500),
        OrderBookFormat.spreadBps(close, ask + 0.001));
    double premium = Math.rint(1e3 * (tilt + 0.1 * bookRandom.nextGaussian())) / 1e6;
    add(DataKind.PREMIUM, premium);
    add(DataKind.INDEX, tick(level / (1 + premium)));
    add(DataKind.MARK, tick(level / (1 + premium / 4)));
    add(DataKind.SPOT, tick(level / (1 + premium) + 0.001 * bookRandom.nextGaussian()));
  }

  private void add(DataKind kind, double... values) {
    tables.computeIfAbsent(kind, _ -> new Rows(kind, symbol)).add(minute, 0, values);
  }

  private static double tick(double price) {
    return Math.max(1, Math.rint(price * 1_000)) / 1_000;
  }
}
