package dev.selvedge.market.report;

import static dev.selvedge.api.web.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Html;
import dev.selvedge.api.web.Reply;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.api.web.Ui;
import dev.selvedge.api.web.Visit;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.moment.Moments;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.Scan;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The workbench, a scan's page and a moment's page. */
public final class Pages {
  private static final String EXAMPLE =
      "{\"where\":{\"all\":[[\"feature.ret_1h\",\"lte\",-0.02]]}}";
  private static final List<String> MEASURE = List.of("kind", "direction", "magnitude", "horizon");

  private Pages() {}

  public static List<Route> routes(RunScan scans) {
    return List.of(
        Route.page("/market", Audience.READER, visit -> workbench(visit, proposed(visit), null))
            .inMenu("Market"),
        Route.form("/market/run", Audience.READER, Pages::run),
        Route.page(
            "/market/scans/{id}",
            Audience.READER,
            visit ->
                new Reply.Page(
                    "Market study",
                    ScanPage.of(
                        visit.call("run_scan", scans.linked(visit.parameter("id")), Scan.class),
                        true))),
        Route.page("/market/moments/{symbol}/{at}", Audience.READER, Pages::moment));
  }

  private static String proposed(Visit visit) {
    try {
      return Json.pretty(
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

  private static Reply workbench(Visit visit, String document, @Nullable String fault) {
    List<String> usual = List.of("close", "up", "0.01", "1h");
    return new Reply.Page(
        "Market workbench",
        Html.group(
            Ui.heading(
                "Market workbench", "Edit the study. Nothing is computed until you press Run."),
            fault == null ? null : Ui.notice(Tone.BAD, fault),
            Ui.card(
                "Study",
                visit.form(
                    "/market/run",
                    tag(
                        "div",
                        Ui.field(
                            "Document",
                            tag("textarea", document)
                                .with("name", "document")
                                .with("rows", 18)
                                .with("cols", 90)),
                        tag(
                            "div.row",
                            MEASURE.stream()
                                .map(
                                    name ->
                                        Ui.field(
                                            name,
                                            Ui.input(name)
                                                .with(
                                                    "value",
                                                    visit
                                                        .given(name)
                                                        .orElse(
                                                            usual.get(MEASURE.indexOf(name))))))),
                        tag("p", Ui.button(Tone.STRONG, "Run")))))));
  }

  private static Reply run(Visit visit) {
    ObjectNode input = Json.object().put("document", visit.parameter("document"));
    MEASURE.forEach(name -> input.withObjectProperty("measure").put(name, visit.parameter(name)));
    try {
      return new Reply.Redirect(
          requireNonNull(
              requireNonNull(visit.call("run_scan", input, Scan.class).meta())
                  .links()
                  .get("scan")));
    } catch (ToolError e) {
      return workbench(visit, visit.parameter("document"), e.getMessage());
    }
  }

  private static Reply moment(Visit visit) {
    Moments.Snapshot snapshot =
        visit.call(
            "snapshot_at",
            new Moments.Moment(visit.parameter("symbol"), visit.parameter("at"), true),
            Moments.Snapshot.class);
    double top = snapshot.candles().stream().mapToDouble(Moments.Candle::high).max().orElseThrow();
    double bottom =
        snapshot.candles().stream().mapToDouble(Moments.Candle::low).min().orElseThrow();
    DoubleUnaryOperator y = price -> 5 + 290 * (top - price) / Math.max(top - bottom, 1e-12);
    Html plot =
        tag(
                "svg",
                tag("path")
                    .with("d", "M602 0V300")
                    .with("stroke", "gray")
                    .with("stroke-dasharray", "4"))
            .with("viewBox", "0 0 1205 300")
            .with("role", "img")
            .with("aria-label", "Minute candles around the moment");
    for (Moments.Candle it : snapshot.candles()) {
      long x =
          602
              + 5
                  * Duration.between(Instant.parse(snapshot.at()), Instant.parse(it.time()))
                      .toMinutes();
      plot.add(
          tag(
                  "g",
                  tag("title", it.time() + ": " + it.close()),
                  tag("path")
                      .with(
                          "d",
                          "M"
                              + x
                              + " "
                              + y.applyAsDouble(it.high())
                              + "V"
                              + y.applyAsDouble(it.low())),
                  tag("path")
                      .with(
                          "d",
                          "M"
                              + x
                              + " "
                              + y.applyAsDouble(it.open())
                              + "V"
                              + (y.applyAsDouble(it.close()) + 0.5))
                      .with("stroke-width", 4))
              .with("stroke", it.close() >= it.open() ? "#3d9970" : "#d9534f"));
    }
    return new Reply.Page(
        snapshot.symbol(),
        Html.group(
            Ui.heading(snapshot.symbol(), snapshot.at()),
            Ui.card("Two hours either side, from " + bottom + " to " + top, plot),
            Ui.card(
                "Features at this minute",
                Ui.table(
                    List.of("Feature", "Value"),
                    List.copyOf(snapshot.features().entrySet()),
                    it -> List.of(it.getKey(), it.getValue().asString()),
                    "None can be read here."))));
  }
}
