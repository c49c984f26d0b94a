package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.Registry;
import dev.selvedge.market.outcome.Ladder;
import dev.selvedge.market.outcome.Measure;
import dev.selvedge.market.outcome.Metrics;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.Lab;
import dev.selvedge.market.study.Links;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The tools that turn a question into a document, and run nothing. */
public final class Proposals {
  enum Provenance {
    USER_STATED,
    SEMANTIC_TRANSLATION,
    MODEL_ASSUMED
  }

  record Scope(List<String> symbols, String from, String to, @Nullable Provenance provenance) {}

  record Condition(
      String field, String operator, JsonNode value, @Nullable Provenance provenance) {}

  record Target(
      Measure.Reading kind,
      Measure.Direction direction,
      double magnitude,
      String horizon,
      @Nullable Provenance provenance) {}

  record Study(
      @Doc("Markets (all if none) and period") Scope scope,
      @Doc("Conditions that must all hold") @Range(min = 1, max = 16) List<Condition> setup,
      @Doc("The outcome of interest") Target outcome) {}

  record Question(
      @Doc("The question in plain words")
          @Alias({"prose", "language", "query"})
          @Positional(value = "TEXT", words = true)
          @Range(max = 2_000)
          String text,
      @Doc("The IANA zone of its dates; UTC by default") @Nullable String timeZone) {}

  record Proposal(
      @Doc("Absent when no condition was understood") @Nullable JsonNode document,
      Measure measure,
      String summary,
      List<String> assumptions,
      List<String> notUnderstood,
      @Doc("What running it would cost; a rerun is free") int allowanceUnits,
      @Nullable String workbench) {}

  private static final String PERCENT =
      "(?:by |at least |over |more than )?(\\d{1,3}(?:\\.\\d{1,4})?) ?(?:%|percent)";
  private static final String SPAN =
      "(?:in|within|over|after) (?:the )?(?:next |last |past )?(an?|one|\\d{1,3})?"
          + " ?(m|h|d)(?:in(?:ute)?|our|ay)?s?\\b";
  private static final String MOVE =
      "\\b(?:(f[ae]lls?|drop(?:s|ped)?|dumps?|down)|r[io]ses?|gains?|pumps?|bounces?|up) "
          + PERCENT
          + " "
          + SPAN;

  private final Supplier<Lab> lab;

