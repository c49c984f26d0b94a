package dev.selvedge.market.study;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.outcome.Measure;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.outcome.Selected;
import dev.selvedge.market.outcome.Summary;
import dev.selvedge.market.outcome.Tally;
import dev.selvedge.market.query.Canonical;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ClauseReader;
import dev.selvedge.market.query.Faults;
import dev.selvedge.market.query.Faults.Code;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.Truth;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that compare groups of minutes: cohorts and strata. */
public final class Comparisons {
  record Input(
      @Doc("The study's document") JsonNode document,
      @Doc("The outcome to report") @Nullable Measure measure,
      @Doc("Keeps every rung and histogram") @Alias("full_outcomes") boolean fullCounts,
      @Doc("The projection.etag of a result that you hold") @Nullable String ifNoneMatch,
      @Doc(Lab.REVISION) @Nullable String datasetRevision,
      @Doc("Accepted for compatibility; a comparison has no rows") @Nullable Integer rows,
      @Doc("Accepted for compatibility") boolean fullRows) {
    String etag(Query.Key key) {
      return Lab.name(key, fullCounts, measure == null ? "" : measure).substring(0, 32);
    }

    Scan.Projection projection(String etag) {
      return new Scan.Projection(
          etag,
          etag.equals(ifNoneMatch),
          etag.equals(ifNoneMatch)
              ? List.of("all that you already hold")
              : fullCounts
                  ? List.of()
                  : List.of("other rungs, histograms and daily counts (full_counts)"));
    }

    @Nullable Summary show(String etag, Supplier<Summary> summary) {
      return etag.equals(ifNoneMatch) ? null : fullCounts ? summary.get() : summary.get().trimmed();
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
      String schemaVersion,
      JsonNode query,
      Query.Key reproducibilityKey,
      Query.Rule occurrenceRule,
      CohortCounts counts,
      @Nullable Summary treatment,
      @Doc("Every eligible minute in which the condition is false") @Nullable Summary baseline,
      @Nullable Selected selectedOutcome,
      List<String> notes,
      Scan.Projection projection,
      Meta meta) {}

  record Population(long populationAnchors) {}

  record Group(
      long anchorCount, @Nullable Summary outcomesSummary, @Nullable Selected selectedOutcome) {}

  record Strata(
      String schemaVersion,
      JsonNode query,
      Query.Key reproducibilityKey,
      Query.Rule occurrenceRule,
      Population counts,
      Map<String, Group> groups,
      List<String> notes,
      Scan.Projection projection,
      Meta meta) {}

  private static final String STRATIFIED = "stratified_query.v1";

  private final Supplier<Lab> lab;

  public Comparisons(Supplier<Lab> lab) {
    this.lab = lab;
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
    Query query = lab.get().query(input.document(), input.datasetRevision());
    if (!query.steps().isEmpty()) {
      throw Faults.refusal(
          Code.COHORT_SEQUENCE_UNSUPPORTED,
          "sequence",
          "A sequence has no false minutes to compare with. Use run_scan.");
    }
    String name = Lab.name("cohort", query.key());
    boolean hit = lab.get().has(name);
    Tallies tallies =
        lab.get()
            .metered(
                name,
                Tallies.class,
                call,
                () -> {
                  Tally matches = new Tally();
                  Tally others = new Tally();
                  List<Integer> holding =
                      lab.get()
                          .each(
                              query,
                              call,
                              frame -> {
                                Outcomes outcomes = new Outcomes(frame);
                                Truth truth = Truth.of(frame, query);
                                matches.add(
                                    Tally.of(
                                        outcomes,
                                        truth.anchors(query.rule(), query.from(), query.to())));
                                // The false minutes are nearly all, so they are the reference
                                // without the rest.
                                BitSet rest = Truth.of(frame, List.of()).eligible();
                                rest.andNot(truth.eligible());
                                rest.or(truth.holds());
                                others.add(
                                    lab.get()
                                        .reference()
                                        .of(
                                            query.revision(),
                                            frame.symbol(),
                                            outcomes,
                                            query.from(),
                                            query.to()));
                                others.subtract(
                                    Tally.of(
                                        outcomes,
                                        truth.during(rest, query.from(), query.to()).stream()
                                            .map(i -> frame.origin() + i)
                                            .toArray()));
                                return truth
                                    .during(truth.holds(), query.from(), query.to())
                                    .cardinality();
                              });
                  return new Tallies(
                      Stream.of(matches, others).map(Scanner.Computed::pack).toList(),
                      holding.stream().mapToLong(it -> it).sum());
                });
    Tally matches = Scanner.Computed.unpack(tallies.packed().getFirst());
    Tally others = Scanner.Computed.unpack(tallies.packed().getLast());
    long eligible = tallies.holding() + others.anchors();
    String etag = input.etag(query.key()).substring(1) + "c";
    return new Cohort(
        "cohort_result.v1",
        query.canonical(),
        query.key(),
        query.rule(),
        new CohortCounts(
            matches.anchors(),
            tallies.holding(),
            others.anchors(),
            eligible,
            query.buckets() - eligible,
            query.buckets(),
            query.symbols().size()),
        input.show(etag, () -> Summary.of(matches, others, Scanner.seed(query))),
        input.show(etag, () -> Summary.of(others)),
        select(input, matches, others, query),
        Scanner.notes(query),
        input.projection(etag),
        meta(input, call, hit, query, "cohort"));
  }

  private Strata strata(Input input, Call call) {
    JsonNode document = Canonical.unquoted(input.document(), "The document");
    Faults faults = new Faults();
    if (!document.path("schema_version").asString("").equals(STRATIFIED)) {
      faults.add(
          Code.UNSUPPORTED_VERSION,
          "schema_version",
          "Give a " + STRATIFIED + " document with population and split.");
    }
    List<Clause> split =
        new ClauseReader(faults).group(document.path("split").path("where"), "split.where");
    faults.refuseIfAny();
    Query query = lab.get().query(document.path("population"), input.datasetRevision());
    ObjectNode canonical =
        Json.object().put("schema_version", STRATIFIED).set("population", query.canonical());
    canonical
        .putObject("split")
        .putObject("where")
        .putArray("all")
        .addAll(split.stream().map(Clause::json).toList());
    Query.Key key = Query.Key.of(STRATIFIED, query.revision(), canonical);
    boolean hit = lab.get().has(Lab.name(key));
    List<Tally> tallies =
        lab
            .get()
            .metered(
                Lab.name(key),
                Tallies.class,
                call,
                () -> {
                  List<Tally> sums = Stream.generate(Tally::new).limit(4).toList();
                  lab.get()
                      .each(
                          query,
                          call,
                          frame -> {
                            Outcomes outcomes = new Outcomes(frame);
                            int[] anchors =
                                Truth.of(frame, query)
                                    .anchors(query.rule(), query.from(), query.to());
                            Truth second = Truth.of(frame, split);
                            IntStream.range(0, 3)
                                .forEach(
                                    group ->
                                        sums.get(group)
                                            .add(
                                                Tally.of(
                                                    outcomes,
                                                    Arrays.stream(anchors)
                                                        .filter(
                                                            t ->
                                                                group
                                                                    == (second
                                                                            .holds()
                                                                            .get(t - frame.origin())
                                                                        ? 0
                                                                        : second
                                                                                .eligible()
                                                                                .get(
                                                                                    t
                                                                                        - frame
                                                                                            .origin())
                                                                            ? 1
                                                                            : 2))
                                                        .toArray())));
                            sums.getLast()
                                .add(
                                    lab.get()
                                        .reference()
                                        .of(
                                            query.revision(),
                                            frame.symbol(),
                                            outcomes,
                                            query.from(),
                                            query.to()));
                            return frame.symbol();
                          });
                  return new Tallies(sums.stream().map(Scanner.Computed::pack).toList(), 0);
                })
            .packed()
            .stream()
            .map(Scanner.Computed::unpack)
            .toList();
    String etag = input.etag(key);
    Map<String, Group> groups = new LinkedHashMap<>();
    for (String name : List.of("split_true", "split_false", "split_absent")) {
      Tally tally = tallies.get(groups.size());
      groups.put(
          name,
          new Group(
              tally.anchors(),
              input.show(etag, () -> Summary.of(tally, tallies.getLast(), Scanner.seed(query))),
              select(input, tally, tallies.getLast(), query)));
    }
    return new Strata(
        "stratified_result.v1",
        canonical,
        key,
        query.rule(),
        new Population(groups.values().stream().mapToLong(Group::anchorCount).sum()),
        groups,
        Scanner.notes(query),
        input.projection(etag),
        meta(input, call, hit, query, canonical.path("split")));
  }

  private static @Nullable Selected select(
      Input input, Tally matched, Tally reference, Query query) {
    return input.measure() == null
        ? null
        : Selected.of(input.measure(), matched, reference, Scanner.seed(query));
  }

  private Meta meta(Input input, Call call, boolean hit, Query query, Object design) {
    return lab.get()
        .meta(
            call,
            hit,
            query.revision().id(),
            Lab.name(query.definition(), design, input.measure() == null ? "" : input.measure()),
            Map.of());
  }
}
