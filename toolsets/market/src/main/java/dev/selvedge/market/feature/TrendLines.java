package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The trend lines of one market, as each bar could have known them. It is written for falling
 * resistance; {@link Bars} turns the prices over for rising support.
 *
 * <p>Any swing high and a later, lower one propose a line. Its tolerance is fixed at the second, so
 * nothing that happens later can bring a line back. It stands once a third swing has touched it and
 * is confirmed, and until a bar closes above it or it grows too old. Of the lines that stand, the
 * one with most touches is shown, and of those the oldest.
 */
public final class TrendLines {
  /** For how many bars a break is remembered. */
  static final int BREAK_MEMORY = 48;

  private static final int LEAST_TOUCHES = 3;
  private static final double TOLERANCE_ATR = 0.25;

  /** A bar's end, and the price at which it touched. */
  public record Touch(int minute, double price) {}

  /** A line as it was known at one bar. */
  public final class Line {
    private final int first;
    private final double slope;
    private final double tolerance;
    private final List<Integer> touches;

    private Line(int first, double slope, double tolerance, List<Integer> touches) {
      this.first = first;
      this.slope = slope;
      this.tolerance = tolerance;
      this.touches = touches;
    }

    public double priceAt(int minute) {
      return detector.sign() * level((double) (minute - bars.end(first)) / detector.barMinutes);
    }

    public List<Touch> touches() {
      return touches.stream()
          .map(bar -> new Touch(bars.end(bar), detector.sign() * bars.high[bar]))
          .toList();
    }

    int touchCount() {
      return touches.size();
    }

    int start() {
      return bars.end(first);
    }

    /** The swings on the far side that lie level with the farthest price since the line began. */
    int oppositeTouches(int minute) {
      int now = bars.completedAt(minute);
      double floor = floor(now);
      return (int)
          IntStream.rangeClosed(first, now - Bars.SWING)
              .filter(bar -> bars.low[bar] <= floor + tolerance && bars.isSwingLow(bar))
              .count();
    }

    /** How much is left of the height between the line and that farthest price. */
    double compression(int minute) {
      int now = bars.completedAt(minute);
      double floor = floor(now);
      return Math.clamp((level(now - first) - floor) / (level(0) - floor), 0, 1);
    }

    private double floor(int now) {
      double floor = bars.low[first];
      for (int bar = first; bar <= now; bar++) {
        floor = bars.low[bar] < floor ? bars.low[bar] : floor;
      }
      return floor;
    }

    private double level(double barsOn) {
      return bars.high[first] + slope * barsOn;
    }

    private boolean isPassedBy(double price, int bar) {
      return price > level(bar - first) + tolerance;
    }

    private Line touchedAt(int bar) {
      return new Line(
          first, slope, tolerance, Stream.concat(touches.stream(), Stream.of(bar)).toList());
    }
  }

  /** A shown line, and the end of the bar that closed beyond it. */
  public record Break(Line line, int minute) {}

  private final TrendLineDetector detector;
  private final Bars bars;
  private final @Nullable Line[] shown;
  private final @Nullable Break[] breaks;

  TrendLines(TrendLineDetector detector, Bars bars) {
    this.detector = detector;
    this.bars = bars;
    shown = new Line[bars.count];
    breaks = new Break[bars.count];
    int[] swings = IntStream.range(0, bars.count).filter(bars::isSwingHigh).toArray();
    for (int a = 0; a < swings.length; a++) {
      for (int b = a + 1; b < swings.length && swings[b] - swings[a] < detector.longestLine; b++) {
        if (bars.high[swings[b]] < bars.high[swings[a]] && !isNaN(bars.atr[swings[b]])) {
          follow(swings[a], swings[b]);
        }
      }
    }
    for (int bar = 1; bar < bars.count; bar++) {
      Line before = shown[bar - 1];
      Break last = breaks[bar - 1];
      if (before != null && before.isPassedBy(bars.close[bar], bar)) {
        breaks[bar] = new Break(before, bars.end(bar));
      } else if (last != null && bar - bars.completedAt(last.minute()) < BREAK_MEMORY) {
        breaks[bar] = last;
      }
    }
  }

  private void follow(int first, int second) {
    Line line =
        new Line(
            first,
            (bars.high[second] - bars.high[first]) / (second - first),
            TOLERANCE_ATR * bars.atr[second],
            List.of(first));
    for (int bar = first + 1; bar < Math.min(bars.count, first + detector.longestLine); bar++) {
      // Between the two that define it, not even a wick may cross it.
      if (line.isPassedBy(bar < second ? bars.high[bar] : bars.close[bar], bar)) {
        return;
      }
      int swing = bar - Bars.SWING;
      if (swing > first
          && Math.abs(bars.high[swing] - line.level(swing - first)) <= line.tolerance
          && bars.isSwingHigh(swing)) {
        line = line.touchedAt(swing);
      }
      Line rival = shown[bar];
      if (swing >= second
          && line.touchCount() >= (rival == null ? LEAST_TOUCHES : rival.touchCount() + 1)) {
        shown[bar] = line;
      }
    }
  }

  /** The mean true range of the last completed bars; NaN where no line could be told. */
  double atr(int minute) {
    int bar = bars.completedAt(minute);
    return bar >= 0 && bar < bars.count ? bars.atr[bar] : NaN;
  }

  public @Nullable Line standingAt(int minute) {
    return isNaN(atr(minute)) ? null : shown[bars.completedAt(minute)];
  }

  public @Nullable Break lastBreakAt(int minute) {
    return isNaN(atr(minute)) ? null : breaks[bars.completedAt(minute)];
  }

  /** The line that the last completed bar broke, if it broke one. */
  @Nullable Line justBrokenAt(int minute) {
    Break last = lastBreakAt(minute);
    return last != null && minute - last.minute() < detector.barMinutes ? last.line() : null;
  }

  /**
   * The line for a chart: one that has just broken, or else the standing or the last broken one.
   */
  public Optional<Line> drawnAt(int minute) {
    return Optional.ofNullable(justBrokenAt(minute))
        .or(() -> Optional.ofNullable(standingAt(minute)))
        .or(() -> Optional.ofNullable(lastBreakAt(minute)).map(Break::line));
  }
}
