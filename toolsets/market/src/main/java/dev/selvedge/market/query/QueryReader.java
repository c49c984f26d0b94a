package dev.selvedge.market.query;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks a document, and brings it into its canonical form. */
public final class QueryReader {
  public static final int MOST_SYMBOLS = 800;
  public static final int MOST_ROWS = 500;
  public static final int MOST_STEPS = 5;
  public static final List<String> SORTS = List.of(Query.TIME, "outcome.mfe_24h", "outcome.mfe_7d");

  private static final List<String> KEYS =
      List.of(
          "schema_version",
          "normalization_version",
          "feature_version",
          "target",
          "where",
          "sequence",
          "occurrence",
          "sort",
          "page");

  private final QueryErrors faults = new QueryErrors();
  private final ClauseReader reader = new ClauseReader(faults);
  private final ObjectNode canonical = Json.object();
  private final JsonNode document;
  private final List<Clause> clauses = new ArrayList<>();
  private final List<List<Clause>> steps = new ArrayList<>();
  private @Nullable Set<String> symbols;
  private @Nullable Integer from;
  private @Nullable Integer to;
  private int within;

  private QueryReader(JsonNode document) {
    this.document = CanonicalJson.unquoted(document, "The document");
  }

  /** The grammar is checked first, so that its faults are told even without data. */
  public static Query read(JsonNode document, Supplier<Revision> revision) {
    QueryReader reader = new QueryReader(document);
    reader.readGrammar();
    return reader.apply(revision.get());
  }

  public static ObjectNode canonical(JsonNode document) {
    QueryReader reader = new QueryReader(document);
    reader.readGrammar();
    return reader.canonical;
  }

  private void readGrammar() {
    if (!document.isObject()) {
      throw QueryErrors.refusal(
          Code.INVALID_DOCUMENT,
          "document",
          "Give a research_query.v2 object. prepare_study writes one.");
    }
    knownKeys(document, KEYS, "");
    fixed("schema_version", Query.SCHEMA);
    fixed("normalization_version", Query.NORMALIZATION);
    fixed("feature_version", FeatureRegistry.VERSION);
    fixed("target", "record_occurrences");
    readWhere();
    if (document.hasNonNull("sequence")) {
      readSequence(document.path("sequence"));
    }
    if (document.hasNonNull("occurrence")) {
      readRule(document.path("occurrence"));
    }
    readArrangement();
    faults.refuseIfAny();
  }

  private void knownKeys(JsonNode object, List<String> keys, String path) {
    if (object.isArray() || (object.isValueNode() && !object.isNull())) {
      faults.add(Code.INVALID_DOCUMENT, path, "Give an object with the keys " + keys + ".");
    }
    object.propertyNames().stream()
        .filter(key -> !keys.contains(key))
        .forEach(
            key ->
                faults.add(Code.UNSUPPORTED_FIELD, path + key, "The keys here are " + keys + "."));
  }

  private void fixed(String key, String value) {
    if (document.hasNonNull(key) && !document.path(key).asString("").equals(value)) {
      faults.add(Code.UNSUPPORTED_VERSION, key, "This engine takes only " + value + ".");
    }
    canonical.put(key, value);
  }

  private void readWhere() {
    List<JsonNode> all = new ArrayList<>();
    for (JsonNode triple : reader.triples(document.path("where"), "where")) {
      String field = triple.path(0).asString();
      String operator = triple.path(1).asString();
      ArrayNode head = Json.array().add(field).add(operator);
      switch (field) {
        case Query.SYMBOL ->
            all.add(head.add(readSymbols(operator, CanonicalJson.unquoted(triple.path(2), field))));
        case Query.TIME ->
            all.add(head.add(readTimes(operator, CanonicalJson.unquoted(triple.path(2), field))));
        case "identity.exchange" -> {
          if (!operator.equals("eq") || !triple.path(2).asString("").equals("binancef")) {
            faults.add(
                Code.INVALID_VALUE,
                field,
                "The only form is eq binancef, which stands for the imported data.");
          }
          all.add(triple);
        }
        default ->
            reader
                .read(triple)
                .ifPresent(
                    clause -> {
                      clauses.add(clause);
                      all.add(clause.json());
                    });
      }
    }
    clauses.sort(Comparator.comparing(it -> CanonicalJson.text(it.json())));
    all.sort(Comparator.comparing(CanonicalJson::text));
    canonical.putObject("where").putArray("all").addAll(all);
  }

