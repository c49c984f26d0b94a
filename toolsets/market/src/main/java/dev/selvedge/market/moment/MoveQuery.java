package dev.selvedge.market.moment;

import dev.selvedge.market.outcome.Measure;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.Faults;
import dev.selvedge.market.query.Faults.Code;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.Minutes;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An outcome_first_query.v1: a kind of move, in some markets and a period. */
record MoveQuery(
    String schemaVersion,
    Window window,
    Target target,
    List<String> symbols,
    @Nullable Moment pointed) {
  static final String SCHEMA = "outcome_first_query.v1";

  record Window(String from, String to) {}

  record Target(
      Measure.Reading kind, Measure.Direction direction, double magnitude, String horizon) {}

  MoveQuery {
    if (!schemaVersion.equals(SCHEMA)) {
      throw Faults.refusal(Code.UNSUPPORTED_VERSION, "schema_version", "Use " + SCHEMA + ".");
    }
    // From here on it has one spelling, and so one hash.
    window =
        new Window(
            Minutes.text(Minutes.require(window.from(), "from")),
            Minutes.text(Minutes.require(window.to(), "to")));
    boolean touch =
        target.kind() == Measure.Reading.TOUCH || target.kind() == Measure.Reading.REACHED;
    target =
        new Target(
            touch ? Measure.Reading.REACHED : Measure.Reading.FINISHED,
            target.direction(),
            target.magnitude(),
            target.horizon());
    symbols = Query.symbolsOf(symbols).stream().sorted().distinct().toList();
    pointed = pointed == null ? null : new Moment(pointed.symbol(), Minutes.text(pointed.minute()));
  }

  Measure measure() {
    return new Measure(target.kind(), target.direction(), target.magnitude(), target.horizon())
        .requireOnLadder();
  }

  /** The canonical scan of some readings in this scope. */
  ObjectNode scan(List<Clause> readings) {
    return QueryReader.canonical(
        Query.document(
            readings.stream().map(Clause::json).toList(), symbols, window.from(), window.to()));
  }
}
