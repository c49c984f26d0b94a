package dev.selvedge.market.study;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.EpochMinutes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Pages through all the occurrences of a scan that has been run, in order of time. */
public final class OccurrenceList {
  /** Which occurrences to give. */
  public record Wanted(
      @Doc("The last part of a scan's meta.links.scan") String scan,
      @Doc("From 1, with 50 occurrences on each") @Range(min = 1, max = 100_000) int page,
      @Doc("Whose outcomes to give, such as 4h") String horizon) {}

  /** One occurrence, with its outcomes. */
  public record Entry(
      String symbol,
      String anchorTime,
      Map<String, JsonNode> setup,
      Map<String, Double> outcomes) {}

  /** One page of them. */
  public record Listed(long total, int pages, List<Entry> occurrences) {}

  public static final int PAGE = 50;

  private OccurrenceList() {}

  public static Tool<?, ?> tool(Supplier<StudyContext> studyContext) {
    return MarketListTools.free(
            "list_market_occurrences",
            Wanted.class,
            Listed.class,
            "Gives any page of the occurrences of a scan that has been run.")
        .traits(Trait.NOT_FOR_MODELS)
        .handler(
            (input, call) -> {
              RunScan.Input scan = new RunScan(studyContext).linked(input.scan());
              Query query = studyContext.get().query(scan.document(), scan.datasetRevision());
              String horizon =
                  OutcomeMeasure.usual()
                      .after(input.horizon())
                      .requireWholeBars(query.bars())
                      .horizon();
              return studyContext
                  .get()
                  .cached(
                      StudyContext.name("occurrences", query.key(), input.page(), horizon),
                      Listed.class,
                      () -> list(studyContext.get(), query, input.page(), horizon, call));
            });
  }

  private static Listed list(
      StudyContext studyContext, Query query, int page, String horizon, Call call) {
    List<int[]> anchors =
        studyContext.each(
            query,
            call,
            frame ->
                ConditionMask.of(frame, query).anchors(query.rule(), query.from(), query.to()));
    long[] all =
        IntStream.range(0, anchors.size())
            .boxed()
            .flatMapToLong(
                market ->
                    IntStream.of(anchors.get(market))
                        .mapToLong(minute -> ((long) minute << 32) | market))
            .sorted()
            .toArray();
    Map<String, List<Integer>> wanted = new TreeMap<>();
    Arrays.stream(all)
        .skip((page - 1L) * PAGE)
        .limit(PAGE)
        .forEach(
            it ->
                wanted
                    .computeIfAbsent(query.symbols().get((int) it), _ -> new ArrayList<>())
                    .add((int) (it >> 32)));
    IntSummaryStatistics span =
        wanted.values().stream().flatMap(List::stream).mapToInt(it -> it).summaryStatistics();
    List<Entry> entries =
        wanted.isEmpty()
            ? List.of()
            : studyContext
                .each(
                    query.over(List.copyOf(wanted.keySet()), span.getMin(), span.getMax()),
                    call,
                    frame -> {
                      Outcomes outcomes = new Outcomes(frame, List.of(horizon));
                      return requireNonNull(wanted.get(frame.symbol())).stream()
                          .map(
                              minute ->
                                  new Entry(
                                      frame.symbol(),
                                      EpochMinutes.text(minute),
                                      query.readings(frame, minute),
                                      outcomes.named(minute)))
                          .toList();
                    })
                .stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Entry::anchorTime))
                .toList();
    return new Listed(all.length, Math.max(1, Math.ceilDiv(all.length, PAGE)), entries);
  }
}
