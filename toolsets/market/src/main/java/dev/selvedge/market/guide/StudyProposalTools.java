package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.sector.Sectors;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.StudyContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The tools that turn a question into a document, and run nothing. */
public final class StudyProposalTools {
  enum Provenance {
    USER_STATED,
    SEMANTIC_TRANSLATION,
    MODEL_ASSUMED
  }

  record Scope(
      List<String> symbols,
      String from,
      String to,
      @Nullable Provenance provenance,
      @Nullable String venue,
      @Nullable String contractType) {}

  enum Medium {
    TEXT,
    SCREENSHOT
  }

  enum Certainty {
    USER_STATED,
    VISIBLE,
    UNCERTAIN,
    MISSING
  }

  record Source(Medium kind, @Nullable String anchorTime, @Nullable Certainty timeProvenance) {}

  record Condition(
      String field, String operator, JsonNode value, @Nullable Provenance provenance) {}

  record Target(
      OutcomeMeasure.Reading kind,
      OutcomeMeasure.Direction direction,
      double magnitude,
      String horizon,
      @Nullable Provenance provenance) {}

  record Study(
      @Doc("Markets (all if none) and period") Scope scope,
      @Doc("Conditions that must all hold") @Range(min = 1, max = 16) List<Condition> setup,
      @Doc("The outcome of interest") Target outcome,
      @Doc("Where the question came from; no part of the hash") @Nullable Source source) {}

  record Question(
      @Doc("The question in plain words")
          @Positional(value = "TEXT", words = true)
          @Range(max = 2_000)
          String language,
      @Doc("The IANA zone of its dates; UTC by default") @Nullable String timeZone) {}

  record Proposal(
      @Doc("Absent when no condition was understood") @Nullable JsonNode document,
      OutcomeMeasure measure,
      String summary,
      List<String> assumptions,
      List<String> notUnderstood,
      @Doc("What running it would cost; a rerun is free") int allowanceUnits,
      @Nullable String workbenchUrl) {
    View view() {
      View view = new View().line(Tone.STRONG.of(summary));
      assumptions.forEach(it -> view.line(Tone.FAINT.of("Assumed: "), Tone.PLAIN.of(it)));
      notUnderstood.forEach(
          it -> view.line(Tone.WARNING.of("Not understood: "), Tone.PLAIN.of(it)));
      return document == null
          ? view
          : view.hint(
              "Nothing has run. Add `> study.json` to this command, then",
              "selvedge market run study.json");
    }
  }

  private final Supplier<StudyContext> studyContext;
  private final Sectors sectors;

  public StudyProposalTools(Supplier<StudyContext> studyContext, Sectors sectors) {
    this.studyContext = studyContext;
    this.sectors = sectors;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        MarketListTools.free(
                "prepare_study",
                Study.class,
                Proposal.class,
                "Checks a market study and writes its document, without running it. Mark each part"
                    + " user_stated, semantic_translation or model_assumed. Show the person the"
                    + " summary and assumptions, and wait for approval before run_scan.")
            .handler((input, _) -> prepare(input)),
        MarketListTools.free(
                "interpret_prose",
                Question.class,
                Proposal.class,
                "Reads common phrasing, such as 'fell 2% in an hour then rose 1% in 4 hours', into"
                    + " an unrun study by fixed rules, and lists the words that it did not"
                    + " understand.")
            .command(
                "market ask", "Turn a question into a study.", "market ask \"fell 2% in an hour\"")
            .view(Proposal::view)
            .handler((input, _) -> interpret(input)));
  }

  private Proposal prepare(Study study) {
    String venue = study.scope().venue();
    if (venue != null && !venue.toLowerCase(Locale.ROOT).startsWith("binance")) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE,
          "scope.venue",
          "The only one is binancef, which stands for the imported data.");
    }
    Source source = study.source();
    if (source != null
        && source.kind() == Medium.SCREENSHOT
        && source.timeProvenance() != Certainty.VISIBLE
        && source.timeProvenance() != Certainty.USER_STATED) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE,
          "source.time_provenance",
          "A screenshot's time must be visible or user_stated. Ask the person for it.");
    }
    List<String> assumed = new ArrayList<>();
    study.setup().stream()
        .filter(it -> isAssumed(it.provenance()))
        .forEach(it -> assumed.add(it.field() + " " + it.operator() + " " + it.value()));
    Target target = study.outcome();
    if (isAssumed(study.scope().provenance())) {
      assumed.add("the markets and period");
    }
    if (isAssumed(target.provenance())) {
      assumed.add("the outcome");
    }
    return propose(
        Query.document(
            study.setup().stream()
                .map(it -> Json.array().add(it.field()).add(it.operator()).add(it.value()))
                .toList(),
            Query.symbolsOf(study.scope().symbols()),
            study.scope().from(),
            study.scope().to()),
        new OutcomeMeasure(target.kind(), target.direction(), target.magnitude(), target.horizon()),
        assumed,
        List.of());
  }

  private static boolean isAssumed(@Nullable Provenance provenance) {
    return provenance == null || provenance == Provenance.MODEL_ASSUMED;
  }

  private Proposal propose(
      JsonNode document, OutcomeMeasure measure, List<String> assumed, List<String> unread) {
    Query query = studyContext.get().query(document, null);
    String summary =
        "When "
            + query.describe()
            + ", on "
            + Units.count(query.symbols().size(), "market")
            + " from "
            + EpochMinutes.text(query.from())
            + " to "
            + EpochMinutes.text(query.to())
            + ": how often the price "
            + measure.requireOnLadder().describe()
            + ".";
    return new Proposal(
        query.canonical(),
        measure,
        summary,
        assumed,
        unread,
        studyContext.get().costOfScan(query),
        PageLinks.workbench(query.canonical(), measure));
  }

  private Proposal interpret(Question question) {
    Revision revision = studyContext.get().dataStore().revision(null);
    QuestionParser prose =
        new QuestionParser(
            question.language(),
            requireNonNullElse(question.timeZone(), "UTC"),
            revision,
            sectors.all(revision.symbols()));
    return prose
        .document()
        .map(it -> propose(it, prose.measure(), prose.assumptions(), prose.unread()))
        .orElseGet(
            () ->
                new Proposal(
                    null,
                    prose.measure(),
                    "No condition was understood. Write it like 'fell 2% in an hour' or 'ret_1h <="
                        + " -2%', or use prepare_study.",
                    prose.assumptions(),
                    prose.unread(),
                    0,
                    null));
  }
}