  private JsonNode readSymbols(String operator, JsonNode value) {
    boolean list =
        operator.equals("in")
            && value.isArray()
            && !value.isEmpty()
            && value.valueStream().allMatch(JsonNode::isString);
    if (!list && !(operator.equals("eq") && value.isString())) {
      faults.add(
          Code.INVALID_VALUE, Query.SYMBOL, "Use eq with one symbol, or in with a list of them.");
      return value;
    }
    Set<String> named =
        new TreeSet<>(
            (list ? value.valueStream() : Stream.of(value)).map(JsonNode::asString).toList());
    if (named.size() > MOST_SYMBOLS) {
      faults.add(Code.LIMIT_EXCEEDED, Query.SYMBOL, "Name at most " + MOST_SYMBOLS + " symbols.");
    }
    named.stream()
        .filter(it -> !it.equals(it.toLowerCase(Locale.ROOT)))
        .forEach(
            it ->
                faults.add(
                    Code.INVALID_VALUE,
                    Query.SYMBOL,
                    "Symbols are lowercase: write '" + it.toLowerCase(Locale.ROOT) + "'."));
    JsonNode written = list ? Json.tree(List.copyOf(named)) : value;
    if (symbols != null) {
      named.retainAll(symbols);
    }
    symbols = named;
    return written;
  }

  private JsonNode readTimes(String operator, JsonNode value) {
    boolean both = operator.equals("between");
    List<Instant> times =
        (value.isArray() ? value.valueStream() : Stream.of(value))
            .flatMap(it -> EpochMinutes.parse(it.asString("")).stream())
            .map(it -> Instant.ofEpochMilli(it.toEpochMilli()))
            .toList();
    if (!List.of("between", "gte", "lte", "gt", "lt", "eq").contains(operator)) {
      faults.add(Code.UNSUPPORTED_OPERATOR, Query.TIME, "Use between, gte, lte, gt, lt or eq.");
      return value;
    }
    if (times.size() != (both ? 2 : 1)
        || value.size() != (both ? 2 : 0)
        || times.getFirst().isAfter(times.getLast())) {
      faults.add(
          Code.INVALID_VALUE,
          Query.TIME,
          "Give dates such as 2026-02-01, or times with an offset such as 2026-02-01T09:30:00Z;"
              + " between takes [earlier, later]. This is "
              + value
              + ".");
      return value;
    }
    if (!operator.startsWith("l")) {
      from =
          Math.max(
              requireNonNullElse(from, 0),
              operator.equals("gt")
                  ? EpochMinutes.floor(times.getFirst()) + 1
                  : EpochMinutes.ceiling(times.getFirst()));
    }
    if (!operator.startsWith("g")) {
      to =
          Math.min(
              requireNonNullElse(to, Integer.MAX_VALUE),
              operator.equals("lt")
                  ? EpochMinutes.ceiling(times.getLast()) - 1
                  : EpochMinutes.floor(times.getLast()));
    }
    return Json.tree(
        both
            ? times.stream().map(EpochMinutes::text).toList()
            : EpochMinutes.text(times.getFirst()));
  }

