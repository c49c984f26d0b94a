package dev.selvedge.gateway.report;

import static dev.selvedge.api.web.Html.tag;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Resources;
import dev.selvedge.api.web.Html;
import dev.selvedge.formats.json.Shape;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.regex.Pattern;

/** Draws a report as one HTML file, with no script and nothing to fetch. */
final class ReportPage {
  private static final int LABEL_WIDTH = 170;
  private static final int PLOT_WIDTH = 430;
  private static final int ROW_HEIGHT = 22;

  private ReportPage() {}

  static String of(Metrics metrics, Narrative narrative) {
    String title = metrics.report().title() + ": " + metrics.api();
    Html body =
        tag(
            "body",
            tag(
                "header",
                tag(
                    "div",
                    tag("p.kicker", "EdgeConnect SD-WAN · " + metrics.api()),
                    tag("h1", metrics.report().title()),
                    tag("p.period", metrics.period())),
                badge(metrics.status())),
            metrics.sections().stream()
                .map(section -> section(section, narrative.textOf(section, metrics))),
            metrics.missing().isEmpty()
                ? null
                : tag(
                    "section",
                    table(
                        new Metrics.Table(
                            "What could not be read",
                            List.of("Data", "Reason"),
                            metrics.missing().stream()
                                .map(
                                    gap ->
                                        List.of(
                                            new Metrics.Cell(gap.what(), null),
                                            new Metrics.Cell(gap.why(), null)))
                                .toList(),
                            ""))),
            tag(
                "footer",
                "Read from the Orchestrator at "
                    + metrics.collectedAt()
                    + ". Every figure and status was computed by Selvedge; what could not be read"
                    + " is shown as “no data”."));
    return "<!doctype html>\n"
        + "<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\""
        + " content=\"width=device-width, initial-scale=1\"><meta"
        + " http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src"
        + " 'unsafe-inline'\">"
        + tag("title", title)
        + "<style>"
        + Resources.text(ReportPage.class, "report.css")
        + "</style></head>"
        + body
        + "</html>\n";
  }

  private static Html section(Metrics.Section section, String prose) {
    return tag(
        "section",
        tag(
            "div.lead",
            tag("div.title", tag("h2", section.title()), badge(section.status())),
            Pattern.compile("\n\\s*\n").splitAsStream(prose).map(paragraph -> tag("p", paragraph)),
            tag(
                "dl",
                section.metrics().stream()
                    .map(
                        metric ->
                            tag(
                                metric.text().equals("no data") ? "div.absent" : "div",
                                tag("dt", metric.label()),
                                tag("dd", metric.text()))))),
        section.charts().stream().map(ReportPage::chart),
        section.tables().stream().map(ReportPage::table));
  }

  private static Html badge(Metrics.Status status) {
    return tag("span.badge." + style(status), status.label());
  }

  private static String style(Metrics.Status status) {
    return Shape.nameOf(status).replace('_', '-');
  }

  private static Html table(Metrics.Table table) {
    return Html.group(
        tag("h3", table.title()),
        table.rows().isEmpty()
            ? tag("p.empty", table.whenEmpty())
            : tag(
                "table",
                tag("thead", tag("tr", table.headers().stream().map(header -> tag("th", header)))),
                tag(
                    "tbody",
                    table.rows().stream()
                        .map(
                            row ->
                                tag(
                                    "tr",
                                    row.stream()
                                        .map(
                                            cell ->
                                                tag(
                                                    cell.status() == null
                                                        ? "td"
                                                        : "td.judged." + style(cell.status()),
                                                    cell.text())))))));
  }

  private static Html chart(Metrics.Chart chart) {
    double max =
        Math.max(
            requireNonNullElse(chart.max(), 1.0),
            chart.bars().stream()
                .mapToDouble(bar -> requireNonNullElse(bar.value(), 0.0))
                .max()
                .orElse(0));
    int height = chart.bars().size() * ROW_HEIGHT;
    Html svg =
        tag("svg")
            .with("viewBox", "0 0 700 " + height)
            .with("role", "img")
            .with("aria-label", chart.title());
    for (int i = 0; i < chart.bars().size(); i++) {
      Metrics.Bar bar = chart.bars().get(i);
      int top = i * ROW_HEIGHT;
      svg =
          svg.add(
              tag("text.label", Texts.shorten(bar.label(), 26))
                  .with("x", LABEL_WIDTH - 10)
                  .with("y", top + 15),
              box("track", top, PLOT_WIDTH),
              box(
                  style(bar.status()),
                  top,
                  Math.round(PLOT_WIDTH * Math.max(0, requireNonNullElse(bar.value(), 0.0)) / max)),
              tag("text", bar.text()).with("x", LABEL_WIDTH + PLOT_WIDTH + 10).with("y", top + 15));
    }
    if (chart.mark() != null) {
      long x = LABEL_WIDTH + Math.round(PLOT_WIDTH * chart.mark() / max);
      svg = svg.add(tag("line").with("x1", x).with("x2", x).with("y1", 0).with("y2", height));
    }
    return tag("figure", tag("h3", chart.title()), svg);
  }

  private static Html box(String style, int top, long width) {
    return tag("rect." + style)
        .with("x", LABEL_WIDTH)
        .with("y", top + 4)
        .with("width", width)
        .with("height", 14)
        .with("rx", 2);
  }
}
