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
import dev.selvedge.market.study.OccurrenceList;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.RunMetadata;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.ScanView;
import dev.selvedge.market.study.StudyTextFormatter;
import dev.selvedge.market.trade.TradeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scan as a page, or as one file that loads nothing. */
public final class ScanPage {
  private ScanPage() {}

  static String file(ScanResult scan, SavedReportTools.@Nullable Found report) {
    return "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>Market"
        + " study</title><meta name=\"viewport\" content=\"width=device-width\"><style>"
        + Resources.text(ScanPage.class, "report.css")
        + "</style>"
        + of(scan, report, false, null, List.of())
        + "</html>";
  }

  /**
   * {@code first} are occurrences at the study's horizon; without any, those that the result kept
   * are shown.
   */
  public static Html of(
      ScanResult scan,
      SavedReportTools.@Nullable Found report,
      boolean linked,
      @Nullable Html actions,
      List<OccurrenceList.Entry> first) {
    ScanResult.Counts counts = scan.counts();
    ScanResult.Distribution spread = requireNonNull(scan.distribution());
    String horizon = spread.horizon();
    String link = linkId(scan);
    return Html.group(
        Ui.heading(
            report == null || report.name() == null ? "Market study" : report.name(),
            "When "
                + PlainWords.condition(scan.query())
                + "; "
                + PlainWords.scope(scan.query())
                + "."),
        headline(scan),
        report == null ? null : tag("p.faint", provenance(scan, report)),
        Stream.concat(ScanView.warnings(scan).stream(), scan.notes().stream().skip(1))
            .map(it -> Ui.notice(Tone.WARNING, it)),
        actions,
        Ui.figures(
            Ui.figure(
                "Occurrences",
                Units.number(counts.totalMatching()),
                "on "
                    + Units.count(counts.daysWithMatches(), "day")
                    + " in "
                    + Units.count(counts.symbolsWithMatches(), "market")),
            Ui.figure(
                "Eligible " + counts.noun() + "s",
                Units.number(counts.eligibleSymbolBuckets()),
                Units.number(counts.excludedSymbolBuckets()) + " excluded"),
            variants(scan.meta())),
        Ui.card(
            "What followed",
            tag("div.stack", Ui.table(ScanView.HEADERS, ScanView.rows(scan), row -> row, "")),
            tag("p.faint", scan.notes().getFirst())),
        Ui.card(
            "The return after " + horizon,
            Plots.histogram(spread, counts.noun()),
            tag("p.faint", "The share that ended in each range. Ranges widen away from 0."),
            otherHorizons(scan, spread.metric())),
        Ui.card(
            "The first occurrences",
            !first.isEmpty()
                ? occurrences(first, horizon, counts, link)
                : occurrences(
                    requireNonNull(scan.occurrences()).stream()
                        .map(
                            it ->
                                new OccurrenceList.Entry(
                                    it.symbol(),
                                    it.anchorTime(),
                                    it.setup(),
                                    requireNonNull(scan.outcomes())
                                        .getOrDefault(it.id(), Map.of())))
                        .toList(),
                    shownHorizon(scan),
                    counts,
                    linked ? link : null),
            linked
                ? tag(
                    "p",
                    Ui.link(
                        PageLinks.SCANS + "/" + link + "/occurrences?horizon=" + horizon,
                        "All " + Units.count(counts.totalMatching(), "occurrence")))
                : null),
        Ui.card(
            "Definition",
            tag("p", definition(scan).getLast()),
            tag("p", tag("code", Json.compact(scan.query()))),
            tag(
                "p.faint",
                "Query ",
                tag("code", scan.reproducibilityKey().canonicalQueryHash()),
                " on revision ",
                tag("code", scan.reproducibilityKey().datasetRevision()))));
  }

  public static String linkId(ScanResult scan) {
    return RunScan.linkId(
        scan.reproducibilityKey(),
        scan.selectedOutcome() == null ? null : scan.selectedOutcome().measure());
  }

  /** The study's own horizon, unless its rows were kept without it. */
  private static String shownHorizon(ScanResult scan) {
    String own = requireNonNull(scan.distribution()).metric();
    List<String> kept =
        requireNonNull(scan.outcomes()).values().stream()
            .flatMap(it -> it.keySet().stream())
            .toList();
    return (kept.contains(own) ? own : kept.stream().findFirst().orElse(own))
        .replace("fwd_ret_", "");
  }

