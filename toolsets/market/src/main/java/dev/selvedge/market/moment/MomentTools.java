package dev.selvedge.market.moment;

import static java.lang.Double.isNaN;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.StudyContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The tools that read the record at named moments. */
public final class MomentTools {
  /** How many minutes either side of a moment are charted. */
  public static final int CHARTED = 120;

  /** A moment, and what to add to its features. */
  public record Wanted(
      @Doc("A lowercase symbol") String symbol,
      @Doc("A time with its offset, floored to the minute") String at,
      @Doc(
              "Trailing aggregates, such as window.ret_1h.min_4h, or trend-line features; a few by"
                  + " default")
          @Range(max = 20)
          List<String> windows,
      @Doc("Adds the candles of two hours either side, with these numeric features at each")
          @Range(max = 6)
          List<String> chart,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  /** One minute, labelled by its end. */
  public record Candle(
      String time,
      double open,
      double high,
      double low,
      double close,
      Map<String, Double> features) {}

  /** Every feature at one minute. */
  public record Snapshot(
      String symbol,
      String at,
      String datasetRevision,
      Map<String, JsonNode> features,
      Map<String, JsonNode> windows,
      @Doc("The labels that apply, and the ranks in their outer fifths") List<String> firedRules,
      List<String> absent,
      List<Candle> candles) {}

  record Several(
      @Doc("The moments to compare") @Range(min = 2, max = 50) List<MarketMoment> moments) {}

  record Common(
      String datasetRevision,
      int moments,
      @Doc("Clauses that hold at every moment") List<JsonNode> shared,
      String warning) {}

  private static final List<String> USUAL_WINDOWS =
      List.of(
          "window.ret_1h.min_24h",
          "window.ret_1h.max_24h",
          "window.realized_vol_1h.mean_24h",
          "window.volume_usd_1h.mean_24h");

  private final Supplier<MarketDataStore> dataStore;

  public MomentTools(Supplier<MarketDataStore> dataStore) {
    this.dataStore = dataStore;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        MarketListTools.free(
                "snapshot_at",
                Wanted.class,
                Snapshot.class,
                "Reads the features of one market as they were known at one minute. Name those of a"
                    + " trend line under windows.")
            .budget(120_000)
            .handler((input, _) -> snapshot(input)),
        MarketListTools.free(
                "commonality",
                Several.class,
                Common.class,
                "Finds the labels and the outer-fifth ranks that several market moments share."
                    + " Descriptive only.")
            .handler((input, _) -> common(input)));
  }

  private Snapshot snapshot(Wanted input) {
    Revision revision = dataStore.get().revision(input.datasetRevision());
    MarketMoment moment = new MarketMoment(input.symbol(), input.at());
    int minute = moment.minute();
    FeatureFrame frame =
        moment.frame(dataStore.get(), revision, EpochMinutes.DAY + CHARTED, CHARTED);
    Map<String, JsonNode> features = frame.readings(minute);
    Map<String, JsonNode> windows = new TreeMap<>();
    read(frame, input.windows().isEmpty() ? USUAL_WINDOWS : input.windows(), minute)
        .forEach((id, value) -> windows.put(id, Json.tree(value)));
    List<Candle> candles =
        IntStream.rangeClosed(minute - CHARTED, minute + CHARTED)
            .filter(t -> !input.chart().isEmpty() && !isNaN(frame.close().at(t)))
            .mapToObj(
                t ->
                    new Candle(
                        EpochMinutes.text(t),
                        frame.column(Column.OPEN).at(t),
                        frame.column(Column.HIGH).at(t),
                        frame.column(Column.LOW).at(t),
                        frame.close().at(t),
                        read(frame, input.chart(), t)))
            .toList();
    return new Snapshot(
        input.symbol(),
        EpochMinutes.text(minute),
        revision.id(),
        features,
        windows,
        MomentConditions.holdingIn(features).stream()
            .map(it -> it.feature().id() + ":" + MomentConditions.band(it))
            .toList(),
        FeatureRegistry.describing(revision).stream()
            .map(Feature::id)
            .filter(it -> !features.containsKey(it))
            .toList(),
        candles);
  }

  private static Map<String, Double> read(FeatureFrame frame, List<String> ids, int minute) {
    Map<String, Double> values = new TreeMap<>();
    for (String id : ids) {
      Feature feature =
          FeatureRegistry.find(id)
              .filter(it -> !it.isEnum())
              .orElseThrow(
                  () ->
                      QueryErrors.refusal(
                          Code.UNSUPPORTED_FEATURE,
                          id,
                          "Name a numeric feature from list_features."));
      if (!isNaN(frame.feature(feature).at(minute))) {
        values.put(id, frame.feature(feature).at(minute));
      }
    }
    return values;
  }

  private Common common(Several input) {
    Revision revision = dataStore.get().revision(null);
    List<Clause> shared = new ArrayList<>(MomentConditions.ALL);
    dataStore
        .get()
        .each(
            input.moments(), it -> it.frame(dataStore.get(), revision, 0, 0).readings(it.minute()))
        .forEach(features -> shared.retainAll(MomentConditions.holdingIn(features)));
    return new Common(
        revision.id(),
        input.moments().size(),
        shared.stream().<JsonNode>map(Clause::json).toList(),
        MomentConditions.WARNING);
  }
}
