package dev.selvedge.market.report;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.moment.MomentTools;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyTextFormatter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The market's charts, as SVG that needs no style sheet and no script. */
final class Plots {
  private static final int WIDTH = 1_000;

  /** Room on the left for the labels of the scale. */
  private static final int LEFT = 84;

  private static final String MATCHED = "#4f74c9";
  private static final String REFERENCE = "#d9803a";

  private Plots() {}

  /**
   * The share of each bucket among the occurrences and among all minutes, with every edge named.
   */
  static Html histogram(ScanResult.Distribution spread) {
    int[] used =
        IntStream.range(0, ThresholdBuckets.BUCKETS)
            .filter(b -> spread.reference().get(b) > 0)
            .toArray();
    if (used.length == 0) {
      return Ui.empty("No minute has this outcome.");
    }
    List<List<Long>> sets = List.of(spread.matched(), spread.reference());
    List<Long> totals = sets.stream().map(it -> it.stream().reduce(0L, Long::sum)).toList();
    double top = 0;
    for (int s = 0; s < sets.size(); s++) {
      top = Math.max(top, (double) Collections.max(sets.get(s)) / Math.max(1, totals.get(s)));
    }
    top = Math.ceil(top * 10) / 10;
    Html plot = canvas(270, spread.metric() + " of the occurrences beside that of all minutes");
    for (int line = 0; line <= 2; line++) {
      plot.add(rule(240 - 100 * line, percent(top * line / 2)));
    }
    double step = (WIDTH - LEFT - 20.0) / (used[used.length - 1] - used[0] + 1);
    for (int b = used[0]; b <= used[used.length - 1] + 1; b++) {
      double x = LEFT + (b - used[0]) * step;
      plot.add(label(x, 260, "middle", edge(b - 1)));
      for (int s = 0; s < sets.size() && b <= used[used.length - 1]; s++) {
        double height = 200.0 * sets.get(s).get(b) / Math.max(1, totals.get(s)) / top;
        plot.add(
            box(
                    x + step * (0.1 + 0.4 * s),
                    240 - height,
                    step * 0.38,
                    height,
                    s == 0 ? MATCHED : REFERENCE)
                .add(
                    tag(
                        "title",
                        edge(b - 1)
                            + " to "
                            + edge(b)
                            + ": "
                            + Units.number(sets.get(s).get(b))
                            + " of "
                            + Units.number(totals.get(s)))));
      }
    }
    return plot.add(
        box(LEFT, 6, 12, 12, MATCHED),
            label(LEFT + 18, 17, "start", Units.count(totals.get(0), "occurrence")),
        box(LEFT + 200, 6, 12, 12, REFERENCE),
            label(LEFT + 218, 17, "start", "all " + Units.count(totals.get(1), "minute")));
  }

  static Html candles(MomentTools.Snapshot moment) {
    double top =
        moment.candles().stream().mapToDouble(MomentTools.Candle::high).max().orElseThrow();
    double bottom =
        moment.candles().stream().mapToDouble(MomentTools.Candle::low).min().orElseThrow();
    DoubleUnaryOperator y = scale(top, bottom, 260);
    Html plot = timeline(moment, top, bottom, 260, "Minute candles around the moment");
    for (MomentTools.Candle it : moment.candles()) {
      double x = x(moment, it.time());
      String colour = it.close() >= it.open() ? "#3d9970" : "#d9534f";
      double bodyTop = y.applyAsDouble(Math.max(it.open(), it.close()));
      plot.add(
          tag(
              "g",
              tag(
                  "title",
                  StudyTextFormatter.time(it.time()) + ": " + CanonicalJson.number(it.close())),
              box(
                  x - 0.4,
                  y.applyAsDouble(it.high()),
                  0.8,
                  y.applyAsDouble(it.low()) - y.applyAsDouble(it.high()),
                  colour),
              box(
                  x - 1.4,
                  bodyTop,
                  2.8,
                  0.6 + y.applyAsDouble(Math.min(it.open(), it.close())) - bodyTop,
                  colour)));
    }
    return plot;
  }

