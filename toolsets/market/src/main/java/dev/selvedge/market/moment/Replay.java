package dev.selvedge.market.moment;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.Timeline;
import dev.selvedge.market.feature.TrendLineDetector;
import dev.selvedge.market.feature.TrendLines;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.OrderBookFormat;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.StudyContext;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The minutes around one moment, each with only what was known at it. */
public record Replay(
    String symbol,
    String at,
    String datasetRevision,
    @Doc("The study's clauses, if one was given") @Nullable String condition,
    List<Track> tracks,
    @Doc("How far from the price each band of the book reaches, in percent") List<Double> bands,
    List<Minute> minutes,
    @Doc("The size of each entry of minutes, if it is a longer bar or its market closes")
        @Nullable Integer barMinutes) {
  public static final int MOST_TRACKS = 8;

  private static final int USUAL_REACH = 240;

  /** A moment, and what to show around it. */
  public record Wanted(
      @Doc("A lowercase symbol") String symbol,
      @Doc("A time with its offset, floored to the minute") String at,
      @Doc("A scan, whose features are charted and whose true minutes are marked")
          @Nullable JsonNode document,
      @Doc("Features to chart") @Range(max = MOST_TRACKS) List<String> features,
      @Doc("Minutes, or longer bars, on each side of the moment; 240 by default")
          @Range(min = 10, max = EpochMinutes.DAY)
          @Nullable Integer minutes,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  /** A feature that is followed, with the study's thresholds for it. */
  public record Track(String id, String description, boolean isLabel, List<Double> thresholds) {}

  /** The value of the orders within each band; absent where a band was not recorded. */
  public record Depth(Map<String, Double> bids, Map<String, Double> asks) {}

  /** One minute, labelled by its end. */
  public record Minute(
      String time,
      @Doc("Open, high, low and close") List<Double> candle,
      @Doc("What else was recorded: volumes, liquidations and the best quotes")
          Map<String, Double> recorded,
      @Doc("Whether the study's condition holds") boolean holds,
      Map<String, JsonNode> features,
      @Doc("The price of each followed detector's standing line, or else its broken one")
          Map<String, Double> lines,
      @Nullable Depth depth) {}

  private static final List<Column> CANDLE =
      List.of(Column.OPEN, Column.HIGH, Column.LOW, Column.CLOSE);
  private static final List<Column> RECORDED =
      List.of(
          Column.VOLUME,
          Column.TAKER_BUY_VOLUME,
          Column.LONG_LIQUIDATED_USD,
          Column.SHORT_LIQUIDATED_USD,
          Column.BID,
          Column.ASK);

  public static Replay of(MarketDataStore dataStore, Wanted wanted) {
    Revision revision = dataStore.revision(wanted.datasetRevision());
    Query study =
        wanted.document() == null ? null : QueryReader.read(wanted.document(), () -> revision);
    List<Clause> clauses = study == null ? List.of() : study.allClauses();
    List<Feature> features = followed(wanted.features(), clauses, revision.bars(wanted.symbol()));
    List<TrendLineDetector> detectors =
        features.stream().flatMap(it -> TrendLineDetector.of(it).stream()).distinct().toList();
    MarketMoment moment = new MarketMoment(wanted.symbol(), wanted.at());
    int reach = requireNonNullElse(wanted.minutes(), USUAL_REACH);
    // A window and a sequence reach back a day each.
    BarSize bars = revision.bars(wanted.symbol());
    // Bars of a market that closes lie up to six times as far apart, and farther over a holiday.
    int span = bars.isEveryMinute() ? reach : 6 * reach * bars.minutes() + EpochMinutes.WEEK;
    FeatureFrame frame = moment.frame(dataStore, revision, span + 2 * EpochMinutes.DAY, span);
    Timeline timeline = frame.timeline();
    int row = timeline.row(moment.minute());
    BitSet holds = study == null ? new BitSet() : ConditionMask.of(frame, study).holds();
    return new Replay(
        wanted.symbol(),
        EpochMinutes.text(moment.minute()),
        revision.id(),
        study == null ? null : study.describe(),
        features.stream().map(it -> track(it, clauses)).toList(),
        OrderBookFormat.BANDS,
        IntStream.range(Math.max(0, row - reach), Math.min(timeline.length(), row + reach + 1))
            .map(timeline::minute)
            .filter(t -> !isNaN(frame.close().at(t)))
            .mapToObj(
                t ->
                    new Minute(
                        EpochMinutes.text(t),
                        CANDLE.stream().map(it -> frame.column(it).at(t)).toList(),
                        present(RECORDED, Column::label, it -> frame.column(it).at(t)),
                        holds.get(timeline.row(t)),
                        readings(frame, features, t),
                        present(
                            detectors,
                            TrendLineDetector::label,
                            it -> linePrice(frame.trendLines(it), t)),
                        depth(frame, t)))
            .toList(),
        bars.isEveryMinute() ? null : bars.minutes());
  }

  private static List<Feature> followed(List<String> named, List<Clause> clauses, BarSize bars) {
    List<String> usual =
        bars.minutes() == 1
            ? List.of("feature.ret_1h", "feature.realized_vol_1h")
            : List.of("feature.roc_1", "feature.atr_pct_14");
    List<String> ids =
        Stream.concat(
                named.stream()
                    .flatMap(Pattern.compile(" *, *")::splitAsStream)
                    .map(it -> it.contains(".") ? it : FeatureRegistry.PREFIX + it),
                clauses.stream().map(it -> it.feature().id()))
            .distinct()
            .limit(MOST_TRACKS)
            .toList();
    return (ids.isEmpty() ? usual : ids)
        .stream()
            .map(
                id ->
                    FeatureRegistry.find(id)
                        .orElseThrow(
                            () ->
                                QueryErrors.refusal(
                                    QueryErrors.Code.UNSUPPORTED_FEATURE,
                                    id,
                                    "There is no such feature."
                                        + FeatureRegistry.suggest(id)
                                        + " `selvedge market features` lists them.")))
            .toList();
  }

  private static Track track(Feature feature, List<Clause> clauses) {
    return new Track(
        feature.id(),
        feature.description(),
        feature.isEnum(),
        clauses.stream()
            .filter(it -> !feature.isEnum() && it.feature().id().equals(feature.id()))
            .flatMap(it -> it.operands().stream())
            .distinct()
            .toList());
  }

  private static Map<String, JsonNode> readings(
      FeatureFrame frame, List<Feature> features, int minute) {
    Map<String, JsonNode> readings = new LinkedHashMap<>();
    for (Feature feature : features) {
      double value = frame.feature(feature).at(minute);
      if (!isNaN(value)) {
        readings.put(feature.id(), feature.show(value));
      }
    }
    return readings;
  }

  private static double linePrice(TrendLines lines, int minute) {
    return lines.drawnAt(minute).map(line -> line.priceAt(minute)).orElse(NaN);
  }

  private static @Nullable Depth depth(FeatureFrame frame, int minute) {
    Function<List<Column>, Map<String, Double>> side =
        columns ->
            present(
                OrderBookFormat.BANDS,
                CanonicalJson::number,
                band -> frame.column(columns.get(OrderBookFormat.BANDS.indexOf(band))).at(minute));
    return isNaN(frame.column(Column.SNAPSHOT_MILLIS).at(minute))
        ? null
        : new Depth(side.apply(OrderBookFormat.BIDS), side.apply(OrderBookFormat.ASKS));
  }

  private static <T> Map<String, Double> present(
      List<T> items, Function<T, String> name, ToDoubleFunction<T> value) {
    Map<String, Double> present = new LinkedHashMap<>();
    for (T item : items) {
      double number = value.applyAsDouble(item);
      if (!isNaN(number)) {
        present.put(name.apply(item), number);
      }
    }
    return present;
  }
}
