package dev.selvedge.market.study;

import static java.lang.Double.isNaN;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.ingest.DemoData;
import dev.selvedge.market.outcome.DailyCounts;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Runs one scan. Markets are worked on in parallel, and joined only in ways that ignore order. */
final class Scanner {
  private record Line(ScanResult.Occurrence occurrence, Map<String, Double> outcomes) {}

  private static final int MOST_OCCURRENCES = 5_000_000;
  private static final List<String> EXTREMES =
      List.of("max_fwd_ret_30m", "min_fwd_ret_30m", "min_mae_1h", "max_mfe_24h", "max_mfe_7d");

  private static final int[] WATCHED =
      EXTREMES.stream().mapToInt(it -> OutcomeMetrics.NAMES.indexOf(it.substring(4))).toArray();
  private static final int[] SIGNS = EXTREMES.stream().mapToInt(Scanner::sign).toArray();

  /** One market's share of the counts. */
  private static final class Market {
    String symbol = "";
    int[] anchors = {};
    double[] returns = {};
    int eligible;
    int holding;
    int days;
    final Map<String, Integer> present = new HashMap<>();
    final @Nullable ScanCursor[] extremes = new ScanCursor[EXTREMES.size()];
  }

  private final StudyContext studyContext;
  private final Query query;
  private final ScanCursor after;
  private final DailyCounts matched = new DailyCounts();
  private final String scope;
  private final boolean hasReference;
  private final DailyCounts reference;
  private final NavigableMap<ScanCursor, Line> lines = new TreeMap<>();
  private final AtomicLong found = new AtomicLong();

  Scanner(StudyContext studyContext, Query query, @Nullable String cursor) {
    this.studyContext = studyContext;
    this.query = query;
    this.after = ScanCursor.after(cursor, query);
    scope = StudyContext.name(query.revision().id(), query.symbols(), query.from(), query.to());
    DailyCounts known = studyContext.references.get(scope);
    hasReference = known != null;
    reference = known != null ? known : new DailyCounts();
  }

  ComputedScan run(Call call) {
    List<Market> markets = studyContext.each(query, call, this::scan);
    studyContext.references.put(scope, reference);
    long eligible = markets.stream().mapToLong(it -> it.eligible).sum();
    long buckets = studyContext.buckets(query);
    long days =
        buckets == 0
            ? 0
            : (query.to() / EpochMinutes.DAY - query.from() / EpochMinutes.DAY + 1L)
                * markets.size();
    Map<String, ScanResult.Matching> bySymbol = new TreeMap<>();
    markets.forEach(it -> bySymbol.put(it.symbol, new ScanResult.Matching(it.anchors.length)));
    ScanResult.Counts counts =
        new ScanResult.Counts(
            found.get(),
            markets.size(),
            buckets,
            eligible,
            buckets - eligible,
            days - markets.stream().mapToLong(it -> it.days).sum(),
            markets.stream().mapToLong(it -> it.holding).sum(),
            (int) markets.stream().filter(it -> it.anchors.length > 0).count(),
            matched.anchorsByDay().size(),
            markets.stream().mapToInt(it -> it.anchors.length).max().orElse(0),
            matched.anchorsByDay().values().stream().reduce(0, Math::max),
            query.bars().minutes() == 1 ? null : query.bars().minutes());
    List<ScanResult.Coverage> coverage =
        query.allClauses().stream()
            .map(it -> it.feature().id())
            .distinct()
            .map(
                id -> {
                  long present =
                      markets.stream().mapToLong(it -> it.present.getOrDefault(id, 0)).sum();
                  return new ScanResult.Coverage(id, present, buckets - present);
                })
            .toList();
    boolean more = lines.size() > query.limit();
    if (more) {
      lines.pollLastEntry();
    }
    Map<String, Map<String, Double>> outcomes = new LinkedHashMap<>();
    lines.values().forEach(line -> outcomes.put(line.occurrence().id(), line.outcomes()));
    ScanResult scan =
        new ScanResult(
            "record_result.v7",
            query.canonical(),
            query.key(),
            query.rule(),
            counts,
            bySymbol,
            coverage,
            lines.values().stream().map(Line::occurrence).toList(),
            outcomes,
            OutcomeSummary.of(matched, reference, seed(query)),
            new ScanResult.Baseline(reference.anchors(), OutcomeSummary.of(reference).metrics()),
            null,
            null,
            representatives(markets),
            new ScanResult.Page(query.limit(), more ? lines.lastKey().cursor(query) : null),
            Stream.concat(
                    notes(query).stream(),
                    coverage.stream()
                        .filter(it -> it.present() == 0)
                        .map(
                            it ->
                                it.field()
                                    + " is absent throughout, so nothing could match. Check the"
                                    + " period, and that its columns were imported."))
                .toList(),
            null,
            null);
    return new ComputedScan(scan, matched.bytes(), reference.bytes());
  }

