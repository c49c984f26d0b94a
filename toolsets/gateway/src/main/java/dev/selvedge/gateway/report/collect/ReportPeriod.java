package dev.selvedge.gateway.report.collect;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.gateway.report.ReportRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The time that a report covers. */
record ReportPeriod(Instant from, Instant to) {
  private static final Duration LONGEST_INCIDENT = Duration.ofDays(7);

  static ReportPeriod month(ReportRequest order, Instant now) {
    if (order.month() != null && order.period() != null) {
      throw ToolError.invalid("Give --month or --period, not both.");
    }
    YearMonth current = YearMonth.from(now.atZone(ZoneOffset.UTC));
    YearMonth month =
        order.month() != null
            ? parseMonth(order.month())
            : order.period() == ReportRequest.Period.MONTH_TO_DATE
                ? current
                : current.minusMonths(1);
    if (month.isAfter(current)) {
      throw ToolError.invalid(month + " has not begun.");
    }
    return new ReportPeriod(start(month), month.equals(current) ? now : start(month.plusMonths(1)));
  }

  /** A window that runs on past now ends now, since hours to come hold no outage. */
  static ReportPeriod between(String from, String to, Instant now) {
    ReportPeriod window = new ReportPeriod(parseTime(from), parseTime(to));
    if (!window.from.isBefore(window.to)
        || Duration.between(window.from, window.to).compareTo(LONGEST_INCIDENT) > 0) {
      throw ToolError.invalid(
          "An incident's window must end after it starts, and last at most 7 days.");
    }
    if (!window.from.isBefore(now)) {
      throw ToolError.invalid(
          "That window has not begun: it starts at "
              + window.from
              + ", and it is now "
              + now
              + ". A time without an offset is in UTC.");
    }
    return window.to.isAfter(now) ? new ReportPeriod(window.from, now) : window;
  }

  static ReportPeriod around(Alarm alarm, Instant now) {
    Instant end =
        Collections.min(
            List.of(
                requireNonNullElse(alarm.cleared(), alarm.closed() ? alarm.raised() : now),
                alarm.raised().plus(LONGEST_INCIDENT)));
    return new ReportPeriod(
        alarm.raised(), end.isAfter(alarm.raised()) ? end : alarm.raised().plusSeconds(60));
  }

  private static Instant start(YearMonth month) {
    return month.atDay(1).atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  private static YearMonth parseMonth(String text) {
    try {
      return YearMonth.parse(text.strip());
    } catch (DateTimeParseException _) {
      throw ToolError.invalid("Write the month as YYYY-MM, such as 2026-02.");
    }
  }

  private static Instant parseTime(String typed) {
    String text =
        typed
            .strip()
            .toUpperCase(Locale.ROOT)
            .replaceFirst(" ?UTC$", "")
            .replaceFirst("^(\\d{4}-\\d\\d-\\d\\d)$", "$1T00:00")
            .replace(' ', 'T');
    try {
      return text.matches(".*T.*[Z+-].*")
          ? OffsetDateTime.parse(text).toInstant()
          : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
    } catch (DateTimeParseException _) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(typed, 40)
              + "' is no ISO time. Write it like 2026-02-10T08:30, with an offset if it is not"
              + " UTC.");
    }
  }
}
