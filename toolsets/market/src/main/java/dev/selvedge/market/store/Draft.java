package dev.selvedge.market.store;

import static java.lang.Double.isNaN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.file.ProcessLock;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.YearMonth;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The next revision. Nothing of it can be seen until {@link #commit} replaces one small file. */
public final class Draft implements AutoCloseable {
  /** Hears of a row whose minute was taken already. */
  @FunctionalInterface
  public interface Overlaps {
    void found(int row, boolean differs);
  }

  private final Warehouse warehouse;
  private final ProcessLock lock;
  private final Path scratch;
  private final Optional<Revision> base;
  private final Map<String, Partition> partitions = new ConcurrentHashMap<>();

  public Draft(Warehouse warehouse, Progress progress) {
    this.warehouse = warehouse;
    lock =
        ProcessLock.acquire(
            Folders.createPrivate(warehouse.folder()).resolve("import.lock"),
            "Waiting for another import",
            progress);
    try {
      scratch = warehouse.folder().resolve("scratch");
      Folders.delete(scratch);
      Folders.createPrivate(scratch);
      base = warehouse.current();
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
    base.ifPresent(
        it -> it.partitions().forEach(partition -> partitions.put(partition.key(), partition)));
  }

  /** Lays rows over what is stored; the later row wins. Different symbols may be added at once. */
  public void add(Rows rows, Overlaps overlaps) {
    Map<YearMonth, IntStream.Builder> months = new TreeMap<>();
    int day = -1;
    IntStream.Builder month = IntStream.builder();
    for (int row = 0; row < rows.size(); row++) {
      if (rows.minute(row) / Minutes.DAY != day) {
        day = rows.minute(row) / Minutes.DAY;
        month = months.computeIfAbsent(Minutes.monthOf(rows.minute(row)), _ -> IntStream.builder());
      }
      month.add(row);
    }
    months.forEach((each, members) -> merge(rows, each, members.build().toArray(), overlaps));
  }

  private void merge(Rows rows, YearMonth month, int[] members, Overlaps overlaps) {
    int origin = Minutes.firstOf(month);
    int length = month.lengthOfMonth() * Minutes.DAY;
    Partition old = partitions.get(Partition.key(rows.kind(), rows.symbol(), month.toString()));
    double[][] grid =
        warehouse.decode(
            old == null ? List.of() : List.of(old), rows.kind().columns(), origin, length);
    BitSet present = new BitSet(length);
    for (double[] column : grid) {
      for (int at = 0; old != null && at < length; at++) {
        if (!isNaN(column[at])) {
          present.set(at);
        }
      }
    }
    for (int row : members) {
      int at = rows.minute(row) - origin;
      boolean differs = false;
      for (int c = 0; c < grid.length; c++) {
        differs |= Double.compare(grid[c][at], rows.value(row, c)) != 0;
        grid[c][at] = rows.value(row, c);
      }
      if (present.get(at)) {
        overlaps.found(row, differs);
      }
      present.set(at);
    }
    Partition made =
        new Partition(
            rows.kind(),
            rows.symbol(),
            month.toString(),
            hash(rows.kind(), origin, present, grid),
            present.cardinality(),
            origin + present.nextSetBit(0),
            origin + present.length() - 1,
            (int) present.stream().map(at -> at / Minutes.DAY).distinct().count());
    if (!made.equals(old)) {
      try {
        Path file = scratch.resolve(Sha256.of(made.key()));
        warehouse.parquet().write(file, rows.kind(), origin, present, grid);
        warehouse.shelf().put(made.file(), Files.readAllBytes(file));
        Files.delete(file);
      } catch (IOException e) {
        throw ToolError.io("store market data", e);
      }
      partitions.put(made.key(), made);
    }
  }

  private static String hash(Kind kind, int origin, BitSet present, double[][] grid) {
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

  public Revision commit() {
    Revision revision = new Revision(partitions.values());
    warehouse
        .shelf()
        .put(
            Warehouse.manifestOf(revision.id()),
            Json.compact(new Revision.Manifest(Revision.FORMAT, revision.partitions()))
                .getBytes(UTF_8));
    warehouse.shelf().moveHead(base.map(Revision::id), revision.id());
    return revision;
  }

  @Override
  public void close() {
    lock.close();
  }
}