  /** Sorting and paging leave the intervals as they are. */
  static String seed(Query query) {
    return StudyContext.name(query.revision().id(), query.definition());
  }

  static List<String> notes(Query query) {
    List<String> notes =
        new ArrayList<>(
            List.of(
                "The reference is not a matched control. Outcome windows overlap; intervals are 95%"
                    + " by day blocks, and need 10 blocks with matches."));
    if (query.symbols().stream().anyMatch(it -> it.startsWith(DemoData.PREFIX))) {
      notes.add("SYNTHETIC DATA is in scope. It says nothing about real markets.");
    }
    BarSize bars = query.bars();
    if (!bars.isEveryMinute()) {
      notes.add(
          "Counts are of "
              + bars.label()
              + " bars, each timed by its end."
              + (query.symbols().stream().anyMatch(it -> query.revision().bars(it).closes())
                  ? " Where a market closes, spans are trading time: 24h is one trading day, and 5d"
                      + " a week."
                  : ""));
    }
    if (bars.closes()
        && bars.minutes() == EpochMinutes.DAY
        && query.allClauses().stream().anyMatch(it -> it.feature().market().isPresent())) {
      notes.add(
          "Trading days are matched by date. If the condition's market closes later in the day than"
              + " the outcome's, the outcome starts before the condition is known.");
    }
    List<String> others =
        query.revision().symbols().stream()
            .filter(it -> query.isOfAllMarkets() && !query.symbols().contains(it))
            .toList();
    if (!others.isEmpty()) {
      notes.add(
          "Left out for their longer bars: "
              + Texts.shorten(String.join(", ", others), 200)
              + ". Name them to study them.");
    }
    return notes;
  }

  private Market scan(FeatureFrame frame) {
    Outcomes outcomes = new Outcomes(frame);
    ConditionMask truth = ConditionMask.of(frame, query);
    Market market = new Market();
    market.symbol = frame.symbol();
    market.anchors = truth.anchors(query.rule(), query.from(), query.to());
    if (found.addAndGet(market.anchors.length) > MOST_OCCURRENCES) {
      throw ToolError.tooLarge(
          "A scan takes at most 5 million occurrences. Space them further apart, or use base_rate"
              + " or run_cohort.");
    }
    BitSet eligible = truth.during(truth.eligible(), query.from(), query.to());
    market.eligible = eligible.cardinality();
    market.holding = truth.during(truth.holds(), query.from(), query.to()).cardinality();
    market.days = frame.timeline().days(eligible);
    for (Clause clause : query.allClauses()) {
      BitSet present =
          truth.during(frame.feature(clause.feature()).present(), query.from(), query.to());
      present.and(frame.close().present());
      market.present.put(clause.feature().id(), present.cardinality());
    }
    if (!hasReference) {
      studyContext
          .reference()
          .addTo(reference, query.revision(), frame.symbol(), outcomes, query.from(), query.to());
    }
    for (ScanCursor place : new Ranking(market, outcomes).first) {
      offer(place, () -> line(frame, outcomes, place.minute()));
    }
    return market;
  }

