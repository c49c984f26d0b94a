package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.guide.Phrase.Condition;
import dev.selvedge.market.guide.Phrase.Marker;
import dev.selvedge.market.guide.Phrase.Markets;
import dev.selvedge.market.guide.Phrase.Move;
import dev.selvedge.market.guide.Phrase.Span;
import dev.selvedge.market.guide.Phrase.Tense;
import dev.selvedge.market.guide.Reading.Item;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.ThresholdBuckets;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.sector.Sectors;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a study of a question's phrases. Each phrase must find its place in the study; one that
 * does not is listed as unread, and the question then has no document.
 */
final class QuestionParser {
  /** A condition, and the markets that were named last before it. */
  private record Setup(Item item, Condition condition, List<String> subject) {}

  private final Revision revision;
  private final BarSize bars;
  private final List<Item> items;
  private final Reading reading;
  private final AskedOutcome outcome;
  private final List<Setup> setups = new ArrayList<>();
  private final List<Setup> steps = new ArrayList<>();
  private final List<Item> setupMarkets = new ArrayList<>();
  private final Set<String> outcomeMarkets = new TreeSet<>();
  private String within = "";
  private Phrase.@Nullable Period period;
  private @Nullable Move lastMove;
  private final OutcomeMeasure measure;
  private final ObjectNode document;

  QuestionParser(String question, ZoneId zone, Revision revision, List<Sectors.Sector> sectors) {
    this.revision = revision;
    Words words = new Words(question);
    // What "a week" or "3 bars" means depends on the market, which may be named last.
    bars =
        new PhraseReader(words, revision, sectors, zone, BarSize.MINUTE)
            .all().stream()
                .flatMap(
                    it ->
                        it.phrase() instanceof Markets named
                            ? named.symbols().stream()
                            : Stream.empty())
                .findFirst()
                .or(
                    () ->
                        revision.symbols().stream()
                            .min(Comparator.comparingInt(it -> revision.bars(it).minutes())))
                .map(revision::bars)
                .orElse(BarSize.MINUTE);
    items = new PhraseReader(words, revision, sectors, zone, bars).all();
    reading = new Reading(words);
    outcome = new AskedOutcome(reading, bars);
    place();
    if (!outcome.hasMove() && setups.size() > 1 && !setups.getLast().item().isJoined()) {
      reading.reject(
          setups.getLast().item(),
          "Put 'and' before one more condition, and 'does it' before the outcome.");
    }
    measure = outcome.measure();
    document = write();
  }

