package dev.selvedge.market.ingest;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.store.Minutes;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads one cell. An {@link IllegalArgumentException} says what is wrong with it. */
final class Cells {
  private static final Pattern EPOCH = Pattern.compile("[0-9]{10,19}(\\.0+)?");
  private static final Pattern YEAR_FIRST =
      Pattern.compile(
          "(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)[ Tt]+(\\d\\d?):(\\d\\d)(?::(\\d\\d)(\\.\\d+)?)?"
              + " ?(?:[Zz]|UTC|([+-]\\d\\d(?::?\\d\\d)?))?");
  private static final Pattern GROUPED = Pattern.compile("-?\\d{1,3}(,\\d{3})+(\\.\\d+)?");

  private Cells() {}

  /** Seconds, milliseconds, microseconds or nanoseconds by their length, or year-first text. */
  static long millis(String cell) {
    long millis;
    if (cell.length() == 13 && plain(cell) >= 1e12) {
      millis = Long.parseLong(cell);
    } else if (EPOCH.matcher(cell).matches()) {
      int digits = cell.contains(".") ? cell.indexOf('.') : cell.length();
      millis =
          digits == 10
              ? Long.parseLong(cell, 0, 10, 10) * 1000
              : Long.parseLong(cell, 0, digits, 10)
                  / (digits >= 19 ? 1_000_000 : digits >= 16 ? 1_000 : 1);
    } else {
      millis = written(cell);
    }
    if (millis < Minutes.FIRST * 60_000L || millis >= Minutes.LAST * 60_000L) {
      throw bad(cell, "is not within the years 2009 to 2049");
    }
    return millis;
  }

  private static long written(String cell) {
    Matcher parts = YEAR_FIRST.matcher(cell);
    if (!parts.matches()) {
      throw bad(
          cell,
          "is not a time: use epoch time, or the year first as in 2026-02-01 09:30, since other"
              + " orders are ambiguous");
    }
    int[] n =
        IntStream.rangeClosed(1, 6)
            .map(i -> Integer.parseInt(requireNonNullElse(parts.group(i), "0")))
            .toArray();
    try {
      return LocalDateTime.of(n[0], n[1], n[2], n[3], n[4], n[5])
              .toInstant(ZoneOffset.of(requireNonNullElse(parts.group(8), "Z")))
              .toEpochMilli()
          + (long) (1000 * Double.parseDouble(requireNonNullElse(parts.group(7), "0")));
    } catch (DateTimeException _) {
      throw bad(cell, "is not a real time");
    }
  }

  /** NaN for an empty cell. A comma marks decimals unless commas also separate the cells. */
  static double number(String cell, boolean decimalComma) {
    double quick = plain(cell);
    if (!isNaN(quick)) {
      return quick;
    }
    if (cell.isEmpty() || cell.equalsIgnoreCase("nan") || cell.equalsIgnoreCase("null")) {
      return NaN;
    }
    String plain = cell;
    if (cell.indexOf(',') >= 0) {
      if (decimalComma && cell.lastIndexOf(',') > cell.lastIndexOf('.')) {
        plain = cell.replace(".", "").replace(',', '.');
      } else if (GROUPED.matcher(cell).matches()) {
        plain = cell.replace(",", "");
      }
    }
    try {
      double value = Double.parseDouble(plain);
      if (Double.isFinite(value) && !Character.isLetter(plain.charAt(plain.length() - 1))) {
        return value;
      }
    } catch (NumberFormatException _) {
      throw bad(cell, "is not a number");
    }
    throw bad(cell, "is not a number");
  }

  /**
   * The usual cell, or NaN for any other. Up to 15 digits and their power of ten are exact doubles,
   * so one division rounds as {@link Double#parseDouble} does.
   */
  private static double plain(String cell) {
    long digits = 0;
    long scale = 0;
    int count = 0;
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c >= '0' && c <= '9' && ++count <= 15) {
        digits = digits * 10 + (c - '0');
        scale *= 10;
      } else if (c == '.' && scale == 0) {
        scale = 1;
      } else {
        return NaN;
      }
    }
    return count == 0 ? NaN : (double) digits / Math.max(1, scale);
  }

  private static IllegalArgumentException bad(String cell, String why) {
    return new IllegalArgumentException("'" + Texts.shorten(cell, 40) + "' " + why);
  }
}
