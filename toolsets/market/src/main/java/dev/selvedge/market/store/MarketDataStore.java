package dev.selvedge.market.store;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The stored market data: its revisions, and their columns as arrays. */
public final class MarketDataStore implements AutoCloseable {
  public static final Setting<Integer> CACHE =
      new Setting<>(
          "market.column_cache_mb",
          Integer.class,
          8_192,
          "Megabytes of quickly read copies of market columns that an import leaves on disk");
  public static final Setting<Integer> THREADS =
      new Setting<>(
          "market.threads",
          Integer.class,
          0,
          "Markets that a study works on at once; 0 is one for each core, up to 4");

  private final Path folder;
  private final MarketFileStore fileStore;
  private final int threads;
  private final Lazy<Parquet> parquet = new Lazy<>(Parquet::new);
  private final LruCache<Revision> revisions = new LruCache<>(8);
  private final IdleMemoryReleaser sweeper = new IdleMemoryReleaser();
  private final DerivedCache copies;
  private final long cacheBytes;

  public MarketDataStore(ToolsetContext context) {
    folder = context.folder();
    fileStore = new MarketFileStore(context);
    int wanted = context.setting(THREADS);
    threads = wanted > 0 ? wanted : Math.min(4, Runtime.getRuntime().availableProcessors());
    copies = new DerivedCache(folder.resolve("cache/columns-v1"));
    cacheBytes = context.setting(CACHE) * (1L << 20);
  }

  public int threads() {
    return threads;
  }

  public Path folder() {
    return folder;
  }

  public MarketFileStore fileStore() {
    return fileStore;
  }

  public Parquet parquet() {
    return parquet.get();
  }

  public Optional<Revision> current() {
    return fileStore.head().map(this::revision);
  }

