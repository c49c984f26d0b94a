package dev.selvedge.market.report;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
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
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.moment.MomentTools;
import dev.selvedge.market.moment.Replay;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyTextFormatter;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The workbench, a scan's page and a moment's page. */
public final class Pages {
  private static final String EXAMPLE =
      "{\"where\":{\"all\":[[\"feature.ret_1h\",\"lte\",-0.02]]}}";
  private static final List<String> MEASURE = List.of("kind", "direction", "magnitude", "horizon");

  private static final String CHARTED =
      "feature.ret_1h,feature.realized_vol_1h,feature.volume_usd_15m";

  private Pages() {}

  public static List<Route> routes(RunScan scans) {
    return List.of(
        Route.page("/market", Audience.READER, Pages::workbench).inMenu("Market"),
        Route.form("/market/run", Audience.READER, Pages::run),
        Route.page("/market/scans/{id}", Audience.READER, visit -> scan(visit, scans)),
        Route.page("/market/moments/{symbol}/{at}", Audience.READER, Pages::moment),
        Route.page("/market/moments/{symbol}/{at}/replay", Audience.READER, Pages::replay));
  }

  private static PageResponse scan(PageRequest visit, RunScan scans) {
    ScanResult scan = visit.call("run_scan", scans.linked(visit.parameter("id")), ScanResult.class);
    return new PageResponse.Page(
        "Market study",
        Html.group(
            ScanPage.of(scan, true),
            visit.mayCall("save_market_report")
                ? Ui.card(
                    "Keep it",
                    Ui.form(
                        visit,
                        PageLinks.REPORTS + "/save",
                        Ui.hidden("scan", visit.parameter("id")),
                        tag("p", Ui.button(Tone.PLAIN, "Save as a report"))),
                    Ui.form(
                        visit,
                        PageLinks.ALERTS + "/add",
                        Ui.hidden("document", Json.compact(scan.query())),
                        Ui.field(
                            "A name for an alert on its condition",
                            Ui.input("name").flag("required", true)),
                        tag("p", Ui.button(Tone.PLAIN, "Save as an alert"))))
                : null));
  }

  private static String proposed(PageRequest visit) {
    try {
      return layOut(
          Json.parse(
              visit
                  .given("rq")
                  .map(it -> new String(Base64.getUrlDecoder().decode(it), UTF_8))
                  .orElse(EXAMPLE),
              "The link's study"));
    } catch (IllegalArgumentException e) {
      throw new ToolError(ErrorCode.VALIDATION, "This link is damaged. Ask for a new one.", e);
    }
  }

  /** A key a line, and a clause a line. */
  private static String layOut(JsonNode document) {
    return document.properties().stream()
        .map(
            it ->
                "  "
                    + Json.compact(it.getKey())
                    + ": "
                    + Json.compact(it.getValue())
                        .replaceAll(
                            "\\[\"(feature|window|identity|times)\\.(?=[^\\]]*\",\"(?!asc|desc))",
                            "\n    $0"))
        .collect(Collectors.joining(",\n", "{\n", "\n}"));
  }

  private static PageResponse workbench(PageRequest visit) {
    return new PageResponse.Page(
        "Market workbench",
        Html.group(
            Ui.heading(
                "Market workbench",
                "Edit the study. Nothing is computed until you press Run. ",
                "See also the ",
                Ui.link(PageLinks.REPORTS, "reports"),
                " and ",
                Ui.link(PageLinks.ALERTS, "alerts"),
                "."),
            Ui.card(
                "Study",
                Ui.form(
                    visit,
                    "/market/run",
                    tag(
                        "div",
                        Ui.field(
                            "Document",
                            tag("textarea", proposed(visit))
                                .with("name", "document")
                                .with("rows", 14)
                                .with("cols", 128)
                                .with("spellcheck", "false")),
                        tag(
                            "div.row",
                            choice(visit, "Outcome", "kind", List.of("close", "touch")),
                            choice(visit, "Direction", "direction", List.of("up", "down")),
                            choice(
                                visit,
                                "Size (0.01 is 1%)",
                                "magnitude",
                                ThresholdBuckets.SIZES.stream()
                                    .map(CanonicalJson::number)
                                    .toList()),
                            choice(visit, "Horizon", "horizon", OutcomeMetrics.HORIZONS)),
                        tag("p", Ui.button(Tone.STRONG, "Run"))))),
            Ui.card("What a clause can name", markets(visit), features())));
  }

