package dev.selvedge.market.workbench;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ClauseReader;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.PlainWords;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The workbench's fields for a document, and the document that they are sent back as. */
final class StudyForm {
  private static final int SPARE_ROWS = 4;

  private StudyForm() {}

  static Html fields(JsonNode document, Revision revision) {
    List<JsonNode> clauses =
        document
            .at("/where/all")
            .valueStream()
            .filter(it -> FeatureRegistry.find(it.path(0).asString()).isPresent())
            .toList();
    int shown = Math.max(1, clauses.size());
    IntFunction<Html> row =
        i -> row(i, i < clauses.size() ? clauses.get(i) : Json.array(), revision);
    ObjectNode sequence = Json.object().set("sequence", document.path("sequence"));
    return Html.group(
        Ui.hidden("base", Json.compact(document)),
        tag("h3", "When"),
        IntStream.range(0, shown).mapToObj(row),
        document.has("sequence")
            ? tag(
                "p",
                "And a sequence, which the JSON tab can change: "
                    + PlainWords.condition(sequence)
                    + ".")
            : null,
        tag(
            "details.more",
            tag("summary", "Add conditions"),
            IntStream.range(shown, shown + SPARE_ROWS).mapToObj(row)),
        tag(
                "datalist",
                FeatureRegistry.all(revision).stream()
                    .filter(it -> isOffered(it, revision))
                    .map(
                        it ->
                            tag("option", it.description())
                                .with("value", name(it))
                                .with("data-unit", unit(it))))
            .with("id", "features"),
        tag(
            "p.faint",
            "Type to search the features. An indicator's periods can be changed: rsi_7, rsi_14_4h,"
                + " sma_cross_20_50, ret_90m. Clear a feature to drop its row."),
        markets(document, revision),
        tag(
            "div.filters",
            date("From", "from_date", firstDay(document), revision),
            date("To, with that day", "to_date", lastDay(document), revision),
            Ui.field(
                "Count",
                Controls.select(
                    "trigger",
                    document.at("/occurrence/trigger").asString("true_minute"),
                    List.of("true_minute", "rising_edge"),
                    it -> it.equals("true_minute") ? "while it holds" : "when it begins to hold")),
            Ui.field(
                "Minutes between two",
                Ui.input("spacing")
                    .with("inputmode", "numeric")
                    .with("value", document.at("/occurrence/spacing_minutes").asInt(60)))));
  }

  private static boolean isOffered(Feature feature, Revision revision) {
    return feature.inputs().stream().allMatch(revision::has)
        && revision.symbols().stream()
            .map(revision::bars)
            .distinct()
            .anyMatch(bars -> Universe.canCompute(feature, bars));
  }

  private static String name(Feature feature) {
    return feature.local().id().replace(FeatureRegistry.PREFIX, "");
  }

  private static String unit(Feature feature) {
    return feature.isPercent()
        ? "%"
        : feature.isEnum() ? String.join(", ", feature.values()) : feature.unit().label();
  }

  private static Html row(int i, JsonNode clause, Revision revision) {
    Optional<Feature> feature = FeatureRegistry.find(clause.path(0).asString(""));
    String value =
        feature
            .map(
                it ->
                    PlainWords.values(clause.path(2))
                        .map(
                            each ->
                                !each.isNumber()
                                    ? each.asString()
                                    : it.isPercent()
                                        ? PlainWords.percent(each.asDouble()).replace("%", "")
                                        : CanonicalJson.number(each.asDouble()))
                        .collect(joining(" and ")))
            .orElse("");
    return tag(
        "div.filters.condition",
        Ui.field(
            "Feature",
            Ui.input("feature" + i)
                .with("list", "features")
                .with("value", feature.map(StudyForm::name).orElse(""))),
        Ui.field(
            "Comparison",
            Controls.select(
                "operator" + i,
                clause.path(1).asString("lte"),
                Stream.of(Clause.Operator.values()).map(Clause.Operator::label).toList(),
                PlainWords::operator)),
        tag(
            "label.field",
            tag(
                "span",
                "Value ",
                tag("span.unit", feature.map(it -> "(" + unit(it) + ")").orElse(""))),
            Ui.input("value" + i).with("value", value)),
        Ui.field(
            "Read in",
            Controls.select(
                "market" + i,
                feature.flatMap(Feature::market).orElse(""),
                Stream.concat(Stream.of(""), revision.symbols().stream()).toList(),
                it -> it.isEmpty() ? "the same market" : it)));
  }

