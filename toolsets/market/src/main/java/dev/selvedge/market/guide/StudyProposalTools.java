package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.LanguageModel;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.sector.Sectors;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.StudyContext;
import dev.selvedge.market.study.StudyTextFormatter;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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

  /** A study that has not run. */
  public record Proposal(
      @Doc("Absent unless the whole question was understood") @Nullable JsonNode document,
      OutcomeMeasure measure,
      String summary,
      List<String> assumptions,
      List<String> notUnderstood,
      @Doc("What running it would cost; a rerun is free") int allowanceUnits,
      @Nullable String workbenchUrl) {
    Optional<ToolError> shortfall() {
      return document == null ? Optional.of(ToolError.invalid(summary)) : Optional.empty();
    }

    View view() {
      if (document == null) {
        return new View();
      }
      View view = new View().line(Tone.STRONG.of(summary));
      assumptions.forEach(it -> view.line(Tone.FAINT.of("Assumed: "), Tone.PLAIN.of(it)));
      return view.hint(
          "Nothing has run. Add `> study.json` to this command, then",
          "selvedge market run study.json");
    }
  }

  private final Supplier<StudyContext> studyContext;
  private final Sectors sectors;
  private final ToolsetContext context;

  public StudyProposalTools(
      ToolsetContext context, Supplier<StudyContext> studyContext, Sectors sectors) {
    this.context = context;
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
                    + " an unrun study by fixed rules. A question is read whole, or refused with"
                    + " the words that were not read.")
            .command(
                "market ask", "Turn a question into a study.", "market ask \"fell 2% in an hour\"")
            .view(Proposal::view)
            .shortfall(Proposal::shortfall)
            .handler(this::interpret));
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
    if (EpochMinutes.isDate(study.scope().to())) {
      assumed.add(
          "the period ends at 00:00 UTC of "
              + study.scope().to()
              + "; to include that day, give the next date");
    }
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
        assumed);
  }

  private static boolean isAssumed(@Nullable Provenance provenance) {
    return provenance == null || provenance == Provenance.MODEL_ASSUMED;
  }

  private Proposal propose(JsonNode document, OutcomeMeasure measure, List<String> assumed) {
    Query query = studyContext.get().query(document, null);
    String summary =
        "When "
            + PlainWords.condition(query.canonical())
            + ", on "
            + (query.symbols().size() <= 3
                ? String.join(", ", query.symbols())
                : Units.count(query.symbols().size(), "market"))
            + " from "
            + StudyTextFormatter.time(EpochMinutes.text(query.from()))
            + " to "
            + StudyTextFormatter.time(EpochMinutes.text(query.to()))
            + " UTC: how often the price "
            + measure.requireWholeBars(query.bars()).describe()
            + ".";
    return new Proposal(
        query.canonical(),
        measure,
        summary,
        assumed,
        List.of(),
        studyContext.get().costOfScan(query),
        PageLinks.workbench(query.canonical(), measure));
  }

  private Proposal interpret(Question question, Call call) {
    Revision revision = studyContext.get().dataStore().revision(null);
    ZoneId zone = zone(question);
    QuestionParser prose =
        new QuestionParser(question.language(), zone, revision, sectors.all(revision.symbols()));
    if (prose.document().isPresent()) {
      return propose(prose.document().get(), prose.measure(), prose.reading().assumptions());
    }
    // A model that calls can write the document itself.
    LanguageModel model = call.caller().isModel() ? null : context.languageModel().orElse(null);
    if (model == null) {
      return refusal(
          prose.measure(),
          prose.reading().unread(),
          (prose.reading().hints().isEmpty()
                  ? "Write it like 'after a 2% drop in an hour, does it rise 1% within 4 hours?'"
                  : String.join(" ", prose.reading().hints()))
              + (call.caller().isModel()
                  ? " Or use prepare_study."
                  : " A model reads freer wording, once `selvedge agent setup` has chosen one."));
    }
    ModelDrafter.Draft draft;
    try {
      draft =
          call.metered(
              () -> ModelDrafter.draft(model, question.language(), zone, revision, this::propose));
    } catch (ToolError e) {
      call.progress().checkCancelled();
      return refusal(
          prose.measure(),
          prose.reading().unread(),
          "The model was asked too, in vain: " + e.getMessage());
    }
    return draft.notUnderstood().isEmpty()
        ? propose(draft)
        : refusal(
            prose.measure(),
            draft.notUnderstood(),
            "The model found no way to put that in a study. Leave it out, or say it another way.");
  }

  private Proposal propose(ModelDrafter.Draft draft) {
    JsonNode document = requireNonNull(draft.document());
    List<Clause> clauses = studyContext.get().query(document, null).allClauses();
    if (clauses.isEmpty()) {
      throw ToolError.invalid("The study has no condition on a feature.");
    }
    List<String> assumed =
        new ArrayList<>(
            List.of("that the model read the question right; check the study against it"));
    assumed.addAll(draft.assumptions());
    clauses.stream()
        .map(it -> PlainWords.name(it.feature()) + " means: " + it.feature().description())
        .distinct()
        .forEach(assumed::add);
    return propose(document, requireNonNull(draft.measure()), assumed);
  }

  private static Proposal refusal(OutcomeMeasure measure, List<String> unread, String advice) {
    return new Proposal(
        null,
        measure,
        (unread.isEmpty()
                ? "No condition was understood. "
                : unread.stream()
                    .collect(
                        joining(
                            "', '",
                            "No study was made, because these words were not understood: '",
                            "'. ")))
            + advice,
        List.of(),
        unread,
        0,
        null);
  }

  private static ZoneId zone(Question question) {
    try {
      return ZoneId.of(requireNonNullElse(question.timeZone(), "UTC"));
    } catch (DateTimeException e) {
      throw new ToolError(ErrorCode.VALIDATION, "Give a time_zone such as Europe/Paris.", e);
    }
  }
}