  /**
   * Counts a market's outcomes, notes their extremes, and keeps its first rows. An absent value
   * sorts last.
   */
  private final class Ranking {
    final TreeSet<ScanCursor> first = new TreeSet<>();
    private final Market market;
    private final Outcomes outcomes;
    private final int sorted = OutcomeMetrics.NAMES.indexOf(query.sort().replace("outcome.", ""));
    private final double[] least = new double[WATCHED.length];
    private final double[] metrics = new double[OutcomeMetrics.COUNT];

    Ranking(Market market, Outcomes outcomes) {
      this.market = market;
      this.outcomes = outcomes;
      Arrays.fill(least, Double.POSITIVE_INFINITY);
      market.returns = new double[market.anchors.length];
      for (int i = 0; i < market.anchors.length; i++) {
        market.returns[i] = see(market.anchors[i]);
      }
    }

    private double see(int minute) {
      outcomes.at(minute, metrics);
      matched.add(minute, metrics);
      for (int e = 0; e < WATCHED.length; e++) {
        double rank = SIGNS[e] * metrics[WATCHED[e]];
        if (rank < least[e]) {
          least[e] = rank;
          market.extremes[e] = new ScanCursor(rank, minute, market.symbol);
        }
      }
      ScanCursor place =
          new ScanCursor(
              (sorted < 0 ? minute : metrics[sorted]) * (query.descending() ? -1 : 1),
              minute,
              market.symbol);
      if (place.compareTo(after) > 0) {
        keep(place);
      }
      return metrics[0];
    }

    private void keep(ScanCursor place) {
      if (first.size() <= query.limit() || place.compareTo(first.last()) < 0) {
        first.add(place);
        if (first.size() > query.limit() + 1) {
          first.pollLast();
        }
      }
    }
  }

  private static int sign(String extreme) {
    return extreme.startsWith("max") ? -1 : 1;
  }

  private synchronized void offer(ScanCursor place, Supplier<Line> line) {
    if (lines.size() <= query.limit() || place.compareTo(lines.lastKey()) < 0) {
      lines.put(place, line.get());
      if (lines.size() > query.limit() + 1) {
        lines.pollLastEntry();
      }
    }
  }

  private Line line(FeatureFrame frame, Outcomes outcomes, int minute) {
    Map<String, JsonNode> setup = new TreeMap<>();
    List<ScanResult.Evidence> evidence = new ArrayList<>();
    for (Clause clause : query.anchorClauses()) {
      JsonNode reading = clause.feature().show(frame.feature(clause.feature()).at(minute));
      setup.put(clause.feature().id(), reading);
      evidence.add(
          new ScanResult.Evidence(
              clause.feature().id(), clause.operator().label(), clause.value(), reading));
    }
    return new Line(
        new ScanResult.Occurrence(
            frame.symbol() + ":" + minute * 60L,
            frame.symbol(),
            EpochMinutes.text(minute),
            setup,
            evidence),
        outcomes.named(minute));
  }

  private static List<ScanResult.Example> representatives(List<Market> markets) {
    List<ScanResult.Example> examples = new ArrayList<>();
    for (String name : EXTREMES) {
      markets.stream()
          .flatMap(it -> Stream.ofNullable(it.extremes[EXTREMES.indexOf(name)]))
          .min(Comparator.naturalOrder())
          .ifPresent(
              it ->
                  examples.add(
                      new ScanResult.Example(
                          name,
                          it.symbol(),
                          EpochMinutes.text(it.minute()),
                          sign(name) * it.rank())));
    }
    double[] returns =
        markets.stream()
            .flatMapToDouble(it -> Arrays.stream(it.returns))
            .filter(it -> !isNaN(it))
            .toArray();
    Arrays.sort(returns);
    for (Market market : markets) {
      for (int i = 0; returns.length > 0 && i < market.returns.length; i++) {
        if (market.returns[i] == returns[(returns.length - 1) / 2]) {
          examples.add(
              new ScanResult.Example(
                  "median_fwd_ret_30m",
                  market.symbol,
                  EpochMinutes.text(market.anchors[i]),
                  market.returns[i]));
          return examples;
        }
      }
    }
    return examples;
  }
}
