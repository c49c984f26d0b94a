package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Offer;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.Registry;
import dev.selvedge.market.outcome.Ladder;
import dev.selvedge.market.outcome.Metrics;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ClauseReader;
import dev.selvedge.market.query.Faults;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.Kind;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Warehouse;
import dev.selvedge.market.study.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that list features, markets and sectors. */
public final class Listings {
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
      List<Kind> inputs,
      @Nullable String description) {}

  record Grammar(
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

  record Wanted(
      @Doc("Only these symbols, in full") List<String> symbols,
      @Doc("Gives each market's days of each kind of data") boolean full,
      @Doc("Accepted for compatibility") @Nullable String exchange,
      @Doc("The etag of a list that you hold") @Nullable String ifNoneMatch) {}

  record Span(String from, @Doc("Exclusive") String to) {}

  record Instrument(
      String symbol, Span coverage, long minutes, @Nullable Map<String, Integer> daysOfData) {}

  record Markets(
      String datasetRevision,
      Span coverage,
      int count,
      List<Instrument> instruments,
      List<String> notInUniverse,
      String etag,
      boolean notModified) {}

  record Sector(
      @Doc("A sector named in market/sectors.yaml in the home") @Alias({"query", "scope"})
          String sector) {}

  record Sectors(Map<String, List<String>> sectors) {}

  private final Supplier<Warehouse> warehouse;

  public Listings(Supplier<Warehouse> warehouse) {
    this.warehouse = warehouse;
  }

  /** Starts the declaration of a tool that costs nothing. */
  public static <I, O> Tool.Builder<I, O> free(
      String name, Class<I> input, Class<O> output, String description) {
    return Tool.named(name, input, output)
        .description(description)
        .effect(Effect.READ)
        .role(Role.READER);
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        free(
                "list_features",
                Search.class,
                Grammar.class,
                "Gives the closed registry of market features, with operators, rules, limits and"
                    + " error codes.")
            .command("market features", "List the features.", "market features --search funding")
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
            .handler((input, _) -> grammar(input)),
        free(
                "list_instruments",
                Wanted.class,
                Markets.class,
                "Lists the imported markets and the time that they cover.")
            .command("market instruments", "List the imported markets.", "market instruments")
            .handler((input, _) -> markets(input)),
        free(
                "resolve_scope",
                Sector.class,
                Markets.class,
                "Gives the exact roster of a sector that the user has defined. Membership is as of"
                    + " now, not of the past. Never invent members.")
            .handler((input, _) -> sector(input.sector())),
        free(
                "market_grammar",
                Tool.NoInput.class,
                Document.class,
                "The grammar of market studies: features, horizons and the ladder of sizes.")
            .offeredAs(new Offer.Resource("selvedge://research/grammar", "application/json"))
            .handler(
                (_, _) ->
                    new Document(
                        Content.ofText(
                            "application/json",
                            Json.compact(grammar(new Search(null, List.of(), false)))))));
  }

  record Document(Content content) {}

  private static Grammar grammar(Search input) {
    Map<String, Entry> features = new TreeMap<>();
    List<String> ids = Query.symbolsOf(input.featureIds());
    for (Feature it : Registry.all()) {
      if ((ids.isEmpty()
              || ids.contains(it.id())
              || ids.contains(it.id().substring(Registry.PREFIX.length())))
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
                input.compact() ? null : it.description()));
      }
    }
    return new Grammar(
        Query.SCHEMA,
        Query.NORMALIZATION,
        Registry.VERSION,
        features,
        List.of(Clause.Operator.values()),
        Registry.SPANS,
        Metrics.HORIZONS,
        Ladder.SIZES,
        List.of(
            "where.all is a list of [field, operator, value]; identity.symbol and times.anchor_time"
                + " set the scope.",
            "window.<feature>.<mean|min|max>_<window> is a trailing aggregate.",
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
        Stream.of(Faults.Code.values()).map(Enum::name).toList());
  }

  private Markets markets(Wanted input) {
    Revision revision = warehouse.get().revision(null);
    List<String> wanted = Query.symbolsOf(input.symbols());
    String etag = Lab.name(revision.id(), wanted, input.full()).substring(0, 32);
    boolean held = etag.equals(input.ifNoneMatch());
    List<Instrument> found =
        revision.symbols().stream()
            .filter(it -> wanted.isEmpty() || wanted.contains(it))
            .map(
                symbol -> {
                  List<Partition> months = revision.partitions(symbol, Kind.KLINES);
                  Map<String, Integer> days = new TreeMap<>();
                  Stream.of(Kind.values())
                      .forEach(
                          kind ->
                              days.put(
                                  kind.label(),
                                  revision.partitions(symbol, kind).stream()
                                      .mapToInt(Partition::days)
                                      .sum()));
                  return new Instrument(
                      symbol,
                      span(months.getFirst().first(), months.getLast().last()),
                      months.stream().mapToLong(Partition::rows).sum(),
                      input.full() || !wanted.isEmpty() ? days : null);
                })
            .toList();
    return new Markets(
        revision.id(),
        span(revision.first(), revision.last()),
        found.size(),
        held ? List.of() : found,
        wanted.stream().filter(it -> !revision.symbols().contains(it)).toList(),
        etag,
        held);
  }

  private static Span span(int first, int last) {
    return new Span(Minutes.text(first), Minutes.text(last + 1));
  }

  private Markets sector(String name) {
    Path file = warehouse.get().folder().resolve("sectors.yaml");
    Map<String, List<String>> sectors =
        Files.exists(file)
            ? Yaml.parse(Texts.read(file, 1 << 20), "sectors.yaml").bind(Sectors.class).sectors()
            : Map.of();
    List<String> roster =
        sectors.entrySet().stream()
            .filter(it -> it.getKey().equalsIgnoreCase(name))
            .flatMap(it -> it.getValue().stream())
            .map(it -> it.toLowerCase(Locale.ROOT))
            .toList();
    if (roster.isEmpty()) {
      throw ToolError.notFound(
          "No such sector has members. Known: "
              + sectors.keySet()
              + ". Define it in market/sectors.yaml in the home, as `sectors: {layer1:"
              + " [avaxusdt]}`.");
    }
    return markets(new Wanted(roster, true, null, null));
  }
}
