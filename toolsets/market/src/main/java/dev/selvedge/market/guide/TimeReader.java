package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.text.Units;
import dev.selvedge.market.guide.Phrase.Span;
import dev.selvedge.market.guide.Phrase.Tense;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the spans and periods of a question. */
final class TimeReader {
  private final Words words;
  private final Revision revision;
  private final ZoneId zone;
  private final BarSize bars;

  TimeReader(Words words, Revision revision, ZoneId zone, BarSize bars) {
    this.words = words;
    this.revision = revision;
    this.zone = zone;
    this.bars = bars;
  }

  @Nullable Phrase period() {
    if (words.take("from|between|since")) {
      LocalDate first = date();
      LocalDate last =
          words.take("to|and|until")
              ? date()
              : EpochMinutes.instant(revision.last()).atZone(zone).toLocalDate();
      return first == null || last == null || last.isBefore(first)
          ? null
          : days(first, last.plusDays(1));
    }
    boolean named = words.take("in|during|over");
    words.take("the");
    if (words.take("last|past")) {
      int days = words.take("week") ? 7 : words.count();
      return days == 7 || (days > 0 && words.peek().equals("days")) ? recent(days) : null;
    }
    String word = words.peek();
    Month month =
        Stream.of(Month.values())
            .filter(it -> word.length() >= 3 && it.name().toLowerCase(Locale.ROOT).startsWith(word))
            .findFirst()
            .orElse(null);
    words.at += month == null ? 0 : 1;
    if (!named) {
      return null;
    }
    if (!words.peek().matches("(19[7-9]|20[0-4])\\d")) {
      return month == null ? null : onlyOne(month);
    }
    LocalDate first =
        LocalDate.of(Integer.parseInt(words.next()), requireNonNullElse(month, Month.JANUARY), 1);
    return days(first, first.plusMonths(month == null ? 12 : 1));
  }

  /** A month without its year, if the data has only one of that name. */
  private @Nullable Phrase onlyOne(Month month) {
    List<YearMonth> found =
        revision.partitions().stream()
            .filter(it -> it.kind() == DataKind.KLINES)
            .map(it -> EpochMinutes.monthOf(it.last() - 1))
            .filter(it -> it.getMonth() == month)
            .distinct()
            .toList();
    return found.size() == 1
        ? days(found.getFirst().atDay(1), found.getFirst().plusMonths(1).atDay(1))
        : null;
  }

  private Phrase recent(int days) {
    words.take("days");
    return new Phrase.Period(
        Math.max(0, revision.last() - days * EpochMinutes.DAY),
        revision.last(),
        "only the last " + Units.count(days, "day") + " of the data are studied");
  }

  private @Nullable LocalDate date() {
    return EpochMinutes.parse(words.next())
        .map(it -> LocalDate.ofInstant(it, ZoneOffset.UTC))
        .orElse(null);
  }

  /** A longer bar that ends at the first midnight belongs to the day before. */
  private Phrase days(LocalDate first, LocalDate after) {
    return new Phrase.Period(
        EpochMinutes.floor(first.atStartOfDay(zone).toInstant()) + (bars.minutes() > 1 ? 1 : 0),
        EpochMinutes.floor(after.atStartOfDay(zone).toInstant()),
        null);
  }

  @Nullable Span span() {
    boolean within = words.take("within");
    boolean opened = within || words.take("in|over|during");
    boolean ahead = !opened && words.take("after");
    words.take("the");
    ahead |= words.take("next|following");
    boolean past = words.take("last|past");
    int count = words.take("a|an") ? 1 : Math.max(1, words.count());
    int unit = unit();
    ahead |= words.take("later");
    return unit > 0 && (opened || ahead || past)
        ? new Span(count * unit, within, past ? Tense.PAST : ahead ? Tense.FUTURE : Tense.EITHER)
        : null;
  }

  int unit() {
    if (words.take("m|min|mins|minute|minutes")) {
      return 1;
    }
    if (words.take("h|hr|hrs|hour|hours")) {
      return 60;
    }
    if (words.take("d|day|days|trading day|trading days")) {
      return EpochMinutes.DAY;
    }
    if (words.take("week|weeks")) {
      return (bars.closes() ? 5 : 7) * EpochMinutes.DAY;
    }
    return words.take("bar|bars|candle|candles|period") ? bars.minutes() : 0;
  }
}
