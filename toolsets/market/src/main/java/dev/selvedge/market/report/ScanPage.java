package dev.selvedge.market.report;

import static dev.selvedge.api.web.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Resources;
import dev.selvedge.api.web.Charts;
import dev.selvedge.api.web.Html;
import dev.selvedge.api.web.Ui;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.outcome.Ladder;
import dev.selvedge.market.study.Links;
import dev.selvedge.market.study.Scan;
import dev.selvedge.market.study.ScanView;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A scan as a page, or as one file that loads nothing. */
final class ScanPage {
  private ScanPage() {}

  static String file(Scan scan) {
    return "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>Market"
        + " study</title><style>"
        + Resources.text(ScanPage.class, "report.css")
        + "</style>"
        + of(scan, false)
        + "</html>";
  }

  static Html of(Scan scan, boolean linked) {
    Scan.Counts counts = scan.counts();
    Scan.Distribution spread = requireNonNull(scan.distribution());
    List<String> labels =
        Stream.concat(
                Stream.of("-100%"), Ladder.EDGES.stream().map(it -> "from " + ScanView.percent(it)))
            .toList()
            .subList(0, Ladder.BUCKETS);
    List<Integer> used =
        IntStream.range(0, Ladder.BUCKETS)
            .filter(b -> spread.reference().get(b) > 0)
            .boxed()
            .toList();
    Function<List<Long>, List<Long>> perMille =
        all ->
            used.stream()
                .map(b -> Math.round(1000.0 * all.get(b) / all.stream().mapToLong(it -> it).sum()))
                .toList();
    return Html.group(
        Ui.heading("Market study", String.join(" ", scan.notes())),
        Ui.figures(
            Ui.figure(
                "Occurrences",
                Units.number(counts.totalMatching()),
                "on "
                    + Units.count(counts.daysWithMatches(), "day")
                    + " in "
                    + Units.count(counts.symbolsWithMatches(), "market")),
            Ui.figure(
                "Eligible minutes",
                Units.number(counts.eligibleSymbolBuckets()),
                Units.number(counts.excludedSymbolBuckets()) + " excluded"),
            Ui.figure(
                "Variants tried",
                Units.number(requireNonNull(scan.meta()).variantsTried()),
                "on this data")),
        Ui.card("What followed", Ui.table(ScanView.HEADERS, ScanView.rows(scan), row -> row, "")),
        Ui.card(
            spread.metric() + ", in each thousand",
            Charts.columns(
                used.stream().map(labels::get).toList(),
                List.of(
                    new Charts.Series("Occurrences", perMille.apply(spread.matched())),
                    new Charts.Series("All minutes", perMille.apply(spread.reference()))))),
        Ui.card(
            "Definition",
            tag("p", tag("code", Json.compact(scan.query().path("where")))),
            tag(
                "p.faint",
                "Query "
                    + scan.reproducibilityKey().canonicalQueryHash()
                    + " on revision "
                    + scan.reproducibilityKey().datasetRevision()),
            linked
                ? Ui.link(Links.workbench(scan.query(), null), "Edit in the workbench")
                : tag("pre", Json.pretty(scan.query()))),
        Ui.card(
            "Examples",
            Ui.table(
                List.of("Market", "Time", "Readings"),
                requireNonNull(scan.occurrences()),
                it ->
                    List.of(
                        it.symbol(),
                        linked
                            ? Ui.link(Links.moment(it.symbol(), it.anchorTime()), it.anchorTime())
                            : it.anchorTime(),
                        it.setup().toString()),
                "Nothing matched.")));
  }
}
