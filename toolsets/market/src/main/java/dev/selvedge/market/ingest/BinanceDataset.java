package dev.selvedge.market.ingest;

import java.time.YearMonth;
import java.time.temporal.Temporal;

/** What Binance's public archive has for a market, and where. */
enum BinanceDataset {
  KLINES("klines"),
  FUNDING("fundingRate"),
  METRICS("metrics"),
  TRADES("aggTrades"),
  DEPTH("bookDepth"),
  QUOTES("bookTicker"),
  MARK(PriceType.MARK.folder),
  INDEX(PriceType.INDEX.folder),
  PREMIUM(PriceType.PREMIUM.folder),
  SPOT(PriceType.SPOT.folder);

  private final String type;

  BinanceDataset(String type) {
    this.type = type;
  }

  boolean isDaily() {
    return this != FUNDING;
  }

  boolean isMonthly() {
    return this != METRICS && this != DEPTH;
  }

  /** Where its downloads are kept. All candles share a name, so the other prices lie apart. */
  String folder() {
    return type.endsWith("Klines") ? type : "";
  }

  /** {@code period} is a month or a day. */
  String address(String symbol, Temporal period) {
    return "data/%s/%s/%s/%s/%s-%s.zip"
        .formatted(
            this == SPOT ? "spot" : "futures/um",
            period instanceof YearMonth ? "monthly" : "daily",
            this == SPOT ? KLINES.type : type,
            symbol,
            this == KLINES || type.endsWith("Klines")
                ? "1m/" + symbol + "-1m"
                : symbol + "-" + type,
            period);
  }
}
