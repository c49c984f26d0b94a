package dev.selvedge.market.moment;

import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.Timeline;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.StudyContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The moves of one kind in every market, and whether they are enough to describe. */
final class PriceMoves {
  /** It starts at a qualifying minute that lies over one horizon after the last one. */
  record Episode(String symbol, int first, int last, int anchors) {}

  record Population(
      long eligibleAnchors,
      long positiveAnchors,
      @Nullable Double unconditionalAnchorRate,
      int episodes,
      int symbols,
      int utcDays,
      @Nullable String largestDay,
      @Nullable Double largestDayShare,
      @Nullable String largestSymbol,
      @Nullable Double largestSymbolShare,
      int scopeSymbols) {}

  record Floor(
      int minEpisodes, int minUtcDays, int minSymbols, double maxDayShare, double maxSymbolShare) {}

  record Feasibility(boolean ok, Floor floor, List<String> reasons, List<String> adjustments) {}

  private record Market(long eligible, List<Episode> episodes) {}

  static final Floor FLOOR = new Floor(20, 8, 5, 0.35, 0.35);

  final List<Episode> all;
  final Population population;

  PriceMoves(StudyContext studyContext, Query query, OutcomeMeasure measure, Call call) {
    List<Market> markets = studyContext.each(query, call, frame -> find(frame, query, measure));
    all = markets.stream().flatMap(it -> it.episodes().stream()).toList();
    long eligible = markets.stream().mapToLong(Market::eligible).sum();
    long positive = all.stream().mapToLong(Episode::anchors).sum();
    Map<String, Long> days = count(it -> EpochMinutes.date(it.first() / EpochMinutes.DAY));
    Map<String, Long> symbols = count(Episode::symbol);
    population =
        new Population(
            eligible,
            positive,
            OutcomeSummary.rounded((double) positive / eligible),
            all.size(),
            symbols.size(),
            days.size(),
            largest(days),
            largestShare(days),
            largest(symbols),
            largestShare(symbols),
            markets.size());
  }

  private static Market find(FeatureFrame frame, Query query, OutcomeMeasure measure) {
    Outcomes outcomes = new Outcomes(frame);
    int metric = measure.requireUsualHorizon().requireWholeBars(query.bars()).metric();
    Timeline timeline = frame.timeline();
    int horizon = OutcomeMetrics.minutes(metric);
    List<Episode> episodes = new ArrayList<>();
    long eligible = 0;
    for (int row = timeline.rowFrom(query.from()); row < timeline.rowFrom(query.to() + 1); row++) {
      int t = timeline.minute(row);
      double outcome = outcomes.one(t, metric);
      eligible += isNaN(outcome) ? 0 : 1;
      if (measure.isMetBy(outcome)) {
        Episode open =
            episodes.isEmpty() || t - episodes.getLast().last() > horizon
                ? new Episode(frame.symbol(), t, t, 0)
                : episodes.removeLast();
        episodes.add(new Episode(frame.symbol(), open.first(), t, open.anchors() + 1));
      }
    }
    return new Market(eligible, episodes);
  }

  private Map<String, Long> count(Function<Episode, String> group) {
    return all.stream().collect(Collectors.groupingBy(group, TreeMap::new, Collectors.counting()));
  }

  private static @Nullable String largest(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private @Nullable Double largestShare(Map<String, Long> counts) {
    return OutcomeSummary.rounded(
        (double) counts.values().stream().reduce(0L, Math::max) / all.size());
  }

  Feasibility feasibility() {
    List<String> reasons = new ArrayList<>();
    if (population.episodes() < FLOOR.minEpisodes()) {
      reasons.add(Units.count(population.episodes(), "episode") + ", under " + FLOOR.minEpisodes());
    }
    if (population.utcDays() < FLOOR.minUtcDays()) {
      reasons.add(Units.count(population.utcDays(), "day") + ", under " + FLOOR.minUtcDays());
    }
    if (population.symbols() < FLOOR.minSymbols()) {
      reasons.add(Units.count(population.symbols(), "market") + ", under " + FLOOR.minSymbols());
    }
    if (requireNonNullElse(population.largestDayShare(), 0.0) > FLOOR.maxDayShare()) {
      reasons.add("too many of the episodes lie on " + population.largestDay());
    }
    if (requireNonNullElse(population.largestSymbolShare(), 0.0) > FLOOR.maxSymbolShare()) {
      reasons.add("too many of the episodes lie in " + population.largestSymbol());
    }
    return new Feasibility(
        reasons.isEmpty(),
        FLOOR,
        reasons,
        reasons.isEmpty()
            ? List.of()
            : List.of("a smaller move", "a longer horizon", "more markets", "a longer period"));
  }
}
