package dev.selvedge.market.moment;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Checks moves that were read off charts against the record. It never guesses, and asks instead.
 */
public final class ScreenshotCheck {
  static final String DOCUMENT =
      "A screenshot_observation.v1, as the resource selvedge://research/screenshots describes it";

  record Input(@Doc(DOCUMENT) JsonNode document) {}

  /** A move from one recorded close to another. */
  record Move(
      String symbol, String start, String end, double startClose, double endClose, double change) {
    boolean overlaps(Move other) {
      return symbol.equals(other.symbol)
          && start.compareTo(other.end) < 0
          && other.start.compareTo(end) < 0;
    }
  }

  record Event(String eventId, List<String> imageIds, Move move) {}

  record Moments(List<MarketMoment> moments) {}

  record Grounding(
      String schemaVersion,
      @Doc("grounded or needs_clarification") String status,
      String datasetRevision,
      List<Event> events,
      @Doc("Ask the person this; never guess") @Nullable String question,
      List<String> clarifications,
      @Doc("Drawings and indicators that were not checked") List<String> unsupported,
      @Doc("The minute before each distinct event, once all are grounded")
          @Nullable Moments commonalityInput) {}

  private final Supplier<MarketDataStore> dataStore;

  public ScreenshotCheck(Supplier<MarketDataStore> dataStore) {
    this.dataStore = dataStore;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        MarketListTools.free(
                "ground_screenshots",
                Input.class,
                Grounding.class,
                "Checks moves that you read off chart images against the recorded closes, and"
                    + " merges repeated views. Anything unclear comes back as a question. The"
                    + " document is {schema_version: \"screenshot_observation.v1\", images:"
                    + " [{image_id, event_id, symbol, venue, market_type, time_zone, start, end}]};"
                    + " from symbol on, each is {value, source: visible|user|inferred|missing,"
                    + " evidence}, and the value of start and end is {at, price?, tolerance?}.")
            .handler((input, _) -> ground(input.document())));
  }

  Grounding ground(JsonNode document) {
    List<ScreenshotObservation.Image> images = ScreenshotObservation.read(document).images();
    Revision revision = dataStore.get().revision(null);
    Map<Move, List<ScreenshotObservation.Image>> views = new LinkedHashMap<>();
    List<String> questions = new ArrayList<>();
    for (ScreenshotObservation.Image image : images) {
      try {
        views.computeIfAbsent(locate(image, revision), _ -> new ArrayList<>()).add(image);
      } catch (ToolError e) {
        if (e.code() != ErrorCode.VALIDATION && e.code() != ErrorCode.NOT_FOUND) {
          throw e;
        }
        questions.add(image.imageId() + ": " + e.getMessage());
      }
    }
    List<Event> events = new ArrayList<>();
    views.forEach(
        (move, its) -> {
          List<String> ids = its.stream().map(ScreenshotObservation.Image::imageId).toList();
          views.entrySet().stream()
              .filter(other -> !other.getKey().equals(move))
              .filter(
                  other ->
                      other.getKey().overlaps(move)
                          || other.getValue().stream()
                              .anyMatch(
                                  it -> its.stream().anyMatch(own -> label(own).equals(label(it)))))
              .findFirst()
              .ifPresentOrElse(
                  other ->
                      questions.add(
                          ids.getFirst()
                              + ": It differs from "
                              + other.getValue().getFirst().imageId()
                              + ", yet overlaps it or shares its event_id. Which start and end are"
                              + " meant?"),
                  () -> events.add(new Event(label(its.getFirst()), ids, move)));
        });
    return new Grounding(
        "screenshot_grounding.v1",
        questions.isEmpty() ? "grounded" : "needs_clarification",
        revision.id(),
        events,
        questions.isEmpty() ? null : questions.getFirst(),
        questions,
        images.stream().flatMap(it -> it.unsupported().stream()).distinct().toList(),
        questions.isEmpty()
            ? new Moments(events.stream().map(ScreenshotCheck::minuteBefore).toList())
            : null);
  }

  private static String label(ScreenshotObservation.Image image) {
    return requireNonNullElse(image.eventId(), image.imageId());
  }

  private static MarketMoment minuteBefore(Event event) {
    return new MarketMoment(
        event.move().symbol(),
        EpochMinutes.text(Instant.parse(event.move().start()).minusSeconds(60)));
  }

  private Move locate(ScreenshotObservation.Image image, Revision revision) {
    List<String> unclear = new ArrayList<>();
    String symbol = certain(image.symbol(), "symbol", unclear).asString("");
    String venue = certain(image.venue(), "venue", unclear).asString("");
    String type = certain(image.marketType(), "market_type", unclear).asString("");
    certain(image.timeZone(), "time_zone", unclear);
    JsonNode start = certain(image.start(), "start", unclear);
    JsonNode end = certain(image.end(), "end", unclear);
    if (!unclear.isEmpty()) {
      throw ToolError.invalid(
          "What is its "
              + String.join(", ", unclear)
              + "? Each must be visible or come from the person.");
    }
    if (!venue.equals("binancef") || !type.equals("perpetual")) {
      throw ToolError.invalid(
          "Only the venue binancef and the market_type perpetual are recorded. Is that what it"
              + " shows?");
    }
    ScreenshotObservation.Boundary first =
        Binder.STRICT.bind(start, ScreenshotObservation.Boundary.class, "start.value");
    ScreenshotObservation.Boundary last =
        Binder.STRICT.bind(end, ScreenshotObservation.Boundary.class, "end.value");
    Instant from = EpochMinutes.require(first.at(), "start");
    Instant to = EpochMinutes.require(last.at(), "end");
    if (!from.isBefore(to)
        || from.plus(Duration.ofDays(7)).isBefore(to)
        || EpochMinutes.floor(from) != EpochMinutes.ceiling(from)
        || EpochMinutes.floor(to) != EpochMinutes.ceiling(to)) {
      throw ToolError.invalid(
          "A move runs from one minute's close to a later one, at most 7 days on. Which are"
              + " meant?");
    }
    double startClose = close(symbol, first, revision);
    double endClose = close(symbol, last, revision);
    return new Move(
        symbol,
        EpochMinutes.text(from),
        EpochMinutes.text(to),
        startClose,
        endClose,
        endClose / startClose - 1);
  }

  private static JsonNode certain(
      ScreenshotObservation.@Nullable Fact fact, String name, List<String> unclear) {
    if (fact != null
        && fact.value() != null
        && (fact.source() == ScreenshotObservation.Source.VISIBLE
            || fact.source() == ScreenshotObservation.Source.USER)) {
      return fact.value();
    }
    unclear.add(name);
    return Json.object();
  }

  private double close(String symbol, ScreenshotObservation.Boundary boundary, Revision revision) {
    MarketMoment moment = new MarketMoment(symbol, boundary.at());
    double close = moment.frame(dataStore.get(), revision, 0, 0).close().at(moment.minute());
    double seen = requireNonNullElse(boundary.price(), close);
    double tolerance = Math.min(requireNonNullElse(boundary.tolerance(), 0.0), 0.005 * seen);
    if (Math.abs(seen - close) > tolerance + 2 * Math.ulp(close)) {
      throw ToolError.invalid(
          "It shows "
              + CanonicalJson.number(seen)
              + " at "
              + EpochMinutes.text(moment.minute())
              + ", but the recorded close is "
              + CanonicalJson.number(close)
              + ". Are the market, date and time zone right?");
    }
    return close;
  }
}