  private static Html markets(JsonNode document, Revision revision) {
    List<Set<String>> lists =
        clausesOn(document, Query.SYMBOL)
            .map(
                it ->
                    PlainWords.values(it.path(2))
                        .map(JsonNode::asString)
                        .collect(Collectors.toSet()))
            .toList();
    List<String> chosen =
        lists.isEmpty()
            ? List.of()
            : lists.getFirst().stream()
                .filter(it -> lists.stream().allMatch(list -> list.contains(it)))
                .toList();
    // A market that this data lacks stays ticked, and is refused by name.
    Set<String> offered = new TreeSet<>(revision.symbols());
    offered.addAll(chosen);
    return tag(
        "fieldset.markets",
        tag("legend", "In these markets ", tag("span.faint", "(all, if none is ticked)")),
        tag(
            "div",
            offered.stream()
                .map(
                    it ->
                        Controls.checkbox(
                            "in." + it,
                            it
                                + (revision.bars(it).minutes() == 1
                                    ? ""
                                    : " (" + revision.bars(it).label() + ")"),
                            chosen.contains(it)))),
        Ui.hidden("offered", String.join(" ", offered)));
  }

  private static Html date(String label, String name, String value, Revision revision) {
    return Ui.field(
        label,
        Ui.input(name)
            .with("type", "date")
            .with("value", value)
            .with(
                "title",
                "The data runs from "
                    + day(revision.first() - 1)
                    + " to "
                    + day(revision.last() - 1)));
  }

  private static String day(int minute) {
    return EpochMinutes.date(minute / EpochMinutes.DAY);
  }

  private static Stream<JsonNode> clausesOn(JsonNode document, String field) {
    return document
        .at("/where/all")
        .valueStream()
        .filter(it -> it.path(0).asString("").equals(field));
  }

  private static Stream<Integer> times(JsonNode document, String otherEnd, int position) {
    return clausesOn(document, Query.TIME)
        .filter(it -> !it.path(1).asString().startsWith(otherEnd))
        .map(it -> it.path(2).isArray() ? it.path(2).path(position) : it.path(2))
        .map(it -> EpochMinutes.floor(Instant.parse(it.asString())));
  }

  private static String firstDay(JsonNode document) {
    return times(document, "l", 0).max(Integer::compare).map(StudyForm::day).orElse("");
  }

  /** A period that ends at midnight ends with the day before. */
  private static String lastDay(JsonNode document) {
    return times(document, "g", 1).min(Integer::compare).map(it -> day(it - 1)).orElse("");
  }

  /**
   * What the form cannot show, such as a sequence or the time of day, is kept from the document it
   * was made of.
   */
  static JsonNode read(PageRequest visit) {
    ObjectNode document = QueryReader.canonical(Json.parse(visit.parameter("base"), "The form"));
    List<JsonNode> all = new ArrayList<>(clausesOn(document, "identity.exchange").toList());
    for (int i = 0; i < ClauseReader.MOST_CLAUSES + SPARE_ROWS; i++) {
      if (visit.given("feature" + i).isPresent()) {
        all.add(clause(visit, i));
      }
    }
    if (all.isEmpty() && !document.has("sequence")) {
      throw ToolError.invalid("Choose a feature for at least one condition.");
    }
    List<String> symbols =
        Stream.of(visit.parameter("offered").split(" ", -1))
            .filter(it -> visit.given("in." + it).isPresent())
            .toList();
    if (!symbols.isEmpty()) {
      all.add(Json.array().add(Query.SYMBOL).add("in").add(Json.tree(symbols)));
    }
    all.addAll(period(document, visit.parameter("from_date"), visit.parameter("to_date")));
    document.putObject("where").putArray("all").addAll(all);
    if (!visit.parameter("spacing").strip().matches("\\d{1,5}")) {
      throw ToolError.invalid(
          "Give the minutes between two occurrences as a whole number, such as 60.");
    }
    document
        .putObject("occurrence")
        .put("trigger", visit.parameter("trigger"))
        .put("spacing_minutes", visit.parameter("spacing").strip());
    return document;
  }

