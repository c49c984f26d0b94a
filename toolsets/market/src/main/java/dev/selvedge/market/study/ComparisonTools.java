package dev.selvedge.market.study;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.outcome.DailyCounts;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.outcome.SelectedOutcome;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ClauseReader;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that compare groups of minutes: cohorts and strata. */
public final class ComparisonTools {
  record Input(
      @Doc("The study's document") JsonNode document,
      @Doc("The outcome to report") @Nullable OutcomeMeasure measure,
      @Doc("Keeps every rung and histogram") boolean fullOutcomes,
      @Doc("The same") boolean fullCounts,
      @Doc("The projection.etag of a result that you hold") @Nullable String ifNoneMatch,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision,
      @Doc("Accepted for compatibility; a comparison has no rows") @Nullable Integer rows,
      @Doc("Accepted for compatibility") boolean fullRows) {
    String etag(String study) {
      return StudyContext.name(study, isWhole(), measure == null ? "" : measure).substring(0, 32);
    }

    boolean isWhole() {
      return fullOutcomes || fullCounts;
    }

    ScanResult.Projection projection(String etag) {
      return ScanResult.Projection.isHeld(etag, ifNoneMatch)
          ? ScanResult.Projection.held(etag)
          : new ScanResult.Projection(
              etag,
              false,
              isWhole()
                  ? List.of()
                  : List.of("other rungs, histograms and daily counts (full_outcomes)"));
    }

    @Nullable OutcomeSummary show(String etag, Supplier<OutcomeSummary> summary) {
      return ScanResult.Projection.isHeld(etag, ifNoneMatch)
          ? null
          : isWhole() ? summary.get() : summary.get().trimmed();
    }
  }

  record Tallies(List<String> packed, long holding) {}

  record CohortCounts(
      long totalMatching,
      long predicateTrueBuckets,
      long predicateFalseBuckets,
      long eligibleSymbolBuckets,
      long excludedSymbolBuckets,
      long totalSymbolBuckets,
      int symbolsScanned) {}

  record Cohort(
      String resultEncoding,
      JsonNode query,
      Query.Key reproducibilityKey,
      Query.Rule occurrenceRule,
      CohortCounts counts,
      @Nullable OutcomeSummary treatment,
      @Doc("Every eligible minute in which the condition is false")
          @Nullable OutcomeSummary baseline,
      @Nullable SelectedOutcome selectedOutcome,
      List<String> notes,
      ScanResult.Projection projection,
      RunMetadata meta) {}

  record Population(long populationAnchors) {}

  record Group(
      long anchorCount,
      @Nullable OutcomeSummary outcomesSummary,
      @Nullable SelectedOutcome selectedOutcome) {}

  record Strata(
      String resultEncoding,
      JsonNode query,
      Query.Key reproducibilityKey,
      Query.Rule occurrenceRule,
      Population counts,
      Map<String, Group> groups,
      List<String> notes,
      ScanResult.Projection projection,
      RunMetadata meta) {}

  private static final String STRATIFIED = "stratified_query.v1";

  private final Supplier<StudyContext> studyContext;

