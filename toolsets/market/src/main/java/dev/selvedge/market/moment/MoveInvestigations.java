package dev.selvedge.market.moment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.TrendLineDetector;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.StudyContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads what came before one grounded move, and keeps it as a bundle named by its content. */
public final class MoveInvestigations {
  record Input(
      @Doc(ScreenshotCheck.DOCUMENT) JsonNode document,
      @Doc("An event_id from ground_screenshots") String eventId,
      @Doc("A trend-line detector, for the line that it had found a minute before the move")
          @Nullable TrendLineDetector family,
      @Doc(
              "An outcome_first_query.v1 {schema_version, symbols, window, target}, for which to"
                  + " prepare unrun scans")
          @Nullable JsonNode study,
      @Doc("Keeps every feature at each offset") boolean fullSources) {}

  record Wanted(
      @Doc("A bundle_id from investigate_move") @Positional("ID") String id,
      @Doc("Keeps every feature at each offset") boolean full) {}

  record Offset(
      String offset,
      String at,
      @Doc("The labels that apply, and the ranks in their outer fifths") List<JsonNode> standouts,
      @Nullable Map<String, JsonNode> features) {}

  /** As it is stored, so its version stays for good. */
  record Bundle(
      String schemaVersion,
      String datasetRevision,
      ScreenshotCheck.Move event,
      List<Offset> offsets,
      List<String> absent) {
    Bundle trimmed() {
      return new Bundle(
          schemaVersion,
          datasetRevision,
          event,
          offsets.stream()
              .map(
                  it ->
                      it.offset().equals("1m")
                          ? it
                          : new Offset(it.offset(), it.at(), it.standouts(), null))
              .toList(),
          absent);
    }
  }

  record Setup(
      JsonNode setupFirstRerun, OutcomeMeasure target, int allowanceUnits, String workbenchUrl) {}

  record Investigation(
      String schemaVersion,
      String bundleId,
      Bundle bundle,
      List<Setup> setups,
      @Nullable DrawnTrendLine detector,
      List<String> notes) {}

  private static final String FORMAT = "investigation_evidence.v1";

  private final Supplier<StudyContext> studyContext;

  public MoveInvestigations(Supplier<StudyContext> studyContext) {
    this.studyContext = studyContext;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        MarketListTools.free(
                "investigate_move",
                Input.class,
                Investigation.class,
                "Reads the features 1m, 15m, 1h, 4h and 24h before a move that ground_screenshots"
                    + " resolved, and keeps them as a bundle. With a study, it prepares up to three"
                    + " scans and runs none.")
            .command(
                "market investigate",
                "Save a bundle of what preceded a move.",
                "market investigate --document @observation.json --event-id EVENT_ID")
            .budget(80_000)
            .handler((input, _) -> investigate(input)),
        MarketListTools.free(
                "get_investigation_bundle",
                Wanted.class,
                Investigation.class,
                "Reads a bundle that investigate_move kept, and checks it against its id.")
            .command("market bundle", "Print a saved bundle.", "market bundle BUNDLE_ID --full")
            .budget(80_000)
            .handler(
                (input, _) ->
                    answer(input.id(), stored(input.id()), input.full(), List.of(), null)));
  }

  private Investigation investigate(Input input) {
    MarketDataStore dataStore = studyContext.get().dataStore();
    ScreenshotCheck.Grounding grounding =
        new ScreenshotCheck(() -> dataStore).ground(input.document());
    ScreenshotCheck.Move move =
        grounding.events().stream()
            .filter(it -> it.eventId().equals(input.eventId()))
            .findFirst()
            .orElseThrow(
                () ->
                    QueryErrors.refusal(
                        Code.INVALID_VALUE,
                        "event_id",
                        "The grounded events are "
                            + grounding.events().stream()
                                .map(ScreenshotCheck.Event::eventId)
                                .toList()
                            + ". "
                            + requireNonNullElse(grounding.question(), "Name one of them.")))
            .move();
    MarketMoment start = new MarketMoment(move.symbol(), move.start());
    Revision revision = dataStore.revision(grounding.datasetRevision());
    FeatureFrame frame = start.frame(dataStore, revision, EpochMinutes.DAY, 0);
    List<Offset> offsets = new ArrayList<>();
    Set<String> absent =
        new TreeSet<>(FeatureRegistry.describing(revision).stream().map(Feature::id).toList());
    for (String offset : MomentConditions.OFFSETS) {
      int minute = start.minute() - FeatureRegistry.minutes(offset);
      Map<String, JsonNode> features = frame.readings(minute);
      absent.removeAll(features.keySet());
      offsets.add(
          new Offset(
              offset,
              EpochMinutes.text(minute),
              MomentConditions.holdingIn(features).stream().<JsonNode>map(Clause::json).toList(),
              features));
    }
    List<Setup> setups =
        input.study() == null
            ? List.of()
            : prepare(
                input.study(), MomentConditions.holdingIn(frame.readings(start.minute() - 1)));
    Bundle bundle =
        new Bundle(FORMAT, grounding.datasetRevision(), move, offsets, List.copyOf(absent));
    String text = Json.compact(bundle);
    dataStore.fileStore().put(file(Sha256.of(text)), text.getBytes(UTF_8));
    return answer(
        Sha256.of(text),
        bundle,
        input.fullSources(),
        setups,
        input.family() == null
            ? null
            : DrawnTrendLine.of(frame, input.family(), start.minute() - 1));
  }

  /** The first one, two and three readings of the last minute, ranks before candle labels. */
  private List<Setup> prepare(JsonNode study, List<Clause> holding) {
    MoveQuery scope =
        Binder.STRICT.bind(CanonicalJson.unquoted(study, "The study"), MoveQuery.class, "study");
    OutcomeMeasure target = scope.measure();
    List<Clause> readings =
        holding.stream()
            .sorted(Comparator.comparing(it -> it.feature().isEnum()))
            .limit(3)
            .toList();
    return IntStream.rangeClosed(1, readings.size())
        .mapToObj(size -> studyContext.get().query(scope.scan(readings.subList(0, size)), null))
        .map(
            it ->
                new Setup(
                    it.canonical(),
                    target,
                    studyContext.get().costOfScan(it),
                    PageLinks.workbench(it.canonical(), target)))
        .toList();
  }

  private static Investigation answer(
      String id,
      Bundle bundle,
      boolean whole,
      List<Setup> setups,
      @Nullable DrawnTrendLine drawing) {
    List<String> notes = new ArrayList<>(List.of(MomentConditions.WARNING));
    if (!whole) {
      notes.add(
          "The features of the offsets after 1m are left out (full_sources, or full for a"
              + " bundle).");
    }
    return new Investigation(
        "screenshot_investigation.v1",
        id,
        whole ? bundle : bundle.trimmed(),
        setups,
        drawing,
        notes);
  }

  private Bundle stored(String id) {
    return Optional.of(id)
        .filter(it -> it.matches("[0-9a-f]{64}"))
        .flatMap(it -> studyContext.get().dataStore().fileStore().text(file(it)))
        .filter(it -> Sha256.of(it).equals(id))
        .map(it -> Json.read(it, Bundle.class))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "No intact bundle has this id. Call investigate_move to make one."));
  }

  private static String file(String id) {
    return "bundles/" + id + ".json";
  }
}
