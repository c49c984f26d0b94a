package dev.selvedge.market.moment;

import static java.lang.Double.isNaN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.Frame;
import dev.selvedge.market.feature.Registry;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.guide.Listings;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The tools that read the record at named moments. */
public final class Moments {
  /** A market at a time. */
  public record Moment(
      @Doc("A lowercase symbol") String symbol,
      @Doc("A time with its offset, floored to the minute") String at,
      @Doc("Adds the minute candles of two hours either side") boolean candles) {}

  /** One minute, labelled by its end. */
  public record Candle(String time, double open, double high, double low, double close) {}

  /** Every feature at one minute. */
  public record Snapshot(
      String symbol,
      String at,
      String datasetRevision,
      Map<String, JsonNode> features,
      List<String> absent,
      List<Candle> candles) {}

  record Several(@Doc("The moments to compare") @Range(min = 2, max = 50) List<Moment> moments) {}

  record Common(
      String datasetRevision,
      int moments,
      @Doc("Clauses that hold at every moment") List<JsonNode> shared,
      String warning) {}

  record Observation(
      @Doc("The market") @Nullable String symbol,
      @Doc("The close at which the move starts, with its offset") @Nullable String start,
      @Doc("The close at which it ends") @Nullable String end,
      @Doc("visible, user, inferred or missing") @Nullable String provenance) {}

  record Seen(
      @Doc("What the host read off each chart") @Range(min = 1, max = 20)
          List<Observation> observations) {}

  record Event(
      @Doc("A lowercase symbol") String symbol,
      @Doc("The close at which the move starts") String start,
      @Doc("The close at which it ends") String end) {}

  record Grounded(Event event, double startClose, double endClose, double change) {}

  record Grounding(
      List<Grounded> events,
      @Doc("Ask the person these; never guess") List<String> clarifications) {}

  record Move(@Doc("An event from ground_screenshots") Event event) {}

  record Bundle(
      int format,
      String datasetRevision,
      Grounded move,
      @Doc("Features by minutes before the start") Map<String, Map<String, JsonNode>> leadUp,
      List<String> absent) {}

  record Investigation(String bundleId, Bundle bundle, String warning) {}

  record Id(
      @Doc("A bundle_id from investigate_move") @Alias("id") @Positional("ID") String bundleId,
      @Doc("Accepted for compatibility; a bundle is always whole") boolean full) {}

  static final List<Integer> OFFSETS = List.of(1, 15, 60, 240, 1_440);
  private static final String WARNING =
      "These moments were picked knowing what followed, so their readings prove nothing. Check one"
          + " with base_rate, then run_scan.";

  private final Supplier<Warehouse> warehouse;

