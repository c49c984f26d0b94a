package dev.selvedge.market.workbench;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.alert.AlertTools;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.moment.MomentTools;
import dev.selvedge.market.moment.Replay;
import dev.selvedge.market.report.Plots;
import dev.selvedge.market.report.ReplayTools;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.StudyContext;
import dev.selvedge.market.study.StudyTextFormatter;
import dev.selvedge.market.trade.RunTrades;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One moment in its chart, with the features and thresholds of the study or alert that led to it.
 */
public final class MomentPages {
  private static final int LEAST_REACH = 60;

  private final Supplier<StudyContext> studyContext;

  public MomentPages(Supplier<StudyContext> studyContext) {
    this.studyContext = studyContext;
  }

  public List<Route> routes() {
    return List.of(
        Route.page(
            "/market/moments/{symbol}/{at}", Audience.READER, Controls.plainly(this::moment)),
        Route.page(
            "/market/moments/{symbol}/{at}/replay",
            Audience.READER,
            Controls.plainly(this::download)));
  }

  private Replay replay(PageRequest visit, boolean toPlay) {
    JsonNode document = null;
    String revision = visit.given("revision").orElse(null);
    if (visit.given("scan").isPresent()) {
      RunScan.Input scan = new RunScan(studyContext).linked(visit.parameter("scan"));
      document = scan.document();
      revision = scan.datasetRevision();
    } else if (visit.given("trades").isPresent()) {
      RunTrades.Input test = RunTrades.linked(studyContext.get(), visit.parameter("trades"));
      document = test.document().path("population");
      revision = test.datasetRevision();
    } else if (visit.given("alert").isPresent()) {
      document =
          visit
              .call(
                  "list_market_alerts",
                  new AlertTools.Which(visit.parameter("alert")),
                  AlertTools.Listed.class)
              .alerts()
              .getFirst()
              .document();
    }
    int bar =
        studyContext.get().dataStore().revision(revision).bars(visit.parameter("symbol")).minutes();
    // Far enough to show the outcome, up to what a replay holds.
    int reach =
        Math.clamp(
            visit
                    .given("horizon")
                    .filter(it -> it.matches("\\d{1,5}[mhd]"))
                    .map(FeatureRegistry::minutes)
                    .orElse(0)
                / bar,
            bar == 1 ? 2 * LEAST_REACH : LEAST_REACH,
            EpochMinutes.DAY);
    return visit.call(
        "get_market_replay",
        new Replay.Wanted(
            visit.parameter("symbol"),
            visit.parameter("at"),
            document,
            visit.given("features").stream().toList(),
            toPlay ? null : reach,
            revision),
        Replay.class);
  }

  private PageResponse moment(PageRequest visit) {
    Replay replay = replay(visit, false);
    MomentTools.Snapshot moment =
        visit.call(
            "snapshot_at",
            new MomentTools.Wanted(
                replay.symbol(), replay.at(), List.of(), List.of(), replay.datasetRevision()),
            MomentTools.Snapshot.class);
    Map<String, JsonNode> now =
        replay.minutes().stream()
            .filter(it -> it.time().equals(replay.at()))
            .findFirst()
            .orElseThrow()
            .features();
    String source =
        Stream.of("scan", "trades", "alert", "features", "revision")
            .flatMap(name -> visit.given(name).map(it -> name + "=" + Html.encode(it)).stream())
            .collect(joining("&"));
    return new PageResponse.Page(
        replay.symbol(),
        Html.group(
            Ui.heading(
                replay.symbol(),
                "The "
                    + BarSize.label(requireNonNullElse(replay.barMinutes(), 1))
                    + " candle that ends at "
                    + StudyTextFormatter.barEnd(replay.at(), replay.barMinutes())
                    + " (UTC)."
                    + (replay.condition() == null ? "" : " Shaded: where the condition holds.")),
            Ui.card(
                "Price",
                Plots.candles(replay),
                tag(
                    "div.chips",
                    Ui.link(
                        PageLinks.moment(replay.symbol(), replay.at()) + "/replay?" + source,
                        "Download a replay"),
                    visit
                        .given("scan")
                        .map(
                            it ->
                                Ui.link(
                                    PageLinks.SCANS + "/" + Html.encode(it),
                                    "Back to the study")))),
            replay.tracks().stream()
                .map(
                    it ->
                        Ui.card(
                            it.id().replace(FeatureRegistry.PREFIX, "")
                                + ": "
                                + PlainWords.reading(
                                    it.id(), now.getOrDefault(it.id(), Json.tree("absent"))),
                            tag("p.faint", it.description()),
                            it.isLabel() ? null : Plots.track(replay, it))),
            tag(
                "details.card",
                tag("summary", "Other features at this moment"),
                tag(
                    "div.stack",
                    Ui.table(
                        List.of("Feature", "Value", "Meaning"),
                        List.copyOf(moment.features().entrySet()),
                        it ->
                            List.of(
                                it.getKey(),
                                PlainWords.reading(it.getKey(), it.getValue()),
                                tag(
                                    "span.faint",
                                    FeatureRegistry.find(it.getKey()).orElseThrow().description())),
                        "None can be read here.")))));
  }

  private PageResponse download(PageRequest visit) {
    Replay replay = replay(visit, true);
    return new PageResponse.Download(
        ReplayTools.fileName(replay), "text/html", () -> ReplayTools.page(replay).getBytes(UTF_8));
  }
}
