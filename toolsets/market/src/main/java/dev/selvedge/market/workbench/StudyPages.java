package dev.selvedge.market.workbench;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.report.Plots;
import dev.selvedge.market.report.ScanPage;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.study.OccurrenceList;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.RunHistory;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.ScanView;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A scan's result, its occurrences, the history of scans and the comparison of two. */
public final class StudyPages {
  private static final int FIRST_SHOWN = 10;

  private final RunScan scans;

  public StudyPages(RunScan scans) {
    this.scans = scans;
  }

  public List<Route> routes() {
    return List.of(
        Route.page(PageLinks.SCANS + "/{id}", Audience.READER, Controls.plainly(this::result)),
        Route.page(
            PageLinks.SCANS + "/{id}/occurrences",
            Audience.READER,
            Controls.plainly(this::occurrences)),
        Route.page(PageLinks.HISTORY, Audience.READER, StudyPages::history),
        Route.form(PageLinks.HISTORY + "/compare", Audience.READER, StudyPages::choose),
        Route.page("/market/compare/{a}/{b}", Audience.READER, Controls.plainly(this::compare)));
  }

  private ScanResult scan(PageRequest visit, String id) {
    return visit.call("run_scan", scans.linked(id), ScanResult.class);
  }

  private static OccurrenceList.Listed list(PageRequest visit, int page, String horizon) {
    return visit.call(
        "list_market_occurrences",
        new OccurrenceList.Wanted(visit.parameter("id"), page, horizon),
        OccurrenceList.Listed.class);
  }

  private PageResponse result(PageRequest visit) {
    String id = visit.parameter("id");
    ScanResult scan = scan(visit, id);
    Html actions =
        tag(
                "nav.chips",
                Ui.link("/market?scan=" + id, "Edit in the workbench"),
                Ui.link(PageLinks.SCANS + "/" + id + "/trade", "Test trades"),
                Ui.link(PageLinks.HISTORY + "?with=" + id, "Compare"),
                visit.mayCall("save_market_report") ? Ui.link("#keep", "Save or share") : null)
            .with("aria-label", "This study");
    return new PageResponse.Page(
        "Market study",
        Html.group(
            ScanPage.of(
                scan,
                null,
                true,
                actions,
                list(visit, 1, requireNonNull(scan.distribution()).horizon()).occurrences().stream()
                    .limit(FIRST_SHOWN)
                    .toList()),
            visit.mayCall("save_market_report")
                ? Ui.card(
                        "Keep it",
                        tag(
                            "div.columns",
                            Ui.form(
                                visit,
                                PageLinks.REPORTS + "/save",
                                Ui.hidden("scan", id),
                                Ui.field(
                                    "A name for a report, which never changes",
                                    Ui.input("title").with("maxlength", 120)),
                                tag("p", Ui.button(Tone.PLAIN, "Save as a report"))),
                            Ui.form(
                                visit,
                                PageLinks.ALERTS + "/add",
                                Ui.hidden("document", Json.compact(scan.query())),
                                Ui.field(
                                    "A name for an alert on its condition",
                                    Ui.input("name").flag("required", true)),
                                tag("p", Ui.button(Tone.PLAIN, "Save as an alert")))))
                    .with("id", "keep")
                : null));
  }

  private PageResponse occurrences(PageRequest visit) {
    String id = visit.parameter("id");
    ScanResult scan = scan(visit, id);
    int page = Controls.page(visit);
    String own = requireNonNull(scan.distribution()).horizon();
    List<String> horizons =
        Stream.concat(
                Stream.of(own),
                OutcomeMetrics.horizons(
                    new BarSize(requireNonNullElse(scan.counts().barMinutes(), 1), true))
                    .stream())
            .distinct()
            .sorted(Comparator.comparingInt(FeatureRegistry::minutes))
            .toList();
    String horizon = visit.given("horizon").filter(horizons::contains).orElse(own);
    OccurrenceList.Listed listed = list(visit, page, horizon);
    String address = PageLinks.SCANS + "/" + id + "/occurrences?horizon=";
    return new PageResponse.Page(
        "Occurrences",
        Html.group(
            Ui.heading(
                Units.count(listed.total(), "occurrence"),
                "When " + PlainWords.condition(scan.query()) + ". ",
                Ui.link(PageLinks.SCANS + "/" + id, "Back to the study")),
            tag(
                    "nav.chips",
                    horizons.stream()
                        .map(
                            it ->
                                Ui.link(address + it + "&page=" + page, it)
                                    .with("aria-current", it.equals(horizon))))
                .with("aria-label", "Horizon"),
            tag("div.card", ScanPage.occurrences(listed.occurrences(), horizon, scan.counts(), id)),
            Controls.pager(address + horizon + "&page=", page, listed.pages())));
  }

