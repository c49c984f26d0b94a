package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.sector.Sectors;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that list markets and sectors. */
public final class MarketListTools {
  record Wanted(
      @Doc("Only these symbols, in full") List<String> symbols,
      @Doc("Gives every market, with its days of each kind of data") boolean full,
      @Doc("binancef, which stands for the imported data") @Nullable String exchange,
      @Doc("The etag of a list that you hold") @Nullable String ifNoneMatch) {}

  /** The minutes that data covers. */
  public record Span(String from, @Doc("Exclusive") String to) {}

  /** How many days have candles. */
  public record Days(
      int presentPartitionDays,
      @Doc("Days within its coverage that have no candle") int excludedPartitionDays) {}

  /** One market. */
  public record Instrument(
      String symbol,
      @Doc("active if it reaches the data's last day, else ended") String availabilityStatus,
      Span coverage,
      long minutes,
      Days featureAvailability,
      @Nullable Map<String, Integer> daysOfData,
      @Doc("The size of its bars, which minutes then counts; absent for a minute")
          @Nullable String bar,
      @Doc("True if it has sessions") @Nullable Boolean closes,
      @Doc("Its files' own columns, each the feature column_NAME")
          @Nullable List<String> columns) {}

  /** The markets of a revision. */
  public record Markets(
      String featureVersion,
      String datasetRevision,
      Span coverage,
      int instrumentCount,
      Map<String, Long> byAvailabilityStatus,
      @Doc("The first 20, unless full or symbols is given") List<Instrument> instruments,
      List<String> notInUniverse,
      String etag,
      boolean notModified) {}

  record Sector(
      @Doc("A sector that the user has defined") @Nullable String sector,
      @Doc("A market, to find its sector") @Nullable String symbol) {}

  record Roster(
      String schemaVersion,
      @Nullable String sector,
      @Doc("Empty when the scope is blocked") List<String> symbols,
      List<Instrument> instruments,
      List<String> notInUniverse,
      @JsonProperty("blockedReason") @Nullable String blockedReason,
      String execution) {}

  private static final int LISTED = 20;

  private final Supplier<MarketDataStore> dataStore;
  private final Sectors sectors;

