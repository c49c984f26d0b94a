package dev.selvedge.gateway.report;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Resources;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.html.Html;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Draws a report as one HTML file, with no script and nothing to fetch. */
final class ReportPage {

  private ReportPage() {}

  static String of(ReportMetrics metrics, Narrative narrative) {
    String title = metrics.report().title() + ": " + metrics.api();
    boolean onePage = metrics.report() == ReportKind.EXECUTIVE;
    Html body =
        tag(
            onePage ? "body.summary" : "body",
            tag(
                "header",
                tag(
                    "div",
                    tag("p.kicker", "EdgeConnect SD-WAN · " + metrics.api()),
                    tag("h1", metrics.report().title()),
                    tag("p.period", metrics.period()),
                    metrics.scope() == null ? null : tag("p.scope", metrics.scope())),
                badge(metrics.status())),
            metrics.sections().stream()
                .map(section -> section(section, narrative.textOf(section, metrics))),
            metrics.missing().isEmpty()
                ? null
                : onePage
                    ? tag(
                        "p.covers",
                        "Could not be read: "
                            + Texts.shorten(
                                metrics.missing().stream()
                                    .map(ReportMetrics.Gap::what)
                                    .collect(joining(", ")),
                                300)
                            + ". The full reports give each, with its reason.")
                    : tag(
                        "section",
                        table(
                            new ReportMetrics.Table(
                                "What could not be read",
                                List.of("Data", "Reason"),
                                metrics.missing().stream()
                                    .map(
                                        gap ->
                                            List.of(
                                                new ReportMetrics.Cell(gap.what(), null),
                                                new ReportMetrics.Cell(gap.why(), null)))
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

  private static Html section(ReportMetrics.Section section, String prose) {
    return tag(
        "section",
        tag(
            "div.lead",
            tag("div.title", tag("h2", section.title()), badge(section.status())),
            section.covers() == null ? null : tag("p.covers", section.covers().text()),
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

  private static Html badge(ReportMetrics.Status status) {
    return tag("span.badge." + style(status), status.label());
  }

  private static String style(ReportMetrics.Status status) {
    return JsonShape.nameOf(status).replace('_', '-');
  }

  private static Html table(ReportMetrics.Table table) {
    Html head = tag("tr", table.headers().stream().map(header -> tag("th", header)));
    Html body =
        tag(
            "tbody",
            table.rows().stream().map(row -> tag("tr", row.stream().map(ReportPage::cell))));
    return Html.group(
        tag("h3", table.title()),
        table.rows().isEmpty()
            ? tag("p.empty", table.whenEmpty())
            : tag("div.scroll", tag("table", tag("thead", head), body)));
  }

  private static Html cell(ReportMetrics.Cell cell) {
    return tag(cell.status() == null ? "td" : "td.judged." + style(cell.status()), cell.text());
  }

  private static Html chart(ReportMetrics.Chart chart) {
    double max =
        Math.max(
            requireNonNullElse(chart.max(), 1.0),
            chart.bars().stream()
                .mapToDouble(bar -> requireNonNullElse(bar.value(), 0.0))
                .max()
                .orElse(0));
    return tag(
        "figure",
        tag("h3", chart.title()),
        tag("div.bars", chart.bars().stream().map(bar -> bar(bar, chart.mark(), max))));
  }

  /** Only the bar is drawn, so that its words keep their size on a narrow page. */
  private static Html bar(ReportMetrics.Bar bar, @Nullable Double mark, double max) {
    Html line =
        mark == null
            ? null
            : tag("line")
                .with("x1", percent(mark, max))
                .with("x2", percent(mark, max))
                .with("y2", "100%");
    return Html.group(
        tag("span.label", bar.label()),
        tag(
                "svg",
                box("track", "100%"),
                box(style(bar.status()), percent(requireNonNullElse(bar.value(), 0.0), max)),
                line)
            .with("aria-hidden", "true"),
        tag("span", bar.text()));
  }

  private static String percent(double value, double max) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * Math.max(0, value) / max);
  }

  private static Html box(String style, String width) {
    return tag("rect." + style).with("y", 4).with("width", width).with("height", 14).with("rx", 2);
  }
}