  public Moments(Supplier<Warehouse> warehouse) {
    this.warehouse = warehouse;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Listings.free(
                "snapshot_at",
                Moment.class,
                Snapshot.class,
                "Reads every feature of one market as it was known at one minute.")
            .handler((input, _) -> snapshot(warehouse.get().revision(null), input)),
        Listings.free(
                "commonality",
                Several.class,
                Common.class,
                "Finds the labels and the outer-fifth ranks that several market moments share."
                    + " Descriptive only.")
            .handler((input, _) -> common(input)),
        Listings.free(
                "ground_screenshots",
                Seen.class,
                Grounding.class,
                "Checks moves that you read off chart images against the recorded closes, and"
                    + " merges repeated views. Anything unclear comes back as a question.")
            .handler((input, _) -> ground(input)),
        Listings.free(
                "investigate_move",
                Move.class,
                Investigation.class,
                "Reads the features 1m, 15m, 1h, 4h and 24h before a grounded move, and keeps them"
                    + " as a bundle named by its content.")
            .command("market investigate", "Save a bundle of what preceded a move.")
            .handler((input, _) -> investigate(input.event())),
        Listings.free(
                "get_investigation_bundle",
                Id.class,
                Investigation.class,
                "Reads a bundle that investigate_move kept, and checks it against its id.")
            .command("market bundle", "Print a saved bundle.")
            .handler((input, _) -> bundle(input.bundleId())));
  }

  private Frame frame(Revision revision, String symbol, int minute) {
    Frame frame = new Universe(warehouse.get(), revision, minute, minute).frame(symbol);
    if (isNaN(frame.close().at(minute))) {
      throw ToolError.notFound(
          "No candle of '"
              + Texts.shorten(symbol, 40)
              + "' closes at "
              + Minutes.text(minute)
              + ". Symbols are lowercase; list_instruments shows what is covered.");
    }
    return frame;
  }

  private static Map<String, JsonNode> read(Frame frame, int minute) {
    Map<String, JsonNode> readings = new TreeMap<>();
    Registry.all().stream()
        .filter(it -> !isNaN(frame.feature(it).at(minute)))
        .forEach(it -> readings.put(it.id(), it.show(frame.feature(it).at(minute))));
    return readings;
  }

  private Snapshot snapshot(Revision revision, Moment moment) {
    int minute = Minutes.floor(Minutes.require(moment.at(), "at"));
    Frame frame = frame(revision, moment.symbol(), minute);
    Map<String, JsonNode> readings = read(frame, minute);
    List<Candle> candles =
        IntStream.rangeClosed(minute - 120, minute + 120)
            .filter(t -> moment.candles() && !isNaN(frame.close().at(t)))
            .mapToObj(
                t ->
                    new Candle(
                        Minutes.text(t),
                        frame.column(Column.OPEN).at(t),
                        frame.column(Column.HIGH).at(t),
                        frame.column(Column.LOW).at(t),
                        frame.close().at(t)))
            .toList();
    return new Snapshot(
        moment.symbol(),
        Minutes.text(minute),
        revision.id(),
        readings,
        Registry.all().stream().map(Feature::id).filter(it -> !readings.containsKey(it)).toList(),
        candles);
  }

  private Common common(Several input) {
    Revision revision = warehouse.get().revision(null);
    List<Snapshot> snapshots = input.moments().stream().map(it -> snapshot(revision, it)).toList();
    List<JsonNode> shared =
        Readings.ALL.stream()
            .filter(
                clause ->
                    snapshots.stream()
                        .allMatch(
                            it -> Readings.holds(clause, it.features().get(clause.feature().id()))))
            .<JsonNode>map(Clause::json)
            .toList();
    return new Common(revision.id(), snapshots.size(), shared, WARNING);
  }

  private Grounding ground(Seen seen) {
    Revision revision = warehouse.get().revision(null);
    Set<Grounded> events = new LinkedHashSet<>();
    List<String> questions = new ArrayList<>();
    for (int i = 0; i < seen.observations().size(); i++) {
      Observation it = seen.observations().get(i);
      try {
        if (it.symbol() == null
            || it.start() == null
            || it.end() == null
            || !List.of("visible", "user")
                .contains(requireNonNullElse(it.provenance(), "missing"))) {
          throw ToolError.invalid(
              "Which market, start and end, in which time zone? Each must be visible or come from"
                  + " the person.");
        }
        events.add(
            ground(
                revision, new Event(it.symbol().toLowerCase(Locale.ROOT), it.start(), it.end())));
      } catch (ToolError e) {
        questions.add("Observation " + (i + 1) + ": " + e.getMessage());
      }
    }
    return new Grounding(List.copyOf(events), questions);
  }

  private Grounded ground(Revision revision, Event event) {
    int start = Minutes.floor(Minutes.require(event.start(), "start"));
    int end = Minutes.floor(Minutes.require(event.end(), "end"));
    if (start >= end) {
      throw ToolError.invalid("The move must start before it ends.");
    }
    double first = frame(revision, event.symbol(), start).close().at(start);
    double last = frame(revision, event.symbol(), end).close().at(end);
    return new Grounded(
        new Event(event.symbol(), Minutes.text(start), Minutes.text(end)),
        first,
        last,
        last / first - 1);
  }

  private Investigation investigate(Event event) {
    Revision revision = warehouse.get().revision(null);
    Grounded move = ground(revision, event);
    int start = Minutes.floor(Minutes.require(event.start(), "start"));
    Frame frame = frame(revision, event.symbol(), start);
    Map<String, Map<String, JsonNode>> leadUp = new LinkedHashMap<>();
    OFFSETS.forEach(offset -> leadUp.put(offset + "m", read(frame, start - offset)));
    Bundle bundle =
        new Bundle(
            1,
            revision.id(),
            move,
            leadUp,
            Registry.all().stream()
                .map(Feature::id)
                .filter(id -> leadUp.values().stream().noneMatch(it -> it.containsKey(id)))
                .toList());
    String text = Json.compact(bundle);
    warehouse.get().shelf().put("bundles/" + Sha256.of(text) + ".json", text.getBytes(UTF_8));
    return new Investigation(Sha256.of(text), bundle, WARNING);
  }

  private Investigation bundle(String id) {
    String text =
        Optional.of(id)
            .filter(it -> it.matches("[0-9a-f]{64}"))
            .flatMap(it -> warehouse.get().shelf().text("bundles/" + it + ".json"))
            .filter(it -> Sha256.of(it).equals(id))
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "No intact bundle has this id. Call investigate_move to make one."));
    return new Investigation(id, Json.read(text, Bundle.class), WARNING);
  }
}
