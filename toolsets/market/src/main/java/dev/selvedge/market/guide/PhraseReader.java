package dev.selvedge.market.guide;

import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.guide.Phrase.Condition;
import dev.selvedge.market.guide.Phrase.Marker;
import dev.selvedge.market.guide.Phrase.Markets;
import dev.selvedge.market.guide.Phrase.Move;
import dev.selvedge.market.guide.Phrase.Tense;
import dev.selvedge.market.guide.Reading.Item;
import dev.selvedge.market.sector.Sectors;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Symbols;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the phrase that stands next in a question. */
final class PhraseReader {
  private static final String FALLS =
      "fall|falls|fell|falling|fallen|drop|drops|dropped|dropping|dump|dumps|dumped|dip|dips|dipped|decline|declines|declined|crash|crashes|crashed|loses|lost|down";
  private static final String RISES =
      "rise|rises|rose|rising|risen|gain|gains|gained|pump|pumps|pumped|bounce|bounces|bounced|rally|rallies|rallied|jump|jumps|jumped|climb|climbs|climbed|rebound|rebounds|rebounded|recover|recovers|recovered|up";
  private static final String FILLERS =
      "what|what's|happens|happen|happened|next|the|price|prices|a|an|and|on|in|for|with|it|its|it's|they|has|have|had|there|tend"
          + " to|tends"
          + " to|usually|go|goes|went|move|moves|moved|finish|finishes|finished|close|closes|closed|end|ends|trade|trades|be|?|,|.|;|:";

  private final Words words;
  private final Revision revision;
  private final List<Sectors.Sector> sectors;
  private final TimeReader times;
  private final BarSize bars;

  PhraseReader(
      Words words, Revision revision, List<Sectors.Sector> sectors, ZoneId zone, BarSize bars) {
    this.words = words;
    this.revision = revision;
    this.sectors = sectors;
    times = new TimeReader(words, revision, zone, bars);
    this.bars = bars;
  }

  /** The whole question, without its fillers. */
  List<Item> all() {
    List<Item> items = new ArrayList<>();
    boolean isJoined = false;
    for (words.at = 0; words.hasMore(); ) {
      int first = words.at;
      Phrase phrase = next();
      boolean isPlace =
          Stream.of(first - 1, first)
              .anyMatch(it -> it >= 0 && words.between(it, it + 1).matches("(?i)on|in|for|among"));
      if (phrase instanceof Markets more
          && !items.isEmpty()
          && items.getLast().phrase() instanceof Markets list) {
        phrase =
            new Markets(
                Stream.concat(list.symbols().stream(), more.symbols().stream()).toList(),
                list.assumption() != null ? list.assumption() : more.assumption());
        isPlace = items.getLast().isPlace();
        first = items.removeLast().first();
      }
      if (phrase != Marker.FILLER) {
        items.add(new Item(phrase, first, words.at, isPlace, isJoined));
      }
      isJoined =
          switch (phrase) {
            case Marker.FILLER ->
                isJoined || words.between(first, words.at).matches("(?i)and|with|on|in");
            case Markets _, Phrase.Period _ -> isJoined;
            default -> phrase == Marker.SETUP || phrase == Marker.AFTER;
          };
    }
    return items;
  }

  private Phrase next() {
    // A ticker such as ALL or ON is a word too, unless it is in capitals.
    List<Supplier<@Nullable Phrase>> readers =
        List.of(
            () -> words.isInCapitals() ? market() : null,
            times::period,
            this::comparison,
            this::average,
            this::namedCondition,
            this::openInterest,
            this::move,
            times::span,
            this::sector,
            this::marker,
            this::market);
    for (Supplier<@Nullable Phrase> reader : readers) {
      Phrase phrase = words.attempt(reader);
      if (phrase != null) {
        return phrase;
      }
    }
    words.at++;
    return Marker.UNKNOWN;
  }

  private @Nullable Phrase marker() {
    if (words.take("when|whenever|if|once|while")) {
      return Marker.SETUP;
    }
    if (words.take("after|following")) {
      return Marker.AFTER;
    }
    if (words.take(
        "what happens to|what happens|what happened|what follows|what followed|what comes next|what"
            + " next")) {
      return Marker.WHAT;
    }
    if (words.take("then")) {
      return Marker.THEN;
    }
    if (words.take("followed by|lead to|leads to|precede|precedes")) {
      return Marker.LEADS_TO;
    }
    if (words.take(
        "how often|how likely|what's the chance|what is the chance|what is the probability|what are"
            + " the odds|does|did|do|will|is it|was it|is the price|is price")) {
      return Marker.ASKS;
    }
    if (words.take("follow|follows")) {
      return Marker.FOLLOWS;
    }
    int start = words.at;
    if (words.take("is") && words.attempt(this::market) != null) {
      words.at = start + 1;
      return Marker.ASKS;
    }
    words.at = start;
    return words.take(FILLERS + "|is|was|are|were") ? Marker.FILLER : null;
  }

  private @Nullable Phrase market() {
    String name = Symbols.of(words.next()).orElse("");
    return Stream.of(name, name + "usdt", name + "usd")
        .filter(revision.symbols()::contains)
        .findFirst()
        .map(it -> new Markets(List.of(it), null))
        .orElse(null);
  }

