package dev.selvedge.html;

import static dev.selvedge.html.Html.tag;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Charts drawn on the server, with their numbers within a screen reader's reach. */
public final class Charts {
  /** Up to three of these share a chart, each with one value for each label. */
  public record Series(String name, List<Long> values) {}

  /** One horizontal bar. */
  public record Bar(String label, long value, String note) {}

  private Charts() {}

  /** Upright bars, in one group for each label. */
  public static Html columns(List<String> labels, List<Series> series) {
    long most = series.stream().flatMap(each -> each.values().stream()).reduce(0L, Math::max);
    long top = roundUp(most);
    Html plot =
        tag("svg")
            .with("viewBox", "0 0 " + labels.size() * 10 + " 100")
            .with("preserveAspectRatio", "none")
            .with("aria-hidden", true);
    double width = 7.0 / series.size();
    for (int s = 0; s < series.size(); s++) {
      for (int at = 0; at < labels.size(); at++) {
        long value = series.get(s).values().get(at);
        double height = 100.0 * value / top;
        plot.add(
            tag(
                    "rect.series-" + s,
                    tag(
                        "title",
                        labels.get(at) + ", " + series.get(s).name() + ": " + number(value)))
                .with("x", decimal(at * 10 + 1.5 + s * width))
                .with("y", decimal(100 - height))
                .with("width", decimal(width * 0.9))
                .with("height", decimal(height)));
      }
    }
    List<Integer> rows = IntStream.range(0, labels.size()).boxed().toList();
    return tag(
        "figure.chart",
        tag(
            "figcaption",
            IntStream.range(0, series.size())
                .mapToObj(s -> tag("span.key.series-" + s, series.get(s).name()))),
        tag("div.scale", tag("span", number(top)), tag("span", number(top / 2)), tag("span", "0"))
            .with("aria-hidden", true),
        plot,
        tag(
                "div.axis",
                labels.isEmpty()
                    ? null
                    : List.of(tag("span", labels.getFirst()), tag("span", labels.getLast())))
            .with("aria-hidden", true),
        tag(
            "div.unseen",
            tag(
                "table",
                tag("tr", tag("td"), series.stream().map(each -> tag("th", each.name()))),
                rows.stream()
                    .map(
                        at ->
                            tag(
                                "tr",
                                tag("th", labels.get(at)),
                                series.stream().map(each -> tag("td", each.values().get(at))))))));
  }

  /** Horizontal bars, measured against the longest. */
  public static Html bars(List<Bar> bars) {
    long most = bars.stream().mapToLong(Bar::value).reduce(1, Math::max);
    return tag(
        "ul.bars",
        bars.stream()
            .map(
                bar ->
                    tag(
                        "li",
                        tag("span", bar.label()),
                        tag(
                            "span",
                            tag("strong", number(bar.value())),
                            " ",
                            tag("span.faint", bar.note())),
                        tag("progress")
                            .with("max", most)
                            .with("value", bar.value())
                            .with("aria-hidden", true))));
  }

  /** The next figure whose half is round too. */
  private static long roundUp(long value) {
    for (long power = 1; ; power *= 10) {
      for (long step : new long[] {2, 4, 6, 8, 10}) {
        if (step * power >= value) {
          return step * power;
        }
      }
    }
  }

  private static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }
}
