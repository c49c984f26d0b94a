package dev.selvedge.market.workbench;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.SelectedOutcome;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.report.Plots;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.study.OccurrenceList;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyContext;
import dev.selvedge.market.trade.EquityCurve;
import dev.selvedge.market.trade.RunTrades;
import dev.selvedge.market.trade.TradeCommand;
import dev.selvedge.market.trade.TradeRules;
import dev.selvedge.market.trade.TradeView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The form of a trade test, and its result. */
public final class TradePages {
  private final Supplier<StudyContext> studyContext;

  public TradePages(Supplier<StudyContext> studyContext) {
    this.studyContext = studyContext;
  }

  public List<Route> routes() {
    return List.of(
        Route.page(PageLinks.SCANS + "/{id}/trade", Audience.READER, Controls.plainly(this::start)),
        Route.form(PageLinks.TRADES + "/run", Audience.READER, Controls.plainly(TradePages::run)),
        Route.page(PageLinks.TRADES + "/{id}", Audience.READER, Controls.plainly(this::result)));
  }

  private PageResponse start(PageRequest visit) {
    ScanResult scan =
        visit.call(
            "run_scan", new RunScan(studyContext).linked(visit.parameter("id")), ScanResult.class);
    SelectedOutcome selected = scan.selectedOutcome();
    TradeRules usual =
        new TradeRules(
            "trade_rules.v1",
            selected == null || selected.measure().direction() == OutcomeMeasure.Direction.UP
                ? TradeRules.Side.LONG
                : TradeRules.Side.SHORT,
            null,
            null,
            null,
            FeatureRegistry.minutes(requireNonNull(scan.distribution()).horizon()),
            6,
            10,
            TradeRules.Overlap.SKIP_UNTIL_EXIT,
            null);
    return new PageResponse.Page(
        "Trade test",
        Html.group(
            heading(scan.query()),
            form(visit, scan.query(), scan.reproducibilityKey().datasetRevision(), usual)));
  }

  private static Html heading(JsonNode study) {
    return Ui.heading(
        "Trade test", "When " + PlainWords.condition(study) + "; " + PlainWords.scope(study) + ".");
  }

  private static Html form(PageRequest visit, JsonNode study, String revision, TradeRules rules) {
    return Ui.card(
        "Rules",
        Ui.form(
            visit,
            PageLinks.TRADES + "/run",
            Ui.hidden("study", Json.compact(study)),
            Ui.hidden("revision", revision),
            tag(
                "div.filters",
                Ui.field(
                    "Side",
                    Controls.select(
                        "side",
                        Json.tree(rules.direction()).asString(),
                        List.of("long", "short"),
                        it -> it)),
                level("Stop (%)", "stop", rules.stopFraction()),
                level("Target (%)", "target", rules.targetFraction()),
                level("Trailing stop (%)", "trail", rules.trailFraction())),
            tag(
                "div.filters",
                Ui.field(
                    "Longest hold (90m, 4h, 5d)",
                    Ui.input("hold")
                        .with("value", BarSize.label(rules.maxHoldMinutes()))
                        .flag("required", true)),
                Ui.field(
                    "Fee each side (bps)",
                    Ui.input("fee")
                        .with("value", CanonicalJson.number(rules.feeBpsPerSide()))
                        .flag("required", true)),
                Ui.field(
                    "Slippage each side (bps)",
                    Ui.input("slippage")
                        .with("value", CanonicalJson.number(rules.slippageBpsPerSide()))
                        .flag("required", true))),
            tag(
                "p",
                Controls.checkbox(
                    "overlap",
                    "Trade signals while one is open",
                    rules.overlap() == TradeRules.Overlap.INDEPENDENT_EVENTS),
                Controls.checkbox("funding", "Charge funding", rules.includeFunding() != null)),
            tag(
                "p.faint",
                "Entry is at the next open. If one candle reaches both stop and target, the stop"
                    + " counts."),
            tag("p", Ui.button(Tone.STRONG, "Run the test"))));
  }

  private static Html level(String label, String name, @Nullable Double fraction) {
    return Ui.field(
        label,
        Ui.input(name)
            .with("inputmode", "decimal")
            .with("placeholder", "none")
            .with(
                "value",
                fraction == null || fraction == 0
                    ? ""
                    : PlainWords.percent(fraction).replace("%", "")));
  }

  private static @Nullable Double number(PageRequest visit, String name) {
    return visit
        .given(name)
        .map(it -> Controls.number(it, "The " + name).doubleValue())
        .orElse(null);
  }

  private static PageResponse.Redirect run(PageRequest visit) {
    TradeCommand.Options options =
        new TradeCommand.Options(
            null,
            visit.parameter("side").equals("short") ? TradeRules.Side.SHORT : TradeRules.Side.LONG,
            number(visit, "stop"),
            number(visit, "target"),
            number(visit, "trail"),
            visit.parameter("hold"),
            number(visit, "fee"),
            number(visit, "slippage"),
            visit.given("overlap").isPresent(),
            visit.given("funding").isPresent(),
            visit.parameter("revision"));
    return Controls.toResult(
        visit
            .call(
                "run_trade_test",
                options.on(Json.parse(visit.parameter("study"), "The form"), ""),
                RunTrades.Output.class)
            .meta(),
        "trades");
  }

  private PageResponse result(PageRequest visit) {
    RunTrades.Output test =
        visit.call(
            "run_trade_test",
            RunTrades.linked(studyContext.get(), visit.parameter("id")),
            RunTrades.Output.class);
    int page = Controls.page(visit);
    return new PageResponse.Page(
        "Trade test",
        Html.group(
            heading(test.query().population()),
            tag("p", TradeView.rules(test.query().rules())),
            tag(
                "div.totals",
                Ui.figures(
                    TradeView.figures(test).stream()
                        .map(it -> Ui.figure(it.label(), it.value(), it.meaning()))
                        .toArray(Html[]::new))),
            Ui.card(
                "Equity",
                Plots.equity(EquityCurve.of(test.trades())),
                tag("p.faint", TradeView.notes(test))),
            form(
                visit,
                test.query().population(),
                test.reproducibilityKey().datasetRevision(),
                test.query().rules()),
            Ui.card(
                "Signals",
                tag(
                    "div.stack",
                    Ui.table(
                        TradeView.HEADERS,
                        test.trades().stream()
                            .skip((page - 1L) * OccurrenceList.PAGE)
                            .limit(OccurrenceList.PAGE)
                            .toList(),
                        it -> {
                          List<Object> cells = new ArrayList<>(TradeView.row(it));
                          cells.set(
                              1,
                              Ui.link(
                                  PageLinks.moment(it.symbol(), it.signalTime())
                                      + "?trades="
                                      + visit.parameter("id"),
                                  cells.get(1)));
                          return cells;
                        },
                        "Nothing matched."))),
            Controls.pager(
                PageLinks.TRADES + "/" + visit.parameter("id") + "?page=",
                page,
                Math.max(1, Math.ceilDiv(test.trades().size(), OccurrenceList.PAGE)))));
  }
}