  private static List<JsonNode> period(JsonNode base, String from, String to) {
    if (from.equals(firstDay(base)) && to.equals(lastDay(base))) {
      return clausesOn(base, Query.TIME).toList();
    }
    if (!from.isEmpty() && !to.isEmpty() && from.compareTo(to) > 0) {
      throw ToolError.invalid("The period ends before it starts. Swap its dates.");
    }
    List<JsonNode> clauses = new ArrayList<>();
    // A candle is labelled by its end, so the one at the first midnight belongs to the day before.
    if (!from.isEmpty()) {
      clauses.add(Json.array().add(Query.TIME).add("gt").add(from));
    }
    if (!to.isEmpty()) {
      clauses.add(Json.array().add(Query.TIME).add("lte").add(EpochMinutes.endOfDay(to)));
    }
    return clauses;
  }

  private static JsonNode clause(PageRequest visit, int i) {
    String name = visit.parameter("feature" + i).strip().toLowerCase(Locale.ROOT);
    String id =
        (name.contains(".") ? name : FeatureRegistry.PREFIX + name)
            + visit.given("market" + i).map(it -> "@" + it).orElse("");
    String where = "Condition " + (i + 1) + ": ";
    Feature feature =
        FeatureRegistry.find(id)
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        where
                            + "no feature is named '"
                            + Texts.shorten(name, 60)
                            + "'."
                            + FeatureRegistry.suggest(name).replace(FeatureRegistry.PREFIX, "")
                            + " Pick one from the list."));
    String operator = visit.parameter("operator" + i);
    ArrayNode values = Json.array();
    for (String text :
        visit
            .parameter("value" + i)
            .strip()
            .toLowerCase(Locale.ROOT)
            .split(" and | to |, |; ?", -1)) {
      if (feature.isEnum()) {
        values.add(text.strip());
        continue;
      }
      if (text.contains("%") && !feature.isPercent()) {
        throw ToolError.invalid(
            where + name + " is not in percent. Its unit is: " + unit(feature) + ".");
      }
      double value =
          Controls.number(text, where + "the value of " + name)
              .movePointLeft(feature.isPercent() ? 2 : 0)
              .doubleValue();
      double min = requireNonNullElse(feature.unit().min(), value);
      double max = requireNonNullElse(feature.unit().max(), value);
      if (value < min || value > max) {
        double limit = value < min ? min : max;
        throw ToolError.invalid(
            where
                + name
                + " is never "
                + (value < min ? "below " : "above ")
                + (feature.isPercent() ? PlainWords.percent(limit) : CanonicalJson.number(limit))
                + ".");
      }
      values.add(value);
    }
    if (feature.isEnum() && !operator.matches("eq|neq|in")) {
      throw ToolError.invalid(
          where + name + " is one of " + unit(feature) + ". Compare it with 'is' or 'is not'.");
    }
    if (operator.equals("between")
        ? values.size() != 2
        : !operator.equals("in") && values.size() != 1) {
      throw ToolError.invalid(
          where
              + (operator.equals("between")
                  ? "write both ends, as in '1 and 2'."
                  : "this comparison takes one value."));
    }
    return Json.array()
        .add(id)
        .add(operator)
        .add(operator.matches("between|in") ? values : values.get(0));
  }
}
