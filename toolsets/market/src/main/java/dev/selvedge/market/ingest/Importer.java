package dev.selvedge.market.ingest;

import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.outcome.Reference;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.Draft;
import dev.selvedge.market.store.Kind;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Rows;
import dev.selvedge.market.store.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports files as one new revision. */
public final class Importer {
  record Input(
      @Doc("Files or folders: Binance's zips, CSV or Parquet")
          @Positional("PATH")
          @LocalOnly
          @Range(min = 1)
          List<String> paths,
      @Doc(
              "The symbol of files that name none in a column; by default the start of the file's"
                  + " name")
          @Nullable String symbol,
      @Doc("The decimal mark, where no number shows it") Notation.@Nullable Decimals decimals,
      @Doc("How to read 01/02/2026, where no date shows it") Notation.@Nullable Dates dates) {}

  record Imported(
      @Doc("The symbols that were read") List<String> symbols,
      @Doc("Rows read; trades and liquidations count by the minute") long rows,
      @Doc("Names all the data as it now stands") String revision,
      @Doc("How many findings there were of each kind") Map<String, Long> findingCounts,
      @Doc("The first 25 of each kind") List<Findings.Finding> findings,
      @Doc("What to know before a study") List<String> notes) {
    static Imported of(List<String> symbols, long rows, Revision revision, Findings findings) {
      List<String> notes = new ArrayList<>();
      if (revision.symbols().stream().map(it -> it.startsWith(Demo.PREFIX)).distinct().count()
          > 1) {
        notes.add(
            "Synthetic and real markets now stand together, in cross-market ranks and in studies"
                + " that name no symbol. Take them out with `selvedge market remove"
                + " 'synthetic*'`.");
      }
      List<String> bare = symbols.stream().filter(it -> !revision.symbols().contains(it)).toList();
      if (!bare.isEmpty()) {
        notes.add("A study also needs the 1m candles of " + names(bare) + ".");
      }
      return new Imported(symbols, rows, revision.id(), findings.counts, findings.listed, notes);
    }

    private static String names(List<String> symbols) {
      return Texts.shorten(String.join(", ", symbols), 100);
    }

    View view() {
      View view =
          new View()
              .line(
                  "Read "
                      + Units.count(rows, "row")
                      + " of "
                      + Units.count(symbols.size(), "market")
                      + ": "
                      + names(symbols))
              .line(Tone.FAINT.of("Revision " + revision));
      findings.forEach(
          it ->
              view.line(
                  Tone.WARNING.of(it.file() + (it.line() == null ? "" : ":" + it.line()) + ": "),
                  Tone.PLAIN.of(it.message())));
      if (!findingCounts.isEmpty()) {
        view.line(
            "In all: "
                + String.join(
                    ", ",
                    findingCounts.entrySet().stream()
                        .map(it -> it.getValue() + " of kind " + it.getKey())
                        .toList()));
      }
      notes.forEach(it -> view.line(Tone.WARNING.of(it)));
      return view.hint("Next", "selvedge market ask \"price fell 2% in an hour\"");
    }
  }

  private record Parsed(Path path, List<Rows> tables, Findings findings) {}

  private static final int IDLE_MINUTES = 360;
  private static final long BATCH_BYTES = 24 << 20;

  private final Supplier<Warehouse> warehouse;
  private final Environment environment;

  public Importer(Supplier<Warehouse> warehouse, Environment environment) {
    this.warehouse = warehouse;
    this.environment = environment;
  }

  public Tool<?, ?> tool() {
    return Tool.named("import_market_data", Input.class, Imported.class)
        .description(
            "Imports Binance USDT-M public files and ordinary 1m OHLCV tables as one new revision,"
                + " and reports gaps, overlaps and bad rows.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command(
            "market import", "Import market data from files.", "market import ~/Downloads/binance")
        .view(Imported::view)
        .handler(
            (input, call) ->
                run(
                    input.paths().stream().flatMap(this::files).toList(),
                    new Hints(input.symbol(), input.decimals(), input.dates()),
                    new Findings(),
                    call.progress()));
  }

  private Stream<Path> files(String typed) {
    Path path = environment.resolve(typed);
    try (Stream<Path> walk = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return walk
          .filter(Files::isRegularFile)
          .filter(
              it ->
                  it.equals(path)
                      ? !it.toString().endsWith(".CHECKSUM")
                      : String.valueOf(it.getFileName())
                          .matches("(?i)[^.].*\\.(zip|parquet|[ct]sv(\\.gz|\\.xz)?)"))
          .toList()
          .stream();
    } catch (IOException e) {
      throw ToolError.io("read " + typed, e);
    } catch (UncheckedIOException e) {
      throw ToolError.io("read " + typed, requireNonNull(e.getCause()));
    }
  }

