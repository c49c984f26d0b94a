package dev.selvedge.market.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Compression;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.store.Rows;
import dev.selvedge.market.store.Warehouse;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Opens one file, whichever way it is packed and saved. */
final class DataFile {
  private static final int PEEK = 8_192;

  private DataFile() {}

  static List<Rows> read(Path file, Hints hints, Findings findings, Warehouse warehouse)
      throws IOException {
    String name = String.valueOf(file.getFileName());
    if (name.matches("\\w+-(?!1m-)[0-9]+(s|m|h|d|w|mo)-.*")
        || file.toString().matches(".*(markPrice|indexPrice|premiumIndex)Klines.*")) {
      throw ToolError.invalid("Only 1m candles of traded prices are read.");
    }
    if (!matches(file, file.resolveSibling(name + ".CHECKSUM"))) {
      throw ToolError.invalid(
          "It does not match its checksum. Download both again, or remove the .CHECKSUM file if the"
              + " published sum is wrong.");
    }
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.endsWith(".zip")) {
      List<Rows> all = new ArrayList<>();
      try (ZipFile zip = new ZipFile(file.toFile())) {
        for (ZipEntry entry :
            zip.stream().filter(it -> it.getName().matches("(?i)(?!__MACOSX/).*\\.csv")).toList()) {
          all.addAll(
              readText(
                  zip.getInputStream(entry),
                  new TableReader(file, entry.getName().replaceAll(".*/", ""), hints, findings)));
        }
      }
      if (all.isEmpty()) {
        throw ToolError.invalid("It holds no CSV file.");
      }
      return all;
    }
    TableReader table = new TableReader(file, name, hints, findings);
    if (lower.endsWith(".parquet")) {
      AtomicInteger line = new AtomicInteger();
      warehouse.parquet().readAsText(file, cells -> table.accept(line.getAndIncrement(), cells));
      return table.finish();
    }
    return readText(Compression.open(file), table);
  }

  /** A file without a checksum passes. */
  static boolean matches(Path file, Path checksum) throws IOException {
    return !Files.exists(checksum)
        || Texts.read(checksum, PEEK).strip().toLowerCase(Locale.ROOT).startsWith(Sha256.of(file));
  }

  private static List<Rows> readText(InputStream raw, TableReader table) throws IOException {
    try (InputStream stream = new BufferedInputStream(raw)) {
      stream.mark(PEEK);
      byte[] start = stream.readNBytes(PEEK);
      stream.reset();
      String sample = Texts.decode(start);
      // Decimal commas can outnumber the separator, so any other that most lines have comes first.
      char separator =
          Stream.of(";", "\t", "|")
              .filter(
                  it ->
                      sample.lines().filter(line -> line.contains(it)).count() * 2
                          > sample.lines().filter(line -> !line.isBlank()).count())
              .findFirst()
              .orElse(",")
              .charAt(0);
      table.notation.separatedBy(separator);
      BufferedReader text =
          new BufferedReader(
              new InputStreamReader(stream, Texts.wideCharsetOf(start).orElse(UTF_8)));
      text.mark(1);
      if (text.read() != 0xFEFF) {
        text.reset();
      }
      try (CsvReader<CsvRecord> csv =
          CsvReader.builder().fieldSeparator(separator).ofCsvRecord(text)) {
        for (CsvRecord row : csv) {
          table.accept((int) row.getStartingLineNumber(), row.getFields());
        }
      } catch (UncheckedIOException | CsvParseException e) {
        throw new ToolError(
            ErrorCode.VALIDATION, "It is damaged, or is not CSV: " + e.getMessage(), e);
      }
      return table.finish();
    }
  }
}
