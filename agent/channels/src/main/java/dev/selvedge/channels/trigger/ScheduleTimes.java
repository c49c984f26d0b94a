package dev.selvedge.channels.trigger;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** When a scheduled prompt runs. */
sealed interface ScheduleTimes {
  record Once(Instant at) implements ScheduleTimes {}

  record Every(Duration interval) implements ScheduleTimes {}

  record Cron(ExecutionTime times, ZoneId zone) implements ScheduleTimes {}

  Pattern SPAN =
      Pattern.compile("(every|in) (\\d{1,5})? ?(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)");

  static ScheduleTimes parse(String written, ZoneId zone, Instant now) {
    String text = written.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    Matcher span = SPAN.matcher(text);
    try {
      if (span.matches()) {
        Duration length =
            length(Long.parseLong(Objects.requireNonNullElse(span.group(2), "1")), span.group(3));
        if (length.isPositive()) {
          return span.group(1).equals("in") ? new Once(now.plus(length)) : new Every(length);
        }
      }
      if (text.matches("(at )?\\d{4}-\\d\\d-\\d\\d[ t].+")) {
        String stamp = text.replaceFirst("^at ", "").replace(' ', 't').toUpperCase(Locale.ROOT);
        return new Once(
            stamp.matches(".*(Z|[+-]\\d\\d:\\d\\d)")
                ? OffsetDateTime.parse(stamp).toInstant()
                : LocalDateTime.parse(stamp).atZone(zone).toInstant());
      }
      String fields =
          Map.of(
                  "hourly",
                  "0 * * * *",
                  "daily",
                  "0 0 * * *",
                  "weekly",
                  "0 0 * * 0",
                  "monthly",
                  "0 0 1 * *")
              .getOrDefault(text.replaceFirst("^@", ""), text);
      return new Cron(
          ExecutionTime.forCron(
              new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                  .parse(fields)),
          zone);
    } catch (RuntimeException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "'"
              + Texts.shorten(written, 60)
              + "' is not a time. Write `every 30m`, `in 2h`, `2027-01-31 09:00`, or five cron"
              + " fields such as `0 9 * * 1-5`.",
          e);
    }
  }

  private static Duration length(long count, String unit) {
    return switch (unit.charAt(0)) {
      case 'm' -> Duration.ofMinutes(count);
      case 'h' -> Duration.ofHours(count);
      case 'd' -> Duration.ofDays(count);
      default -> Duration.ofDays(7 * count);
    };
  }

  /** The first time after {@code now}. An interval keeps in step with {@code due}. */
  default Optional<Instant> next(Instant due, Instant now) {
    return switch (this) {
      case Once(Instant at) -> Optional.of(at).filter(now::isBefore);
      case Every(Duration interval) ->
          Optional.of(
              due.plus(interval.multipliedBy(Duration.between(due, now).dividedBy(interval) + 1)));
      case Cron(ExecutionTime times, ZoneId zone) ->
          times
              .nextExecution(now.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
              .map(ZonedDateTime::toInstant);
    };
  }
}
