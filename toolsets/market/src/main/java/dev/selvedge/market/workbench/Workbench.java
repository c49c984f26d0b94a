package dev.selvedge.market.workbench;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.guide.StudyProposalTools;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyContext;
import dev.selvedge.market.study.StudyTextFormatter;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The page on which a study is put together, from rows, from a question or as JSON. */
public final class Workbench {
  private static final List<String> MEASURE = List.of("kind", "direction", "magnitude", "horizon");

  private static final List<String> HORIZONS =
      List.of(
          "5m", "15m", "30m", "1h", "2h", "4h", "8h", "12h", "24h", "2d", "72h", "5d", "7d", "10d",
          "20d", "30d", "60d", "90d");

  /** What the page shows. A link to a result pins its revision. */
  private record Draft(JsonNode document, OutcomeMeasure measure, @Nullable String revision) {}

  private final Supplier<StudyContext> studyContext;

  public Workbench(Supplier<StudyContext> studyContext) {
    this.studyContext = studyContext;
  }

  public List<Route> routes() {
    return List.of(
        Route.page("/market", Audience.READER, Controls.plainly(this::page)).inMenu("Market"),
        Route.form("/market/ask", Audience.READER, Controls.plainly(Workbench::ask)),
        Route.form("/market/run", Audience.READER, Controls.plainly(Workbench::run)));
  }

  private Draft draft(PageRequest visit, Revision current) {
    BarSize bars =
        current.symbols().stream()
            .map(current::bars)
            .min(Comparator.comparingInt(BarSize::minutes))
            .orElse(BarSize.MINUTE);
    OutcomeMeasure usual = OutcomeMeasure.usual(bars);
    if (visit.given("scan").isPresent()) {
      RunScan.Input scan = new RunScan(studyContext).linked(visit.parameter("scan"));
      return new Draft(
          scan.document(), requireNonNullElse(scan.measure(), usual), scan.datasetRevision());
    }
    String example =
        "{\"where\":{\"all\":[[\"feature.ret_" + usual.horizon() + "\",\"lte\",-0.02]]}}";
    try {
      JsonNode document =
          Json.parse(
              visit
                  .given("rq")
                  .map(it -> new String(Base64.getUrlDecoder().decode(it), UTF_8))
                  .orElse(example),
              "The link's study");
      return new Draft(
          QueryReader.canonical(Query.withWholeLastDay(document)),
          measure(visit, usual),
          visit.given("revision").orElse(null));
    } catch (IllegalArgumentException e) {
      throw new ToolError(ErrorCode.VALIDATION, "This link is damaged. Ask for a new one.", e);
    }
  }

  private static OutcomeMeasure measure(PageRequest visit, OutcomeMeasure usual) {
    ObjectNode measure = Json.tree(usual).asObject();
    MEASURE.forEach(name -> visit.given(name).ifPresent(it -> measure.put(name, it)));
    return Binder.STRICT.bind(measure, OutcomeMeasure.class, "outcome");
  }

  private PageResponse page(PageRequest visit) {
    // The tool says whether this caller may see the markets at all.
    visit.call(
        "list_features",
        Json.object().put("compact", true).put("search", "ret_1h"),
        JsonNode.class);
    Revision current = studyContext.get().dataStore().current().orElse(Revision.EMPTY);
    Draft draft = draft(visit, current);
    Revision revision =
        draft.revision() == null
            ? current
            : studyContext.get().dataStore().revision(draft.revision());
    boolean json = visit.parameter("tab").equals("json");
    return new PageResponse.Page(
        "Market workbench",
        Html.group(
            Ui.heading(
                "Market workbench",
                "Count what followed a condition. Nothing is computed until you press Run."),
            PageLinks.sections(),
            current.symbols().isEmpty()
                ? Ui.notice(
                    Tone.WARNING,
                    "There is no market data yet. Add some with ",
                    tag("code", "selvedge market import PATH"),
                    " or ",
                    tag("code", "selvedge market demo"),
                    ".")
                : null,
            Ui.card(
                "Ask in plain words",
                Ui.form(
                    visit,
                    "/market/ask",
                    tag(
                        "div.search",
                        Ui.input("question")
                            .with("aria-label", "A question")
                            .with(
                                "placeholder",
                                "After a 3% drop in a day, is it higher 3 days later?")
                            .with("value", visit.parameter("question"))
                            .flag("required", true),
                        Ui.button(Tone.PLAIN, "Ask")))),
            Ui.card(
                "Study",
                Ui.form(
                    visit,
                    "/market/run",
                    // Enter presses a form's first button, which must not be a tab.
                    tag("button.unseen", "Run the study")
                        .with("tabindex", -1)
                        .with("aria-hidden", true),
                    tag("div.tabs", tab("rows", "Conditions", !json), tab("json", "JSON", json)),
                    json
                        ? Ui.field(
                            "Document",
                            tag("textarea", layOut(draft.document()))
                                .with("name", "document")
                                .with("rows", 14)
                                .with("spellcheck", "false"))
                        : StudyForm.fields(draft.document(), revision),
                    outcome(draft.measure(), revision),
                    data(revision, current),
                    tag("p", Ui.button(Tone.STRONG, "Run"))))));
  }

