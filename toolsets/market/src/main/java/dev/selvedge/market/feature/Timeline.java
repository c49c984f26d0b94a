package dev.selvedge.market.feature;

import static java.util.Objects.requireNonNull;

import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The times of a frame's rows: every minute of a range, or the ends of a market's bars.
 *
 * <p>In a market that never closes, a span is measured by the clock, and is absent if no bar lies
 * at its other end. In one that closes it is trading time: whole days are trading days, and any
 * other span is a count of bars.
 */
public final class Timeline {
  /** Thrown by a formula that needs a span which the bars do not divide. */
  static final class TooCoarse extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooCoarse() {
      super(null, null, false, false);
    }
  }

  /** A longer pause is missing data, and no holiday. */
  private static final int LONGEST_CLOSURE = 11 * EpochMinutes.DAY;

  private final BarSize bars;
  private final int origin;
  private final int length;
  private final int @Nullable [] ends;
  private final Map<Integer, int[]> shifts = new HashMap<>();

  public Timeline(int origin, int length) {
    this.bars = BarSize.MINUTE;
    this.origin = origin;
    this.length = length;
    this.ends = null;
  }

  Timeline(BarSize bars, int[] ends) {
    this.bars = bars;
    this.ends = ends;
    origin = ends.length == 0 ? 0 : ends[0];
    length = ends.length;
  }

  public BarSize bars() {
    return bars;
  }

  public boolean isEveryMinute() {
    return ends == null;
  }

  public int length() {
    return length;
  }

  int[] ends() {
    return requireNonNull(ends);
  }

  public int minute(int row) {
    return ends == null || length == 0 ? origin + row : ends[row];
  }

  /** The row of a minute, or -1. */
  public int row(int minute) {
    if (ends != null) {
      return Math.max(-1, Arrays.binarySearch(ends, minute));
    }
    return minute >= origin && minute - origin < length ? minute - origin : -1;
  }

  /** The first row at or after a minute; the length if there is none. */
  public int rowFrom(int minute) {
    if (ends == null) {
      return Math.clamp((long) minute - origin, 0, length);
    }
    int found = Arrays.binarySearch(ends, minute);
    return found < 0 ? -found - 1 : found;
  }

  /** How many UTC days some rows lie in. */
  public int days(BitSet rows) {
    int days = 0;
    for (int row = rows.nextSetBit(0); row >= 0; days++) {
      row = rows.nextSetBit(rowFrom((minute(row) / EpochMinutes.DAY + 1) * EpochMinutes.DAY));
    }
    return days;
  }

  /** Whether no bar is missing between two rows. */
  public boolean isUnbroken(int first, int last) {
    if (!bars.closes()) {
      return minute(last) - minute(first) == (last - first) * bars.minutes();
    }
    for (int row = first; minute(last) - minute(row) > LONGEST_CLOSURE; row++) {
      if (minute(row + 1) - minute(row) > LONGEST_CLOSURE) {
        return false;
      }
    }
    return true;
  }

  /** For each row, the row that lies a span later, or earlier if it is negative; -1 for none. */
  public int[] shifted(int span) {
    if (!bars.divides(span)) {
      throw new TooCoarse();
    }
    int[] rows = shifts.get(span);
    if (rows == null) {
      rows = shift(span);
      shifts.put(span, rows);
    }
    return rows;
  }

  private int[] shift(int span) {
    IntStream rows = IntStream.range(0, length);
    if (!bars.closes()) {
      return rows.map(row -> row(minute(row) + span)).toArray();
    }
    if (span == 0 || span % EpochMinutes.DAY != 0 || bars.minutes() == EpochMinutes.DAY) {
      int steps = span / bars.minutes();
      return rows.map(
              row ->
                  row + steps >= 0
                          && row + steps < length
                          && isUnbroken(Math.min(row, row + steps), Math.max(row, row + steps))
                      ? row + steps
                      : -1)
          .toArray();
    }
    int day = Integer.signum(span) * EpochMinutes.DAY;
    if (span == day) {
      return rows.map(row -> sameTimeOnNextTradingDay(row, day)).toArray();
    }
    int[] next = shifted(day);
    return rows.map(
            row -> {
              int reached = row;
              for (int left = span / day; left > 0 && reached >= 0; left--) {
                reached = next[reached];
              }
              return reached;
            })
        .toArray();
  }

  /** The nearest bar within an hour, since summer time moves a session. */
  private int sameTimeOnNextTradingDay(int row, int day) {
    for (int away = day; Math.abs(away) <= LONGEST_CLOSURE; away += day) {
      int wanted = minute(row) + away;
      int after = rowFrom(wanted);
      int late = after < length ? minute(after) - wanted : Integer.MAX_VALUE;
      int early = after > 0 ? wanted - minute(after - 1) : Integer.MAX_VALUE;
      // Where the data ends, the wanted bar may be yet to come.
      if (after < length && Math.min(late, early) <= 60) {
        return late <= early ? after : after - 1;
      }
    }
    return -1;
  }
}
