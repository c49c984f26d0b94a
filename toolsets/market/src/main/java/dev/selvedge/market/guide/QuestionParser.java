package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.sector.Sectors;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads common phrasing by fixed rules. What it understands is struck out, and the rest is listed.
 */
final class QuestionParser {
  private static final String PERCENT =
      "(?:by |of )?(?:at least |over |more than )?(\\d{1,3}(?:\\.\\d{1,4})?) ?(?:%|percent)(?: or"
          + " more)?";
  private static final String SPAN =
      "(?:in|within|over|after) (?:the )?(?:next |last |past )?(an?|one|\\d{1,3})?"
          + " ?(m|h|d)(?:in(?:ute)?|our|r|ay)?s?\\b";
  private static final String MOVE =
      "\\b(?:(f[ae]ll(?:s|ing)?|drop(?:s|ped)?|dump(?:s|ed)?|down)|r[io]ses?|rising|gain(?:s|ed)?|pump(?:s|ed)?|bounce[sd]?|up)"
          + " "
          + PERCENT
          + " "
          + SPAN;

  /** What follows these words means something else than it does alone. */
  private static final String PLAIN =
      "(?<!\\b(?:not|no|never|without|or|volume|interest|oi|funding) (?:it |price |a )?)(?<!n't )";

  /** Marks a condition that was struck out, by its position. */
  private static final char CONDITION = '\ue000';

  private static final Map<String, String> NAMES =
      Map.of(
          "funding",
          "funding_rate",
          "funding rate",
          "funding_rate",
          "volume",
          "volume_usd_pctrank",
          "volatility",
          "realized_vol_pctrank",
          "liquidation",
          "liq_intensity_pctrank",
          "liquidations",
          "liq_intensity_pctrank");

  private final ZoneId zone;
  private final List<JsonNode> clauses = new ArrayList<>();
  private final List<String> assumptions = new ArrayList<>();
  private final List<String> symbols = new ArrayList<>();
  private final List<Instant> period = new ArrayList<>();
  private final List<OutcomeMeasure> measures = new ArrayList<>();
  private final ObjectNode sequence = Json.object();
  private final boolean hasTrades;
  private String text;

  QuestionParser(String question, String zone, Revision revision, List<Sectors.Sector> sectors) {
    text =
        question
            .toLowerCase(Locale.ROOT)
            .replaceAll("[\\s\\p{Z}\\p{Co}|]+", " ")
            .replace('\u2212', '-')
            .replace('\u2019', '\'');
    hasTrades = revision.has(DataKind.TRADES);
    try {
      this.zone = ZoneId.of(zone);
      readPeriod(revision);
    } catch (DateTimeException e) {
      throw new ToolError(
          ErrorCode.VALIDATION, "Give real dates, and a time_zone such as Europe/Paris.", e);
    }
    readOutcome();
    readConditions();
    readStructure();
    readSequence();
    readSectors(sectors, revision);
    take(
        "[\\p{L}\\d_]+",
        it ->
            symbols.addAll(
                Stream.of(it.group(), it.group() + "usdt")
                    .filter(revision.symbols()::contains)
                    .limit(1)
                    .toList()));
    take(
        "\\b(?:what|happens?|happened|after|when|the|price|a|an|and|on|in|for|with|it|is|was|does|did)\\b|[?,]|\\.(?!\\d)|\\p{Co}",
        _ -> true);
    if (symbols.isEmpty()) {
      assumptions.add("all imported markets");
    }
  }

  Optional<JsonNode> document() {
    ObjectNode document =
        Query.document(
            clauses,
            symbols,
            EpochMinutes.text(period.getFirst()),
            EpochMinutes.text(period.getLast()));
    return sequence.isEmpty() && clauses.isEmpty()
        ? Optional.empty()
        : Optional.of(sequence.isEmpty() ? document : document.set("sequence", sequence));
  }

  OutcomeMeasure measure() {
    return measures.getFirst();
  }

  List<String> assumptions() {
    return assumptions;
  }

  List<String> unread() {
    return Stream.of(text.split("\\|", -1)).map(String::strip).filter(it -> !it.isEmpty()).toList();
  }

