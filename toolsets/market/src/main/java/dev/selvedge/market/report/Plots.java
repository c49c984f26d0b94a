package dev.selvedge.market.report;

import static dev.selvedge.html.Html.tag;
import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.moment.Replay;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyTextFormatter;
import dev.selvedge.market.trade.EquityCurve;
import dev.selvedge.market.trade.TradeView;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/**
 * The market's charts, as SVG that needs no script. Across, everything is placed in percent, so
 * that a chart fits any screen while its text keeps its size.
 */
public final class Plots {
  /** More would be too thin to see on a phone, so their closes are drawn as a line. */
  private static final int MOST_CANDLES = 250;

  private static final String LINE = "#4f74c9";
  private static final String MARK = "#d9803a";

  /** Where a plot starts and ends across, in percent. */
  private static final double LEFT = 1;

  private static final double RIGHT = 99;
  private static final int TOP = 20;

  private final Html svg;
  private final int height;
  private final double top;
  private final double bottom;

  private Plots(
      String title, int height, double top, double bottom, DoubleFunction<String> format) {
    this.height = height;
    this.top = top;
    this.bottom = bottom;
    svg =
        tag("svg")
            .with("width", "100%")
            .with("height", TOP + height + 24)
            .with("role", "img")
            .with("aria-label", title);
    DoubleStream.of(top, (top + bottom) / 2, bottom)
        .distinct()
        .filter(it -> height > 100 || it == top || it == bottom)
        .forEach(
            it ->
                svg.add(
                    box(0, y(it), 100, 0.6, "#8888"),
                    label(0, y(it) - 4, "start", format.apply(it))));
  }

