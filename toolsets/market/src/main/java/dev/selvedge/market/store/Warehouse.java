package dev.selvedge.market.store;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The stored market data: its revisions, and their columns as arrays. */
public final class Warehouse implements AutoCloseable {
  public static final Setting<Integer> MEMORY =
      new Setting<>(
          "market.column_cache_mb",
          Integer.class,
          640,
          "Megabytes of decoded market data that a process keeps in memory");
  public static final Setting<Integer> THREADS =
      new Setting<>(
          "market.threads",
          Integer.class,
          0,
          "Markets that a study works on at once; 0 is one for each core, up to 4");

  private final Path folder;
  private final Shelf shelf;
  private final int threads;
  private final Lazy<Parquet> parquet = new Lazy<>(Parquet::new);
  private final Recent<Revision> revisions = new Recent<>(8, _ -> 1);
  private final Recent<double[]> columns;

  public Warehouse(ToolsetContext context) {
    folder = context.folder();
    shelf = new Shelf(context);
    int wanted = context.setting(THREADS);
    threads = wanted > 0 ? wanted : Math.min(4, Runtime.getRuntime().availableProcessors());
    columns =
        new Recent<>(
            Math.clamp(
                    context.setting(MEMORY) * (1L << 20), 0, Runtime.getRuntime().maxMemory() / 3)
                / Double.BYTES,
            column -> column.length + 32);
  }

  public Path folder() {
    return folder;
  }

  public Shelf shelf() {
    return shelf;
  }

  public Parquet parquet() {
    return parquet.get();
  }

  public Optional<Revision> current() {
    return shelf.head().map(this::revision);
  }

  /** The named revision, or the current one. */
  public Revision revision(@Nullable String id) {
    if (id == null) {
      return current()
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
            .flatMap(it -> shelf.text(manifestOf(it)))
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

  /** Columns of one kind on a grid of minutes. The arrays are shared, so nobody may change them. */
  public List<double[]> read(
      List<Partition> partitions, List<Column> wanted, int origin, int length) {
    String source =
        Sha256.of(partitions.stream().map(Partition::hash).collect(Collectors.joining()))
            + " "
            + origin
            + " "
            + length
            + " ";
    Map<Column, double[]> found = new EnumMap<>(Column.class);
    for (Column column : wanted) {
      double[] kept = columns.get(source + column);
      if (kept != null) {
        found.put(column, kept);
      }
    }
    List<Column> missing = wanted.stream().filter(it -> !found.containsKey(it)).toList();
    if (!missing.isEmpty()) {
      double[][] grid = decode(partitions, missing, origin, length);
      for (int c = 0; c < grid.length; c++) {
        found.put(missing.get(c), grid[c]);
        columns.put(source + missing.get(c), grid[c]);
      }
    }
    return wanted.stream().map(it -> requireNonNull(found.get(it))).toList();
  }

  /** As {@link #read}, past the cache. */
  public double[][] decode(
      List<Partition> partitions, List<Column> wanted, int origin, int length) {
    List<Path> files =
        partitions.stream()
            .map(
                it ->
                    shelf
                        .find(it.file())
                        .orElseThrow(
                            () ->
                                new ToolError(
                                    ErrorCode.STORAGE,
                                    "The "
                                        + it.kind().label()
                                        + " of "
                                        + it.symbol()
                                        + " for "
                                        + it.month()
                                        + " are gone from "
                                        + it.file()
                                        + ". Restore that file from a backup.")))
            .toList();
    return parquet().read(files, wanted, origin, length);
  }

  /** Works on items in parallel, and returns the results in the items' order. */
  public <A, B> List<B> each(List<A> items, String stage, Progress progress, Function<A, B> work) {
    AtomicInteger done = new AtomicInteger();
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      List<Future<B>> futures =
          items.stream()
              .map(
                  item ->
                      pool.submit(
                          () -> {
                            progress.checkCancelled();
                            B result = work.apply(item);
                            progress.report(stage, done.incrementAndGet(), items.size());
                            return result;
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
        Thread.currentThread().interrupt();
        throw new ToolError(ErrorCode.CANCELLED, "The call was cancelled.", e);
      } finally {
        futures.forEach(future -> future.cancel(false));
      }
    }
  }

  @Override
  public void close() {
    parquet.ifMade(Parquet::close);
    shelf.close();
  }
}
