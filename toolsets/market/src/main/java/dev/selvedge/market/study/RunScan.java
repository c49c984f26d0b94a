package dev.selvedge.market.study;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.SelectedOutcome;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that run a scan: once, page by page, and again on a separate period. */
public final class RunScan {
  public static final String CARD = "ui://selvedge/market-scan";

  /** A document, and how to show its result. */
  public record Input(
      @Doc("A research_query.v2 document, as prepare_study writes it") @Positional("DOCUMENT")
          JsonNode document,
      @Doc("The outcome to report; it changes neither the key nor the cost")
          @Nullable OutcomeMeasure measure,
      @Doc("Example rows to keep; 3 by default") @Range(min = 0, max = 50) @Nullable Integer rows,
      @Doc("Keeps every feature and all 18 outcomes of each row") boolean fullRows,
      @Doc("Keeps every rung and histogram, the reference's too") boolean fullOutcomes,
      @Doc("Removes nothing; the result is large") boolean fullCounts,
      @Doc("The projection.etag of a result that you hold") @Nullable String ifNoneMatch,
      @Doc("The page.cursor of the page before") @Nullable String cursor,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision,
      @Doc("Accepted for compatibility, and not used") @Nullable JsonNode studySummary) {
    /** What a page or a report shows: every rung, and the rows' own readings. */
    public static Input forPerson(
        JsonNode document, @Nullable OutcomeMeasure measure, @Nullable String revision) {
      return new Input(document, measure, 20, false, true, false, null, null, revision, null);
    }
  }

  record HoldoutInput(
      @Doc("The frozen document, with its own period") JsonNode document,
      @Doc("The frozen outcome") OutcomeMeasure measure,
      @Doc("The start of the separate period") String from,
      @Doc("Its end") String to,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  record Period(
      Query.Key reproducibilityKey, ScanResult.Counts counts, SelectedOutcome selectedOutcome) {}

  record Holdout(Period original, Period holdout, List<String> notes, RunMetadata meta) {}

  private final Supplier<StudyContext> studyContext;

  public RunScan(Supplier<StudyContext> studyContext) {
    this.studyContext = studyContext;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        metered("run_scan", Input.class, ScanResult.class)
            .card(CARD)
            .description(
                "Finds every occurrence of a research_query.v2 document, and reports what followed"
                    + " beside the unconditional reference. Run only a document that the person has"
                    + " approved. By default a true minute is an occurrence, unless its market had"
                    + " one under an hour earlier. Read rates from outcomes_summary or"
                    + " selected_outcome, never from the example rows. Report counts with"
                    + " denominators, both directions, the interval, meta.variants_tried and the"
                    + " reproducibility key. A rerun is free.")
            .view(ScanView::of)
            .handler(this::run),
        metered("next_page", Input.class, ScanResult.class)
            .description(
                "Continues a scan. Pass the same document and the page.cursor that it returned;"
                    + " never make a cursor up. Set rows to see more of each page.")
            .view(ScanView::of)
            .handler(
                (input, call) -> {
                  if (input.cursor() == null) {
                    throw QueryErrors.refusal(
                        QueryErrors.Code.INVALID_CURSOR,
                        "cursor",
                        "Pass the page.cursor of run_scan.");
                  }
                  return run(input, call);
                }),
        metered("run_holdout", HoldoutInput.class, Holdout.class)
            .description(
                "Reruns a frozen study on a separate period, and gives both results and how many"
                    + " other studies have read that period. The periods must lie at least the"
                    + " measure's horizon apart.")
            .handler(this::holdout));
  }

  /** Starts the declaration of a study, which pays only when it computes. */
  public static <I, O> Tool.Builder<I, O> metered(String name, Class<I> input, Class<O> output) {
    return Tool.named(name, input, output)
        .effect(Effect.METERED)
        .role(Role.READER)
        .traits(Trait.METERS_ITSELF)
        .budget(400_000);
  }

  /** The scan that a link names. */
  public Input linked(String id) {
    return studyContext
        .get()
        .database()
        .first(
            "SELECT input FROM market_link WHERE id = ?",
            row -> Json.read(row.text("input"), Input.class),
            id)
        .orElseThrow(() -> ToolError.notFound("No scan has this link. Run the study again."));
  }

