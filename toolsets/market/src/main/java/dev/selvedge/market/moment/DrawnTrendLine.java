package dev.selvedge.market.moment;

import static java.lang.Double.isNaN;

import dev.selvedge.api.Doc;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.TrendLineDetector;
import dev.selvedge.market.feature.TrendLines;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one detector had drawn by a minute. */
public record DrawnTrendLine(
    TrendLineDetector family,
    String at,
    @Doc("The detector's features that are present") Map<String, Double> features,
    @Doc("The line that stands, if one does") @Nullable Line standing,
    @Doc("The line that broke last, if one did lately") @Nullable Line broken) {
  /** A place on a chart. */
  public record Point(String time, double price) {}

  /** It runs from its first touch to {@code end}, which is the minute asked about or its break. */
  public record Line(@Doc("Each at the end of its bar") List<Point> touches, Point end) {
    static Line of(TrendLines.Line line, int end) {
      return new Line(
          line.touches().stream()
              .map(it -> new Point(EpochMinutes.text(it.minute()), it.price()))
              .toList(),
          new Point(EpochMinutes.text(end), line.priceAt(end)));
    }
  }

  static DrawnTrendLine of(FeatureFrame frame, TrendLineDetector detector, int minute) {
    Map<String, Double> features = new TreeMap<>();
    for (Feature feature : FeatureRegistry.all()) {
      if (TrendLineDetector.of(feature).equals(Optional.of(detector))
          && !isNaN(frame.feature(feature).at(minute))) {
        features.put(feature.id(), frame.feature(feature).at(minute));
      }
    }
    TrendLines.Line standing = frame.trendLines(detector).standingAt(minute);
    TrendLines.Break last = frame.trendLines(detector).lastBreakAt(minute);
    return new DrawnTrendLine(
        detector,
        EpochMinutes.text(minute),
        features,
        standing == null ? null : Line.of(standing, minute),
        last == null ? null : Line.of(last.line(), last.minute()));
  }
}
