package dev.selvedge.market.study;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Counts the minutes in which one clause holds. */
public final class BaseRate {
  record Input(
      @Doc("A feature's id") String field,
      @Doc("An operator from list_features") String operator,
      @Doc("What to compare with") JsonNode value,
      @Doc("The period's start") String from,
      @Doc("Its end, included") String to,
      @Doc("One symbol or a list; all by default") List<String> symbol,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  record Counts(
      long predicateTrueBuckets,
      long predicateFalseBuckets,
      long predicateAbsentBuckets,
      long eligibleBuckets,
      long totalBuckets,
      @Nullable Double prevalence) {}

  record Output(JsonNode query, Query.Key reproducibilityKey, Counts counts) {}

  private record Share(long holding, long eligible) {}

  private BaseRate() {}

  public static Tool<?, ?> tool(Supplier<StudyContext> studyContext) {
    return Tool.named("base_rate", Input.class, Output.class)
        .description(
            "Counts the raw minutes in which one clause is true, false and absent. Free; use it to"
                + " see how common a condition is before a scan.")
        .effect(Effect.READ)
        .role(Role.READER)
        .handler((input, call) -> count(studyContext.get(), input, call));
  }

  private static Output count(StudyContext studyContext, Input input, Call call) {
    Query query =
        studyContext.query(
            Query.document(
                List.of(Json.array().add(input.field()).add(input.operator()).add(input.value())),
                Query.symbolsOf(input.symbol()),
                input.from(),
                input.to()),
            input.datasetRevision());
    return studyContext.cached(
        StudyContext.name("base_rate", query.key()),
        Output.class,
        () -> {
          Share sum =
              studyContext
                  .each(
                      query,
                      call,
                      frame -> {
                        ConditionMask truth = ConditionMask.of(frame, query);
                        return new Share(
                            truth.during(truth.holds(), query.from(), query.to()).cardinality(),
                            truth.during(truth.eligible(), query.from(), query.to()).cardinality());
                      })
                  .stream()
                  .reduce(
                      new Share(0, 0),
                      (a, b) -> new Share(a.holding() + b.holding(), a.eligible() + b.eligible()));
          return new Output(
              query.canonical(),
              query.key(),
              new Counts(
                  sum.holding(),
                  sum.eligible() - sum.holding(),
                  studyContext.buckets(query) - sum.eligible(),
                  sum.eligible(),
                  studyContext.buckets(query),
                  sum.eligible() == 0 ? null : (double) sum.holding() / sum.eligible()));
        });
  }
}