  public MarketListTools(Supplier<MarketDataStore> dataStore, Sectors sectors) {
    this.dataStore = dataStore;
    this.sectors = sectors;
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
                "list_instruments",
                Wanted.class,
                Markets.class,
                "Lists the imported markets and the time that they cover.")
            .command(
                "market instruments", "List the imported markets.", "market instruments --full")
            .budget(400_000)
            .view(MarketListTools::view)
            .handler((input, _) -> markets(input)),
        free(
                "resolve_scope",
                Sector.class,
                Roster.class,
                "Gives the exact roster of a sector that the user has defined, by its name or by"
                    + " one of its markets. Membership is as of now, not of the past. Never invent"
                    + " members.")
            .budget(400_000)
            .handler((input, _) -> roster(input)));
  }

  private static View view(Markets markets) {
    View view =
        new View()
            .table(
                List.of("Market", "From", "To", "Size", "Bars", "Days missing"),
                markets.instruments(),
                it ->
                    Stream.of(
                            it.symbol(),
                            it.coverage().from().substring(0, 10),
                            it.coverage().to().substring(0, 10),
                            requireNonNullElse(it.bar(), "1m")
                                + (it.closes() == null ? "" : ", closes"),
                            Units.number(it.minutes()),
                            Units.number(it.featureAvailability().excludedPartitionDays()))
                        .map(Tone.PLAIN::of)
                        .toList());
    if (!markets.notInUniverse().isEmpty()) {
      view.line("Not imported: " + String.join(", ", markets.notInUniverse()));
    }
    return view.line(
        markets.instruments().size()
            + " of "
            + Units.count(markets.instrumentCount(), "market")
            + " in revision "
            + markets.datasetRevision()
            + ".");
  }

  private Markets markets(Wanted input) {
    if (input.exchange() != null && !input.exchange().equals("binancef")) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE,
          "exchange",
          "The only one is binancef, which stands for the imported data.");
    }
    Revision revision = dataStore.get().revision(null);
    List<String> wanted = Query.symbolsOf(input.symbols());
    boolean whole = input.full() || !wanted.isEmpty();
    String etag = StudyContext.name(revision.id(), wanted, input.full()).substring(0, 32);
    boolean held = ScanResult.Projection.isHeld(etag, input.ifNoneMatch());
    int end = revision.last();
    List<Instrument> found =
        revision.symbols().stream()
            .filter(it -> wanted.isEmpty() || wanted.contains(it))
            .map(it -> instrument(revision, it, end, whole))
            .toList();
    return new Markets(
        FeatureRegistry.VERSION,
        revision.id(),
        span(revision.first(), end),
        found.size(),
        found.stream()
            .collect(
                Collectors.groupingBy(
                    Instrument::availabilityStatus, TreeMap::new, Collectors.counting())),
        found.stream().limit(held ? 0 : whole ? found.size() : LISTED).toList(),
        wanted.stream().filter(it -> !revision.symbols().contains(it)).toList(),
        etag,
        held);
  }

  private static Instrument instrument(Revision revision, String symbol, int end, boolean whole) {
    List<Partition> months = revision.partitions(symbol, DataKind.KLINES);
    int first = months.getFirst().first();
    int last = months.getLast().last();
    BarSize bars = revision.bars(symbol);
    int present = months.stream().mapToInt(Partition::days).sum();
    Map<String, Integer> days = new TreeMap<>();
    for (DataKind kind : EnumSet.range(DataKind.KLINES, DataKind.SPOT)) {
      days.put(
          kind.label(), revision.partitions(symbol, kind).stream().mapToInt(Partition::days).sum());
    }
    return new Instrument(
        symbol,
        end - last < EpochMinutes.DAY ? "active" : "ended",
        span(first, last),
        months.stream().mapToLong(Partition::rows).sum(),
        new Days(
            present,
            bars.closes() ? 0 : last / EpochMinutes.DAY - first / EpochMinutes.DAY + 1 - present),
        whole ? days : null,
        bars.minutes() == 1 ? null : bars.label(),
        bars.closes() ? true : null,
        revision.columns(symbol).isEmpty() ? null : revision.columns(symbol));
  }

  private static Span span(int first, int last) {
    return new Span(EpochMinutes.text(first), EpochMinutes.text(last + 1));
  }

  private Roster roster(Sector input) {
    List<Sectors.Sector> known =
        sectors.all(dataStore.get().current().map(Revision::symbols).orElse(List.of()));
    List<Sectors.Sector> fitting =
        known.stream()
            .filter(it -> input.sector() == null || it.isNamed(input.sector()))
            .filter(
                it ->
                    input.symbol() == null
                        || it.symbols().stream().anyMatch(input.symbol()::equalsIgnoreCase))
            .toList();
    if (fitting.size() != 1) {
      return new Roster(
          "research_scope.v1",
          null,
          List.of(),
          List.of(),
          List.of(),
          fitting.isEmpty()
              ? "No sector fits. Known: "
                  + names(known)
                  + ". The user adds some with `selvedge market sectors import FILE`."
              : "Several sectors fit. Name one of " + names(fitting) + ".",
          "not_run");
    }
    Markets members = markets(new Wanted(fitting.getFirst().symbols(), true, null, null));
    return new Roster(
        "research_scope.v1",
        fitting.getFirst().name(),
        members.instruments().stream().map(Instrument::symbol).toList(),
        members.instruments(),
        members.notInUniverse(),
        members.instruments().isEmpty() ? "None of its markets is imported." : null,
        "not_run");
  }

  private static List<String> names(List<Sectors.Sector> sectors) {
    return sectors.stream().map(Sectors.Sector::name).toList();
  }
}