  private static List<RunHistory.Run> runs(PageRequest visit) {
    return visit.call("list_market_runs", Json.object(), RunHistory.Runs.class).runs();
  }

  private static PageResponse history(PageRequest visit) {
    List<RunHistory.Run> runs = runs(visit);
    return new PageResponse.Page(
        "Market history",
        Html.group(
            Ui.heading("Your runs", "Tick two to see them side by side."),
            PageLinks.sections(),
            Ui.form(
                visit,
                PageLinks.HISTORY + "/compare",
                runs.isEmpty() ? null : tag("p", Ui.button(Tone.STRONG, "Compare")),
                tag(
                    "div.stack.card",
                    Ui.table(
                        List.of("Study", "Outcome", "Occurrences", "Rate", "Lift", "Run"),
                        runs,
                        it ->
                            List.of(
                                Html.group(
                                    tag("input")
                                        .with("type", "checkbox")
                                        .with("name", it.scan())
                                        .with("aria-label", "Compare " + it.condition())
                                        .flag("checked", it.scan().equals(visit.parameter("with"))),
                                    " ",
                                    Ui.link(PageLinks.SCANS + "/" + it.scan(), it.condition()),
                                    tag("div.faint", it.scope())),
                                requireNonNullElse(it.outcome(), ""),
                                Units.number(it.occurrences()),
                                it.outcome() == null ? "" : ScanView.percent(it.rate()),
                                it.outcome() == null ? "" : ScanView.times(it.lift()),
                                Ui.time(it.at())),
                        "You have run no study yet.")))));
  }

  private static PageResponse.Redirect choose(PageRequest visit) {
    List<String> ticked =
        runs(visit).stream()
            .map(RunHistory.Run::scan)
            .filter(it -> visit.given(it).isPresent())
            .toList();
    if (ticked.size() != 2) {
      throw ToolError.invalid("Tick exactly two runs.");
    }
    return new PageResponse.Redirect(
        "/market/compare/" + ticked.getLast() + "/" + ticked.getFirst());
  }

  private PageResponse compare(PageRequest visit) {
    List<ScanResult> both =
        Stream.of("a", "b").map(it -> scan(visit, visit.parameter(it))).toList();
    List<Map<String, String>> facts = both.stream().map(StudyPages::facts).toList();
    return new PageResponse.Page(
        "Two studies",
        Html.group(
            Ui.heading(
                "Two studies side by side",
                "What differs is in bold. Lifts whose intervals overlap may differ by luck."),
            PageLinks.sections(),
            tag(
                "div.card.pair",
                Ui.table(
                    List.of("Measure", "Study A", "Study B"),
                    List.copyOf(facts.getFirst().keySet()),
                    name ->
                        Stream.concat(
                                Stream.of(tag("span.faint", name)),
                                facts.stream()
                                    .map(
                                        it ->
                                            tag(
                                                Objects.equals(
                                                        facts.getFirst().get(name),
                                                        facts.getLast().get(name))
                                                    ? "span"
                                                    : "strong",
                                                it.get(name))))
                            .toList(),
                    "")),
            tag(
                "div.columns",
                IntStream.range(0, 2)
                    .mapToObj(
                        i ->
                            Ui.card(
                                "Study "
                                    + "AB".charAt(i)
                                    + ": the return after "
                                    + requireNonNull(both.get(i).distribution()).horizon(),
                                Plots.histogram(
                                    requireNonNull(both.get(i).distribution()),
                                    both.get(i).counts().noun()),
                                tag(
                                    "p",
                                    Ui.link(
                                        PageLinks.SCANS + "/" + ScanPage.linkId(both.get(i)),
                                        "Open study " + "AB".charAt(i))))))));
  }

  private static Map<String, String> facts(ScanResult scan) {
    List<List<String>> rows = ScanView.rows(scan);
    List<String> row =
        rows.isEmpty() ? Collections.nCopies(ScanView.HEADERS.size(), "") : rows.getFirst();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("When", PlainWords.condition(scan.query()));
    facts.put("Where", PlainWords.scope(scan.query()));
    facts.put("Outcome", row.get(0));
    facts.put("Count", row.get(1));
    facts.put("Rate", row.get(2) + " (" + row.get(3) + ")");
    facts.put("Reference", row.get(4));
    facts.put("Lift", row.get(5) + " (" + row.get(6) + ")");
    facts.put("Opposite lift", rows.size() < 2 ? "" : rows.get(1).get(5));
    facts.put(
        "Spread",
        Units.count(scan.counts().daysWithMatches(), "day")
            + ", "
            + Units.count(scan.counts().symbolsWithMatches(), "market"));
    facts.put("Counting", ScanPage.definition(scan).getLast());
    facts.put("Revision", scan.reproducibilityKey().datasetRevision().substring(0, 8));
    return facts;
  }
}
