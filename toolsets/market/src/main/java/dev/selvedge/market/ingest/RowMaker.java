package dev.selvedge.market.ingest;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.OrderBookFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns the lines of one table into rows, each labelled by the minute at which it is known. */
final class RowMaker {
  private static final double LARGE_TRADE_USD = 10_000;
  private static final int LARGE = DataKind.TRADES.columns().indexOf(Column.LARGE_USD);

  private final TableFormat layout;
  private final DataKind kind;
  private final TableOrigin origin;
  private final RowSpool spool;
  private final MinuteAggregator events;
  private final Map<String, RowSpool.Table> tables = new TreeMap<>();
  private final Map<String, String> symbols = new HashMap<>();
  private List<String> previous = List.of();
  private boolean looksComputed = true;

  RowMaker(TableFormat layout, TableOrigin origin, RowSpool spool) {
    this.layout = layout;
    this.origin = origin;
    this.spool = spool;
    kind = layout == TableFormat.KLINES ? origin.prices().kind : layout.kind;
    events = new MinuteAggregator(kind, spool.scratch());
  }

  /** An {@link IllegalArgumentException} says why the line is left out. */
  void read(DataLine line) {
    boolean repeats = line.cells().equals(previous);
    previous = line.cells();
    long millis = line.millis();
    switch (layout) {
      case KLINES -> candle(line, millis);
      case FUNDING -> funding(line, millis);
      case METRICS -> metrics(line, millis);
      // A row that repeats its id is the same trade.
      case AGGTRADES -> trade(line, millis, repeats && line.header().has("id"));
      // Binance's snapshots list each order twice.
      case LIQUIDATION -> liquidation(line, millis, repeats);
      case BOOKDEPTH -> band(line, millis);
      case BOOKTICKER -> quote(line, millis);
    }
  }

  private void candle(DataLine line, long millis) {
    if (millis % 60_000 != 0) {
      throw new IllegalArgumentException("its time is not the start of a minute");
    }
    int minute = ceiling(millis) + 1;
    if (kind == DataKind.PREMIUM) {
      if (!(Math.abs(line.signed("close")) < 1)) {
        throw line.fault("close", "is no premium, which is a fraction of the price");
      }
      add(line, minute, line.signed("close"));
      return;
    }
    double open = line.positive("open");
    double high = line.positive("high");
    double low = line.positive("low");
    double close = line.positive("close");
    if (high < Math.max(open, close) || low > Math.min(open, close)) {
      throw new IllegalArgumentException("its high and low do not enclose its open and close");
    }
    if (kind != DataKind.KLINES) {
      add(line, minute, close);
      return;
    }
    double volume = line.amount("volume");
    double value = line.amount("quotevolume");
    double count = line.amount("count");
    double bought = line.amount("takerbuyvolume");
    looksComputed &= volume == 0 && value == 0 && count > 0;
    add(
        line,
        minute,
        open,
        high,
        low,
        close,
        volume,
        value,
        count,
        bought <= volume ? bought : NaN);
  }

  private void funding(DataLine line, long millis) {
    double rate = line.signed("fundingrate");
    double hours =
        line.header().has("fundingintervalhours") ? line.positive("fundingintervalhours") : 8;
    if (!(Math.abs(rate) < 1) || hours > 24) {
      throw new IllegalArgumentException("its rate or interval is missing or impossible");
    }
    add(line, ceiling(millis), rate, hours, (int) (millis / 60_000));
  }

  /** Its time may mark the start of its five minutes, so the row is known only after them. */
  private void metrics(DataLine line, long millis) {
    add(
        line,
        ceiling(millis) + 5,
        line.positive("sumopeninterest"),
        line.amount("sumopeninterestvalue"),
        line.amount("counttoptraderlongshortratio"),
        line.amount("sumtoptraderlongshortratio"),
        line.amount("countlongshortratio"));
  }

  private void trade(DataLine line, long millis, boolean isCounted) {
    double usd = line.positive("price") * line.positive("quantity");
    int side = line.side("isbuyermaker", "false", "true");
    if (!isCounted) {
      events.add(symbol(line), millis, side, usd);
      if (usd >= LARGE_TRADE_USD) {
        events.add(symbol(line), millis, LARGE, usd);
      }
    }
  }

  private void liquidation(DataLine line, long millis, boolean isCounted) {
    double usd = line.positive("averageprice") * line.positive("accumulatedfillquantity");
    int side = line.side("side", "sell", "buy");
    if (!isCounted) {
      events.add(symbol(line), millis, side, usd);
    }
  }

  private void band(DataLine line, long millis) {
    double percent = line.signed("percentage");
    int band = OrderBookFormat.BANDS.indexOf(Math.abs(percent));
    if (band < 0) {
      throw line.fault("percentage", "is none of the bands 0.2, 1, 2, 3, 4 and 5, on either side");
    }
    double usd = line.amount("notional");
    if (isNaN(usd)) {
      throw line.fault("notional", "is missing");
    }
    events.band(
        symbol(line),
        millis,
        (percent < 0 ? OrderBookFormat.BIDS : OrderBookFormat.ASKS).get(band),
        usd);
  }

  private void quote(DataLine line, long millis) {
    double bid = line.positive("bid");
    double ask = line.positive("ask");
    if (ask < bid) {
      throw new IllegalArgumentException("its ask is below its bid");
    }
    events.quote(
        symbol(line),
        millis,
        line.amount("updateid"),
        bid,
        ask,
        line.amount("bidquantity"),
        line.amount("askquantity"));
  }

  private static int ceiling(long millis) {
    return (int) Math.ceilDiv(millis, 60_000);
  }

  private void add(DataLine line, int minute, double... values) {
    table(symbol(line)).add(minute, line.number(), values);
  }

  private RowSpool.Table table(String symbol) {
    return tables.computeIfAbsent(symbol, _ -> spool.newTable(kind, symbol));
  }

  private String symbol(DataLine line) {
    return symbols.computeIfAbsent(line.text("symbol"), origin::symbol);
  }

  List<RowSpool.Table> finish() {
    events.drainTo(this::table);
    for (RowSpool.Table table : tables.values()) {
      if (layout == TableFormat.KLINES && table.smallestStep() > 1 && table.size() > 2) {
        throw ToolError.invalid(
            "Its candles lie "
                + table.smallestStep()
                + " minutes or more apart. Import 1m candles.");
      }
      // Outside their folder these would replace the traded candles, whose name they share.
      if (kind == DataKind.KLINES && looksComputed && origin.hints().prices() == null) {
        throw ToolError.invalid(
            "Its candles have counts but no volume, as computed prices do. Say which they are with"
                + " --prices mark, index, premium or traded.");
      }
    }
    return List.copyOf(tables.values());
  }
}
