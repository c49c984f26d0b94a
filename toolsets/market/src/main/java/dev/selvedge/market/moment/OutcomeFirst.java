package dev.selvedge.market.moment;

import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.market.feature.Frame;
import dev.selvedge.market.outcome.Measure;
import dev.selvedge.market.outcome.Metrics;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.Truth;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.study.Lab;
import dev.selvedge.market.study.Meta;
import dev.selvedge.market.study.RunScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Starts from moves, and counts the readings that came before them. */
public final class OutcomeFirst {
  record Input(
      @Doc("reached or finished") Measure.Reading kind,
      @Doc("up or down") Measure.Direction direction,
      @Doc("A rung of the ladder") double magnitude,
      @Doc("30m, 1h, 4h, 24h, 72h or 7d") String horizon,
      @Doc("The period's start") String from,
      @Doc("Its end") String to,
      @Doc("All by default") List<String> symbols,
      @Doc("Readings to keep; 12 by default") @Range(min = 0, max = 500) @Nullable Integer rows,
      @Doc("Adds each reading's setup_first_rerun") boolean fullRows,
      @Doc(Lab.REVISION) @Nullable String datasetRevision) {}

  record Share(long count, long n, double share) {}

  record Reading(
      String field,
      String operator,
      JsonNode value,
      String offset,
      Share beforeTheseMoves,
      Share usual,
      double excess,
      @Nullable JsonNode setupFirstRerun) {}

  record Population(
      long eligibleAnchors, long positiveAnchors, int episodes, int symbols, int utcDays) {}

  record Feasibility(boolean ok, String floor, List<String> adjustments) {}

  record Output(
      Query.Key reproducibilityKey,
      Population population,
      Feasibility feasibility,
      List<Reading> rows,
      List<String> notes,
      @Nullable Meta meta) {}

  private record Market(long eligible, long positive, List<Integer> episodes) {}

  private OutcomeFirst() {}

  public static Tool<?, ?> tool(Supplier<Lab> lab) {
    return RunScan.metered("outcome_first", Input.class, Output.class)
        .description(
            "Starts from a move, and reports how often each of a fixed set of readings held 1m,"
                + " 15m, 1h, 4h and 24h before such moves, beside how often it usually holds."
                + " Descriptive: a row is no rule. Too few moves are refused for free.")
        .handler((input, call) -> run(lab.get(), input, call));
  }

  private static Output run(Lab lab, Input input, Call call) {
    Measure measure =
        new Measure(input.kind(), input.direction(), input.magnitude(), input.horizon())
            .requireOnLadder();
    Query query =
        lab.query(
            Query.document(List.of(), Query.symbolsOf(input.symbols()), input.from(), input.to()),
            input.datasetRevision());
    Query.Key key =
        Query.Key.of(
            "outcome_first_query.v1", query.revision(), List.of(query.definition(), measure));
    boolean hit = lab.has(Lab.name(key));
    Output whole =
        lab.cached(Lab.name(key), Output.class, () -> compute(lab, query, measure, key, call));
    List<Reading> rows =
        whole.rows().stream()
            .limit(requireNonNullElse(input.rows(), 12))
            .map(
                it ->
                    input.fullRows()
                        ? it
                        : new Reading(
                            it.field(),
                            it.operator(),
                            it.value(),
                            it.offset(),
                            it.beforeTheseMoves(),
                            it.usual(),
                            it.excess(),
                            null))
            .toList();
    return new Output(
        key,
        whole.population(),
        whole.feasibility(),
        rows,
        List.of(
            "Shows "
                + rows.size()
                + " of "
                + whole.rows().size()
                + " readings (rows), largest excess first; full_rows adds their reruns. The top of"
                + " so long a list is high by chance alone."),
        lab.meta(call, hit, query.revision().id(), Lab.name(key), Map.of()));
  }

