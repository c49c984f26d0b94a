package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.McpExposure;
import dev.selvedge.api.Resources;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.moment.MovePrecursorStudy;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ClauseReader;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.RunScan;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registry and the rules of documents, as a tool and as resources. */
public final class GrammarTools {
  record Search(
      @Doc("Text to look for in ids and descriptions") @Nullable String search,
      @Doc("Only these features") List<String> featureIds,
      @Doc("Leaves descriptions out") boolean compact) {}

  record Entry(
      String dtype,
      String unit,
      @Nullable Double min,
      @Nullable Double max,
      @Nullable List<String> values,
      List<DataKind> inputs,
      @Nullable String description,
      @Nullable String observationScope,
      @Nullable Boolean implemented) {}

  record Listing(
      String schemaVersion,
      String normalizationVersion,
      String featureVersion,
      Map<String, Entry> features,
      List<Clause.Operator> operators,
      List<String> windows,
      List<String> horizons,
      List<Double> ladder,
      List<String> rules,
      Map<String, Integer> limits,
      List<String> errorCodes) {}

  private GrammarTools() {}

  public static List<Tool<?, ?>> tools(Supplier<MarketDataStore> dataStore) {
    return List.of(
        MarketListTools.free(
                "list_features",
                Search.class,
                Listing.class,
                "Gives the closed registry of market features, with operators, rules, limits and"
                    + " error codes.")
            .command("market features", "List the features.", "market features --search funding")
            .budget(80_000)
            .text(GrammarTools::text)
            .view(
                out ->
                    new View()
                        .table(
                            List.of("Feature", "Meaning"),
                            List.copyOf(out.features().entrySet()),
                            it ->
                                List.of(
                                    Tone.CODE.of(it.getKey()),
                                    Tone.PLAIN.of(
                                        requireNonNullElse(it.getValue().description(), "")))))
            .handler(
                (input, _) -> grammar(input, dataStore.get().current().orElse(Revision.EMPTY))),
        resource(
            "market_grammar",
            "selvedge://research/grammar",
            "application/json",
            "The grammar of market studies: features, horizons and the ladder of sizes.",
            () -> Json.compact(grammar(new Search(null, List.of(), false), Revision.EMPTY))),
        resource(
            "market_outcome_first_grammar",
            "selvedge://research/outcome-first",
            "application/json",
            "The moves that outcome_first takes, and how many it needs.",
            () -> Json.compact(MovePrecursorStudy.targets())),
        resource(
            "market_screenshots_contract",
            "selvedge://research/screenshots",
            "text/markdown",
            "How to write down what chart images show, for ground_screenshots.",
            () -> Resources.text(GrammarTools.class, "screenshots.md")),
        resource(
            "market_scan_card",
            RunScan.CARD,
            "text/html;profile=mcp-app",
            "The card that shows a scan's returns against the reference.",
            () -> Resources.text(GrammarTools.class, "card.html")));
  }

  /** A line for each feature, since the JSON of them all is more than a host passes on. */
  private static String text(Listing listing) {
    StringBuilder text =
        new StringBuilder(Json.compact(Json.tree(listing).asObject().without("features")));
    text.append("\nFeatures, as id (unit; values; inputs): meaning\n");
    listing
        .features()
        .forEach(
            (id, it) ->
                text.append(id)
                    .append(" (")
                    .append(it.unit())
                    .append("; ")
                    .append(
                        it.values() != null
                            ? String.join("|", it.values())
                            : Objects.toString(it.min(), "")
                                + ".."
                                + Objects.toString(it.max(), ""))
                    .append("; ")
                    .append(it.inputs().stream().map(JsonShape::nameOf).collect(joining(", ")))
                    .append(')')
                    .append(it.description() == null ? "" : ": " + it.description())
                    .append('\n'));
    return text.toString();
  }

  record Document(Content content) {}

  private static Tool<?, ?> resource(
      String name, String uri, String type, String description, Supplier<String> text) {
    return MarketListTools.free(name, Tool.NoInput.class, Document.class, description)
        .offeredAs(new McpExposure.Resource(uri, type))
        .handler((_, _) -> new Document(Content.ofText(type, text.get())));
  }

  private static Listing grammar(Search input, Revision revision) {
    Map<String, Entry> features = new TreeMap<>();
    List<String> ids = Query.symbolsOf(input.featureIds());
    for (Feature it :
        Stream.concat(
                FeatureRegistry.all(revision).stream(),
                ids.stream().flatMap(id -> FeatureRegistry.find(id).stream()))
            .toList()) {
      if ((ids.isEmpty()
              || ids.contains(it.id())
              || ids.contains(it.id().substring(FeatureRegistry.PREFIX.length())))
          && (it.id() + it.description())
              .toLowerCase(Locale.ROOT)
              .contains(requireNonNullElse(input.search(), "").toLowerCase(Locale.ROOT))) {
        features.put(
            it.id(),
            new Entry(
                it.isEnum() ? "enum" : "number",
                it.unit().label(),
                it.unit().min(),
                it.unit().max(),
                it.isEnum() ? it.values() : null,
                it.inputs(),
                input.compact() ? null : it.description(),
                input.compact() ? null : it.id().endsWith("_xrank") ? "universe" : "symbol",
                input.compact() ? null : true));
      }
    }
    return new Listing(
        Query.SCHEMA,
        Query.NORMALIZATION,
        FeatureRegistry.VERSION,
        features,
        List.of(Clause.Operator.values()),
        FeatureRegistry.SPANS,
        OutcomeMetrics.HORIZONS,
        ThresholdBuckets.SIZES,
        List.of(
            "where.all is a list of [field, operator, value]; identity.symbol and times.anchor_time"
                + " set the scope.",
            "window.<feature>.<mean|min|max>_<window> is a trailing aggregate.",
            "The periods in an indicator's id are free, up to 1000 bars, as in rsi_7; rsi_14_4h"
                + " reads 4h bars. ret_ takes any span, as in ret_90m.",
            "feature.ret_1h@SYMBOL is read in that market, and the outcome in those of"
                + " identity.symbol.",
            "sequence is {steps: [{all}], within}: steps at rising minutes, anchored at the last.",
            "occurrence is {trigger: true_minute|rising_edge, spacing_minutes}."),
        new TreeMap<>(
            Map.of(
                "clauses",
                ClauseReader.MOST_CLAUSES,
                "symbols",
                QueryReader.MOST_SYMBOLS,
                "page",
                QueryReader.MOST_ROWS,
                "steps",
                QueryReader.MOST_STEPS)),
        Stream.of(QueryErrors.Code.values()).map(Enum::name).toList());
  }
}
