package dev.selvedge.market.ingest;

import static java.lang.Double.NaN;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Rows;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one table into rows, each labelled by the minute at which it is known. */
final class TableReader {
  private record Line(int number, List<String> cells) {}

  /** Enough for 13 days of ten markets, by when a date has shown its order. */
  private static final int MOST_WAITING = 200_000;

  private static final int MOST_ROWS = 6_000_000;
  private static final int MOST_TITLE_LINES = 20;
  private static final double LARGE_TRADE_USD = 10_000;
  private static final Pattern SYMBOL = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.]{0,39}");

  private final Path file;
  private final String name;
  private final @Nullable String givenSymbol;
  private final Findings findings;
  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<String, Rows> bySymbol = new TreeMap<>();
  private final Map<String, String> symbols = new HashMap<>();
  private final NavigableMap<Integer, double[]> totals = new TreeMap<>();
  private final List<Line> waiting = new ArrayList<>();
  private @Nullable Layout layout;
  private List<String> headings = List.of();
  private List<String> cells = List.of();
  private List<String> previous = List.of();
  private int width;
  private int titles;
  private int rows;
  private String firstFault = "";
  final Notation notation;

  TableReader(Path file, String name, Hints hints, Findings findings) {
    this.file = file;
    this.name = name;
    this.givenSymbol = hints.symbol();
    this.notation = new Notation(hints.decimals(), hints.dates());
    this.findings = findings;
  }

  void accept(int line, List<String> fields) {
    cells = fields;
    if ((fields.getFirst().isBlank() && fields.stream().allMatch(String::isBlank))
        || fields.getFirst().startsWith("```")
        || (layout == null && !recognise())) {
      return;
    }
    waiting.add(new Line(line, fields));
    if (notation.learn(time(), fields, line)) {
      readWaiting();
    } else if (waiting.size() > MOST_WAITING) {
      notation.settle();
      readWaiting();
    }
  }

  private void readWaiting() {
    for (Line line : waiting) {
      take(line.number(), line.cells());
    }
    waiting.clear();
  }

  private void take(int line, List<String> fields) {
    cells = fields;
    try {
      if (fields.size() < width) {
        throw new IllegalArgumentException(
            "it has " + fields.size() + " cells where " + width + " are needed");
      }
      read(requireNonNull(layout), line);
    } catch (IllegalArgumentException e) {
      firstFault =
          firstFault.isEmpty() ? " Line " + line + ": " + e.getMessage() + "." : firstFault;
      findings.add(Findings.Sort.BAD_ROW, file, line, "Left out: " + e.getMessage() + ".");
    }
    previous = fields;
  }

  /** Looks for the header, and says whether this line is data already. */
  private boolean recognise() {
    List<String> names = new ArrayList<>(cells.stream().map(Layout::name).toList());
    if (!names.contains("time")) {
      names.replaceAll(it -> it.equals("date") ? "time" : it);
    }
    layout = Layout.ofHeader(names).orElse(null);
    boolean data =
        layout == null
            && cells.size() >= 3
            && cells.getFirst().strip().matches("[0-9][-0-9 :./TZ+]*");
    if (data) {
      layout = Layout.ofFileName(name);
      // Only Binance's own twelve columns say what follows the volume.
      names =
          layout == Layout.KLINES && cells.size() < 11
              ? layout.order().subList(0, Math.clamp(cells.size(), 5, 6))
              : layout.order();
    }
    if (layout == null && ++titles > MOST_TITLE_LINES) {
      throw unknown();
    }
    for (int c = 0; layout != null && c < names.size(); c++) {
      positions.putIfAbsent(names.get(c), c);
      width = layout.order().contains(names.get(c)) ? c + 1 : width;
    }
    headings = data ? names : cells;
    return data;
  }

  private static ToolError unknown() {
    return ToolError.invalid(
        "It has no header that is known. Candles need the columns time, open, high, low and close;"
            + " other data needs all of Binance's.");
  }

  private void read(Layout table, int line) {
    long millis = notation.millis(time());
    int floor = (int) (millis / 60_000);
    int ceiling = (int) Math.ceilDiv(millis, 60_000);
    switch (table) {
      case KLINES -> {
        double open = positive("open");
        double high = positive("high");
        double low = positive("low");
        double close = positive("close");
        if (floor != ceiling) {
          throw new IllegalArgumentException("its time is not the start of a minute");
        }
        if (high < Math.max(open, close) || low > Math.min(open, close)) {
          throw new IllegalArgumentException("its high and low do not enclose its open and close");
        }
        double volume = amount("volume");
        double bought = amount("takerbuyvolume");
        add(
            table,
            floor + 1,
            line,
            open,
            high,
            low,
            close,
            volume,
            amount("quotevolume"),
            amount("count"),
            bought <= volume ? bought : NaN);
      }
      case FUNDING -> {
        double rate = notation.number(text("fundingrate"));
        double hours =
            positions.containsKey("fundingintervalhours") ? positive("fundingintervalhours") : 8;
        if (!(Math.abs(rate) < 1) || hours > 24) {
          throw new IllegalArgumentException("its rate or interval is missing or impossible");
        }
        add(table, ceiling, line, rate, hours, floor);
      }
      // create_time may mark the start of its five minutes, so the row is known only after them.
      case METRICS ->
          add(
              table,
              ceiling + 5,
              line,
              positive("sumopeninterest"),
              amount("sumopeninterestvalue"),
              amount("counttoptraderlongshortratio"),
              amount("sumtoptraderlongshortratio"),
              amount("countlongshortratio"));
      case AGGTRADES -> {
        // A row that repeats its id is the same trade.
        double usd =
            cells.equals(previous) && positions.containsKey("id")
                ? 0
                : positive("price") * positive("quantity");
        int side = side("isbuyermaker", "false", "true");
        double[] total = totals.computeIfAbsent(floor + 1, _ -> new double[3]);
        total[side] += usd;
        total[2] += usd >= LARGE_TRADE_USD ? usd : 0;
      }
      case LIQUIDATION -> {
        double usd = positive("averageprice") * positive("accumulatedfillquantity");
        int side = side("side", "sell", "buy");
        // Binance's snapshots list each order twice.
        totals.computeIfAbsent(floor + 1, _ -> new double[3])[side] +=
            cells.equals(previous) ? 0 : usd;
      }
    }
  }

  /** Joins a clock to its date, where they have a column each. */
  private String time() {
    String time = text("time");
    int colon = time.indexOf(':');
    return colon > 0 && colon <= 2 && positions.containsKey("date")
        ? text("date") + " " + time
        : time;
  }

  private String heading(String column) {
    return Texts.shorten(headings.get(requireNonNull(positions.get(column))).strip(), 40);
  }

  private int side(String column, String first, String second) {
    int side = List.of(first, second).indexOf(text(column).toLowerCase(Locale.ROOT));
    if (side < 0) {
      throw new IllegalArgumentException(
          heading(column) + " is neither " + first + " nor " + second);
    }
    return side;
  }

  private String text(String column) {
    Integer position = positions.get(column);
    return position == null || position >= cells.size() ? "" : cells.get(position).strip();
  }

  private double amount(String column) {
    double value = notation.number(text(column));
    if (value < 0) {
      throw new IllegalArgumentException(heading(column) + " is negative");
    }
    return value;
  }

  private double positive(String column) {
    double value = amount(column);
    if (!(value > 0)) {
      throw new IllegalArgumentException(heading(column) + " is missing or zero");
    }
    return value;
  }

  private void add(Layout table, int minute, int line, double... values) {
    if (++rows > MOST_ROWS) {
      throw ToolError.tooLarge("It has over 6 million rows. Split it by symbol or year.");
    }
    String symbol = symbols.computeIfAbsent(text("symbol"), this::symbol);
    bySymbol.computeIfAbsent(symbol, _ -> new Rows(table.kind, symbol)).add(minute, line, values);
  }

  private String symbol(String cell) {
    String fromName = name.split("[-. ]|_(?![0-9]{6}-)", 2)[0];
    String symbol =
        Normalizer.normalize(
                cell.isEmpty() ? requireNonNullElse(givenSymbol, fromName) : cell,
                Normalizer.Form.NFKC)
            .replaceAll("[-/:]|\\.$", "")
            .toLowerCase(Locale.ROOT);
    if (!SYMBOL.matcher(symbol).matches()) {
      throw cell.isEmpty()
          ? new IllegalArgumentException("it names no symbol; give one with --symbol")
          : Cells.bad(cell, "is not a symbol, which has letters and digits");
    }
    return symbol;
  }

  List<Rows> finish() {
    Layout table = layout;
    if (table == null) {
      throw unknown();
    }
    notation.settle();
    readWaiting();
    // A file of events covers whole days, so on those days a minute without any is a true zero.
    cells = List.of();
    for (int day :
        totals.keySet().stream().map(minute -> (minute - 1) / Minutes.DAY).distinct().toList()) {
      for (int minute = day * Minutes.DAY + 1; minute <= (day + 1) * Minutes.DAY; minute++) {
        add(table, minute, 0, totals.getOrDefault(minute, new double[3]));
      }
    }
    if (bySymbol.isEmpty()) {
      throw ToolError.invalid("It has no usable row." + firstFault);
    }
    if (table == Layout.KLINES) {
      bySymbol.values().forEach(TableReader::requireMinutes);
    }
    return List.copyOf(bySymbol.values());
  }

  private static void requireMinutes(Rows rows) {
    int step =
        IntStream.range(1, rows.size())
            .map(i -> Math.abs(rows.minute(i) - rows.minute(i - 1)))
            .filter(it -> it > 0)
            .min()
            .orElse(1);
    if (step > 1 && rows.size() > 2) {
      throw ToolError.invalid(
          "Its candles lie " + step + " minutes or more apart. Import 1m candles.");
    }
  }
}