  private void readPeriod(Revision revision) {
    take(
        "(?:from|between) (\\d{4}-\\d\\d-\\d\\d) (?:to|and|until) (\\d{4}-\\d\\d-\\d\\d)",
        it -> days(LocalDate.parse(it.group(1)), LocalDate.parse(it.group(2)).plusDays(1)));
    take(
        "\\b(?:in|during) ([a-z]{3,9}) (20\\d\\d)\\b",
        it ->
            Stream.of(Month.values())
                .filter(month -> month.name().toLowerCase(Locale.ROOT).startsWith(it.group(1)))
                .map(month -> LocalDate.of(Integer.parseInt(it.group(2)), month, 1))
                .anyMatch(first -> days(first, first.plusMonths(1))));
    take(
        "(?<!(?:%|percent) (?:in |over )?(?:the )?)\\b(?:last|past) (?:(week)|(\\d{1,3}) days)\\b",
        it -> {
          Instant end = EpochMinutes.instant(revision.last());
          return period.isEmpty()
              && assumptions.add("'" + it.group() + "' ends where the data does")
              && period.addAll(
                  List.of(
                      end.minus(
                          Duration.ofDays(it.group(1) == null ? Integer.parseInt(it.group(2)) : 7)),
                      end));
        });
    if (period.isEmpty()) {
      assumptions.add("all imported dates");
      period.addAll(
          List.of(EpochMinutes.instant(revision.first()), EpochMinutes.instant(revision.last())));
    }
  }

  private boolean days(LocalDate first, LocalDate after) {
    return period.isEmpty()
        && period.addAll(
            List.of(first.atStartOfDay(zone).toInstant(), after.atStartOfDay(zone).toInstant()));
  }

  private void readOutcome() {
    take(
        "\\b(?:then|followed by|does|did) (?:it |(?:the )?price |a )?" + MOVE,
        it ->
            measures.isEmpty()
                && OutcomeMetrics.HORIZONS.contains(span(it))
                && ThresholdBuckets.SIZES.contains(fraction(it))
                && measures.add(
                    new OutcomeMeasure(
                        it.group().contains("within")
                            ? OutcomeMeasure.Reading.TOUCH
                            : OutcomeMeasure.Reading.CLOSE,
                        it.group(1) == null
                            ? OutcomeMeasure.Direction.UP
                            : OutcomeMeasure.Direction.DOWN,
                        fraction(it),
                        span(it))));
    take(
        "\\b(?:tends? to )?(?:precedes?|leads? to|followed by) (?:an?"
            + " )?(?:(rise|rally|bounce)|fall|drop|dump)\\b(?! (?:of |by )?\\d)",
        it ->
            measures.isEmpty()
                && assumptions.add("'" + it.group() + "' means 1% after an hour")
                && measures.add(
                    it.group(1) == null
                        ? OutcomeMeasure.usual().opposite()
                        : OutcomeMeasure.usual()));
    if (measures.isEmpty()) {
      assumptions.add("the outcome");
      measures.add(OutcomeMeasure.usual());
    }
  }

  private void readConditions() {
    condition("(?:open interest|\\boi) " + MOVE, it -> move("oi_contract_change_", it));
    // A move after "then" is an outcome that could not be read, never part of the setup.
    condition(
        "(?<!\\b(?:then|by|does|did) (?:it |(?:the )?price |a )?)" + MOVE, it -> move("ret_", it));
    condition(
        "\\b(?:feature\\.)?(funding rate|[a-z0-9_]+) ?(?:is |was"
            + " )?(>=|<=|>|<|above|below|over|under|at least|at most)"
            + " ?(-?\\d{1,12}(?:\\.\\d+)?)(?![.,]?\\w)(%?)",
        it ->
            clause(
                it.group(1).startsWith("funding")
                    ? NAMES.getOrDefault(it.group(1), it.group(1))
                    : it.group(1),
                switch (it.group(2)) {
                  case ">=", "at least" -> "gte";
                  case "<=", "at most" -> "lte";
                  case ">", "above", "over" -> "gt";
                  default -> "lt";
                },
                new BigDecimal(it.group(3)).movePointLeft(2 * it.group(4).length()).doubleValue()));
    condition(
        "\\b(?:one-sided|aggressive|heavy) (buying|selling)\\b",
        it -> {
          boolean buying = it.group(1).equals("buying");
          assumptions.add("'" + it.group() + "' means 60% of the takers' volume in 15 minutes");
          return clause("taker_buy_ratio_15m", buying ? "gte" : "lte", buying ? 0.6 : 0.4);
        });
    condition(
        "\\b(negative|positive) funding",
        it -> clause("funding_rate", it.group(1).equals("negative") ? "lt" : "gt", 0));
    condition(
        "\\b(?:(high|elevated|low)"
            + " (volume|volatility|vpin|liquidations)|(volume|volatility|liquidation)"
            + " (?:surge|spike|cascade))\\b",
        it -> {
          boolean low = Objects.equals(it.group(1), "low");
          String name = requireNonNullElse(it.group(2), requireNonNullElse(it.group(3), ""));
          if (name.equals("vpin") && !hasTrades) {
            name = "vpin_kline";
            assumptions.add("VPIN is its proxy from candles, since no trades are imported");
          }
          return extreme(it.group(), NAMES.getOrDefault(name, name + "_pctrank"), low);
        });
  }

