package dev.selvedge.market.ingest;

import static java.lang.Double.isNaN;

import dev.selvedge.api.ToolError;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one table writes decimals and dates. A cell that reads only one way settles it for the
 * others, such as 1.200 and 01/02/2026.
 */
final class NumberAndDateFormat {
  enum Decimals {
    POINT,
    COMMA
  }

  enum Dates {
    DAY_FIRST,
    MONTH_FIRST
  }

  private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)[-/](\\d\\d?)[-/]\\d{4}\\b");

  private @Nullable Decimals decimals;
  private @Nullable Dates dates;
  private @Nullable String doubtfulNumber;
  private @Nullable String doubtfulDate;
  private char separator = ',';
  private boolean commasLikely;

  NumberAndDateFormat(@Nullable Decimals decimals, @Nullable Dates dates) {
    this.decimals = decimals;
    this.dates = dates;
  }

  /** Semicolons are what spreadsheets write where the comma is taken. */
  void separatedBy(char separator) {
    this.separator = separator;
    commasLikely |= separator == ';';
  }

  void learn(String time, List<String> cells, int line) {
    if (dates == null && time.length() >= 8 && (time.charAt(1) < '0' || time.charAt(2) < '0')) {
      learnDate(time, line);
    }
    for (int c = 0; decimals == null && c < cells.size(); c++) {
      learnNumber(cells.get(c).strip(), line);
    }
  }

  /** Whether some line so far reads two ways. */
  boolean isInDoubt() {
    return (dates == null && doubtfulDate != null) || (decimals == null && doubtfulNumber != null);
  }

  private void learnDate(String time, int line) {
    Matcher date = YEAR_LAST.matcher(time);
    if (date.lookingAt()) {
      int first = Integer.parseInt(date.group(1));
      int second = Integer.parseInt(date.group(2));
      if ((first > 12) != (second > 12)) {
        dates = first > 12 ? Dates.DAY_FIRST : Dates.MONTH_FIRST;
      } else if (first != second && doubtfulDate == null) {
        doubtfulDate = "'" + date.group() + "' on line " + line;
      }
    }
  }

  private void learnNumber(String cell, int line) {
    if (cell.indexOf('.') < 0 && cell.indexOf(',') < 0) {
      return;
    }
    boolean point = !isNaN(NumberParser.orNaN(cell, false));
    boolean comma = !isNaN(NumberParser.orNaN(cell, true));
    if (point != comma) {
      decimals = point ? Decimals.POINT : Decimals.COMMA;
    } else if (point) {
      doubtfulNumber = doubtfulNumber == null ? "'" + cell + "' on line " + line : doubtfulNumber;
      commasLikely |= separator != ',' && cell.contains(",");
    }
  }

  /** Ends the wait for a telling cell. */
  void settle() {
    if (dates == null && doubtfulDate != null) {
      throw ToolError.invalid(
          doubtfulDate + " can be read two ways. Give --dates day_first or month_first.");
    }
    if (decimals == null && doubtfulNumber != null && commasLikely) {
      throw ToolError.invalid(
          doubtfulNumber + " can be read two ways. Give --decimals point or comma.");
    }
    decimals = decimals == null ? Decimals.POINT : decimals;
  }

  double number(String cell) {
    return NumberParser.number(cell, decimals == Decimals.COMMA);
  }

  long millis(String cell) {
    return TimeParser.millis(cell, dates == Dates.DAY_FIRST);
  }
}