  /** A sector becomes its symbols, so that the document means the same when its members change. */
  private @Nullable Phrase sector() {
    if (!words.take("in|on|among")) {
      return null;
    }
    words.take("the");
    int start = words.at;
    for (int length = 3; length > 0 && words.hasMore(); length--) {
      String name = words.between(start, start + length).toLowerCase(Locale.ROOT);
      List<String> members =
          sectors.stream()
              .filter(it -> name.matches(".*[\\p{L}\\d]") && it.isNamed(name))
              .flatMap(it -> it.symbols().stream())
              .filter(revision.symbols()::contains)
              .toList();
      if (!members.isEmpty()) {
        words.at = start + length;
        words.take("sector|markets|coins");
        return new Markets(
            members,
            "'"
                + name
                + "' means the "
                + Units.count(members.size(), "imported market")
                + " with that tag today");
      }
    }
    return null;
  }

  private @Nullable Double percent() {
    words.take("by|of");
    words.take("at least|over|more than");
    BigDecimal number = words.number();
    if (number == null || number.signum() <= 0 || !words.take("%|percent")) {
      return null;
    }
    words.take("or more");
    return number.movePointLeft(2).doubleValue();
  }

  private @Nullable Move move() {
    boolean onTheWay = words.take("reach|reaches|reached|touch|touches|touched|hit|hits");
    Double size = words.attempt(this::percent);
    boolean regains = words.peek().startsWith("recover");
    boolean compares = words.peek().matches("higher|lower");
    boolean up = words.take(RISES + "|higher");
    if (!up && !words.take(FALLS + "|lower")) {
      return null;
    }
    words.take("back|further|another");
    size = size != null ? size : words.attempt(this::percent);
    // "Recovers", or "recovers 50%", measures against the fall, which no outcome does.
    if (regains && (size == null || size >= 0.2)) {
      return null;
    }
    return new Move(
        up,
        size == null && compares ? Double.valueOf(0) : size,
        words.attempt(times::span),
        onTheWay);
  }

  private @Nullable Phrase openInterest() {
    Move move = words.take("open interest|oi") ? move() : null;
    return move == null
            || move.size() == null
            || move.span() == null
            || move.span().tense() == Tense.FUTURE
        ? null
        : known(
            new Condition(
                "oi_contract_change_" + QuestionParser.span(move.span().minutes()),
                move.up() ? "gte" : "lte",
                move.up() ? move.size() : -move.size(),
                null));
  }

  private static @Nullable Condition known(Condition condition) {
    return FeatureRegistry.find(QuestionParser.id(condition.feature())).isPresent()
        ? condition
        : null;
  }

  private @Nullable Phrase comparison() {
    String name;
    String assumed = null;
    boolean funding = words.take("funding rate|funding");
    if (funding) {
      name = "funding_rate";
    } else if (words.take("rsi")) {
      words.take("(");
      int period = words.count();
      words.take(")");
      name = "rsi_" + (period == 0 ? 14 : period);
      assumed = "RSI reads " + (period == 0 ? 14 : period) + " bars of " + bars.label();
    } else {
      name = words.next();
    }
    words.take("is|was");
    if (words.peek().matches("negative|positive")) {
      return known(new Condition(name, words.next().equals("negative") ? "lt" : "gt", 0, assumed));
    }
    String moves =
        words.take("goes above|gets above|rises above|climbs above")
            ? "gt"
            : words.take("goes below|gets below|drops below|falls below|dips below") ? "lt" : null;
    if (moves != null) {
      assumed =
          (assumed == null ? "" : assumed + "; ")
              + "any bar beyond that level counts, and not only the one that crosses it";
    }
    String operator =
        moves != null
            ? moves
            : words.take(">=|at least")
                ? "gte"
                : words.take("<=|at most")
                    ? "lte"
                    : words.take(">|above|over") ? "gt" : words.take("<|below|under") ? "lt" : null;
    BigDecimal value = words.number();
    if (operator == null || value == null) {
      return null;
    }
    Feature feature = FeatureRegistry.find(QuestionParser.id(name)).orElse(null);
    if (feature == null || feature.isEnum()) {
      return null;
    }
    boolean isShare = Objects.equals(feature.unit().max(), 1.0);
    boolean percent = (feature.isPercent() || isShare) && words.take("%|percent");
    double meant = value.movePointLeft(percent ? 2 : 0).doubleValue();
    // Without its sign, funding of 0.01 or a return of 2 may well be meant in percent.
    boolean doubtful =
        !percent && meant != 0 && (funding || (feature.isPercent() && Math.abs(meant) >= 1));
    return doubtful || (isShare && Math.abs(meant) > 1)
        ? null
        : new Condition(name, operator, meant, assumed);
  }

  /** "above its 200-day moving average" */
  private @Nullable Phrase average() {
    boolean crosses = words.take("crosses|crossed");
    boolean above = words.take("above");
    if (!above && !words.take("below")) {
      return null;
    }
    words.take("its|the");
    int period = words.count();
    int unit = times.unit();
    String kind =
        words.take("ema") ? "ema" : words.take("sma|ma|moving average|average") ? "sma" : null;
    String assumed = unit == 0 ? "the average reads " + period + " bars of " + bars.label() : null;
    String settings =
        "_" + period + (unit == 0 || unit == bars.minutes() ? "" : "_" + BarSize.label(unit));
    return kind == null
        ? null
        : known(
            crosses
                ? new Condition(
                    kind + "_cross_1" + settings, "eq", above ? "above" : "below", assumed)
                : new Condition(kind + "_dist" + settings, above ? "gt" : "lt", 0, assumed));
  }

  private @Nullable Phrase namedCondition() {
    int start = words.at;
    for (NamedConditions.Entry entry : NamedConditions.of(revision, bars)) {
      if (words.take(entry.phrases())) {
        return new Condition(
            entry.feature(),
            entry.operator(),
            entry.value(),
            entry.meaning().isEmpty()
                ? null
                : "'" + words.between(start, words.at) + "' means " + entry.meaning());
      }
    }
    return null;
  }
}
