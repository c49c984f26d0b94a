package dev.selvedge.market.store;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One month of one kind for one symbol, while rows are laid over it. */
final class MonthBuilder {

  private final MarketDataStore dataStore;
  private final DataKind kind;
  private final String symbol;
  private final YearMonth month;
  private final int origin;
  private final @Nullable Partition stored;
  private final double[][] grid;
  private final BitSet present = new BitSet();
  private TableInfo info;

  MonthBuilder(MarketDataStore dataStore, Rows rows, YearMonth month, @Nullable Partition old) {
    this.dataStore = dataStore;
    this.month = month;
    kind = rows.kind();
    symbol = rows.symbol();
    origin = EpochMinutes.firstOf(month);
    stored = old;
    info = old == null ? TableInfo.PLAIN : requireNonNullElse(old.info(), TableInfo.PLAIN);
    int length = month.lengthOfMonth() * EpochMinutes.DAY;
    if (old == null) {
      grid = new double[kind.columns().size()][length];
      Stream.of(grid).forEach(column -> Arrays.fill(column, NaN));
    } else {
      grid = dataStore.decode(old, kind.columns(), origin, length);
      // Every kind's first column is required.
      IntStream.range(0, length).filter(at -> !isNaN(grid[0][at])).forEach(present::set);
    }
  }

  int columns() {
    return grid.length;
  }

  void describe(TableInfo given) {
    info =
        given.origin() == null ? new TableInfo(given.column(), given.bars(), info.origin()) : given;
  }

  /** Counts a candle that meets one of this month's. */
  void compare(Rows rows, int row, int barMinutes, RevisionBuilder.Agreement found) {
    int at = rows.minute(row) - origin;
    if (present.get(at)) {
      boolean same =
          Stream.of(Column.OPEN, Column.CLOSE)
              .mapToInt(rows.kind().columns()::indexOf)
              .allMatch(c -> Math.abs(grid[c][at] / rows.value(row, c) - 1) < 1e-7);
      found.same += same ? 1 : 0;
      found.different += same ? 0 : 1;
    } else if (barMinutes > 1) {
      int near = present.nextSetBit(Math.max(0, at - barMinutes + 1));
      found.shifted += near >= 0 && near < at + barMinutes ? 1 : 0;
    }
  }

  void put(Rows rows, int row, RevisionBuilder.Overlaps overlaps) {
    int at = rows.minute(row) - origin;
    if (present.get(at)) {
      overlaps.found(
          row,
          IntStream.range(0, grid.length)
              .anyMatch(c -> Double.compare(grid[c][at], rows.value(row, c)) != 0));
    }
    for (int c = 0; c < grid.length; c++) {
      grid[c][at] = rows.value(row, c);
    }
    present.set(at);
  }

  Partition store(Path scratch) {
    int days = 0;
    for (int at = present.nextSetBit(0);
        at >= 0;
        at = present.nextSetBit(at + EpochMinutes.DAY - at % EpochMinutes.DAY)) {
      days++;
    }
    Partition made =
        new Partition(
            kind,
            symbol,
            month.toString(),
            hash(),
            present.cardinality(),
            origin + present.nextSetBit(0),
            origin + present.length() - 1,
            days,
            info.equals(TableInfo.PLAIN) ? null : info);
    if (!made.equals(stored)) {
      try {
        Path file = scratch.resolve(Sha256.of(made.key()));
        dataStore.parquet().write(file, kind, origin, present, grid);
        dataStore.fileStore().put(made.file(), Files.readAllBytes(file));
        Files.delete(file);
      } catch (IOException e) {
        throw ToolError.io("store market data", e);
      }
      for (int c = 0; c < grid.length; c++) {
        dataStore.copy(made, kind.columns().get(c), grid[c], origin);
      }
    }
    return made;
  }

  private String hash() {
    ByteBuffer bytes =
        ByteBuffer.allocate(present.cardinality() * (Integer.BYTES + grid.length * Long.BYTES));
    for (int at = present.nextSetBit(0); at >= 0; at = present.nextSetBit(at + 1)) {
      bytes.putInt(origin + at);
      for (double[] column : grid) {
        bytes.putLong(Double.doubleToLongBits(column[at]));
      }
    }
    MessageDigest digest = Sha256.digest();
    digest.update(kind.label().getBytes(UTF_8));
    return HexFormat.of().formatHex(digest.digest(bytes.array()));
  }
}