  private void place() {
    boolean inOutcome = false;
    List<String> subject = List.of();
    int follows = -1;
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      switch (item.phrase()) {
        case Marker.SETUP, Marker.AFTER -> {
          if (inOutcome
              && !setups.isEmpty()
              && (item.isJoined() || reading.startsASentence(item))) {
            reading.reject(item, "Ask one question at a time.");
          }
          if (!inOutcome && !setups.isEmpty() && losesOrder(i)) {
            reading.reject(
                item,
                "Conditions hold at the same time. Join them with 'and', or put 'does it' before"
                    + " the outcome.");
          }
          inOutcome = false;
        }
        case Marker.THEN, Marker.LEADS_TO -> {
          inOutcome = !takeStep(i, subject);
          i += inOutcome ? 0 : 2;
        }
        // In "does a drop lead to a rise", the verb opens the condition.
        case Marker.ASKS ->
            inOutcome =
                phraseAt(i - 1) != Marker.SETUP
                    && phraseAt(i - 1) != Marker.AFTER
                    && items.stream().skip(i).noneMatch(it -> it.phrase() == Marker.LEADS_TO);
        case Marker.WHAT -> {
          if (outcome.hasMove()) {
            reading.reject(
                item,
                "The move before it is the outcome. For one condition after another, write a"
                    + " sequence.");
          }
          inOutcome = phraseAt(i + 1) instanceof Span || phraseAt(i + 1) instanceof Markets;
        }
        case Marker.FOLLOWS -> {
          if (!inOutcome || follows >= 0) {
            reading.reject(item);
          }
          follows = i;
          i += phraseAt(i + 1) instanceof Span ? 1 : 0;
        }
        case Marker _ -> reading.reject(item);
        case Span span -> {
          if (inOutcome || (span.tense() == Tense.FUTURE && phraseAt(i + 1) == Marker.ASKS)) {
            outcome.add(item, span);
          } else {
            reading.reject(item);
          }
        }
        case Phrase.Period given -> {
          if (period != null) {
            reading.reject(item);
          }
          if (given.to() <= revision.first() || given.from() >= revision.last()) {
            reading.reject(item, "No data is imported for that period.");
          }
          reading.assume(given.assumption());
          period = given;
        }
        case Markets named -> {
          reading.assume(named.assumption());
          if (!inOutcome) {
            setupMarkets.add(item);
            subject = named.symbols();
          } else if (!outcomeMarkets.isEmpty()) {
            // "Does DOT follow LTC" repeats the leader, and adds no market.
            if (phraseAt(i - 1) != Marker.FOLLOWS || !named.symbols().equals(subject)) {
              reading.reject(item);
            }
          } else {
            outcomeMarkets.addAll(named.symbols());
          }
        }
        case Move move -> {
          if (inOutcome) {
            outcome.add(item, move);
          } else {
            setup(item, move, subject);
          }
        }
        case Condition condition -> {
          if (inOutcome) {
            reading.reject(
                item, "An outcome is a move of the price. Put conditions first, or after 'when'.");
          }
          reading.assume(condition.assumption());
          setups.add(new Setup(item, condition, subject));
        }
      }
    }
    if (follows >= 0) {
      follow(follows);
    }
  }

  private void follow(int index) {
    if (lastMove == null || setupMarkets.isEmpty() || outcomeMarkets.isEmpty()) {
      reading.reject(
          items.get(index),
          "Name both markets, as in 'when LTC falls 2% in an hour, does DOT follow?'");
      return;
    }
    outcome.add(
        items.get(index),
        new Move(
            lastMove.up(),
            // The word gives no size, so one that cannot be counted becomes any amount.
            ThresholdBuckets.SIZES.contains(requireNonNullElse(lastMove.size(), 0.0))
                ? lastMove.size()
                : Double.valueOf(0),
            phraseAt(index + 1) instanceof Span span ? span : lastMove.span(),
            false));
  }

  /** Whether "when" or "after" between two conditions says more than that both hold. */
  private boolean losesOrder(int marker) {
    boolean afterMove = setups.getLast().item().phrase() instanceof Move;
    return phraseAt(marker) == Marker.AFTER
        ? afterMove || !(phraseAt(marker + 1) instanceof Move)
        // "It rises 1% in an hour when oversold" is a claim about the outcome.
        : afterMove
            && items.stream().limit(marker).noneMatch(it -> it.phrase() instanceof Marker)
            && items.stream()
                .noneMatch(it -> it.phrase() == Marker.ASKS || it.phrase() == Marker.THEN);
  }

  private @Nullable Phrase phraseAt(int index) {
    return index >= 0 && index < items.size() ? items.get(index).phrase() : null;
  }

  /** "A then B within 30m", where both are conditions. */
  private boolean takeStep(int then, List<String> subject) {
    if (!steps.isEmpty()
        || setups.isEmpty()
        || !(phraseAt(then + 1) instanceof Condition second)
        || !(phraseAt(then + 2) instanceof Span span)
        || !FeatureRegistry.SPANS.contains(span(span.minutes()))) {
      return false;
    }
    reading.assume(second.assumption());
    steps.addAll(setups);
    setups.clear();
    steps.add(new Setup(items.get(then + 1), second, subject));
    within = span(span.minutes());
    return true;
  }

  private void setup(Item item, Move move, List<String> subject) {
    Span given = move.span();
    if (move.onTheWay()
        || (given != null
            && (given.tense() == Tense.FUTURE || (given.within() && !setups.isEmpty())))) {
      reading.reject(item, "If that is the outcome, put 'then' or 'does it' before it.");
      return;
    }
    int span =
        given != null ? given.minutes() : bars.minutes() == EpochMinutes.DAY ? EpochMinutes.DAY : 0;
    if (move.size() == null
        || span == 0
        || FeatureRegistry.find(id("ret_" + span(span))).isEmpty()) {
      reading.reject(
          item,
          "A move in a condition needs its size and a span of up to a year, as in 'fell 2% in an"
              + " hour'.");
      return;
    }
    if (given == null || given.within()) {
      reading.assume(item, "from close to close over " + span(span));
    }
    lastMove = new Move(move.up(), move.size(), new Span(span, false, Tense.FUTURE), false);
    String operator = (move.up() ? "gt" : "lt") + (move.size() == 0 ? "" : "e");
    setups.add(
        new Setup(
            item,
            new Condition(
                "ret_" + span(span), operator, move.up() ? move.size() : 0 - move.size(), null),
            subject));
  }

  private ObjectNode write() {
    Set<String> named = new TreeSet<>();
    setupMarkets.forEach(it -> named.addAll(((Markets) it.phrase()).symbols()));
    boolean crosses =
        !outcomeMarkets.isEmpty() && !named.isEmpty() && !named.equals(outcomeMarkets);
    if (!crosses
        && named.size() > 1
        && (setupMarkets.size() > 1 || !setupMarkets.getFirst().isPlace())) {
      setupMarkets.forEach(
          it ->
              reading.reject(
                  it,
                  "Say in which market the outcome is, as in 'does DOT rise 1% in an hour'. To"
                      + " count several together, write 'on LTC and DOT'."));
    }
    if (Stream.concat(named.stream(), outcomeMarkets.stream())
            .map(revision::bars)
            .distinct()
            .count()
        > 1) {
      items.stream()
          .filter(it -> reading.hasWord(it, "weeks?|bars?|candles?"))
          .forEach(
              it ->
                  reading.reject(
                      it, "Weeks and bars differ between these markets. Give days or hours."));
    }
    if (crosses && setupMarkets.size() > 1) {
      setupMarkets.stream()
          .filter(Item::isPlace)
          .forEach(
              it ->
                  reading.reject(
                      it,
                      "Name each market before its condition, as in 'LTC falls 2% in an hour'."));
    }
    List<String> scope = List.copyOf(outcomeMarkets.isEmpty() ? named : outcomeMarkets);
    reading.assume(
        scope.isEmpty()
            ? (revision.symbols().stream()
                    .allMatch(it -> revision.bars(it).minutes() == bars.minutes())
                ? "all imported markets"
                : "all markets with " + bars.label() + " bars; name any other")
            : scope.size() > 1 ? "the occurrences of these markets are counted together" : null);
    reading.assume(period == null ? "all imported dates" : null);
    reading.assume(
        bars.closes() || scope.stream().anyMatch(it -> revision.bars(it).closes())
            ? "days are trading days"
            : null);
    // "When LTC falls, what does DOT do": a market that is named but bound to nothing would be
    // lost.
    Set<String> used = new TreeSet<>();
    Function<Setup, JsonNode> clause =
        setup -> {
          List<String> subject =
              setupMarkets.size() == 1 && setupMarkets.getFirst().isPlace()
                  ? List.copyOf(named)
                  : setup.subject();
          used.addAll(subject);
          if (crosses && subject.size() != 1) {
            reading.reject(
                setup.item(),
                "A condition on another market than the outcome's names exactly one, before it.");
          }
          String market =
              crosses && !subject.equals(scope) && !subject.isEmpty()
                  ? "@" + subject.getFirst()
                  : "";
          return Json.array()
              .add(id(setup.condition().feature()) + market)
              .add(setup.condition().operator())
              .add(Json.tree(setup.condition().value()));
        };
    Phrase.Period dates = requireNonNullElse(period, allDates(scope));
    ObjectNode written =
        Query.document(
            setups.stream().map(clause).toList(),
            scope,
            EpochMinutes.text(dates.from()),
            EpochMinutes.text(dates.to()));
    if (!steps.isEmpty()) {
      ArrayNode list = written.putObject("sequence").put("within", within).putArray("steps");
      list.addObject()
          .putArray("all")
          .addAll(steps.subList(0, steps.size() - 1).stream().map(clause).toList());
      list.addObject().putArray("all").add(clause.apply(steps.getLast()));
    }
    setupMarkets.stream()
        .filter(it -> crosses && !used.containsAll(((Markets) it.phrase()).symbols()))
        .forEach(reading::reject);
    return written;
  }

  private Phrase.Period allDates(List<String> scope) {
    List<Partition> months =
        revision.symbols().stream()
            .filter(
                it ->
                    scope.isEmpty()
                        ? revision.bars(it).minutes() == bars.minutes()
                        : scope.contains(it))
            .flatMap(it -> revision.partitions(it, DataKind.KLINES).stream())
            .toList();
    return new Phrase.Period(
        months.stream().mapToInt(Partition::first).min().orElseThrow(),
        months.stream().mapToInt(Partition::last).max().orElseThrow(),
        null);
  }

  /** Empty unless every word was read, and some made a condition. */
  Optional<JsonNode> document() {
    return reading.unread().isEmpty() && !(setups.isEmpty() && steps.isEmpty())
        ? Optional.of(document)
        : Optional.empty();
  }

  OutcomeMeasure measure() {
    return measure;
  }

  Reading reading() {
    return reading;
  }

  static String id(String feature) {
    return feature.startsWith("feature.") || feature.startsWith("window.")
        ? feature
        : FeatureRegistry.PREFIX + feature;
  }

  /** Features call a day 24h. */
  static String span(int minutes) {
    return minutes == EpochMinutes.DAY ? "24h" : BarSize.label(minutes);
  }
}
