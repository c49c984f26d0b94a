package dev.selvedge.market.query;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A valid document, applied to one revision.
 *
 * @param steps of a sequence, all within {@code within} minutes; empty without one
 * @param from the first minute of the period, and {@code to} its last
 */
public record Query(
    ObjectNode canonical,
    Revision revision,
    List<Clause> clauses,
    List<List<Clause>> steps,
    int within,
    List<String> symbols,
    int from,
    int to,
    Rule rule,
    String sort,
    boolean descending,
    int limit,
    @Nullable String cursor) {
  public static final String SCHEMA = "research_query.v2";
  public static final String NORMALIZATION = "archive_normalization.v1";
  public static final String TIME = "times.anchor_time";
  public static final String SYMBOL = "identity.symbol";

  /** Which minutes count, and how far one must lie from the last one kept for its symbol. */
  public record Rule(Trigger trigger, int spacingMinutes) {
    public static final Rule DEFAULT = new Rule(Trigger.TRUE_MINUTE, 60);
  }

  /** A rising edge is a true minute that follows an eligible, false one. */
  public enum Trigger {
    TRUE_MINUTE,
    RISING_EDGE
  }

  /** All that a result depends on. */
  public record Key(
      String schemaVersion,
      String normalizationVersion,
      String featureVersion,
      String datasetRevision,
      String canonicalQueryHash) {
    public static Key of(String schema, Revision revision, Object document) {
      return new Key(
          schema,
          NORMALIZATION,
          FeatureRegistry.VERSION,
          revision.id(),
          CanonicalJson.hash(document));
    }
  }

  public Key key() {
    return Key.of(SCHEMA, revision, canonical);
  }

  /** The size of the bars, which all its markets share. */
  public BarSize bars() {
    return symbols.isEmpty() ? BarSize.MINUTE : revision.bars(symbols.getFirst());
  }

  /** Whether the document leaves the markets open. */
  public boolean isOfAllMarkets() {
    return canonical
        .at("/where/all")
        .valueStream()
        .noneMatch(it -> it.path(0).asString().equals(SYMBOL));
  }

  public List<Clause> allClauses() {
    return Stream.concat(clauses.stream(), steps.stream().flatMap(List::stream)).toList();
  }

  /** The clauses that are read at an occurrence's own minute. */
  public List<Clause> anchorClauses() {
    return steps.isEmpty()
        ? clauses
        : Stream.concat(clauses.stream(), steps.getLast().stream()).toList();
  }

  /** The clauses of a canonical document, less those on time. */
  public static List<JsonNode> timeless(JsonNode canonical) {
    return canonical
        .at("/where/all")
        .valueStream()
        .filter(it -> !it.path(0).asString().equals(TIME))
        .toList();
  }

  /** The same condition in other markets and another period, for work that needs no key. */
  public Query over(List<String> markets, int first, int last) {
    return new Query(
        canonical,
        revision,
        clauses,
        steps,
        within,
        markets,
        first,
        last,
        rule,
        sort,
        descending,
        limit,
        cursor);
  }

  /** The condition in one line. */
  public String describe() {
    List<String> parts = new ArrayList<>(clauses.stream().map(Clause::describe).toList());
    if (!steps.isEmpty()) {
      parts.add(
          steps.stream()
              .map(step -> String.join(" and ", step.stream().map(Clause::describe).toList()))
              .collect(Collectors.joining(", then ", "", " within " + within + " minutes")));
    }
    return parts.isEmpty() ? "any minute" : String.join(" and ", parts);
  }

  /** The document without what only arranges its rows. */
  public ObjectNode definition() {
    return canonical.deepCopy().without(List.of("sort", "page"));
  }

  /** A document from conditions and a scope; no symbols means all. */
  public static ObjectNode document(
      List<? extends JsonNode> conditions, List<String> symbols, String from, String to) {
    ObjectNode document = Json.object().put("schema_version", SCHEMA);
    ArrayNode all = document.putObject("where").putArray("all");
    conditions.forEach(all::add);
    if (!symbols.isEmpty()) {
      all.addArray().add(SYMBOL).add("in").add(Json.tree(symbols));
    }
    all.addArray().add(TIME).add("between").addArray().add(from).add(to);
    return document;
  }

  /** Opens a list of symbols that a client sent as one string of JSON. */
  public static List<String> symbolsOf(List<String> given) {
    return given.size() == 1 && given.getFirst().startsWith("[")
        ? Json.parse(given.getFirst(), "symbols").valueStream().map(it -> it.asString("")).toList()
        : given;
  }

  /** The same document, with a period that ends on a bare date reaching to the end of that day. */
  public static JsonNode withWholeLastDay(JsonNode document) {
    JsonNode copy = document.deepCopy();
    for (JsonNode clause : copy.at("/where/all")) {
      if (clause instanceof ArrayNode triple && triple.path(0).asString("").equals(TIME)) {
        if (triple.path(2) instanceof ArrayNode ends && ends.path(1).isString()) {
          ends.set(1, EpochMinutes.endOfDay(ends.path(1).asString()));
        } else if (triple.path(1).asString("").equals("lte") && triple.path(2).isString()) {
          triple.set(2, EpochMinutes.endOfDay(triple.path(2).asString()));
        }
      }
    }
    return copy;
  }

  /** What the clauses read at an occurrence. */
  public Map<String, JsonNode> readings(FeatureFrame frame, int minute) {
    Map<String, JsonNode> setup = new TreeMap<>();
    anchorClauses()
        .forEach(
            it ->
                setup.put(
                    it.feature().id(), it.feature().show(frame.feature(it.feature()).at(minute))));
    return setup;
  }

  /** The same on other data, for work that needs no key. */
  public Query on(Revision other) {
    return new Query(
        canonical,
        other,
        clauses,
        steps,
        within,
        symbols,
        from,
        to,
        rule,
        sort,
        descending,
        limit,
        cursor);
  }
}
