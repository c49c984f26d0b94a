package dev.selvedge.market.store;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/**
 * Time as whole minutes since 1970, in UTC. A row is labelled by the minute at which it is known.
 */
public final class EpochMinutes {
  public static final int DAY = 1_440;
  public static final int WEEK = 7 * DAY;

  /** The years 1971 to 2049, which bound what is stored. */
  public static final int FIRST = firstOf(YearMonth.of(1971, 1));

  public static final int LAST = firstOf(YearMonth.of(2050, 1));

  private static final DateTimeFormatter TEXT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private EpochMinutes() {}

  public static int floor(Instant time) {
    return Math.clamp(Math.floorDiv(time.getEpochSecond(), 60), 0, 2 * LAST);
  }

  public static int ceiling(Instant time) {
    return floor(time.plusSeconds(60).minusNanos(1));
  }

  public static Instant instant(int minute) {
    return Instant.ofEpochSecond(minute * 60L);
  }

  public static String text(int minute) {
    return text(instant(minute));
  }

  public static String text(Instant time) {
    return TEXT.format(time);
  }

  public static String date(int day) {
    return LocalDate.ofEpochDay(day).toString();
  }

  public static YearMonth monthOf(int minute) {
    return YearMonth.from(LocalDate.ofEpochDay(minute / DAY));
  }

  public static int firstOf(YearMonth month) {
    return (int) month.atDay(1).toEpochDay() * DAY;
  }

  /** Reads a date, which is midnight UTC, or an RFC 3339 time with its offset. */
  public static Optional<Instant> parse(String text) {
    String time =
        text.strip()
            .replace(' ', 'T')
            .replace('/', '-')
            .replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
    try {
      return Optional.of(
              time.length() == 10
                  ? LocalDate.parse(time).atStartOfDay(ZoneOffset.UTC).toInstant()
                  : OffsetDateTime.parse(time).toInstant())
          .filter(it -> it.getEpochSecond() >= 0 && it.getEpochSecond() < 120L * LAST);
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  /** A bare date becomes the midnight at which that day ends; other text is left alone. */
  public static String endOfDay(String text) {
    return isDate(text) ? text(parse(text).orElseThrow().plusSeconds(60L * DAY)) : text;
  }

  public static boolean isDate(String text) {
    return text.strip().length() == 10 && parse(text).isPresent();
  }

  public static Instant require(String text, String name) {
    return parse(text)
        .orElseThrow(
            () ->
                ToolError.invalid(
                    "'"
                        + name
                        + "' must be a date, or a time with its offset such as"
                        + " 2026-02-01T09:30:00Z, not '"
                        + Texts.shorten(text, 40)
                        + "'."));
  }
}
