package dev.selvedge.formats.time;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads when something ends, written as a length of time or as a date. */
public final class ExpiryParser {
  private static final Pattern LENGTH =
      Pattern.compile(
          "(\\d{1,5}) *(s|sec|second|min|minute|h|hour|d|day|w|week|mo|month|y|year)s?");

  private ExpiryParser() {}

  public static Instant parse(String typed, Instant now) {
    Matcher length = LENGTH.matcher(typed.strip().toLowerCase(Locale.ROOT));
    Instant end;
    try {
      end =
          length.matches()
              ? now.plus(unit(length.group(2)).multipliedBy(Long.parseLong(length.group(1))))
              : Json.bind(Json.tree(typed), Instant.class);
    } catch (ToolError _) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(typed, 40)
              + "' is no expiry. Write a length such as 30min, 12h, 90d, 6mo or 1y, or a date such"
              + " as 2027-01-31.");
    }
    if (!end.isAfter(now) || end.isAfter(now.plus(Duration.ofDays(36_600)))) {
      throw ToolError.invalid("The expiry must lie in the future, and within a hundred years.");
    }
    return end;
  }

  private static Duration unit(String name) {
    return switch (name.charAt(0)) {
      case 's' -> Duration.ofSeconds(1);
      case 'h' -> Duration.ofHours(1);
      case 'd' -> Duration.ofDays(1);
      case 'w' -> Duration.ofDays(7);
      case 'y' -> Duration.ofDays(365);
      default -> name.startsWith("mi") ? Duration.ofMinutes(1) : Duration.ofDays(30);
    };
  }
}