  private static Output compute(Lab lab, Query query, Measure measure, Query.Key key, Call call) {
    List<Market> markets = lab.each(query, call, frame -> episodes(frame, query, measure));
    Map<Integer, Long> days =
        markets.stream()
            .flatMap(it -> it.episodes().stream())
            .collect(Collectors.groupingBy(t -> t / Minutes.DAY, Collectors.counting()));
    Population population =
        new Population(
            markets.stream().mapToLong(Market::eligible).sum(),
            markets.stream().mapToLong(Market::positive).sum(),
            markets.stream().mapToInt(it -> it.episodes().size()).sum(),
            (int) markets.stream().filter(it -> !it.episodes().isEmpty()).count(),
            days.size());
    double most = 0.35 * population.episodes();
    boolean ok =
        population.episodes() >= 20
            && days.size() >= 8
            && population.symbols() >= 5
            && days.values().stream().allMatch(it -> it <= most)
            && markets.stream().allMatch(it -> it.episodes().size() <= most);
    return new Output(
        key,
        population,
        new Feasibility(
            ok,
            "20 episodes on 8 days in 5 markets, with at most 35% on one day or market",
            ok
                ? List.of()
                : List.of("a smaller move", "a longer horizon", "a longer period", "more markets")),
        ok ? call.metered(() -> readings(lab, query, markets, call)) : List.of(),
        List.of(),
        null);
  }

  /** An episode starts at a qualifying minute that lies over one horizon after the last one. */
  private static Market episodes(Frame frame, Query query, Measure measure) {
    Outcomes outcomes = new Outcomes(frame);
    double[] metrics = new double[Metrics.COUNT];
    int metric = measure.metric();
    List<Integer> starts = new ArrayList<>();
    long eligible = 0;
    long positive = 0;
    int last = 0;
    for (int t = Math.max(query.from(), frame.origin());
        t <= Math.min(query.to(), frame.end());
        t++) {
      outcomes.at(t, metrics);
      eligible += isNaN(metrics[metric]) ? 0 : 1;
      if (measure.isMetBy(metrics[metric])) {
        positive++;
        if (t - last > Metrics.minutes(metric)) {
          starts.add(t);
        }
        last = t;
      }
    }
    return new Market(eligible, positive, starts);
  }

  private static List<Reading> readings(Lab lab, Query query, List<Market> markets, Call call) {
    int width = Moments.OFFSETS.size();
    List<long[][]> parts =
        lab.each(
            query,
            call,
            frame ->
                Readings.ALL.stream()
                    .map(
                        clause -> {
                          frame.forgetFeatures();
                          Truth truth = Truth.of(frame, List.of(clause));
                          long[] counts = new long[2 * width + 2];
                          for (int start :
                              markets.get(query.symbols().indexOf(frame.symbol())).episodes()) {
                            for (int o = 0; o < width; o++) {
                              int at = start - Moments.OFFSETS.get(o) - frame.origin();
                              counts[2 * o] += truth.holds().get(at) ? 1 : 0;
                              counts[2 * o + 1] += truth.eligible().get(at) ? 1 : 0;
                            }
                          }
                          counts[2 * width] =
                              truth.during(truth.holds(), query.from(), query.to()).cardinality();
                          counts[2 * width + 1] =
                              truth
                                  .during(truth.eligible(), query.from(), query.to())
                                  .cardinality();
                          return counts;
                        })
                    .toArray(long[][]::new));
    List<Reading> rows = new ArrayList<>();
    for (int r = 0; r < Readings.ALL.size(); r++) {
      Clause clause = Readings.ALL.get(r);
      Share usual = share(parts, r, width);
      for (int o = 0; o < width; o++) {
        Share before = share(parts, r, o);
        if (before.n() > 0 && usual.n() > 0) {
          rows.add(
              new Reading(
                  clause.feature().id(),
                  clause.operator().label(),
                  clause.value(),
                  Moments.OFFSETS.get(o) + "m",
                  before,
                  usual,
                  before.share() - usual.share(),
                  Query.document(
                      List.of(clause.json()),
                      query.symbols(),
                      Minutes.text(query.from()),
                      Minutes.text(query.to()))));
        }
      }
    }
    return rows.stream().sorted(Comparator.comparingDouble(it -> -it.excess())).toList();
  }

  private static Share share(List<long[][]> parts, int reading, int pair) {
    long count = parts.stream().mapToLong(it -> it[reading][2 * pair]).sum();
    long n = parts.stream().mapToLong(it -> it[reading][2 * pair + 1]).sum();
    return new Share(count, n, (double) count / n);
  }
}
