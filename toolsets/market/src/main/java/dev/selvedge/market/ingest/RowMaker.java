package dev.selvedge.market.ingest;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.OrderBookFormat;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one table into rows, each labelled by the minute at which it is known. */
final class RowMaker {
  private static final double LARGE_TRADE_USD = 10_000;
  private static final long FUTURES_HAVE_HEADERS =
      Instant.parse("2023-01-01T00:00:00Z").toEpochMilli();
  private static final int LARGE = DataKind.TRADES.columns().indexOf(Column.LARGE_USD);

  private final TableFormat layout;
  private final DataKind kind;
  private final TableOrigin origin;
  private final RowSpool spool;
  private final MinuteAggregator events;
  private final Map<String, RowSpool.Table> tables = new TreeMap<>();
  private final Map<String, String> symbols = new HashMap<>();
  private List<String> previous = List.of();
  private final RepeatFilter seen = new RepeatFilter();
  private final Map<String, Integer> contracts = new HashMap<>();
  private final Map<String, String> identities = new HashMap<>();
  private @Nullable ExtraColumns extras;
  private String product = "";
  private long repeated;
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
      case AGGTRADES -> trade(line, millis);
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
    // Prices that were adjusted for dividends can miss by a last digit.
    if (high * (1 + 1e-12) < Math.max(open, close) || low * (1 - 1e-12) > Math.min(open, close)) {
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
    String symbol = symbol(line);
    requireOneInstrument(line, symbol);
    bought = bought <= volume ? bought : NaN;
    int contract = volume > 0 && value > 0 ? contractUsd(symbol, volume / value, low, high) : 0;
    if (contract > 0) {
      // Coin-margined futures count contracts under volume, and coins under quote_volume.
      add(
          line,
          minute,
          open,
          high,
          low,
          close,
          value,
          volume * contract,
          count,
          bought / volume * value);
    } else {
      add(line, minute, open, high, low, close, volume, value, count, bought);
    }
    if (extras == null) {
      extras = new ExtraColumns(line, spool);
      // Binance heads its futures' files and not its spot files, which it now times in
      // microseconds.
      product =
          line.header().headings().contains("taker_buy_quote_volume")
              ? "futures"
              : !line.header().isWritten()
                      && line.cells().size() == 12
                      && (line.time().length() == 16
                          || (origin.isNamedAsInTheArchive() && millis >= FUTURES_HAVE_HEADERS))
                  ? "spot"
                  : "";
    }
    extras.read(line, symbol, minute);
  }

  /** A column such as "Name" or "Expiry" that changes within a symbol tells instruments apart. */
  private void requireOneInstrument(DataLine line, String symbol) {
    for (String column : line.header().identifying()) {
      String cell = line.text(column);
      if (!cell.isEmpty()
          && !identities.computeIfAbsent(symbol + " " + column, _ -> cell).equals(cell)) {
        throw ToolError.invalid(
            "Its column '"
                + column
                + "' changes on line "
                + line.number()
                + ", as if it held several instruments. Split the file, or add --columns symbol="
                + column
                + ".");
      }
    }
  }

  /**
   * The dollars in a contract, from the name or else from the volumes of a renamed file; 0 if they
   * are in coins.
   */
  private int contractUsd(String symbol, double ratio, double low, double high) {
    if (contractUsd(symbol) == 0 && !(ratio * high > 0.9 && ratio * low < 1.1)) {
      IntStream.of(10, 100)
          .filter(usd -> ratio * usd > 0.999 * low && ratio * usd < 1.001 * high)
          .forEach(usd -> contracts.put(symbol, usd));
    }
    return contractUsd(symbol);
  }

  private int contractUsd(String symbol) {
    return contracts.computeIfAbsent(symbol, origin::contractUsd);
  }

  /** The dollars in a quantity, which is of contracts or of coins. */
  private double usd(DataLine line, String price, String quantity) {
    int contract = contractUsd(symbol(line));
    double each = line.positive(price);
    return (contract > 0 ? contract : each) * line.positive(quantity);
  }

  /** The dollars that a column gives, which for contracts come from the column that counts them. */
  private double usdOrContracts(DataLine line, String usd, String count) {
    int contract = contractUsd(symbol(line));
    return contract > 0 ? contract * line.amount(count) : line.amount(usd);
  }

  /** For a file that names its market above its rows. */
  void nameMarket(String written) {
    if (origin.hints().symbol() == null && !written.isBlank()) {
      symbols.put("", origin.symbol(written));
    }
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
        usdOrContracts(line, "sumopeninterestvalue", "sumopeninterest"),
        line.amount("counttoptraderlongshortratio"),
        line.amount("sumtoptraderlongshortratio"),
        line.amount("countlongshortratio"));
  }

  private void trade(DataLine line, long millis) {
    double usd = usd(line, "price", "quantity");
    int side = line.side("isbuyermaker", "false", "true");
    double id = NumberParser.plain(line.text("id"));
    if (isNaN(id)
        ? !line.text("id").isEmpty() && seen.hasSeen(line.cells())
        : seen.hasSeen(symbol(line), (long) id)) {
      repeated++;
    } else {
      events.add(symbol(line), millis, side, usd);
      if (usd >= LARGE_TRADE_USD) {
        events.add(symbol(line), millis, LARGE, usd);
      }
    }
  }

  private void liquidation(DataLine line, long millis, boolean followsItself) {
    double usd = usd(line, "averageprice", "accumulatedfillquantity");
    int side = line.side("side", "sell", "buy");
    if (seen.hasSeen(line.cells())) {
      // Binance's snapshots list each order twice, which is worth no notice.
      repeated += followsItself ? 0 : 1;
    } else {
      events.add(symbol(line), millis, side, usd);
    }
  }

  private void band(DataLine line, long millis) {
    double percent = line.signed("percentage");
    int band = OrderBookFormat.BANDS.indexOf(Math.abs(percent));
    if (band < 0) {
      throw line.fault("percentage", "is none of the bands 0.2, 1, 2, 3, 4 and 5, on either side");
    }
    double usd = usdOrContracts(line, "notional", "depth");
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

  List<RowSpool.Table> finish(ImportNotices findings) {
    events.drainTo(this::table);
    if (repeated > 0) {
      findings.add(
          ImportNotices.Sort.OVERLAP,
          origin.file(),
          0,
          Units.count(repeated, "event") + " repeated an earlier line, and counted once.");
    }
    if (extras != null) {
      extras.report(origin.file(), findings);
    }
    for (RowSpool.Table table : tables.values()) {
      if (layout == TableFormat.KLINES) {
        table.source = origin;
        table.instrument = origin.instrument(product);
        table.extras = extras == null ? Map.of() : extras.of(table.symbol);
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