  private void readSequence(JsonNode sequence) {
    knownKeys(sequence, List.of("steps", "within"), "sequence.");
    String span =
        sequence
            .path("within")
            .asString("")
            .toLowerCase(Locale.ROOT)
            .replace("p1d", "24h")
            .replaceFirst("^pt", "");
    JsonNode given = sequence.path("steps");
    if (!FeatureRegistry.SPANS.contains(span)
        || !given.isArray()
        || given.size() < 2
        || given.size() > MOST_STEPS) {
      faults.add(
          Code.INVALID_VALUE,
          "sequence",
          "Give 2 to "
              + MOST_STEPS
              + " steps, and within as one of "
              + FeatureRegistry.SPANS
              + ".");
      return;
    }
    within = FeatureRegistry.minutes(span);
    ArrayNode written = canonical.putObject("sequence").put("within", span).putArray("steps");
    for (JsonNode step : given) {
      steps.add(reader.group(step, "sequence.steps"));
      written
          .addObject()
          .putArray("all")
          .addAll(steps.getLast().stream().map(Clause::json).toList());
    }
  }

  private void readRule(JsonNode given) {
    knownKeys(given, List.of("trigger", "spacing_minutes"), "occurrence.");
    String trigger =
        given.hasNonNull("trigger") ? given.path("trigger").asString("") : "true_minute";
    if (!List.of("true_minute", "rising_edge").contains(trigger)) {
      faults.add(Code.INVALID_VALUE, "occurrence.trigger", "Use true_minute or rising_edge.");
    }
    Query.Rule rule =
        new Query.Rule(
            trigger.equals("rising_edge") ? Query.Trigger.RISING_EDGE : Query.Trigger.TRUE_MINUTE,
            Math.max(1, whole(given, "spacing_minutes", 60, 0, EpochMinutes.WEEK)));
    if (!rule.equals(Query.Rule.DEFAULT)) {
      canonical.set("occurrence", Json.tree(rule));
    }
  }

  private void readArrangement() {
    JsonNode sort =
        document.hasNonNull("sort")
            ? document.path("sort")
            : Json.array().add(Query.TIME).add("asc");
    if (sort.size() != 2
        || !SORTS.contains(sort.path(0).asString(""))
        || !sort.path(1).asString("").matches("asc|desc")) {
      faults.add(
          Code.INVALID_VALUE, "sort", "Write [field, asc or desc] with one of " + SORTS + ".");
    }
    canonical.set("sort", sort);
    knownKeys(document.path("page"), List.of("limit", "cursor"), "page.");
    canonical
        .putObject("page")
        .put("limit", whole(document.path("page"), "limit", 50, 1, MOST_ROWS))
        .putNull("cursor");
  }

  private int whole(JsonNode object, String key, int fallback, int least, int most) {
    String text =
        object.hasNonNull(key)
            ? object.path(key).asString("").replaceFirst("\\.0$", "")
            : Integer.toString(fallback);
    int value = text.matches("[0-9]{1,6}") ? Integer.parseInt(text) : -1;
    if (value < least || value > most) {
      faults.add(
          Code.INVALID_VALUE, key, "Give a whole number from " + least + " to " + most + ".");
    }
    return value;
  }

  private Query apply(Revision revision) {
    List<String> scope = symbols == null ? DataNeeds.usualScope(revision) : List.copyOf(symbols);
    scope.forEach(it -> DataNeeds.checkSymbol(revision, it, Query.SYMBOL, faults));
    faults.refuseIfAny();
    JsonNode cursor = document.path("page").path("cursor");
    Query query =
        new Query(
            canonical,
            revision,
            List.copyOf(clauses),
            List.copyOf(steps),
            within,
            scope,
            requireNonNullElse(from, revision.first()),
            requireNonNullElse(to, revision.last()),
            canonical.has("occurrence")
                ? Json.bind(canonical.path("occurrence"), Query.Rule.class)
                : Query.Rule.DEFAULT,
            canonical.path("sort").path(0).asString(),
            canonical.path("sort").path(1).asString().equals("desc"),
            canonical.path("page").path("limit").asInt(),
            cursor.isString() ? cursor.asString() : null);
    DataNeeds.check(query, faults);
    faults.refuseIfAny();
    return query;
  }
}