  public ScanResult run(Input input, Call call) {
    StudyContext studyContext = this.studyContext.get();
    Query query = studyContext.query(input.document(), input.datasetRevision());
    if (input.measure() != null) {
      input.measure().requireWholeBars(query.bars());
    }
    String cursor = input.cursor() != null ? input.cursor() : query.cursor();
    String study = StudyContext.name("scan", query.key());
    String page = cursor == null ? study : StudyContext.name(study, cursor);
    ResultDetail trim =
        input.fullCounts()
            ? new ResultDetail(0, true, true, true)
            : new ResultDetail(
                requireNonNullElse(input.rows(), 3), input.fullRows(), input.fullOutcomes(), false);
    Object measure = input.measure() == null ? "" : input.measure();
    String etag = StudyContext.name(page, trim, measure).substring(0, 32);
    boolean hit = studyContext.isPaid(study);
    // Further pages of a scan that was paid for are free.
    Supplier<ComputedScan> compute =
        () ->
            studyContext.pay(study, call, () -> new Scanner(studyContext, query, cursor).run(call));
    ScanResult scan =
        studyContext.cached(
            etag,
            ScanResult.class,
            () ->
                trim.apply(
                    studyContext.cachedScan(page, compute),
                    input.measure(),
                    query,
                    studyContext,
                    call,
                    etag));
    Map<String, String> links = new LinkedHashMap<>();
    requireNonNull(scan.occurrences())
        .forEach(row -> links.put(row.id(), PageLinks.moment(row.symbol(), row.anchorTime())));
    String id = linkId(query.key(), input.measure());
    if (studyContext.note(
        "INSERT INTO market_link (id, input) VALUES (?, ?) ON CONFLICT DO NOTHING",
        id,
        Json.compact(Input.forPerson(query.canonical(), input.measure(), query.revision().id())))) {
      links.put("scan", PageLinks.SCANS + "/" + id);
      if (cursor == null) {
        RunHistory.note(studyContext, call.caller(), id, scan);
      }
    }
    RunMetadata meta =
        studyContext
            .meta(call, hit, query, StudyContext.name(query.definition(), measure), links)
            .adjusting(scan.selectedOutcome())
            .warning(bareEnds(input.document()));
    return scan.with(meta, input.ifNoneMatch());
  }

  public static String linkId(Query.Key key, @Nullable OutcomeMeasure measure) {
    return StudyContext.name(StudyContext.name("scan", key), measure == null ? "" : measure)
        .substring(0, 16);
  }

  /**
   * A document's bare date has always been its midnight, and its results must stay as they were.
   */
  private static List<String> bareEnds(JsonNode given) {
    JsonNode document = CanonicalJson.unquoted(given, "The document");
    return Query.withWholeLastDay(document).equals(document)
        ? List.of()
        : List.of(
            "The period ends at 00:00 UTC of its last date, so that day is not in it. To include"
                + " it, give the next date.");
  }

  private Holdout holdout(HoldoutInput input, Call call) {
    Query frozen = studyContext.get().query(input.document(), input.datasetRevision());
    ObjectNode moved = frozen.canonical().deepCopy();
    moved.set(
        "where",
        Query.document(Query.timeless(moved), List.of(), input.from(), input.to()).path("where"));
    Query later = studyContext.get().query(moved, frozen.revision().id());
    int horizon = input.measure().clockMinutes(frozen.bars());
    if (later.from() < frozen.to() + horizon && frozen.from() < later.to() + horizon) {
      throw QueryErrors.refusal(
          QueryErrors.Code.INVALID_VALUE,
          "from",
          "The periods must lie "
              + (frozen.bars().closes() ? BarSize.label(horizon) : input.measure().horizon())
              + " apart, or they share outcomes. The study's runs from "
              + EpochMinutes.text(frozen.from())
              + " to "
              + EpochMinutes.text(frozen.to())
              + ".");
    }
    List<ScanResult> both =
        Stream.of(frozen, later)
            .map(
                it ->
                    run(Input.forPerson(it.canonical(), input.measure(), it.revision().id()), call))
            .toList();
    List<Period> periods =
        both.stream()
            .map(
                it ->
                    new Period(
                        it.reproducibilityKey(), it.counts(), requireNonNull(it.selectedOutcome())))
            .toList();
    RunMetadata last = requireNonNull(both.getLast().meta());
    return new Holdout(
        periods.getFirst(),
        periods.getLast(),
        Stream.concat(
                Scanner.notes(later).stream(),
                Stream.of(
                    "A period validates only once: if meta.holdout_seen_by is above 0, this is"
                        + " exploration."))
            .toList(),
        last.ofHoldout(
            studyContext
                .get()
                .othersThatRead(
                    call, later, StudyContext.name(later.definition(), input.measure())),
            Optional.ofNullable(last.links().get("scan"))
                .map(it -> Map.of("scan", it))
                .orElse(Map.of())));
  }
}