  /** A tab sends the form, so that what was typed is on the other one too. */
  private static Html tab(String name, String label, boolean open) {
    return tag("button", label).with("name", "tab").with("value", name).with("aria-pressed", open);
  }

  private static Html outcome(OutcomeMeasure measure, Revision revision) {
    JsonNode chosen = Json.tree(measure);
    List<String> horizons =
        HORIZONS.stream()
            .filter(
                it ->
                    revision.symbols().stream()
                        .map(revision::bars)
                        .distinct()
                        .anyMatch(
                            bars -> OutcomeMetrics.canShow(bars, FeatureRegistry.minutes(it))))
            .toList();
    return Html.group(
        tag("h3", "How often the price"),
        tag(
            "div.filters",
            Ui.field(
                "Outcome",
                Controls.select(
                    "kind",
                    chosen.path("kind").asString(),
                    List.of("close", "touch"),
                    it -> it.equals("close") ? "finishes" : "reaches on the way")),
            Ui.field(
                "Size",
                Controls.select(
                    "magnitude",
                    CanonicalJson.number(measure.magnitude()),
                    Stream.concat(
                            Stream.of(0.0, 0.003, 0.015, 0.025, 0.03, 0.04, 0.075, 0.25),
                            ThresholdBuckets.SIZES.stream())
                        .sorted()
                        .map(CanonicalJson::number)
                        .toList(),
                    it ->
                        it.equals("0")
                            ? "any amount"
                            : PlainWords.percent(Double.parseDouble(it)))),
            Ui.field(
                "Direction",
                Controls.select(
                    "direction",
                    chosen.path("direction").asString(),
                    List.of("up", "down"),
                    it -> it)),
            Ui.field(
                "Horizon", Controls.select("horizon", measure.horizon(), horizons, it -> it))));
  }

  private static Html data(Revision pinned, Revision current) {
    if (pinned.id().equals(current.id())) {
      return current.symbols().isEmpty()
          ? Html.group()
          : tag("p.faint", "The data runs " + span(current) + ".");
    }
    return Ui.notice(
        Tone.WARNING,
        Ui.field(
            "The data has changed since this study ran. Run it on",
            Controls.select(
                "revision",
                pinned.id(),
                List.of(pinned.id(), ""),
                it ->
                    it.isEmpty()
                        ? "the newest data, " + span(current)
                        : "the data it had, " + span(pinned))));
  }

  private static String span(Revision revision) {
    return "from "
        + StudyTextFormatter.time(EpochMinutes.text(revision.first()))
        + " to "
        + StudyTextFormatter.time(EpochMinutes.text(revision.last()))
        + " UTC";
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
        .collect(joining(",\n", "{\n", "\n}"));
  }

  private static PageResponse.Redirect ask(PageRequest visit) {
    StudyProposalTools.Proposal study =
        visit.call(
            "interpret_prose",
            Json.object().put("language", visit.parameter("question")),
            StudyProposalTools.Proposal.class);
    if (study.workbenchUrl() == null) {
      throw ToolError.invalid(study.summary());
    }
    return new PageResponse.Redirect(
            study.workbenchUrl() + "&question=" + Html.encode(visit.parameter("question")))
        .saying(
            study.summary()
                + study.assumptions().stream()
                    .map(it -> "\nAssumed: " + it + ".")
                    .collect(joining()));
  }

  private static PageResponse.Redirect run(PageRequest visit) {
    JsonNode document =
        visit.given("base").isPresent()
            ? StudyForm.read(visit)
            : Query.withWholeLastDay(Json.parse(visit.parameter("document"), "The document"));
    OutcomeMeasure measure = measure(visit, OutcomeMeasure.usual());
    String revision = visit.given("revision").orElse(null);
    if (visit.given("tab").isPresent()) {
      return new PageResponse.Redirect(
          PageLinks.workbench(QueryReader.canonical(document), measure)
              + "&tab="
              + Html.encode(visit.parameter("tab"))
              + (revision == null ? "" : "&revision=" + Html.encode(revision)));
    }
    return Controls.toResult(
        requireNonNull(
            visit
                .call(
                    "run_scan",
                    RunScan.Input.forPerson(document, measure, revision),
                    ScanResult.class)
                .meta()),
        "scan");
  }
}
