package dev.selvedge.market.ingest;

import static java.lang.Double.NaN;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.OrderBookFormat;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Folds events, of which a minute may have thousands in any order, into one row a minute. Each row
 * starts as zeros. The days that were touched last are in memory, and the others on disk.
 */
final class MinuteAggregator {
  private static final int MOST_HELD_VALUES = 500_000;

  /** A single event makes a whole day of rows, so a small file could otherwise fill the disk. */
  private static final int MOST_DAYS = 10_000;

  private record Day(String symbol, int number) {}

  private final DataKind kind;
  private final ScratchFile scratch;
  private final int width;
  private final Map<Day, Long> places =
      new TreeMap<>(Comparator.comparing(Day::symbol).thenComparingInt(Day::number));
  private final LinkedHashMap<Day, double[]> held = new LinkedHashMap<>(16, 0.75f, true);
  private Day day = new Day("", -1);
  private double[] values = {};

  MinuteAggregator(DataKind kind, ScratchFile scratch) {
    this.kind = kind;
    this.scratch = scratch;
    // After its columns, a quote has the time and the id that tell which came last.
    width = kind.columns().size() + (kind == DataKind.QUOTES ? 2 : 0);
  }

  void add(String symbol, long millis, int column, double amount) {
    int row = row(symbol, millis);
    values[row + column] += amount;
  }

  /** Keeps the bands of the minute's last snapshot. */
  void band(String symbol, long millis, Column band, double usd) {
    int row = row(symbol, millis);
    double taken = 1 + millis % 60_000;
    if (taken > values[row]) {
      Arrays.fill(values, row, row + width, NaN);
      values[row] = taken;
    }
    if (taken == values[row]) {
      values[row + kind.columns().indexOf(band)] = usd;
    }
  }

  /**
   * Keeps the minute's last quote, and its widest spread.
   *
   * @param top the bid, the ask and their quantities
   */
  void quote(String symbol, long millis, double id, double... top) {
    int row = row(symbol, millis);
    int widest = row + top.length;
    values[widest] = Math.max(values[widest], OrderBookFormat.spreadBps(top[0], top[1]));
    double latest = values[widest + 1];
    double time = (double) millis;
    if (time > latest || (time == latest && !(id < values[widest + 2]))) {
      System.arraycopy(top, 0, values, row, top.length);
      values[widest + 1] = time;
      values[widest + 2] = id;
    }
  }

  /**
   * Hands each row on, labelled by the end of its minute. A file of trades or liquidations covers
   * whole days, so on those a minute without any is a true zero. A book that was not seen is
   * absent.
   */
  void drainTo(Function<String, RowSpool.Table> tables) {
    boolean countsZeros = kind == DataKind.TRADES || kind == DataKind.LIQUIDATIONS;
    for (Day each : List.copyOf(places.keySet())) {
      turnTo(each);
      for (int minute = 0; minute < EpochMinutes.DAY; minute++) {
        if (countsZeros || values[minute * width] > 0) {
          tables
              .apply(each.symbol())
              .add(
                  each.number() * EpochMinutes.DAY + minute + 1,
                  0,
                  Arrays.copyOfRange(values, minute * width, (minute + 1) * width));
        }
      }
    }
  }

  /** Where an event's row starts in {@link #values}, which this turns to its day. */
  private int row(String symbol, long millis) {
    int minute = (int) (millis / 60_000);
    if (minute / EpochMinutes.DAY != day.number() || !symbol.equals(day.symbol())) {
      turnTo(new Day(symbol, minute / EpochMinutes.DAY));
    }
    return minute % EpochMinutes.DAY * width;
  }

  private void turnTo(Day wanted) {
    day = wanted;
    values = held.computeIfAbsent(wanted, this::load);
    if (held.size() * values.length > MOST_HELD_VALUES) {
      Map.Entry<Day, double[]> oldest = requireNonNull(held.pollFirstEntry());
      ByteBuffer bytes = ByteBuffer.allocate(values.length * Double.BYTES);
      bytes.asDoubleBuffer().put(oldest.getValue());
      long known = requireNonNull(places.get(oldest.getKey()));
      long place = known < 0 ? scratch.reserve(bytes.capacity()) : known;
      places.put(oldest.getKey(), place);
      scratch.write(place, bytes);
    }
  }

  private double[] load(Day wanted) {
    double[] loaded = new double[EpochMinutes.DAY * width];
    Long place = places.putIfAbsent(wanted, -1L);
    if (place != null) {
      scratch.read(place, loaded.length * Double.BYTES).asDoubleBuffer().get(loaded);
    } else if (places.size() > MOST_DAYS) {
      throw ToolError.tooLarge("It has events on over 10,000 market-days. Split it by symbol.");
    }
    return loaded;
  }
}
