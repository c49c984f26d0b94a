package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.market.store.EpochMinutes;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads times. An {@link IllegalArgumentException} says what is wrong with a cell. */
final class TimeParser {
  private static final Pattern EPOCH = Pattern.compile("(\\d{9,19})(\\.\\d{1,9})?");
  private static final Pattern SPREADSHEET_DAYS = Pattern.compile("\\d{5}([.,]\\d{1,15})?");
  private static final int SPREADSHEET_1970 = 25_569;
  private static final Pattern WRITTEN =
      Pattern.compile(
          "(?i)(?<a>\\d{1,4}|[a-z]{3,9})(?<mark>[-/. ])(?<b>\\d\\d?|[a-z]{3,9}),?[-/."
              + " ](?<c>\\d{1,4})(?:,?["
              + " t]+(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?(?:\\h?(?<half>[ap])m)?"
              + " ?(?:z|utc|(?<offset>[+-]\\d\\d(?::?\\d\\d)?))?)?");

  private TimeParser() {}

  /** {@code dayFirst} settles a date such as 01/02/2026, and no other. */
  static long millis(String cell, boolean dayFirst) {
    long millis =
        cell.length() == 13 && NumberParser.plain(cell) >= 1e12
            ? (long) NumberParser.plain(cell)
            : spelled(cell, dayFirst);
    if (millis < EpochMinutes.FIRST * 60_000L || millis >= EpochMinutes.LAST * 60_000L) {
      throw NumberParser.bad(cell, "is not within the years 1971 to 2049");
    }
    return millis;
  }

  private static long spelled(String cell, boolean dayFirst) {
    Matcher epoch = EPOCH.matcher(cell);
    if (epoch.matches()) {
      // Its length tells seconds from milliseconds, microseconds and nanoseconds.
      return new BigDecimal(cell)
          .movePointLeft((epoch.group(1).length() - 9) / 3 * 3 - 3)
          .longValue();
    }
    if (SPREADSHEET_DAYS.matcher(cell).matches()) {
      return 1_000
          * Math.round((Double.parseDouble(cell.replace(',', '.')) - SPREADSHEET_1970) * 86_400);
    }
    Matcher parts =
        WRITTEN.matcher(cell.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)(?= |$)", "$1-$2-$3"));
    if (!parts.matches() || (parts.group("a").length() != 4 && parts.group("c").length() != 4)) {
      throw NumberParser.bad(
          cell,
          "is not a time: write epoch time with all its digits, or a date with its whole year as in"
              + " 2026-02-01 09:30");
    }
    try {
      return date(parts, dayFirst)
          .atTime(clock(parts))
          .toInstant(ZoneOffset.of(requireNonNullElse(parts.group("offset"), "Z")))
          .toEpochMilli();
    } catch (DateTimeException | NumberFormatException _) {
      throw NumberParser.bad(cell, "is not a real time");
    }
  }

  private static LocalDate date(Matcher parts, boolean dayFirst) {
    String a = parts.group("a");
    String b = parts.group("b");
    int c = Integer.parseInt(parts.group("c"));
    if (!isWord(a) && a.length() == 4) {
      return LocalDate.of(Integer.parseInt(a), month(b), c);
    }
    return !isWord(a) && (dayFirst || isWord(b) || parts.group("mark").equals("."))
        ? LocalDate.of(c, month(b), Integer.parseInt(a))
        : LocalDate.of(c, month(a), Integer.parseInt(b));
  }

  private static Month month(String text) {
    return isWord(text)
        ? Stream.of(Month.values())
            .filter(it -> it.name().startsWith(text.toUpperCase(Locale.ROOT)))
            .findFirst()
            .orElseThrow(() -> new DateTimeException(text))
        : Month.of(Integer.parseInt(text));
  }

  private static boolean isWord(String text) {
    return Character.isLetter(text.charAt(0));
  }

  private static LocalTime clock(Matcher parts) {
    int hour = whole(parts, "hour");
    String half = parts.group("half");
    return LocalTime.of(
        half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0),
        whole(parts, "minute"),
        whole(parts, "second"),
        Integer.parseInt(
            (requireNonNullElse(parts.group("fraction"), "") + "000000000").substring(0, 9)));
  }

  private static int whole(Matcher parts, String name) {
    return Integer.parseInt(requireNonNullElse(parts.group(name), "0"));
  }
}