  /** Trend lines and the book. */
  private void readStructure() {
    condition(
        "\\b(?:(breakouts?|(?:breaks?|broke) (?:out of |above |through"
            + " )?resistance|(?:breaks?|broke) out)|breakdowns?|(?:breaks?|broke) (?:below |through"
            + " )?support)\\b",
        it -> {
          boolean up = it.group(1) != null;
          assumptions.add(
              "'"
                  + it.group()
                  + "' means that an hour closed "
                  + (up ? "above a falling" : "below a rising")
                  + " trend line");
          return clause(up ? "desc_resistance_short_broken" : "asc_support_short_broken", "eq", 1);
        });
    condition(
        "\\b(?:(wide|tight) (spread)s?|(deep|thin) (?:order )?(book)|(high|low) (basis))\\b",
        it ->
            extreme(
                it.group(),
                it.group(2) != null
                    ? "spread_pctrank"
                    : it.group(4) != null ? "depth_usd_pctrank" : "basis_pctrank",
                it.group().matches("(tight|thin|low) .*")));
  }

  private boolean extreme(String words, String rank, boolean low) {
    assumptions.add(
        "'" + words + "' means the " + (low ? "lowest" : "highest") + " tenth of the past week");
    return clause(rank, low ? "lte" : "gte", low ? 0.1 : 0.9);
  }

  /** "A then B within 30m", where both are conditions. */
  private void readSequence() {
    take(
        "(\\p{Co}),? (?:and )?(?:then|followed by) (?:an? )?(\\p{Co}) " + SPAN,
        it -> {
          if (!sequence.isEmpty() || !FeatureRegistry.SPANS.contains(span(it))) {
            return false;
          }
          List<JsonNode> steps =
              Stream.of(it.group(1), it.group(2))
                  .map(mark -> clauses.get(mark.charAt(0) - CONDITION))
                  .toList();
          steps.forEach(
              step ->
                  sequence
                      .put("within", span(it))
                      .withArrayProperty("steps")
                      .addObject()
                      .putArray("all")
                      .add(step));
          return clauses.removeAll(steps);
        });
  }

  /** A sector becomes its symbols, so that the document means the same when its members change. */
  private void readSectors(List<Sectors.Sector> sectors, Revision revision) {
    for (int words = 3; words > 0; words--) {
      take(
          "\\b(?:in|on|among) (?:the )?((?:[\\p{L}\\d_-]+ ){"
              + (words - 1)
              + "}[\\p{L}\\d_-]+)(?: (?:sector|markets|coins))?",
          it -> {
            List<String> members =
                sectors.stream()
                    .filter(sector -> sector.isNamed(it.group(1)))
                    .flatMap(sector -> sector.symbols().stream())
                    .filter(revision.symbols()::contains)
                    .toList();
            return symbols.addAll(members)
                && assumptions.add(
                    "'"
                        + it.group(1)
                        + "' means the "
                        + Units.count(members.size(), "imported market")
                        + " with that tag today");
          });
    }
  }

  private void take(String pattern, Predicate<MatchResult> reader) {
    text = Pattern.compile(pattern).matcher(text).replaceAll(it -> reader.test(it) ? "|" : "$0");
  }

  private void condition(String pattern, Predicate<MatchResult> reader) {
    text =
        Pattern.compile(PLAIN + pattern)
            .matcher(text)
            .replaceAll(
                it -> reader.test(it) ? Character.toString(CONDITION + clauses.size() - 1) : "$0");
  }

  private boolean clause(String feature, String operator, double value) {
    return FeatureRegistry.find(FeatureRegistry.PREFIX + feature).isPresent()
        && clauses.add(Json.array().add(FeatureRegistry.PREFIX + feature).add(operator).add(value));
  }

  private boolean move(String family, MatchResult move) {
    boolean down = move.group(1) != null;
    return clause(
        family + span(move), down ? "lte" : "gte", down ? -fraction(move) : fraction(move));
  }

  private static double fraction(MatchResult move) {
    return new BigDecimal(move.group(2)).movePointLeft(2).doubleValue();
  }

  /** Both patterns that end in a span have two groups before it. */
  private static String span(MatchResult match) {
    String number = match.group(3);
    String span = (number != null && number.matches("\\d+") ? number : "1") + match.group(4);
    return Map.of("60m", "1h", "1d", "24h", "3d", "72h").getOrDefault(span, span);
  }
}
