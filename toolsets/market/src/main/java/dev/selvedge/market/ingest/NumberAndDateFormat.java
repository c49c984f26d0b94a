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

  private static final Pattern BARE_CLOCK =
      Pattern.compile("(?:\\d{8}|\\w+[-/.]\\w+[-/.]\\d+) (\\d{1,6})");

  /**
   * Of a clock without colons: 4 or 6 digits, or 0 while unknown. Spreadsheets drop its first
   * zeros.
   */
  private int clockDigits;

  private boolean doubtfulClock;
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
    String clock = clockDigits == 0 ? bareClock(time) : null;
    if (clock != null) {
      doubtfulClock = true;
      clockDigits = clock.length() > 4 ? 6 : clock.matches("0...|.*[1-9].?") ? 4 : 0;
    }
    for (int c = 0; decimals == null && c < cells.size(); c++) {
      learnNumber(cells.get(c).strip(), line);
    }
  }

  private static @Nullable String bareClock(String time) {
    if (time.indexOf(' ') < 0) {
      return null;
    }
    Matcher clock = BARE_CLOCK.matcher(time);
    return clock.matches() ? clock.group(1) : null;
  }

  /** Whether some line so far reads two ways. */
  boolean isInDoubt() {
    return (clockDigits == 0 && doubtfulClock)
        || (dates == null && doubtfulDate != null)
        || (decimals == null && doubtfulNumber != null);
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
    // With seconds, any clock after 01:00 would have had five digits.
    clockDigits = clockDigits == 0 && doubtfulClock ? 4 : clockDigits;
  }

  double number(String cell) {
    return NumberParser.number(cell, decimals == Decimals.COMMA);
  }

  long millis(String cell) {
    String clock = bareClock(cell);
    return TimeParser.millis(
        clock == null || clock.length() > clockDigits
            ? cell
            : cell.substring(0, cell.indexOf(' ') + 1)
                + ("0".repeat(clockDigits - clock.length()) + clock).replaceAll("(..)(?=.)", "$1:"),
        dates == Dates.DAY_FIRST);
  }
}
