package dev.selvedge.market.report;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Resources;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.RunMetadata;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.ScanView;
import dev.selvedge.market.study.StudyTextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A scan as a page, or as one file that loads nothing. */
final class ScanPage {
  private ScanPage() {}

  static String file(ScanResult scan) {
    return "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>Market"
        + " study</title><meta name=\"viewport\" content=\"width=device-width\"><style>"
        + Resources.text(ScanPage.class, "report.css")
        + "</style>"
        + of(scan, false)
        + "</html>";
  }

  static Html of(ScanResult scan, boolean linked) {
    ScanResult.Counts counts = scan.counts();
    ScanResult.Distribution spread = requireNonNull(scan.distribution());
    return Html.group(
        Ui.heading("Market study", definition(scan).stream().map(it -> tag("div", it))),
        ScanView.leftOut(scan).map(it -> Ui.notice(Tone.WARNING, it)),
        scan.notes().stream().skip(1).map(it -> Ui.notice(Tone.WARNING, it)),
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
            variants(scan.meta())),
        Ui.card(
            "What followed",
            Ui.table(ScanView.HEADERS, ScanView.rows(scan), row -> row, ""),
            tag("p.faint", scan.notes().getFirst())),
        Ui.card(
            "The return after " + spread.metric().replace("fwd_ret_", ""),
            Plots.histogram(spread),
            tag("p.faint", "The share that ended in each range. Ranges widen away from 0."),
            otherHorizons(scan, spread.metric())),
        Ui.card(
            "Examples",
            Ui.table(
                List.of("Market", "Time (UTC)", "Readings", "An hour later"),
                requireNonNull(scan.occurrences()),
                it ->
                    List.of(
                        it.symbol(),
                        linked
                            ? Ui.link(chart(scan, it), StudyTextFormatter.time(it.anchorTime()))
                            : StudyTextFormatter.time(it.anchorTime()),
                        StudyTextFormatter.readings(it.setup()),
                        ScanView.percent(
                            requireNonNull(scan.outcomes())
                                .getOrDefault(it.id(), Map.of())
                                .get("fwd_ret_1h"))),
                "Nothing matched.")),
        Ui.card(
            "Definition",
            tag("p", tag("code", Json.compact(scan.query()))),
            tag(
                "p.faint",
                "Query "
                    + scan.reproducibilityKey().canonicalQueryHash()
                    + " on revision "
                    + scan.reproducibilityKey().datasetRevision()),
            linked
                ? Ui.link(
                    PageLinks.workbench(
                        scan.query(),
                        scan.selectedOutcome() == null ? null : scan.selectedOutcome().measure()),
                    "Edit in the workbench")
                : null));
  }

  private static Html variants(@Nullable RunMetadata meta) {
    return meta == null
        ? Ui.figure("Variants tried", "Unknown", "a report does not keep them")
        : Ui.figure("Variants tried", Units.number(meta.variantsTried()), ScanView.caveat(meta));
  }

  private static List<Html> otherHorizons(ScanResult scan, String shown) {
    return OutcomeMetrics.HORIZONS.stream()
        .filter(it -> !shown.equals("fwd_ret_" + it))
        .map(
            it ->
                tag(
                    "details",
                    tag("summary", "After " + it),
                    Plots.histogram(
                        ScanResult.Distribution.of(
                            "fwd_ret_" + it,
                            requireNonNull(scan.outcomesSummary()),
                            requireNonNull(scan.baseline())))))
        .toList();
  }

  /** The conditions and the occurrence rule, a line each. */
  static List<String> definition(ScanResult scan) {
    List<String> lines = new ArrayList<>(StudyTextFormatter.conditions(scan.query()));
    Query.Rule rule = scan.occurrenceRule();
    lines.add(
        (rule.trigger() == Query.Trigger.RISING_EDGE ? "rising edges" : "true minutes")
            + " at least "
            + Units.count(rule.spacingMinutes(), "minute")
            + " apart");
    return lines;
  }

  /** A row's moment on the scan's own revision, charting the numbers that made it match. */
  private static String chart(ScanResult scan, ScanResult.Occurrence row) {
    String charted =
        row.evidence().stream()
            .filter(it -> it.storeValue().isNumber())
            .map(ScanResult.Evidence::field)
            .distinct()
            .limit(6)
            .collect(Collectors.joining(","));
    return PageLinks.moment(row.symbol(), row.anchorTime())
        + "?revision="
        + scan.reproducibilityKey().datasetRevision()
        + (charted.isEmpty() ? "" : "&features=" + charted);
  }
}
