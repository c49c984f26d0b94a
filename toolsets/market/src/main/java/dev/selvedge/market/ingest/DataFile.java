package dev.selvedge.market.ingest;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Compression;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.store.MarketDataStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** One file that has been read, whichever way it was packed. A refused one has no tables. */
record DataFile(Path path, List<RowSpool.Table> tables, ImportNotices findings) {
  static DataFile read(
      Path path,
      ImportOptions hints,
      RowSpool spool,
      MarketDataStore dataStore,
      Progress progress) {
    ImportNotices findings = new ImportNotices();
    Function<String, TableReader> reader =
        name -> new TableReader(new TableOrigin(path, name, hints), spool, findings, progress);
    try {
      return new DataFile(path, tables(path, reader, dataStore), findings);
    } catch (IOException | ToolError | IllegalArgumentException e) {
      progress.checkCancelled();
      // Its one reason says more than a list of its rows.
      ImportNotices refusal = new ImportNotices();
      refusal.add(
          ImportNotices.Sort.SKIPPED_FILE,
          path,
          0,
          e instanceof ToolError error
              ? error.getMessage()
              : "It cannot be read: " + e.getMessage() + ".");
      return new DataFile(path, List.of(), refusal);
    }
  }

  /** A file without a checksum passes. */
  static boolean matches(Path file, Path checksum) throws IOException {
    return !Files.exists(checksum)
        || Texts.read(checksum, 8_192).strip().toLowerCase(Locale.ROOT).startsWith(Sha256.of(file));
  }

  private static List<RowSpool.Table> tables(
      Path file, Function<String, TableReader> reader, MarketDataStore dataStore)
      throws IOException {
    String name = String.valueOf(file.getFileName());
    if (name.contains("-funding_rate.json")) {
      throw ToolError.invalid(
          "Freqtrade's funding files do not say how long a rate lasts. Use `selvedge market fetch"
              + " --data funding`.");
    }
    if (!matches(file, file.resolveSibling(name + ".CHECKSUM"))) {
      throw ToolError.invalid(
          "It does not match its checksum. Download both again, or remove the .CHECKSUM file if the"
              + " published sum is wrong.");
    }
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.endsWith(".zip")) {
      return unzip(file, reader);
    }
    if (lower.matches(".*\\.jsonl?(\\.gz|\\.xz)?")) {
      return reader.apply(name).read(table -> JsonRows.read(Compression.open(file), table::accept));
    }
    if (lower.endsWith(".parquet")) {
      return reader
          .apply(name)
          .read(
              table -> {
                AtomicLong line = new AtomicLong();
                dataStore
                    .parquet()
                    .readAsText(file, cells -> table.accept(line.getAndIncrement(), cells));
              });
    }
    return reader.apply(name).read(table -> feed(Compression.open(file), table));
  }

  private static List<RowSpool.Table> unzip(Path file, Function<String, TableReader> reader)
      throws IOException {
    List<RowSpool.Table> all = new ArrayList<>();
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry :
          zip.stream().filter(it -> it.getName().matches("(?i)(?!__MACOSX/).*\\.csv")).toList()) {
        all.addAll(
            reader
                .apply(entry.getName().replaceAll(".*/", ""))
                .read(table -> feed(zip.getInputStream(entry), table)));
      }
    }
    if (all.isEmpty()) {
      throw ToolError.invalid("It holds no CSV file.");
    }
    return all;
  }

  private static void feed(InputStream text, TableReader table) throws IOException {
    Csv.read(text, table.notation::separatedBy, table::accept);
  }
}
