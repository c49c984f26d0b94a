package dev.selvedge.market.moment;

import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An outcome_first_query.v1: a kind of move, in some markets and a period. */
record MoveQuery(
    String schemaVersion,
    Window window,
    Target target,
    List<String> symbols,
    @Nullable MarketMoment pointed) {
  static final String SCHEMA = "outcome_first_query.v1";

  record Window(String from, String to) {}

  record Target(
      OutcomeMeasure.Reading kind,
      OutcomeMeasure.Direction direction,
      double magnitude,
      String horizon) {}

  MoveQuery {
    if (!schemaVersion.equals(SCHEMA)) {
      throw QueryErrors.refusal(Code.UNSUPPORTED_VERSION, "schema_version", "Use " + SCHEMA + ".");
    }
    // From here on it has one spelling, and so one hash.
    window =
        new Window(
            EpochMinutes.text(EpochMinutes.require(window.from(), "from")),
            EpochMinutes.text(EpochMinutes.require(window.to(), "to")));
    boolean touch =
        target.kind() == OutcomeMeasure.Reading.TOUCH
            || target.kind() == OutcomeMeasure.Reading.REACHED;
    target =
        new Target(
            touch ? OutcomeMeasure.Reading.REACHED : OutcomeMeasure.Reading.FINISHED,
            target.direction(),
            target.magnitude(),
            target.horizon());
    symbols = Query.symbolsOf(symbols).stream().sorted().distinct().toList();
    pointed =
        pointed == null
            ? null
            : new MarketMoment(pointed.symbol(), EpochMinutes.text(pointed.minute()));
  }

  OutcomeMeasure measure() {
    return new OutcomeMeasure(
            target.kind(), target.direction(), target.magnitude(), target.horizon())
        .requireUsualHorizon()
        .requireOnLadder();
  }

  /** The canonical scan of some readings in this scope. */
  ObjectNode scan(List<Clause> readings) {
    return QueryReader.canonical(
        Query.document(
            readings.stream().map(Clause::json).toList(), symbols, window.from(), window.to()));
  }
}
