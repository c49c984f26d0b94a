package dev.selvedge.market.guide;

import dev.selvedge.market.guide.Phrase.Move;
import dev.selvedge.market.guide.Phrase.Span;
import dev.selvedge.market.guide.Phrase.Tense;
import dev.selvedge.market.guide.Reading.Item;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.OutcomeMetrics;
import dev.selvedge.market.store.BarSize;
import org.jspecify.annotations.Nullable;

/** Gathers a question's outcome, whose move and horizon may stand apart. */
final class AskedOutcome {
  private record Given<T>(Item item, T value) {}

  private final Reading reading;
  private final BarSize bars;
  private @Nullable Given<Move> move;
  private @Nullable Given<Span> span;

  AskedOutcome(Reading reading, BarSize bars) {
    this.reading = reading;
    this.bars = bars;
  }

  boolean hasMove() {
    return move != null;
  }

  void add(Item item, Move given) {
    if (move != null) {
      reading.reject(item, "A study has one outcome.");
      return;
    }
    move = new Given<>(item, given);
    if (given.span() != null) {
      add(item, given.span());
    }
  }

  void add(Item item, Span given) {
    if (span != null || given.tense() == Tense.PAST) {
      reading.reject(item, "An outcome has one horizon, as in 'within 4 hours' or '3 days later'.");
    } else if (!OutcomeMetrics.canShow(bars, given.minutes())) {
      reading.reject(
          item,
          "A horizon is a whole number of "
              + bars.label()
              + " bars, up to "
              + (bars.isEveryMinute() ? "a week." : "a year."));
    } else {
      span = new Given<>(item, given);
    }
  }

  /** Call it once, after the last phrase. */
  OutcomeMeasure measure() {
    OutcomeMeasure usual = OutcomeMeasure.usual(bars);
    String horizon =
        span == null ? usual.horizon() : OutcomeMetrics.horizon(span.value().minutes());
    boolean within = span != null && span.value().within();
    if (move == null) {
      OutcomeMeasure assumed =
          new OutcomeMeasure(kind(within), usual.direction(), usual.magnitude(), horizon);
      reading.assume("the outcome, " + assumed.describe());
      return assumed;
    }
    Move given = move.value();
    boolean onTheWay = within || given.onTheWay();
    double size = given.size() != null ? given.size() : span == null ? usual.magnitude() : 0;
    if (onTheWay && size == 0) {
      reading.reject(
          move.item(),
          "Nearly every price moves a little on the way. Say how far, as in 'rise 1% within 4"
              + " hours'.");
    } else if (!given.up() && size > 1) {
      reading.reject(move.item(), "A price cannot fall by more than 100%.");
    }
    OutcomeMeasure measure =
        new OutcomeMeasure(
            kind(onTheWay),
            given.up() ? OutcomeMeasure.Direction.UP : OutcomeMeasure.Direction.DOWN,
            size,
            horizon);
    if (span == null || given.size() == null || !(move.item().phrase() instanceof Move)) {
      reading.assume(move.item(), measure.describe());
    }
    return measure;
  }

  private static OutcomeMeasure.Reading kind(boolean onTheWay) {
    return onTheWay ? OutcomeMeasure.Reading.TOUCH : OutcomeMeasure.Reading.CLOSE;
  }
}
