package dev.selvedge.market.moment;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.RunMetadata;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Starts from moves, and counts the readings that came before them. */
public final class MovePrecursorStudy {
  record Input(
      @Doc("reached or finished") OutcomeMeasure.Reading kind,
      @Doc("up or down") OutcomeMeasure.Direction direction,
      @Doc("A rung of the ladder, as a fraction: 0.01 is 1%") double magnitude,
      @Doc("30m, 1h, 4h, 24h, 72h or 7d") String horizon,
      @Doc("The period's start") String from,
      @Doc("Its end") String to,
      @Doc("All by default") List<String> symbols,
      @Doc("One move in this scope, to learn whether it is among those counted")
          @Nullable MarketMoment pointed,
      @Doc("Readings to keep; 12 by default") @Range(min = 0, max = 400) @Nullable Integer rows,
      @Doc("Keeps every reading with its setup_first_rerun, and a sample of the episodes")
          boolean fullRows,
      @Doc("The projection.etag of a result that you hold") @Nullable String ifNoneMatch,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  record Share(@JsonProperty("true") long holding, long n, double share) {}

  record Reading(
      String field,
      String band,
      String operator,
      JsonNode value,
      String offset,
      Share beforeTheseMoves,
      Share usual,
      double excess,
      String labelled,
      @Nullable JsonNode setupFirstRerun,
      String setupFirstRerunHash) {

    Reading withoutRerun() {
      return new Reading(
          field,
          band,
          operator,
          value,
          offset,
          beforeTheseMoves,
          usual,
          excess,
          labelled,
          null,
          setupFirstRerunHash);
    }
  }

  record Target(
      OutcomeMeasure.Reading kind,
      OutcomeMeasure.Direction direction,
      double magnitude,
      String horizon,
      String metric,
      String operator,
      double threshold,
      String sentence) {}

  record Example(String id, String symbol, String representativeAnchor, int positiveAnchors) {
    static Example of(PriceMoves.Episode it) {
      return new Example(
          it.symbol() + ":" + it.first() * 60L,
          it.symbol(),
          EpochMinutes.text(it.first()),
          it.anchors());
    }
  }

  record Pointed(String symbol, String at, boolean inPopulation, @Nullable Double outcome) {}

  record Counted(
      PriceMoves.Population population,
      PriceMoves.Feasibility feasibility,
      List<Reading> rows,
      List<Example> episodes) {}

  record Output(
      String resultEncoding,
      MoveQuery query,
      Query.Key reproducibilityKey,
      Target target,
      PriceMoves.Population population,
      PriceMoves.Feasibility feasibility,
      @Nullable Pointed pointed,
      List<String> offsets,
      List<Reading> rows,
      List<Example> episodes,
      List<String> notes,
      ScanResult.Projection projection,
      RunMetadata meta) {}

  /** What the resource of the same name says. */
  public record Targets(
      String schemaVersion,
      List<String> kind,
      List<String> direction,
      List<Double> magnitudeLadder,
      double magnitudeDownCap,
      List<String> horizons,
      List<String> leadUpOffsets,
      PriceMoves.Floor scopeFloor) {}

  private static final int MOST_EXAMPLES = 50;

  private MovePrecursorStudy() {}

  public static Targets targets() {
    return new Targets(
        MoveQuery.SCHEMA,
        List.of("reached", "finished"),
        List.of("up", "down"),
        ThresholdBuckets.SIZES,
        1,
        OutcomeMetrics.HORIZONS,
        MomentConditions.OFFSETS,
        PriceMoves.FLOOR);
  }

  public static Tool<?, ?> tool(Supplier<StudyContext> studyContext) {
    return RunScan.metered("outcome_first", Input.class, Output.class)
        .description(
            "Starts from a move, and reports how often each of a fixed set of readings held 1m,"
                + " 15m, 1h, 4h and 24h before such moves, beside how often it usually holds."
                + " Descriptive: a row is no rule, so test its setup_first_rerun with run_scan. Too"
                + " few moves, or under five markets, are refused for free.")
        .handler((input, call) -> run(studyContext.get(), input, call));
  }

  private static Output run(StudyContext studyContext, Input input, Call call) {
    MoveQuery asked =
        new MoveQuery(
            MoveQuery.SCHEMA,
            new MoveQuery.Window(input.from(), input.to()),
            new MoveQuery.Target(
                input.kind(), input.direction(), input.magnitude(), input.horizon()),
            input.symbols(),
            input.pointed());
    OutcomeMeasure measure = asked.measure();
    Query query = studyContext.query(asked.scan(List.of()), input.datasetRevision());
    Pointed pointed =
        asked.pointed() == null ? null : point(studyContext, query, measure, asked.pointed());
    Query.Key key = Query.Key.of(MoveQuery.SCHEMA, query.revision(), asked);
    // Pointing at a move changes no count, so it costs nothing more.
    String study = StudyContext.name(MoveQuery.SCHEMA, query.key(), measure);
    boolean hit = studyContext.isPaid(study);
    Counted counted =
        studyContext.cached(
            study,
            Counted.class,
            () -> {
              PriceMoves episodes = new PriceMoves(studyContext, query, measure, call);
              PriceMoves.Feasibility feasibility = episodes.feasibility();
              return new Counted(
                  episodes.population,
                  feasibility,
                  feasibility.ok()
                      ? studyContext.pay(
                          study, call, () -> readings(studyContext, query, asked, episodes, call))
                      : List.of(),
                  IntStream.range(0, episodes.all.size())
                      .filter(i -> i % Math.ceilDiv(episodes.all.size(), MOST_EXAMPLES) == 0)
                      .mapToObj(i -> Example.of(episodes.all.get(i)))
                      .toList());
            });
    int kept =
        input.fullRows()
            ? counted.rows().size()
            : Math.min(counted.rows().size(), requireNonNullElse(input.rows(), 12));
    String etag = StudyContext.name(key, kept, input.fullRows()).substring(0, 32);
    boolean held = ScanResult.Projection.isHeld(etag, input.ifNoneMatch());
    return new Output(
        "outcome_first_result.v1",
        asked,
        key,
        new Target(
            asked.target().kind(),
            measure.direction(),
            measure.magnitude(),
            measure.horizon(),
            OutcomeMetrics.NAMES.get(measure.metric()),
            measure.operator(),
            measure.threshold(),
            "The price " + measure.describe() + "."),
        counted.population(),
        counted.feasibility(),
        pointed,
        MomentConditions.OFFSETS,
        counted.rows().stream()
            .limit(held ? 0 : kept)
            .map(it -> input.fullRows() ? it : it.withoutRerun())
            .toList(),
        input.fullRows() && !held ? counted.episodes() : List.of(),
        List.of(
            "Rows are selected on the outcome, largest excess first. The top of so long a list is"
                + " high by chance alone."),
        held
            ? ScanResult.Projection.held(etag)
            : new ScanResult.Projection(
                etag,
                false,
                input.fullRows()
                    ? List.of()
                    : List.of(
                        (counted.rows().size() - kept)
                            + " rows (rows), each setup_first_rerun and the sample of episodes"
                            + " (full_rows)")),
        studyContext.meta(call, hit, query, study, Map.of()));
  }

  private static Pointed point(
      StudyContext studyContext, Query query, OutcomeMeasure measure, MarketMoment moment) {
    int minute = moment.minute();
    if (!query.symbols().contains(moment.symbol())
        || minute < query.from()
        || minute > query.to()) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE, "pointed", "It must lie inside the period and among the symbols.");
    }
    FeatureFrame frame =
        Universe.toStudy(studyContext.dataStore(), query.revision(), minute, minute)
            .frame(moment.symbol());
    double outcome =
        isNaN(frame.close().at(minute)) ? NaN : new Outcomes(frame).one(minute, measure.metric());
    return new Pointed(
        moment.symbol(), moment.at(), measure.isMetBy(outcome), isNaN(outcome) ? null : outcome);
  }

  private static List<Reading> readings(
      StudyContext studyContext, Query query, MoveQuery asked, PriceMoves episodes, Call call) {
    Map<String, List<PriceMoves.Episode>> bySymbol =
        episodes.all.stream().collect(Collectors.groupingBy(PriceMoves.Episode::symbol));
    List<long[][]> markets =
        studyContext.each(
            query,
            call,
            frame -> count(frame, query, bySymbol.getOrDefault(frame.symbol(), List.of())));
    List<Reading> rows = new ArrayList<>();
    for (int r = 0; r < MomentConditions.ALL.size(); r++) {
      Clause clause = MomentConditions.ALL.get(r);
      Share usual = share(markets, r, MomentConditions.OFFSETS.size());
      JsonNode rerun = asked.scan(List.of(clause));
      for (int o = 0; o < MomentConditions.OFFSETS.size(); o++) {
        Share before = share(markets, r, o);
        if (before.n() > 0 && usual.n() > 0) {
          rows.add(
              new Reading(
                  clause.feature().id(),
                  MomentConditions.band(clause),
                  clause.operator().label(),
                  clause.value(),
                  MomentConditions.OFFSETS.get(o),
                  before,
                  usual,
                  before.share() - usual.share(),
                  "selected on the outcome",
                  rerun,
                  CanonicalJson.hash(rerun)));
        }
      }
    }
    return rows.stream().sorted(Comparator.comparingDouble(it -> -it.excess())).toList();
  }

  /** For each reading, how often it holds and can be told: at each offset, then in all minutes. */
  private static long[][] count(
      FeatureFrame frame, Query query, List<PriceMoves.Episode> episodes) {
    int[] offsets = MomentConditions.OFFSETS.stream().mapToInt(FeatureRegistry::minutes).toArray();
    long[][] counts = new long[MomentConditions.ALL.size()][2 * offsets.length + 2];
    for (int r = 0; r < counts.length; r++) {
      Clause clause = MomentConditions.ALL.get(r);
      if (!frame.canRead(clause.feature())) {
        continue;
      }
      if (r > 0 && !clause.feature().equals(MomentConditions.ALL.get(r - 1).feature())) {
        frame.forgetFeatures();
      }
      ConditionMask truth = ConditionMask.of(frame, List.of(clause));
      for (PriceMoves.Episode episode : episodes) {
        for (int o = 0; o < offsets.length; o++) {
          int at = episode.first() - offsets[o] - frame.origin();
          counts[r][2 * o] += truth.holds().get(at) ? 1 : 0;
          counts[r][2 * o + 1] += truth.eligible().get(at) ? 1 : 0;
        }
      }
      counts[r][2 * offsets.length] =
          truth.during(truth.holds(), query.from(), query.to()).cardinality();
      counts[r][2 * offsets.length + 1] =
          truth.during(truth.eligible(), query.from(), query.to()).cardinality();
    }
    return counts;
  }

  private static Share share(List<long[][]> markets, int reading, int pair) {
    long holding = markets.stream().mapToLong(it -> it[reading][2 * pair]).sum();
    long n = markets.stream().mapToLong(it -> it[reading][2 * pair + 1]).sum();
    return new Share(holding, n, (double) holding / n);
  }
}