  public ComparisonTools(Supplier<StudyContext> studyContext) {
    this.studyContext = studyContext;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        RunScan.metered("run_cohort", Input.class, Cohort.class)
            .description(
                "Compares what followed every occurrence of a research_query.v2 document, which may"
                    + " have no sequence, with what followed every eligible minute in which its"
                    + " condition was false. Run only what the person has approved.")
            .handler(this::cohort),
        RunScan.metered("run_stratified", Input.class, Strata.class)
            .description(
                "Splits a scan's occurrences, without moving them, by whether a second condition"
                    + " was true, false or absent there. The document is {schema_version:"
                    + " \"stratified_query.v1\", population: <research_query.v2>, split: {where:"
                    + " {all: [clauses]}}}.")
            .handler(this::strata));
  }

  private Cohort cohort(Input input, Call call) {
    Query query = studyContext.get().query(input.document(), input.datasetRevision());
    if (!query.steps().isEmpty()) {
      throw QueryErrors.refusal(
          Code.COHORT_SEQUENCE_UNSUPPORTED,
          "sequence",
          "A sequence has no false minutes to compare with. Use run_scan.");
    }
    String name = StudyContext.name("cohort", query.key());
    boolean hit = studyContext.get().isPaid(name);
    Tallies tallies =
        studyContext.get().metered(name, Tallies.class, call, () -> countCohort(query, call));
    DailyCounts matches = unpack(tallies.packed().getFirst());
    DailyCounts others = unpack(tallies.packed().getLast());
    long eligible = tallies.holding() + others.anchors();
    String etag = input.etag(name);
    SelectedOutcome selected = select(input, matches, others, query);
    return new Cohort(
        "cohort_result.v2",
        query.canonical(),
        query.key(),
        query.rule(),
        new CohortCounts(
            matches.anchors(),
            tallies.holding(),
            others.anchors(),
            eligible,
            studyContext.get().buckets(query) - eligible,
            studyContext.get().buckets(query),
            query.symbols().size()),
        input.show(etag, () -> OutcomeSummary.of(matches, others, Scanner.seed(query))),
        input.show(etag, () -> OutcomeSummary.of(others)),
        selected,
        Scanner.notes(query),
        input.projection(etag),
        meta(input, call, hit, query, "cohort").adjusting(selected));
  }

  private Strata strata(Input input, Call call) {
    JsonNode document = CanonicalJson.unquoted(input.document(), "The document");
    QueryErrors faults = new QueryErrors();
    if (!document.path("schema_version").asString("").equals(STRATIFIED)) {
      faults.add(
          Code.UNSUPPORTED_VERSION,
          "schema_version",
          "Give a " + STRATIFIED + " document with population and split.");
    }
    List<Clause> split =
        new ClauseReader(faults).group(document.path("split").path("where"), "split.where");
    faults.refuseIfAny();
    Query query = studyContext.get().query(document.path("population"), input.datasetRevision());
    ObjectNode canonical =
        Json.object().put("schema_version", STRATIFIED).set("population", query.canonical());
    canonical
        .putObject("split")
        .putObject("where")
        .putArray("all")
        .addAll(split.stream().map(Clause::json).toList());
    Query.Key key = Query.Key.of(STRATIFIED, query.revision(), canonical);
    boolean hit = studyContext.get().isPaid(StudyContext.name(key));
    List<DailyCounts> tallies =
        studyContext
            .get()
            .metered(
                StudyContext.name(key), Tallies.class, call, () -> countStrata(query, split, call))
            .packed()
            .stream()
            .map(ComparisonTools::unpack)
            .toList();
    String etag = input.etag(StudyContext.name(key));
    Map<String, Group> groups = new LinkedHashMap<>();
    for (String name : List.of("split_true", "split_false", "split_absent")) {
      DailyCounts tally = tallies.get(groups.size());
      groups.put(
          name,
          new Group(
              tally.anchors(),
              input.show(
                  etag, () -> OutcomeSummary.of(tally, tallies.getLast(), Scanner.seed(query))),
              select(input, tally, tallies.getLast(), query)));
    }
    return new Strata(
        "stratified_result.v3",
        canonical,
        key,
        query.rule(),
        new Population(groups.values().stream().mapToLong(Group::anchorCount).sum()),
        groups,
        Scanner.notes(query),
        input.projection(etag),
        meta(input, call, hit, query, canonical.path("split")));
  }

  private Tallies countCohort(Query query, Call call) {
    DailyCounts matches = new DailyCounts();
    DailyCounts others = new DailyCounts();
    List<Integer> holding =
        studyContext
            .get()
            .each(
                query,
                call,
                frame -> {
                  Outcomes outcomes = new Outcomes(frame);
                  ConditionMask truth = ConditionMask.of(frame, query);
                  matches.add(
                      DailyCounts.of(
                          outcomes, truth.anchors(query.rule(), query.from(), query.to())));
                  // The false minutes are nearly all, so they are the reference without the rest.
                  BitSet rest = ConditionMask.of(frame, List.of()).eligible();
                  rest.andNot(truth.eligible());
                  rest.or(truth.holds());
                  addReference(others, query, frame, outcomes);
                  others.subtract(
                      DailyCounts.of(
                          outcomes,
                          truth.during(rest, query.from(), query.to()).stream()
                              .map(frame.timeline()::minute)
                              .toArray()));
                  return truth.during(truth.holds(), query.from(), query.to()).cardinality();
                });
    return new Tallies(
        Stream.of(matches, others).map(ComparisonTools::pack).toList(),
        holding.stream().mapToLong(it -> it).sum());
  }

  /** The anchors at which the split is true, false and absent, and then the reference. */
  private Tallies countStrata(Query query, List<Clause> split, Call call) {
    List<DailyCounts> sums = Stream.generate(DailyCounts::new).limit(4).toList();
    studyContext
        .get()
        .each(
            query,
            call,
            frame -> {
              Outcomes outcomes = new Outcomes(frame);
              int[] anchors =
                  ConditionMask.of(frame, query).anchors(query.rule(), query.from(), query.to());
              ConditionMask second = ConditionMask.of(frame, split);
              List<IntPredicate> groups =
                  List.of(
                      i -> second.holds().get(i),
                      i -> second.eligible().get(i) && !second.holds().get(i),
                      i -> !second.eligible().get(i));
              for (int g = 0; g < groups.size(); g++) {
                IntPredicate group = groups.get(g);
                sums.get(g)
                    .add(
                        DailyCounts.of(
                            outcomes,
                            Arrays.stream(anchors)
                                .filter(t -> group.test(frame.timeline().row(t)))
                                .toArray()));
              }
              addReference(sums.getLast(), query, frame, outcomes);
              return frame.symbol();
            });
    return new Tallies(sums.stream().map(ComparisonTools::pack).toList(), 0);
  }

  private void addReference(DailyCounts tally, Query query, FeatureFrame frame, Outcomes outcomes) {
    studyContext
        .get()
        .reference()
        .addTo(tally, query.revision(), frame.symbol(), outcomes, query.from(), query.to());
  }

  private static @Nullable SelectedOutcome select(
      Input input, DailyCounts matched, DailyCounts reference, Query query) {
    return input.measure() == null
        ? null
        : SelectedOutcome.of(
            input.measure().requireUsualHorizon().requireWholeBars(query.bars()),
            matched,
            reference,
            query.bars(),
            Scanner.seed(query),
            false);
  }

  private RunMetadata meta(Input input, Call call, boolean hit, Query query, Object design) {
    return studyContext
        .get()
        .meta(
            call,
            hit,
            query,
            StudyContext.name(
                query.definition(), design, input.measure() == null ? "" : input.measure()),
            Map.of());
  }

  private static String pack(DailyCounts tally) {
    return Base64.getEncoder().encodeToString(tally.bytes());
  }

  private static DailyCounts unpack(String packed) {
    return DailyCounts.from(Base64.getDecoder().decode(packed));
  }
}
