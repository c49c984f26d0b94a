package dev.selvedge.market.feature;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What each detector's line looks like at a minute, and how the last one broke. */
final class TrendFeatures {
  /** Reads a line, or a break, at a minute. */
  @FunctionalInterface
  private interface Reading<T> {
    double of(T subject, int minute);
  }

  private final FeatureGroup family;
  private final TrendLineDetector detector;
  private final String name;

  private TrendFeatures(FeatureGroup family, TrendLineDetector detector) {
    this.family = family;
    this.detector = detector;
    name = detector.label() + "_";
  }

  static void declare(List<Feature> all) {
    for (TrendLineDetector detector : TrendLineDetector.values()) {
      TrendFeatures features = new TrendFeatures(new FeatureGroup(all, DataKind.KLINES), detector);
      features.declareStanding();
      features.declareBroken();
    }
  }

  private void declareStanding() {
    boolean falls = detector.sign() > 0;
    family.add(
        name + "active",
        Unit.FLAG,
        "1 while a %s of %dh bars stands: within %d days, three touches and no close %s it"
            .formatted(
                falls ? "falling line over the swing highs" : "rising line under the swing lows",
                detector.barMinutes / 60,
                detector.longestLine * detector.barMinutes / EpochMinutes.DAY,
                falls ? "above" : "below"),
        f -> flag(f, (lines, t) -> lines.standingAt(t) == null ? 0 : 1));
    family.add(
        name + "touches",
        Unit.COUNT,
        "Swings on the standing line",
        f -> standing(f, (line, _) -> line.touchCount()));
    family.add(
        name + (falls ? "support" : "resistance"),
        Unit.COUNT,
        falls
            ? "Swing lows level with the lowest low since the standing line began"
            : "Swing highs level with the highest high since the standing line began",
        f -> eachBar(f, TrendLines.Line::oppositeTouches));
    family.add(
        name + "span_days",
        Unit.DAYS,
        "Time since the standing line's first touch",
        f -> standing(f, (line, t) -> (double) (t - line.start()) / EpochMinutes.DAY));
    family.add(
        name + "compression",
        Unit.SHARE,
        "What is left of the height between the standing line and the "
            + (falls ? "lowest low" : "highest high")
            + " since it began",
        f -> eachBar(f, TrendLines.Line::compression));
    family.add(
        name + "dist_atr",
        Unit.ATR,
        "Close minus the standing line",
        f -> inAtr(f, standing(f, TrendLines.Line::priceAt)));
  }

  private void declareBroken() {
    family.add(
        name + "broken",
        Unit.FLAG,
        "1 from the close that breaks the standing line, for one bar",
        f -> flag(f, (lines, t) -> lines.justBrokenAt(t) == null ? 0 : 1));
    family.add(
        name + "hours_since_break",
        Unit.HOURS,
        "Time since the standing line last broke; absent after "
            + TrendLines.BREAK_MEMORY * detector.barMinutes / EpochMinutes.DAY
            + " days",
        f -> broken(f, (last, t) -> (t - last.minute()) / 60.0));
    family.add(
        name + "broken_touches",
        Unit.COUNT,
        "Swings on the line that broke last",
        f -> broken(f, (last, _) -> last.line().touchCount()));
    family.add(
        name + "broken_dist_atr",
        Unit.ATR,
        "Close minus the line that broke last",
        f -> inAtr(f, broken(f, (last, t) -> last.line().priceAt(t))));
  }

  private TrendLines lines(FeatureFrame frame) {
    if (!frame.timeline().bars().divides(detector.barMinutes)) {
      throw new Timeline.TooCoarse();
    }
    return frame.trendLines(detector);
  }

  private Series flag(FeatureFrame frame, Reading<TrendLines> reading) {
    TrendLines lines = lines(frame);
    return frame.close().byMinute(t -> isNaN(lines.atr(t)) ? NaN : reading.of(lines, t));
  }

  private Series standing(FeatureFrame frame, Reading<TrendLines.Line> reading) {
    return wherePresent(frame, lines(frame)::standingAt, reading);
  }

  /** For a reading that walks the line's bars, and changes only with them. */
  private Series eachBar(FeatureFrame frame, Reading<TrendLines.Line> reading) {
    int size = detector.barMinutes;
    return standing(frame, (line, t) -> t % size == 0 ? reading.of(line, t) : NaN).completed(size);
  }

  private Series broken(FeatureFrame frame, Reading<TrendLines.Break> reading) {
    return wherePresent(frame, lines(frame)::lastBreakAt, reading);
  }

  private static <T> Series wherePresent(
      FeatureFrame frame, IntFunction<@Nullable T> subjects, Reading<T> reading) {
    return frame
        .close()
        .byMinute(
            t -> {
              T subject = subjects.apply(t);
              return subject == null ? NaN : reading.of(subject, t);
            });
  }

  private Series inAtr(FeatureFrame frame, Series price) {
    return frame.close().minus(price).over(price.byMinute(frame.trendLines(detector)::atr));
  }
}