  /** The share of each bucket among the occurrences and in the reference. */
  public static Html histogram(ScanResult.Distribution spread, String noun) {
    int[] used =
        IntStream.range(0, ThresholdBuckets.BUCKETS)
            .filter(b -> spread.reference().get(b) > 0)
            .toArray();
    if (used.length == 0) {
      return Ui.empty("No " + noun + " has this outcome.");
    }
    List<List<Long>> sets = List.of(spread.matched(), spread.reference());
    List<Long> totals = sets.stream().map(it -> it.stream().reduce(0L, Long::sum)).toList();
    double most =
        IntStream.range(0, 2)
            .mapToDouble(s -> (double) Collections.max(sets.get(s)) / Math.max(1, totals.get(s)))
            .max()
            .orElseThrow();
    Plots plot =
        new Plots(
            spread.metric() + " of the occurrences beside the reference",
            180,
            Math.ceil(most * 10) / 10,
            0,
            Plots::percent);
    int last = used[used.length - 1];
    double step = 88.0 / (last - used[0] + 1);
    int zero = ThresholdBuckets.EDGES.indexOf(0.0) + 1;
    for (int b = used[0]; b <= last + 1; b++) {
      double x = 7 + (b - used[0]) * step;
      plot.svg.add(
          plot.axis(x, "middle", edge(b - 1))
              .with("class", (b - zero) % 4 == 0 ? "major" : "minor"));
      for (int s = 0; s < 2 && b <= last; s++) {
        double y = plot.y((double) sets.get(s).get(b) / Math.max(1, totals.get(s)));
        plot.svg.add(
            box(x + step * (0.1 + 0.4 * s), y, step * 0.38, plot.y(0) - y, s == 0 ? LINE : MARK)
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
    return tag(
        "div.plot",
        tag(
            "p.faint",
            tag("span.key.series-0", Units.count(totals.get(0), "occurrence")),
            " ",
            tag("span.key.series-1", "all " + Units.count(totals.get(1), noun))),
        plot.svg);
  }

  public static Html candles(Replay replay) {
    DoubleSummaryStatistics range =
        replay.minutes().stream()
            .flatMap(it -> it.candle().stream())
            .mapToDouble(it -> it)
            .summaryStatistics();
    Plots plot =
        new Plots(
            "The candles around the moment",
            220,
            range.getMax(),
            range.getMin(),
            it ->
                it >= 1_000
                    ? StudyTextFormatter.number(it)
                    : CanonicalJson.number(requireNonNull(OutcomeSummary.rounded(it))));
    double[] x = plot.mark(replay);
    if (x.length > MOST_CANDLES) {
      plot.line(
          x, replay.minutes().stream().mapToDouble(it -> it.candle().getLast()).toArray(), false);
      return tag("div.plot", plot.svg);
    }
    double width = step(x) * 0.7;
    for (int i = 0; i < x.length; i++) {
      Replay.Minute bar = replay.minutes().get(i);
      double[] y = bar.candle().stream().mapToDouble(plot::y).toArray();
      String colour = y[3] <= y[0] ? "#3d9970" : "#d9534f";
      plot.svg.add(
          tag(
              "g",
              tag(
                  "title",
                  StudyTextFormatter.barEnd(bar.time(), replay.barMinutes())
                      + ": "
                      + CanonicalJson.number(bar.candle().getLast())),
              box(x[i] - width / 6, y[1], width / 3, y[2] - y[1], colour),
              box(
                  x[i] - width / 2,
                  Math.min(y[0], y[3]),
                  width,
                  0.8 + Math.abs(y[0] - y[3]),
                  colour)));
    }
    return tag("div.plot", plot.svg);
  }

  /**
   * One feature around a moment, with the study's thresholds. The line breaks where it is absent.
   */
  public static Html track(Replay replay, Replay.Track track) {
    double[] values =
        replay.minutes().stream()
            .map(it -> Optional.ofNullable(it.features().get(track.id())))
            .mapToDouble(it -> it.map(JsonNode::asDouble).orElse(NaN))
            .toArray();
    if (DoubleStream.of(values).allMatch(Double::isNaN)) {
      return Ui.empty("Absent throughout.");
    }
    DoubleSummaryStatistics range =
        DoubleStream.concat(
                DoubleStream.of(values).filter(Double::isFinite),
                track.thresholds().stream().mapToDouble(it -> it))
            .summaryStatistics();
    DoubleFunction<String> format = it -> PlainWords.reading(track.id(), Json.tree(it));
    Plots plot =
        new Plots(track.id() + " around the moment", 80, range.getMax(), range.getMin(), format);
    plot.line(plot.mark(replay), values, false);
    track
        .thresholds()
        .forEach(
            it ->
                plot.svg.add(
                    box(0, plot.y(it) - 0.5, 100, 1.2, MARK),
                    label(100, plot.y(it) - 4, "end", "threshold " + format.apply(it))));
    return tag("div.plot", plot.svg);
  }

  public static Html equity(EquityCurve curve) {
    if (curve.points().isEmpty()) {
      return Ui.empty("No trade was completed.");
    }
    double[] values = curve.points().stream().mapToDouble(EquityCurve.Point::equity).toArray();
    long[] times =
        curve.points().stream()
            .mapToLong(it -> Instant.parse(it.time()).getEpochSecond())
            .toArray();
    DoubleSummaryStatistics range = DoubleStream.of(values).summaryStatistics();
    Plots plot =
        new Plots("The equity curve", 200, range.getMax(), range.getMin(), TradeView::signed);
    plot.svg.add(
        box(0, plot.y(0), 100, 1, MARK),
        plot.axis(0, "start", StudyTextFormatter.time(curve.points().getFirst().time())),
        plot.axis(100, "end", StudyTextFormatter.time(curve.points().getLast().time())));
    plot.line(
        LongStream.of(times)
            .mapToDouble(
                it ->
                    LEFT + (RIGHT - LEFT) * (it - times[0]) / (times[times.length - 1] - times[0]))
            .toArray(),
        values,
        true);
    return tag("div.plot", plot.svg);
  }

  /** Draws the moment, the times and where the condition holds, and says where each bar lies. */
  private double[] mark(Replay replay) {
    List<Replay.Minute> bars = replay.minutes();
    int moment = bars.stream().map(Replay.Minute::time).toList().indexOf(replay.at());
    int[] offsets =
        IntStream.range(0, bars.size())
            .map(
                i ->
                    replay.barMinutes() != null
                        ? i - moment
                        : (int)
                            Duration.between(
                                    Instant.parse(replay.at()), Instant.parse(bars.get(i).time()))
                                .toMinutes())
            .toArray();
    int reach = Math.max(10, Math.max(-offsets[0], offsets[offsets.length - 1]));
    double[] x = IntStream.of(offsets).mapToDouble(it -> 50 + (RIGHT - 50) * it / reach).toArray();
    double step = step(x);
    IntStream.range(0, x.length)
        .filter(i -> bars.get(i).holds())
        .forEach(i -> svg.add(box(x[i] - step / 2, TOP, step, height, MARK + "30")));
    int size = requireNonNullElse(replay.barMinutes(), 1);
    IntFunction<String> time =
        i ->
            StudyTextFormatter.barEnd(bars.get(i).time(), size)
                .substring(
                    size * reach < EpochMinutes.DAY / 2 ? 11 : size < EpochMinutes.DAY ? 5 : 0,
                    size < EpochMinutes.DAY ? 16 : 10);
    svg.add(
        box(49.9, TOP - 6, 0.2, height + 12, "gray").with("class", "moment"),
        axis(50, "middle", time.apply(moment)),
        x[0] < 15 ? axis(x[0], "start", time.apply(0)) : null,
        x[x.length - 1] > 85 ? axis(x[x.length - 1], "end", time.apply(x.length - 1)) : null);
    return x;
  }

  private static double step(double[] x) {
    return IntStream.range(1, x.length).mapToDouble(i -> x[i] - x[i - 1]).min().orElse(2);
  }

  /** A path takes no percentages, so it lies in a picture of its own that is stretched. */
  private void line(double[] x, double[] values, boolean stepped) {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < x.length; i++) {
      if (!isNaN(values[i])) {
        path.append(
            (i == 0 || isNaN(values[i - 1]) ? "M%s %s" : stepped ? "H%sV%s" : "L%s %s")
                .formatted(digits(x[i]), digits(y(values[i]))));
      }
    }
    svg.add(
        tag(
                "svg",
                tag("path")
                    .with("d", path)
                    .with("fill", "none")
                    .with("stroke", LINE)
                    .with("stroke-width", 1.5)
                    .with("vector-effect", "non-scaling-stroke"))
            .with("viewBox", "0 0 100 " + (TOP + height + 24))
            .with("preserveAspectRatio", "none"));
  }

  private double y(double value) {
    return TOP + height * (top == bottom ? 0.5 : (top - value) / (top - bottom));
  }

  private Html axis(double x, String anchor, String text) {
    return label(x, TOP + height + 20, anchor, text);
  }

  private static String edge(int index) {
    return index < 0 || index >= ThresholdBuckets.EDGES.size()
        ? ""
        : percent(ThresholdBuckets.EDGES.get(index));
  }

  private static String percent(double fraction) {
    return StudyTextFormatter.number(100 * fraction) + "%";
  }

  private static Html label(double x, double y, String anchor, String text) {
    return tag("text", text)
        .with("x", digits(x) + "%")
        .with("y", digits(y))
        .with("text-anchor", anchor)
        .with("font-size", 12)
        .with("fill", "currentColor");
  }

  private static Html box(double x, double y, double width, double height, String colour) {
    return tag("rect")
        .with("x", digits(x) + "%")
        .with("y", digits(y))
        .with("width", digits(width) + "%")
        .with("height", digits(height))
        .with("fill", colour);
  }

  private static String digits(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }
}