  /** The rate, the reference and the lift of the study's outcome. */
  public static Html headline(ScanResult scan) {
    List<List<String>> rows = ScanView.rows(scan);
    if (rows.isEmpty()) {
      return Html.group();
    }
    List<String> row = rows.getFirst();
    return tag(
        "div.headline",
        tag("h2", "How often the price " + row.getFirst()),
        Ui.figures(
            Ui.figure("Rate", row.get(2), row.get(1)),
            Ui.figure("Reference", row.get(4), "any " + scan.counts().noun()),
            Ui.figure("Lift", row.get(5), row.get(6))));
  }

  private static Html provenance(ScanResult scan, SavedReportTools.Found report) {
    SavedReportTools.Period period = report.dataPeriod();
    return Html.group(
        "Report " + report.hash8() + ", saved",
        report.author() == null ? null : " by " + report.author(),
        report.savedAt() == null
            ? " before dates were kept"
            : Html.group(" on ", Ui.time(report.savedAt()), " UTC"),
        ". ",
        period == null
            ? null
            : "Its data runs from "
                + StudyTextFormatter.time(period.from())
                + " to "
                + StudyTextFormatter.time(period.to())
                + " UTC. ",
        "Revision " + scan.reproducibilityKey().datasetRevision().substring(0, 12) + ".");
  }

  /** With a link to a scan, each leads to its chart. */
  public static Html occurrences(
      List<OccurrenceList.Entry> entries,
      String horizon,
      ScanResult.Counts counts,
      @Nullable String link) {
    return tag(
        "div.stack",
        Ui.table(
            List.of("Occurrence (UTC)", "Readings", "After " + horizon, "Highest", "Lowest"),
            entries,
            it -> {
              String name =
                  it.symbol()
                      + " "
                      + StudyTextFormatter.barEnd(it.anchorTime(), counts.barMinutes());
              return List.of(
                  link == null
                      ? name
                      : Ui.link(
                          PageLinks.moment(it.symbol(), it.anchorTime())
                              + "?scan="
                              + link
                              + "&horizon="
                              + horizon,
                          name),
                  PlainWords.readings(it.setup()),
                  TradeView.signed(it.outcomes().get("fwd_ret_" + horizon)),
                  TradeView.signed(it.outcomes().get("mfe_" + horizon)),
                  TradeView.signed(it.outcomes().get("mae_" + horizon)));
            },
            "Nothing matched."));
  }

  private static Html variants(@Nullable RunMetadata meta) {
    return meta == null
        ? Ui.figure("Variants tried", "Unknown", "a report does not keep them")
        : Ui.figure("Variants tried", Units.number(meta.variantsTried()), ScanView.caveat(meta));
  }

  private static List<Html> otherHorizons(ScanResult scan, String shown) {
    return OutcomeMetrics.HORIZONS.stream()
        .filter(it -> !shown.equals("fwd_ret_" + it))
        .filter(
            it ->
                scan.counts().barMinutes() == null
                    || requireNonNull(
                                requireNonNull(scan.outcomesSummary())
                                    .metrics()
                                    .get("fwd_ret_" + it))
                            .present()
                        > 0)
        .map(
            it ->
                tag(
                    "details",
                    tag("summary", "After " + it),
                    Plots.histogram(
                        ScanResult.Distribution.of(
                            "fwd_ret_" + it,
                            requireNonNull(scan.outcomesSummary()),
                            requireNonNull(scan.baseline())),
                        scan.counts().noun())))
        .toList();
  }

  /** The conditions and the occurrence rule, a line each. */
  public static List<String> definition(ScanResult scan) {
    List<String> lines = new ArrayList<>(StudyTextFormatter.conditions(scan.query()));
    Query.Rule rule = scan.occurrenceRule();
    lines.add(
        (rule.trigger() == Query.Trigger.RISING_EDGE ? "rising edges" : "true minutes")
            + " at least "
            + Units.count(rule.spacingMinutes(), "minute")
            + " apart");
    return lines;
  }
}