  private static Html markets(PageRequest visit) {
    try {
      List<MarketListTools.Instrument> markets =
          visit
              .call(
                  "list_instruments",
                  Json.object().put("full", true),
                  MarketListTools.Markets.class)
              .instruments();
      return tag(
          "details",
          tag("summary", Units.count(markets.size(), "market")),
          Ui.table(
              List.of("Symbol", "From (UTC)", "To", "Minutes"),
              markets,
              it ->
                  List.of(
                      tag("code", it.symbol()),
                      StudyTextFormatter.time(it.coverage().from()),
                      StudyTextFormatter.time(it.coverage().to()),
                      Units.number(it.minutes())),
              ""));
    } catch (ToolError e) {
      return Ui.notice(Tone.WARNING, e.getMessage());
    }
  }

  private static Html features() {
    return tag(
        "details",
        tag("summary", FeatureRegistry.all().size() + " features"),
        Ui.table(
            List.of("Feature", "Values", "Meaning"),
            FeatureRegistry.all(),
            it ->
                List.of(
                    tag("code", it.id()),
                    it.isEnum() ? String.join(", ", it.values()) : it.unit().label(),
                    it.description()),
            ""));
  }

  private static Html choice(PageRequest visit, String label, String name, List<String> values) {
    String chosen =
        visit.given(name).orElse(Json.tree(OutcomeMeasure.usual()).path(name).asString());
    return Ui.field(
        label,
        tag(
                "select",
                Stream.concat(values.stream(), Stream.of(chosen))
                    .distinct()
                    .map(it -> tag("option", it).flag("selected", it.equals(chosen))))
            .with("name", name));
  }

  private static PageResponse.Redirect run(PageRequest visit) {
    ObjectNode input =
        Json.object()
            .put("document", visit.parameter("document"))
            .put("rows", 20)
            .put("full_outcomes", true);
    MEASURE.forEach(name -> input.withObjectProperty("measure").put(name, visit.parameter(name)));
    String link =
        requireNonNull(visit.call("run_scan", input, ScanResult.class).meta()).links().get("scan");
    if (link == null) {
      throw new ToolError(
          ErrorCode.STORAGE,
          "The study ran, but the home cannot be written, so it has no page. Check the server's"
              + " disk.");
    }
    return new PageResponse.Redirect(link);
  }

  private static PageResponse moment(PageRequest visit) {
    List<String> charted = charted(visit);
    MomentTools.Snapshot moment =
        visit.call(
            "snapshot_at",
            new MomentTools.Wanted(
                visit.parameter("symbol"),
                visit.parameter("at"),
                List.of(),
                charted,
                visit.given("revision").orElse(null)),
            MomentTools.Snapshot.class);
    return new PageResponse.Page(
        moment.symbol(),
        Html.group(
            Ui.heading(
                moment.symbol(),
                "The minute that ends at "
                    + StudyTextFormatter.time(moment.at())
                    + " UTC, and two hours either side."),
            Ui.card(
                "Price",
                Plots.candles(moment),
                tag(
                    "p",
                    Ui.link(
                        PageLinks.moment(moment.symbol(), moment.at())
                            + "/replay?revision="
                            + moment.datasetRevision()
                            + "&features="
                            + Html.encode(String.join(",", charted)),
                        "Download a replay"))),
            charted.stream().map(id -> Ui.card(id, Plots.feature(moment, id))),
            Ui.card(
                "Features at this minute",
                Ui.table(
                    List.of("Feature", "Value", "Meaning"),
                    List.copyOf(moment.features().entrySet()),
                    it ->
                        List.of(
                            it.getKey(),
                            StudyTextFormatter.reading(it.getValue()),
                            tag(
                                "span.faint",
                                FeatureRegistry.find(it.getKey()).orElseThrow().description())),
                    "None can be read here."))));
  }

  private static List<String> charted(PageRequest visit) {
    return List.of(visit.given("features").orElse(CHARTED).split(",", -1));
  }

  private static PageResponse replay(PageRequest visit) {
    Replay replay =
        visit.call(
            "get_market_replay",
            new Replay.Wanted(
                visit.parameter("symbol"),
                visit.parameter("at"),
                null,
                charted(visit),
                null,
                visit.given("revision").orElse(null)),
            Replay.class);
    return new PageResponse.Download(
        ReplayTools.fileName(replay), "text/html", () -> ReplayTools.page(replay).getBytes(UTF_8));
  }
}