  Imported run(List<Path> given, Hints hints, Findings findings, Progress progress) {
    List<Path> files =
        given.stream()
            .distinct()
            .sorted(
                Comparator.<Path, String>comparing(it -> String.valueOf(it.getFileName()))
                    .thenComparing(Path::toString))
            .toList();
    Set<String> symbols = new TreeSet<>();
    Map<String, Path> candleFiles = new HashMap<>();
    long count = 0;
    try (Draft draft = new Draft(warehouse.get(), progress)) {
      for (int done = 0; done < files.size(); ) {
        progress.checkCancelled();
        progress.report("Importing", done, files.size());
        // Files are parsed side by side, and laid down in order.
        for (Parsed file : warehouse.get().each(batch(files, done), it -> read(it, hints))) {
          done++;
          findings.addAll(file.findings());
          for (Rows rows : file.tables()) {
            store(draft, rows, file.path(), findings);
            symbols.add(rows.symbol());
            count += rows.size();
            if (rows.kind() == Kind.KLINES) {
              candleFiles.put(rows.symbol() + " " + rows.minute(0), file.path());
            }
          }
        }
      }
      if (count == 0) {
        throw ToolError.invalid(
            "Nothing was imported. "
                + findings.listed.stream()
                    .filter(it -> it.kind() == Findings.Sort.SKIPPED_FILE)
                    .limit(5)
                    .map(it -> it.file() + ": " + it.message())
                    .reduce((a, b) -> a + " " + b)
                    .orElse("No zip, CSV or Parquet file was found there."));
      }
      Revision revision = draft.commit();
      symbols.forEach(it -> gapsBetweenFiles(revision, it, candleFiles, findings));
      new Reference(warehouse.get()).prepare(revision, progress);
      return Imported.of(List.copyOf(symbols), count, revision, findings);
    }
  }

  /** The next files, as many as memory easily holds. */
  private static List<Path> batch(List<Path> files, int start) {
    int end = start + 1;
    long bytes = files.get(start).toFile().length();
    while (end < files.size() && end - start < 16) {
      bytes += files.get(end).toFile().length();
      if (bytes > BATCH_BYTES) {
        break;
      }
      end++;
    }
    return files.subList(start, end);
  }

  private Parsed read(Path file, Hints hints) {
    Findings findings = new Findings();
    try {
      return new Parsed(file, DataFile.read(file, hints, findings, warehouse.get()), findings);
    } catch (IOException | ToolError | IllegalArgumentException e) {
      findings.add(
          Findings.Sort.SKIPPED_FILE,
          file,
          0,
          e instanceof ToolError error
              ? error.getMessage()
              : "It cannot be read: " + e.getMessage() + ".");
      return new Parsed(file, List.of(), findings);
    }
  }

  private static void store(Draft draft, Rows rows, Path file, Findings findings) {
    IntStream.Builder repeated = IntStream.builder();
    draft.add(
        rows,
        (row, differs) -> {
          if (differs) {
            findings.add(
                Findings.Sort.CONFLICT,
                file,
                rows.line(row),
                "Replaces a different row for the minute ending "
                    + Minutes.text(rows.minute(row))
                    + ".");
          } else {
            repeated.add(rows.line(row));
          }
        });
    int[] lines = repeated.build().toArray();
    if (lines.length > 0) {
      findings.add(
          Findings.Sort.OVERLAP,
          file,
          lines[0],
          Units.count(lines.length, "row") + " repeated what was already there.");
    }
    if (rows.kind() == Kind.KLINES || rows.kind() == Kind.METRICS) {
      inspect(rows, file, findings);
    }
  }

  /** Reports gaps, and the flat candles with which the archive goes on after a delisting. */
  private static void inspect(Rows rows, Path file, Findings findings) {
    boolean candles = rows.kind() == Kind.KLINES;
    int volume = Kind.KLINES.columns().indexOf(Column.VOLUME);
    long[] order = new long[rows.size()];
    Arrays.setAll(order, row -> ((long) rows.minute(row) << 32) | row);
    Arrays.sort(order);
    int idle = 0;
    for (int i = 0; i < order.length; i++) {
      int row = (int) order[i];
      int before = rows.minute((int) order[Math.max(0, i - 1)]);
      if (rows.minute(row) - before > (candles ? 1 : 5)) {
        findings.add(Findings.Sort.GAP, file, rows.line(row), gap(before, rows.minute(row)));
      }
      idle = candles && rows.value(row, volume) == 0 ? idle + 1 : 0;
      if (idle == IDLE_MINUTES) {
        findings.add(
            Findings.Sort.IDLE,
            file,
            rows.line((int) order[i + 1 - idle]),
            "Nothing trades for six hours or more from here, as after a delisting. Leave such"
                + " minutes out of a study with feature.trade_count_1h gt 0.");
      }
    }
  }

  private void gapsBetweenFiles(
      Revision revision, String symbol, Map<String, Path> starts, Findings findings) {
    int before = 0;
    for (Partition month : revision.partitions(symbol, Kind.KLINES)) {
      double[] close =
          month.rows() == month.last() - month.first() + 1
              ? new double[month.rows()]
              : warehouse
                  .get()
                  .read(
                      List.of(month),
                      Column.CLOSE,
                      month.first(),
                      new double[month.last() - month.first() + 1]);
      for (int i = 0; i < close.length; i++) {
        if (!isNaN(close[i])) {
          int minute = month.first() + i;
          Path file = before > 0 && minute - before > 1 ? starts.get(symbol + " " + minute) : null;
          if (file != null) {
            findings.add(Findings.Sort.GAP, file, 0, gap(before, minute));
          }
          before = minute;
        }
      }
    }
  }

  private static String gap(int before, int after) {
    return Units.count(after - before - 1, "minute")
        + " missing after "
        + Minutes.text(before)
        + ".";
  }
}