  /** The named revision, or the current one. */
  public Revision revision(@Nullable String id) {
    if (id == null) {
      return current()
          .filter(it -> !it.partitions().isEmpty())
          .orElseThrow(
              () ->
                  ToolError.notFound(
                      "There is no market data yet. Run `selvedge market import PATH`, `selvedge"
                          + " market fetch SYMBOL` or `selvedge market demo`."));
    }
    Revision known = revisions.get(id);
    if (known != null) {
      return known;
    }
    String text =
        Optional.of(id)
            .filter(it -> it.matches("[0-9a-f]{64}"))
            .flatMap(it -> fileStore.text(manifestOf(it)))
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "No revision is named '"
                            + Texts.shorten(id, 70)
                            + "'. Pass the 64 digits of a result's dataset_revision."));
    Revision.Manifest manifest = Json.read(text, Revision.Manifest.class);
    Revision revision = new Revision(manifest.partitions());
    if (manifest.format() != Revision.FORMAT || !revision.id().equals(id)) {
      throw new ToolError(
          ErrorCode.STORAGE,
          "Revision "
              + id
              + " is damaged, or was written by a newer Selvedge. Upgrade, or restore it from a"
              + " backup.");
    }
    revisions.put(id, revision);
    return revision;
  }

  static String manifestOf(String id) {
    return "revisions/" + id + ".json";
  }

  /** Fills an array with one column from a minute on, with NaN where it is absent. */
  public double[] read(List<Partition> partitions, Column column, int origin, double[] values) {
    int length = values.length;
    int filled = 0;
    byte[] room = {};
    for (Partition month : partitions) {
      if (isSparse(month)) {
        int end = Math.clamp(month.last() + 1 - origin, filled, length);
        Arrays.fill(values, filled, end, NaN);
        filled = end;
        forEachRow(
            month,
            column,
            (minute, value) -> {
              if (minute >= origin && minute - origin < length) {
                values[minute - origin] = value;
              }
            });
        continue;
      }
      Arrays.fill(values, filled, Math.clamp(month.first() - origin, filled, length), NaN);
      ByteBuffer packed =
          copies
              .find(copyOf(month, column), room)
              .orElseGet(() -> ByteBuffer.wrap(copyFromParquet(month, column)));
      room = packed.array();
      TickEncoding.unpack(
          room,
          packed.limit() - (isIndexed(month, column) ? PackedExtremes.indexBytes(month) : 0),
          values,
          month.first() - origin);
      filled = Math.clamp(month.last() + 1 - origin, filled, length);
    }
    Arrays.fill(values, filled, length, NaN);
    return values;
  }

  /** The highs or the lows of one-minute candles, from one minute to another. */
  public PackedExtremes extremes(List<Partition> candles, Column column, int from, int to) {
    PackedExtremes extremes = new PackedExtremes(column == Column.HIGH, from, to);
    candles.forEach(
        month ->
            extremes.add(
                month,
                copies
                    .find(copyOf(month, column))
                    .orElseGet(() -> copyFromParquet(month, column))));
    return extremes;
  }

  /** The minutes at which candles end, in order. */
  public int[] barEnds(List<Partition> candles) {
    IntStream.Builder ends = IntStream.builder();
    candles.forEach(month -> forEachRow(month, Column.CLOSE, (minute, _) -> ends.add(minute)));
    return ends.build().toArray();
  }

  /** One column at some minutes, which are in order; NaN where it is absent. */
  public double[] readAt(
      List<Partition> partitions, Column column, int[] minutes, double[] values) {
    Arrays.fill(values, NaN);
    for (Partition month : partitions) {
      forEachRow(
          month,
          column,
          (minute, value) -> {
            int at = Arrays.binarySearch(minutes, minute);
            if (at >= 0) {
              values[at] = value;
            }
          });
    }
    return values;
  }

  private interface RowConsumer {
    void accept(int minute, double value);
  }

  private void forEachRow(Partition month, Column column, RowConsumer action) {
    if (isSparse(month)) {
      ByteBuffer rows =
          ByteBuffer.wrap(
              copies.find(copyOf(month, column)).orElseGet(() -> copyFromParquet(month, column)));
      for (int left = rows.getInt(); left > 0; left--) {
        action.accept(rows.getInt(), rows.getDouble());
      }
      return;
    }
    double[] values =
        read(List.of(month), column, month.first(), new double[month.last() - month.first() + 1]);
    for (int i = 0; i < values.length; i++) {
      if (!isNaN(values[i])) {
        action.accept(month.first() + i, values[i]);
      }
    }
  }

  /** The copy of such a month lists its rows, where that of another has a step for each minute. */
  private static boolean isSparse(Partition month) {
    return month.bars().minutes() > 1;
  }

  private static boolean isIndexed(Partition month, Column column) {
    return !isSparse(month) && (column == Column.HIGH || column == Column.LOW);
  }

  private static byte[] listRows(Partition month, double[] values, int origin) {
    int[] present =
        IntStream.rangeClosed(month.first(), month.last())
            .filter(minute -> !isNaN(values[minute - origin]))
            .toArray();
    ByteBuffer rows =
        ByteBuffer.allocate(Integer.BYTES + present.length * (Integer.BYTES + Double.BYTES))
            .putInt(present.length);
    IntStream.of(present).forEach(minute -> rows.putInt(minute).putDouble(values[minute - origin]));
    return rows.array();
  }

  /** Keeps the copy of a column that {@link #read} looks for. */
  byte[] copy(Partition month, Column column, double[] values, int origin) {
    byte[] packed =
        isSparse(month)
            ? listRows(month, values, origin)
            : TickEncoding.pack(values, month.first() - origin, month.last() + 1 - origin);
    if (isIndexed(month, column)) {
      packed = PackedExtremes.withIndex(month, packed, column == Column.HIGH);
    }
    copies.put(copyOf(month, column), packed);
    return packed;
  }

  private byte[] copyFromParquet(Partition month, Column column) {
    double[] values =
        decode(month, List.of(column), month.first(), month.last() - month.first() + 1)[0];
    return copy(month, column, values, month.first());
  }

  private static String copyOf(Partition month, Column column) {
    return month.hash()
        + "."
        + column.label()
        + (isSparse(month) ? ".rows" : isIndexed(month, column) ? ".indexed" : "");
  }

  void trimCopies() {
    copies.trim(cacheBytes);
  }

  /** Columns from the Parquet itself. */
  double[][] decode(Partition month, List<Column> wanted, int origin, int length) {
    Path file =
        fileStore
            .find(month.file())
            .orElseThrow(
                () ->
                    new ToolError(
                        ErrorCode.STORAGE,
                        "The %s of %s for %s are gone from %s. Restore that file from a backup."
                            .formatted(
                                month.kind().label(),
                                month.symbol(),
                                month.month(),
                                month.file())));
    return parquet().read(file, wanted, origin, length);
  }

  /** Works on items in parallel, and returns the results in the items' order. */
  public <A, B> List<B> each(List<A> items, String stage, Progress progress, Function<A, B> work) {
    AtomicInteger done = new AtomicInteger();
    return each(
        items,
        item -> {
          progress.checkCancelled();
          B result = work.apply(item);
          progress.report(stage, done.incrementAndGet(), items.size());
          return result;
        });
  }

  public <A, B> List<B> each(List<A> items, Function<A, B> work) {
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      List<Future<B>> futures =
          items.stream()
              .map(
                  item ->
                      pool.submit(
                          () -> {
                            sweeper.sweepIfGrown();
                            return work.apply(item);
                          }))
              .toList();
      try {
        List<B> results = new ArrayList<>();
        for (Future<B> future : futures) {
          results.add(future.get());
        }
        return results;
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
      } catch (InterruptedException e) {
        throw ToolError.interrupted(e);
      } finally {
        futures.forEach(future -> future.cancel(false));
      }
    }
  }

  @Override
  public void close() {
    parquet.ifMade(Parquet::close);
  }
}