  /** One feature around a moment. The line breaks where it is absent. */
  static Html feature(MomentTools.Snapshot moment, String id) {
    DoubleSummaryStatistics range =
        moment.candles().stream()
            .flatMap(it -> Stream.ofNullable(it.features().get(id)))
            .mapToDouble(it -> it)
            .summaryStatistics();
    if (range.getCount() == 0) {
      return Ui.empty("Absent throughout.");
    }
    DoubleUnaryOperator y = scale(range.getMax(), range.getMin(), 80);
    StringBuilder path = new StringBuilder();
    Instant follows = Instant.MIN;
    for (MomentTools.Candle it : moment.candles()) {
      Double value = it.features().get(id);
      if (value != null) {
        Instant time = Instant.parse(it.time());
        path.append(time.equals(follows) ? 'L' : 'M')
            .append(pixel(x(moment, it.time())))
            .append(' ')
            .append(pixel(y.applyAsDouble(value)));
        follows = time.plusSeconds(60);
      }
    }
    return timeline(moment, range.getMax(), range.getMin(), 80, id + " around the moment")
        .add(
            tag("path")
                .with("d", path.toString())
                .with("fill", "none")
                .with("stroke", MATCHED)
                .with("stroke-width", 1.5));
  }

  /** Short enough for the room beside a chart. */
  private static String brief(double value) {
    return Math.abs(value) >= 1e6
        ? StudyTextFormatter.number(value / 1e6) + "M"
        : StudyTextFormatter.number(value);
  }

  private static Html timeline(
      MomentTools.Snapshot moment, double top, double bottom, int height, String title) {
    Html plot =
        canvas(height + 36, title)
            .add(
                rule(10, brief(top)),
                rule(10 + height / 2.0, brief((top + bottom) / 2)),
                rule(10 + height, brief(bottom)),
                box(x(moment, moment.at()) - 0.5, 0, 1, height + 16, "gray"));
    for (int minutes = -MomentTools.CHARTED; minutes <= MomentTools.CHARTED; minutes += 30) {
      String time = Instant.parse(moment.at()).plusSeconds(60L * minutes).toString();
      plot.add(label(x(moment, time), height + 32, "middle", time.substring(11, 16)));
    }
    return plot;
  }

  private static DoubleUnaryOperator scale(double top, double bottom, int height) {
    return value -> 10 + height * (top == bottom ? 0.5 : (top - value) / (top - bottom));
  }

  private static double x(MomentTools.Snapshot moment, String time) {
    long minutes = Duration.between(Instant.parse(moment.at()), Instant.parse(time)).toMinutes();
    return LEFT
        + 4
        + (minutes + MomentTools.CHARTED) * (WIDTH - LEFT - 24.0) / (2 * MomentTools.CHARTED);
  }

  private static String edge(int index) {
    return index < 0 || index >= ThresholdBuckets.EDGES.size()
        ? ""
        : percent(ThresholdBuckets.EDGES.get(index));
  }

  private static String percent(double fraction) {
    return StudyTextFormatter.number(100 * fraction) + "%";
  }

  private static Html canvas(int height, String title) {
    return tag("svg")
        .with("viewBox", "0 0 " + WIDTH + " " + height)
        .with("role", "img")
        .with("aria-label", title);
  }

  private static Html rule(double y, String text) {
    return Html.group(
        box(LEFT, y, WIDTH - LEFT - 20, 0.5, "#8888"), label(LEFT - 6, y + 4, "end", text));
  }

  private static Html label(double x, double y, String anchor, String text) {
    return tag("text", text)
        .with("x", pixel(x))
        .with("y", pixel(y))
        .with("text-anchor", anchor)
        .with("font-size", 12)
        .with("fill", "currentColor");
  }

  private static Html box(double x, double y, double width, double height, String colour) {
    return tag("rect")
        .with("x", pixel(x))
        .with("y", pixel(y))
        .with("width", pixel(width))
        .with("height", pixel(height))
        .with("fill", colour);
  }

  private static String pixel(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }
}
