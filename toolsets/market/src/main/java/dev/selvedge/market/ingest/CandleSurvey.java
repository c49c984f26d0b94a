package dev.selvedge.market.ingest;

import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.EpochMinutes;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, from the times of one table's candles, how long they are and whether their market closes.
 */
final class CandleSurvey {
  /** Fewer steps than this may all be gaps. */
  private static final int ENOUGH_STEPS = 10;

  private static final int NIGHT = 6 * 60;
  private static final int LATE = 10 * 60;
  private static final int TOKYO_MIDNIGHT = 15 * 60;

  private final NavigableMap<Integer, Integer> steps = new TreeMap<>();
  private final Map<Integer, Integer> reopenings = new HashMap<>();
  private final double[] closes = new double[31 * EpochMinutes.DAY];
  private final BitSet present = new BitSet();
  private final BitSet days = new BitSet();
  private int origin;
  private int before;
  private int count;
  private int contradicted;
  private boolean tradesOnSaturday;

  /** Of the candles that start late in a UTC day: those on Sundays, less those on Fridays. */
  private int lateSundays;

  CandleSurvey(RowSpool.Table table) {
    int column = Math.max(0, table.kind.columns().indexOf(Column.CLOSE));
    table.forEach(
        rows -> {
          int start = EpochMinutes.firstOf(EpochMinutes.monthOf(rows.minute(0)));
          if (start != origin) {
            endMonth();
            origin = start;
          }
          for (int row = 0; row < rows.size(); row++) {
            int at = rows.minute(row) - origin;
            contradicted += present.get(at) && closes[at] != rows.value(row, column) ? 1 : 0;
            closes[at] = rows.value(row, column);
            present.set(at);
          }
        });
    endMonth();
    if (contradicted >= 3 && 2 * contradicted > count) {
      throw ToolError.invalid(
          "Most of its times have several different candles, as if of several instruments. Add a"
              + " symbol column, or name it with --columns symbol=HEADING.");
    }
  }

  private void endMonth() {
    for (int at = present.nextSetBit(0); at >= 0; at = present.nextSetBit(at + 1)) {
      int start = origin + at - 1;
      if (count++ > 0) {
        // Summer time makes a day an hour longer or shorter.
        steps.merge(
            Math.abs(start - before - EpochMinutes.DAY) == 60 ? EpochMinutes.DAY : start - before,
            1,
            Integer::sum);
        if (start - before >= NIGHT) {
          reopenings.merge(start % EpochMinutes.DAY, 1, Integer::sum);
        }
      }
      before = start;
      int day = start / EpochMinutes.DAY;
      days.set(day);
      if (start % EpochMinutes.DAY >= LATE) {
        lateSundays += isSaturday(day - 1) ? 1 : isSaturday(day + 1) ? -1 : 0;
      }
      // New York's Friday evening is Saturday in UTC.
      tradesOnSaturday |=
          isSaturday(day)
              && (start % EpochMinutes.DAY == 0
                  ? steps.containsKey(EpochMinutes.DAY)
                  : start % EpochMinutes.DAY >= 3 * 60);
    }
    present.clear();
  }

  private static boolean isSaturday(int day) {
    return day % 7 == 2;
  }

  /** {@code stored} is the market's size so far, which a few candles cannot contradict. */
  BarSize bars(TableOrigin source, @Nullable BarSize stored) {
    int minutes = minutes(source, stored);
    if (minutes > EpochMinutes.DAY) {
      throw ToolError.invalid(
          "Its candles lie "
              + BarSize.label(minutes)
              + " apart. Bars of 1m to 1d are read; if these are such bars with gaps, say so with"
              + " --bar.");
    }
    int tooShort = steps.headMap(minutes).values().stream().reduce(0, Integer::sum);
    if (2 * tooShort > count) {
      throw ToolError.invalid(
          "Its candles lie closer than " + BarSize.label(minutes) + ". Check --bar.");
    }
    ImportOptions.Hours hours = source.hints().hours();
    return new BarSize(
        minutes,
        hours != null
            ? hours == ImportOptions.Hours.SESSIONS
            : restsOnSaturdays() || (minutes < NIGHT && restsAtNight()));
  }

  /**
   * Takes a row, which was labelled as a minute's, to the end of its bar. Programs time a trading
   * day by its date, its local midnight or its open, so that one ends with its date in UTC.
   */
  IntUnaryOperator ends(BarSize bars) {
    if (bars.minutes() < EpochMinutes.DAY || !bars.closes()) {
      return minute -> minute + bars.minutes() - 1;
    }
    int eve = lateSundays > 0 ? LATE : lateSundays < 0 ? EpochMinutes.DAY : TOKYO_MIDNIGHT;
    return minute ->
        ((minute - 1 + EpochMinutes.DAY - eve) / EpochMinutes.DAY + 1) * EpochMinutes.DAY;
  }

  private int minutes(TableOrigin source, @Nullable BarSize stored) {
    if (source.hints().barMinutes() > 0) {
      return source.hints().barMinutes();
    }
    int named = FileName.of(source.name()).barMinutes();
    int expected = named > 0 ? named : stored == null ? 0 : stored.minutes();
    // A stray row, such as the live quote that ends an export, sets no size.
    int usual =
        steps.entrySet().stream()
            .filter(it -> 10L * it.getValue() >= count)
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(steps.isEmpty() ? 1 : steps.firstKey());
    if (expected > 0
        && (steps.isEmpty()
            || (usual % expected == 0
                && (steps.containsKey(expected)
                    || (count <= ENOUGH_STEPS && steps.size() + 2 > count))))) {
      return expected;
    }
    return count <= 2 && usual % 60 != 0 ? 1 : usual;
  }

  private boolean restsOnSaturdays() {
    int first = days.nextSetBit(0);
    return !tradesOnSaturday
        && 2 * days.cardinality() > days.length() - first
        && IntStream.range(first + 1, days.length() - 1).anyMatch(CandleSurvey::isSaturday);
  }

  /** Nearly every day starts after a pause, and mostly at one time. */
  private boolean restsAtNight() {
    int pauses = reopenings.values().stream().reduce(0, Integer::sum);
    return pauses >= 2
        && count > 5 * pauses + 5
        && 10 * pauses >= 9 * (days.cardinality() - 1)
        && 2 * Collections.max(reopenings.values()) > pauses;
  }
}
