package dev.selvedge.market.ingest;

import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines of one table. At a cell that reads two ways it looks ahead for one that tells,
 * and then asks for the lines again, so that it never has to hold them.
 */
final class TableReader {
  /** A table's lines, which can be gone through more than once. */
  @FunctionalInterface
  interface Source {
    /** Hands each line to {@link #accept}, until that says to stop. */
    void feed(TableReader reader) throws IOException;
  }

  /** Enough for 13 days of ten markets, by when a date has shown its order. */
  private static final int MOST_LINES_AHEAD = 200_000;

  private static final int MOST_TITLE_LINES = 20;
  private static final int LINES_PER_REPORT = 1 << 17;

  private record Body(Header header, RowMaker rows) {}

  private final TableOrigin origin;
  private final RowSpool spool;
  private final ImportNotices findings;
  private final Progress progress;
  private @Nullable Body body;
  private long lastRead = -1;
  private int linesAhead;
  private int titles;
  private long goodRows;
  private long badRows;
  private List<String> lastTitle = List.of();
  private String firstFault = "";
  final NumberAndDateFormat notation;

  TableReader(TableOrigin origin, RowSpool spool, ImportNotices findings, Progress progress) {
    this.origin = origin;
    this.spool = spool;
    this.findings = findings;
    this.progress = progress;
    notation = new NumberAndDateFormat(origin.hints().decimals(), origin.hints().dates());
  }

  List<RowSpool.Table> read(Source source) throws IOException {
    source.feed(this);
    while (linesAhead > 0) {
      if (notation.isInDoubt()) {
        notation.settle();
      }
      linesAhead = 0;
      source.feed(this);
    }
    if (body == null) {
      throw unknown();
    }
    List<RowSpool.Table> tables = body.rows().finish(findings);
    if (tables.isEmpty()) {
      throw ToolError.invalid("It has no usable row." + firstFault);
    }
    // The few rows that pass then do so by chance, as when the columns are in another order.
    if (!body.header().isWritten() && badRows > Math.max(goodRows, MOST_TITLE_LINES)) {
      throw ToolError.invalid(
          "Most of its rows are not in the order time, open, high, low, close."
              + firstFault
              + " Give the columns' numbers, as in --columns low=2,high=3,open=4,close=5.");
    }
    return tables;
  }

  /** Says whether to go on. */
  boolean accept(long number, List<String> cells) {
    if (number <= lastRead
        || (cells.getFirst().isBlank() && cells.stream().allMatch(String::isBlank))
        || cells.getFirst().startsWith("```")) {
      return true;
    }
    if (body == null && !startsBody(number, cells)) {
      lastRead = number;
      return true;
    }
    Body table = requireNonNull(body);
    // Yfinance's header goes on for two more lines.
    if (number <= 3
        && table.header().isWritten()
        && cells.size() > 1
        && cells.getFirst().matches("Ticker|Date|Datetime")) {
      if (cells.getFirst().equals("Ticker")) {
        table.rows().nameMarket(cells.get(1));
      }
      return true;
    }
    DataLine line =
        new DataLine(table.header(), notation, (int) Math.min(number, Integer.MAX_VALUE), cells);
    notation.learn(line.time(), cells, line.number());
    if (notation.isInDoubt()) {
      return ++linesAhead <= MOST_LINES_AHEAD;
    }
    if (linesAhead > 0) {
      return false;
    }
    take(line, table.rows());
    lastRead = number;
    if (number % LINES_PER_REPORT == 0) {
      progress.checkCancelled();
      progress.report("Reading the lines of " + origin.name(), number, 0);
    }
    return true;
  }

  /** Looks for the header, and says whether this line is data already. */
  private boolean startsBody(long number, List<String> cells) {
    Header header = Header.of(cells, origin.name(), origin.hints().columns()).orElse(null);
    if (header == null) {
      if (++titles > MOST_TITLE_LINES) {
        throw unknown();
      }
      if (cells.stream().filter(it -> !isNaN(NumberParser.plain(it.strip()))).count() >= 4) {
        findings.add(
            ImportNotices.Sort.BAD_ROW,
            origin.file(),
            (int) number,
            "Left out: it does not start with a time.");
        return false;
      }
      lastTitle = titles == 1 || filled(cells) > filled(lastTitle) ? cells : lastTitle;
      return false;
    }
    // Headings that are not known may stand in any order, so the usual one cannot be assumed.
    if (!header.isWritten()
        && !origin.hints().columns().containsKey("1")
        && filled(lastTitle) >= Math.min(5, cells.size())) {
      throw unknown();
    }
    body = new Body(header, new RowMaker(header.layout(), origin, spool));
    return !header.isWritten();
  }

  private void take(DataLine line, RowMaker rows) {
    try {
      if (line.cells().size() < line.header().width()) {
        throw new IllegalArgumentException(
            "it has "
                + line.cells().size()
                + " cells where "
                + line.header().width()
                + " are needed");
      }
      rows.read(line);
      goodRows++;
    } catch (IllegalArgumentException e) {
      badRows++;
      if (firstFault.isEmpty()) {
        firstFault = " Line " + line.number() + ": " + e.getMessage() + ".";
      }
      findings.add(
          ImportNotices.Sort.BAD_ROW,
          origin.file(),
          line.number(),
          "Left out: " + e.getMessage() + ".");
    }
  }

  private static long filled(List<String> cells) {
    return cells.stream().filter(it -> !it.isBlank()).count();
  }

  private ToolError unknown() {
    if (filled(lastTitle) >= 5) {
      return ToolError.invalid(
          "Its headings are not all known: "
              + Texts.shorten(String.join(", ", lastTitle), 200)
              + ". Say which is which with --columns 'time=HEADING,open=HEADING,...', for those of"
              + " date, time, open, high, low, close and volume that it has.");
    }
    return ToolError.invalid(
        "It has no header that is known. Candles need the columns time, open, high, low and close;"
            + " other data needs all of Binance's.");
  }
}
