package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Text in rows and columns, with whatever separator and encoding it was saved. */
public final class Csv {
  /** Takes a row, and says whether to go on. */
  @FunctionalInterface
  public interface Reader {
    boolean accept(long line, List<String> cells);
  }

  private static final int PEEK = 8_192;
  private static final int MOST_LINE = 1 << 20;

  private Csv() {}

  /** Closes the stream. {@code separator} is told before the first row. */
  public static void read(InputStream raw, Consumer<Character> separator, Reader reader)
      throws IOException {
    try (InputStream stream = new BufferedInputStream(raw)) {
      stream.mark(PEEK);
      byte[] start = stream.readNBytes(PEEK);
      stream.reset();
      char found = separatorOf(Texts.decode(start));
      separator.accept(found);
      BufferedReader text = Texts.reader(stream);
      long line = 0;
      try (CsvReader<CsvRecord> csv =
          CsvReader.builder().fieldSeparator(found).maxBufferSize(MOST_LINE).ofCsvRecord(text)) {
        for (CsvRecord row : csv) {
          line = row.getStartingLineNumber();
          if (!reader.accept(line, row.getFields())) {
            return;
          }
        }
      } catch (UncheckedIOException | CsvParseException e) {
        throw new ToolError(
            ErrorCode.VALIDATION,
            (line == 0 ? "It is not CSV" : "It is damaged after line " + line)
                + (e.getCause() instanceof IOException cause
                    ? ": " + requireNonNullElse(cause.getMessage(), "it ends early") + "."
                    : ": a row is over 1 MiB, or a quotation mark is never closed."),
            e);
      }
    }
  }

  /** Decimal commas can outnumber the separator, so any other that most lines have comes first. */
  private static char separatorOf(String sample) {
    long lines = sample.lines().filter(line -> !line.isBlank()).count();
    return Stream.of(";", "\t", "|")
        .filter(it -> sample.lines().filter(line -> line.contains(it)).count() * 2 > lines)
        .findFirst()
        .orElse(",")
        .charAt(0);
  }
}