  public Proposals(Supplier<Lab> lab) {
    this.lab = lab;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Listings.free(
                "prepare_study",
                Study.class,
                Proposal.class,
                "Checks a market study and writes its document, without running it. Mark each part"
                    + " user_stated, semantic_translation or model_assumed. Show the person the"
                    + " summary and assumptions, and wait for approval before run_scan.")
            .handler((input, _) -> prepare(input)),
        Listings.free(
                "interpret_prose",
                Question.class,
                Proposal.class,
                "Reads common phrasing, such as 'fell 2% in an hour then rose 1% in 4 hours', into"
                    + " an unrun study by fixed rules, and lists the words that it did not"
                    + " understand.")
            .command(
                "market ask", "Turn a question into a study.", "market ask \"fell 2% in an hour\"")
            .handler((input, _) -> interpret(input)));
  }

  private Proposal prepare(Study study) {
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
        new Measure(target.kind(), target.direction(), target.magnitude(), target.horizon()),
        assumed,
        List.of());
  }

  private static boolean isAssumed(@Nullable Provenance provenance) {
    return provenance == null || provenance == Provenance.MODEL_ASSUMED;
  }

  private Proposal propose(
      JsonNode document, Measure measure, List<String> assumed, List<String> unread) {
    Query query = lab.get().query(document, null);
    String summary =
        "When "
            + query.clauses().stream().map(Clause::describe).collect(Collectors.joining(" and "))
            + ", on "
            + Units.count(query.symbols().size(), "market")
            + " from "
            + Minutes.text(query.from())
            + " to "
            + Minutes.text(query.to())
            + ": how often the price "
            + measure.requireOnLadder().describe()
            + ".";
    return new Proposal(
        query.canonical(),
        measure,
        summary,
        assumed,
        unread,
        lab.get().has(Lab.name("scan", query.key())) ? 0 : 1,
        Links.workbench(query.canonical(), measure));
  }

  private Proposal interpret(Question question) {
    Revision revision = lab.get().warehouse().revision(null);
    StringBuilder text = new StringBuilder(question.text().toLowerCase(Locale.ROOT));
    List<JsonNode> clauses = new ArrayList<>();
    List<String> assumed = new ArrayList<>();
    List<Measure> measures = new ArrayList<>();
    take(
        text,
        "\\b(?:then|followed by) (?:it |price |a )?" + MOVE,
        it ->
            Metrics.HORIZONS.contains(span(it))
                && Ladder.SIZES.contains(fraction(it))
                && measures.add(
                    new Measure(
                        it.group().contains("within")
                            ? Measure.Reading.TOUCH
                            : Measure.Reading.CLOSE,
                        it.group(1) == null ? Measure.Direction.UP : Measure.Direction.DOWN,
                        fraction(it),
                        span(it))));
    take(
        text,
        "(?:open interest|\\boi) " + MOVE,
        it -> move(clauses, "feature.oi_contract_change_", it));
    // A move that follows "then", or belongs to something else, is not the setup's price.
    take(
        text,
        "(?<!(?:then|by|volume|interest|oi|funding|not|n't|or) (?:it |price |a )?)" + MOVE,
        it -> move(clauses, "feature.ret_", it));
    take(
        text,
        "\\b(?:feature\\.)?([a-z0-9_]+) ?(>=|<=|>|<) ?(-?\\d{1,12}(?:\\.\\d+)?)(%?)",
        it ->
            Registry.find(Registry.PREFIX + it.group(1)).isPresent()
                && clauses.add(
                    Json.array()
                        .add(Registry.PREFIX + it.group(1))
                        .add(it.group(2).replace(">", "gt").replace("<", "lt").replace("=", "e"))
                        .add(
                            new BigDecimal(it.group(3))
                                .movePointLeft(2 * it.group(4).length())
                                .doubleValue())));
    take(
        text,
        "\\b(negative|positive) funding",
        it ->
            clauses.add(
                Json.array()
                    .add("feature.funding_rate")
                    .add(it.group(1).equals("negative") ? "lt" : "gt")
                    .add(0)));
    take(
        text,
        "\\b(high|elevated|low) (volume|volatility|vpin)",
        it -> {
          boolean low = it.group(1).equals("low");
          assumed.add(
              "'"
                  + it.group()
                  + "' means the "
                  + (low ? "lowest" : "highest")
                  + " tenth of the past week");
          return clauses.add(
              Json.array()
                  .add(
                      Registry.PREFIX
                          + it.group(2)
                              .replace("volume", "volume_usd")
                              .replace("volatility", "realized_vol")
                          + "_pctrank")
                  .add(low ? "lte" : "gte")
                  .add(low ? 0.1 : 0.9));
        });
    List<String> period = new ArrayList<>();
    take(
        text,
        "(?:from|between) (\\d{4}-\\d\\d-\\d\\d) (?:to|and) (\\d{4}-\\d\\d-\\d\\d)",
        it ->
            period.addAll(
                List.of(midnight(it.group(1), 0, question), midnight(it.group(2), 1, question))));
    List<String> symbols = new ArrayList<>();
    take(
        text,
        "[\\p{L}\\d_]+",
        it ->
            symbols.addAll(
                Stream.of(it.group(), it.group() + "usdt")
                    .filter(revision.symbols()::contains)
                    .limit(1)
                    .toList()));
    take(
        text,
        "\\b(?:what|happens?|happened|after|when|the|price|a|an|and|on|in|for|with|it|does|did)\\b|[?,.]",
        _ -> true);
    List<String> unread =
        Stream.of(text.toString().split("\\|", -1))
            .map(String::strip)
            .filter(it -> !it.isEmpty())
            .toList();
    if (symbols.isEmpty()) {
      assumed.add("all imported markets");
    }
    if (period.isEmpty()) {
      assumed.add("all imported dates");
      period.addAll(List.of(Minutes.text(revision.first()), Minutes.text(revision.last())));
    }
    if (measures.isEmpty()) {
      assumed.add("the outcome");
      measures.add(Measure.usual());
    }
    return clauses.isEmpty()
        ? new Proposal(
            null,
            measures.getFirst(),
            "No condition was understood. Write it like 'fell 2% in an hour' or 'ret_1h <= -2%', or"
                + " use prepare_study.",
            assumed,
            unread,
            0,
            null)
        : propose(
            Query.document(clauses, symbols, period.get(0), period.get(1)),
            measures.getFirst(),
            assumed,
            unread);
  }

  /** Strikes out each match that the reader understands. */
  private static void take(StringBuilder text, String pattern, Predicate<MatchResult> reader) {
    text.replace(
        0,
        text.length(),
        Pattern.compile(pattern)
            .matcher(text.toString())
            .replaceAll(it -> reader.test(it) ? "|" : "$0"));
  }

  private static boolean move(List<JsonNode> clauses, String family, MatchResult move) {
    boolean down = move.group(1) != null;
    return Registry.find(family + span(move)).isPresent()
        && clauses.add(
            Json.array()
                .add(family + span(move))
                .add(down ? "lte" : "gte")
                .add(down ? -fraction(move) : fraction(move)));
  }

  private static double fraction(MatchResult move) {
    return new BigDecimal(move.group(2)).movePointLeft(2).doubleValue();
  }

  private static String span(MatchResult move) {
    String span =
        (move.group(3) != null && move.group(3).matches("\\d+") ? move.group(3) : "1")
            + move.group(4);
    return Map.of("60m", "1h", "1d", "24h", "3d", "72h").getOrDefault(span, span);
  }

  private static String midnight(String date, int later, Question question) {
    try {
      return Minutes.text(
          LocalDate.parse(date)
              .plusDays(later)
              .atStartOfDay(ZoneId.of(requireNonNullElse(question.timeZone(), "UTC")))
              .toInstant());
    } catch (DateTimeException e) {
      throw new ToolError(
          ErrorCode.VALIDATION, "Give real dates, and a time_zone such as Europe/Paris.", e);
    }
  }
}
