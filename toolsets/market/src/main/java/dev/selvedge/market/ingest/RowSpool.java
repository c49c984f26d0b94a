package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Rows;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one file, sorted into months on their way to the store. Nothing is stored before the
 * whole file is known to be good, and a month is then filled in one go, in whatever order the file
 * had its rows. Only the latest rows are in memory.
 */
final class RowSpool implements AutoCloseable {
  private static final int MOST_HELD_ROWS = 30_000;

  /** Ten years of 800 markets. */
  private static final int MOST_MONTHS = 100_000;

  /** A month that is begun takes as much memory as this many rows. */
  private static final int COST_OF_A_MONTH = 16;

  /** On disk, a run of rows starts with where the month's previous run lies, and its own size. */
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

  private static final class Month {
    @Nullable Rows held;
    long lastRun = -1;
  }

  /** The rows of one kind for one symbol. */
  final class Table {
    final DataKind kind;
    final String symbol;

    /** Of candles: what the file says of them, and its other columns by name. */
    @Nullable TableOrigin source;

    @Nullable String instrument;
    Map<String, Table> extras = Map.of();
    private final int width;
    private final Map<Integer, Month> byStart = new TreeMap<>();
    private Month current = new Month();
    private int start;
    private int end;

    private long size;

    private Table(DataKind kind, String symbol) {
      this.kind = kind;
      this.symbol = symbol;
      width = kind.columns().size();
    }

    void add(int minute, int line, double... values) {
      if (minute < start || minute >= end) {
        YearMonth name = EpochMinutes.monthOf(minute);
        start = EpochMinutes.firstOf(name);
        end = EpochMinutes.firstOf(name.plusMonths(1));
        current = byStart.computeIfAbsent(start, _ -> newMonth());
      }
      if (current.held == null) {
        current.held = new Rows(kind, symbol);
        holding.add(current);
        heldRows += COST_OF_A_MONTH;
      }
      current.held.add(minute, line, values);
      size++;
      if (++heldRows > MOST_HELD_ROWS) {
        putAside();
      }
    }

    long size() {
      return size;
    }

    /** The same rows at other minutes. */
    Table moved(IntUnaryOperator minute) {
      Table moved = new Table(kind, symbol);
      // Adding may put held rows aside, which must not happen to those that are being read.
      putAside();
      forEach(
          rows -> {
            for (int row = 0; row < rows.size(); row++) {
              int at = row;
              moved.add(
                  minute.applyAsInt(rows.minute(row)),
                  rows.line(row),
                  IntStream.range(0, width).mapToDouble(c -> rows.value(at, c)).toArray());
            }
          });
      return moved;
    }

    /** Hands over runs of one month each: the months in order, and their rows in the file's. */
    void forEach(Consumer<Rows> action) {
      for (Month month : byStart.values()) {
        Deque<Long> runs = new ArrayDeque<>();
        for (long at = month.lastRun; at >= 0; at = scratch.read(at, Long.BYTES).getLong()) {
          runs.push(at);
        }
        runs.forEach(at -> action.accept(readRun(at)));
        if (month.held != null) {
          action.accept(month.held);
        }
      }
    }

    private Rows readRun(long at) {
      int count = scratch.read(at, HEADER_BYTES).getInt(Long.BYTES);
      ByteBuffer bytes = scratch.read(at + HEADER_BYTES, count * bytesOfRow(width));
      Rows rows = new Rows(kind, symbol);
      double[] values = new double[width];
      while (bytes.hasRemaining()) {
        int minute = bytes.getInt();
        int line = bytes.getInt();
        for (int c = 0; c < width; c++) {
          values[c] = bytes.getDouble();
        }
        rows.add(minute, line, values);
      }
      return rows;
    }
  }

  private final ScratchFile scratch;
  private final List<Month> holding = new ArrayList<>();
  private int heldRows;
  private int months;

  RowSpool(Path folder) {
    scratch = new ScratchFile(folder);
  }

  Table newTable(DataKind kind, String symbol) {
    return new Table(kind, symbol);
  }

  ScratchFile scratch() {
    return scratch;
  }

  private Month newMonth() {
    if (++months > MOST_MONTHS) {
      throw ToolError.tooLarge("It has over 100,000 market-months. Split it by symbol or year.");
    }
    return new Month();
  }

  private void putAside() {
    for (Month month : holding) {
      Rows rows = requireNonNull(month.held);
      int width = rows.kind().columns().size();
      ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + rows.size() * bytesOfRow(width));
      bytes.putLong(month.lastRun).putInt(rows.size());
      for (int row = 0; row < rows.size(); row++) {
        bytes.putInt(rows.minute(row)).putInt(rows.line(row));
        for (int c = 0; c < width; c++) {
          bytes.putDouble(rows.value(row, c));
        }
      }
      month.lastRun = scratch.reserve(bytes.capacity());
      scratch.write(month.lastRun, bytes);
      month.held = null;
    }
    holding.clear();
    heldRows = 0;
  }

  private static int bytesOfRow(int width) {
    return 2 * Integer.BYTES + width * Double.BYTES;
  }

  @Override
  public void close() {
    scratch.close();
  }
}
