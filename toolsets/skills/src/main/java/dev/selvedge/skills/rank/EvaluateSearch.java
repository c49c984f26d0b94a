package dev.selvedge.skills.rank;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures the search against queries whose right answers are known. */
public final class EvaluateSearch {
  private static final int PROBLEMS_SHOWN = 10;

  public record Input(
      @Doc("JSON lines of {query, relevant: [\"source:path\"], set?, groups?, keywords?}")
          @Positional("QUERIES")
          @LocalOnly
          String file) {}

  public record Output(
      @Doc("The scores over all queries") RankingMetrics overall,
      @Doc("The scores of each set that the file names") List<RankingMetrics> sets,
      @Doc("How many tasks have no relevant skill that the catalog can offer") int unanswerable,
      @Doc("What was missing or failed in the searches") List<String> notices,
      @Doc("Lines that could not be used") List<LabelledQuery.Problem> skipped) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final Supplier<Finder> finder;

  public EvaluateSearch(
      ToolsetContext context, Supplier<Catalog> catalog, Supplier<Finder> finder) {
    this.context = context;
    this.catalog = catalog;
    this.finder = finder;
  }

  public Tool<Input, Output> tool() {
    return Tool.named("eval_skills", Input.class, Output.class)
        .description(
            "Runs labelled queries and reports Hit@1, Hit@5, Recall@5, MRR and how often a skill is"
                + " offered where none fits. An empty answer counts as a miss.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Tool.Trait.NOT_FOR_MODELS, Tool.Trait.LOCAL_ONLY)
        .command(
            "skills eval", "Score the search on labelled queries.", "skills eval queries.jsonl")
        .view(EvaluateSearch::view)
        .handler((input, call) -> evaluate(input, call.progress()));
  }

  private Output evaluate(Input input, Progress progress) {
    Path file = context.environment().resolve(input.file());
    List<LabelledQuery.Problem> problems = new ArrayList<>();
    List<LabelledQuery> queries = LabelledQuery.read(file, problems);
    if (queries.isEmpty()) {
      throw ToolError.invalid(
          file
              + " holds no query. "
              + problems.stream()
                  .findFirst()
                  .map(first -> "Line " + first.line() + ": " + first.reason() + " ")
                  .orElse("")
              + "Write one to a line, as {\"query\": \"...\", \"relevant\": [\"source:path\"]}.");
    }
    List<RankingMetrics.Outcome> outcomes = new ArrayList<>();
    Map<String, List<RankingMetrics.Outcome>> bySet = new LinkedHashMap<>();
    Set<String> notices = new LinkedHashSet<>();
    for (LabelledQuery query : queries) {
      progress.checkCancelled();
      Finder.Answer answer =
          finder.get().find(query.query(), query.keywords(), RankingMetrics.DEPTH, progress);
      notices.addAll(answer.notices());
      outcomes.add(RankingMetrics.Outcome.of(query, answer));
      if (query.set() != null) {
        bySet.computeIfAbsent(query.set(), _ -> new ArrayList<>()).add(outcomes.getLast());
      }
      progress.report("Searching", outcomes.size(), queries.size());
    }
    return new Output(
        RankingMetrics.of("all", outcomes),
        bySet.entrySet().stream()
            .map(set -> RankingMetrics.of(set.getKey(), set.getValue()))
            .toList(),
        unanswerable(queries),
        List.copyOf(notices),
        problems);
  }

  private int unanswerable(List<LabelledQuery> queries) {
    Set<String> absent =
        new HashSet<>(queries.stream().flatMap(query -> query.relevant().stream()).toList());
    Arrays.stream(catalog.get().searchableIds())
        .boxed()
        .gather(Gatherers.windowFixed(1_000))
        .flatMap(ids -> catalog.get().byIds(ids).stream())
        .flatMap(LabelledQuery::namesOf)
        .forEach(absent::remove);
    return (int)
        queries.stream()
            .filter(query -> !query.relevant().isEmpty() && absent.containsAll(query.relevant()))
            .count();
  }

  private static View view(Output output) {
    View view =
        new View()
            .table(
                List.of(
                    "SET",
                    "TASKS",
                    "Hit@1",
                    "Hit@5",
                    "Recall@5",
                    "MRR",
                    "EMPTY",
                    "NO-SKILL",
                    "OFFERED"),
                Stream.concat(output.sets().stream(), Stream.of(output.overall())).toList(),
                scores ->
                    List.of(
                        Tone.STRONG.of(scores.set()),
                        Tone.PLAIN.of(Units.number(scores.tasks())),
                        rate(scores.hitAt1()),
                        rate(scores.hitAt5()),
                        rate(scores.recallAt5()),
                        rate(scores.mrr()),
                        rate(scores.emptyRate()),
                        Tone.PLAIN.of(Units.number(scores.noSkill())),
                        rate(scores.falseOfferRate())))
            .blank()
            .line(
                Tone.FAINT.of(
                    "EMPTY: tasks that got nothing. OFFERED: no-skill messages that got"
                        + " something."));
    if (output.unanswerable() > 0) {
      view.line(
          Tone.WARNING.of(
              "The catalog offers no relevant skill for "
                  + Units.count(output.unanswerable(), "task")
                  + ", counted as misses."));
    }
    output
        .notices()
        .forEach(notice -> view.line(Tone.WARNING.of("degraded "), Tone.PLAIN.of(notice)));
    output.skipped().stream()
        .limit(PROBLEMS_SHOWN)
        .forEach(
            problem ->
                view.line(
                    Tone.WARNING.of("skipped line " + problem.line() + " "),
                    Tone.PLAIN.of(problem.reason())));
    return view;
  }

  private static View.Span rate(@Nullable Double rate) {
    return rate == null
        ? Tone.FAINT.of("-")
        : Tone.PLAIN.of(String.format(Locale.ROOT, "%.3f", rate));
  }
}
