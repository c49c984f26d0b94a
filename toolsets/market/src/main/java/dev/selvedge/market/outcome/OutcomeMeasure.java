package dev.selvedge.market.outcome;

import dev.selvedge.api.Doc;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import java.math.BigDecimal;

/** The outcome that a study is about. */
public record OutcomeMeasure(
    @Doc(
            "close or finished reads the price at the horizon; touch or reached, the extreme on the"
                + " way")
        Reading kind,
    @Doc("up or down") Direction direction,
    @Doc(
            "A fraction: 0.01 is 1%, and 0 any move that way. Only a scan takes one that is no rung"
                + " of the ladder")
        double magnitude,
    @Doc("30m, 1h, 4h, 24h, 72h or 7d; a scan takes any other too, such as 2h or 20d")
        String horizon) {
  /** Two ways to read a move, under two names each. */
  public enum Reading {
    CLOSE,
    TOUCH,
    FINISHED,
    REACHED
  }

  /** Which way the price goes. */
  public enum Direction {
    UP,
    DOWN
  }

  public OutcomeMeasure {
    if (!horizon.matches("[1-9]\\d{0,4}[mhd]")
        || FeatureRegistry.minutes(horizon) > OutcomeMetrics.LONGEST
        || !(magnitude >= 0)) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE,
          "measure",
          "The horizon is a span such as 1h or 5d, up to 366d, and the magnitude is not negative.");
    }
    horizon = OutcomeMetrics.horizon(FeatureRegistry.minutes(horizon));
    kind =
        kind == Reading.FINISHED ? Reading.CLOSE : kind == Reading.REACHED ? Reading.TOUCH : kind;
  }

  public static OutcomeMeasure usual() {
    return new OutcomeMeasure(Reading.CLOSE, Direction.UP, 0.01, "1h");
  }

  /** 1% up, after the first of an hour and a day that such bars can show. */
  public static OutcomeMeasure usual(BarSize bars) {
    return new OutcomeMeasure(
        Reading.CLOSE,
        Direction.UP,
        0.01,
        bars.divides(60) ? "1h" : bars.divides(240) ? "4h" : "24h");
  }

  public OutcomeMeasure requireWholeBars(BarSize bars) {
    if (!OutcomeMetrics.canShow(bars, minutes())) {
      throw QueryErrors.refusal(
          Code.BAR_SIZE_UNSUPPORTED,
          "horizon",
          bars.label()
              + " bars cannot show what happens in "
              + horizon
              + ". Choose a whole number of bars"
              + (bars.isEveryMinute() ? " up to 7d" : "")
              + ", such as "
              + String.join(", ", OutcomeMetrics.horizons(bars))
              + ".");
    }
    return this;
  }

  public int minutes() {
    return FeatureRegistry.minutes(horizon);
  }

  /** The horizon by the clock: trading days reach over weekends. */
  public int clockMinutes(BarSize bars) {
    int days = bars.closes() ? minutes() / EpochMinutes.DAY : 0;
    return minutes() + 2 * Math.ceilDiv(days, 5) * EpochMinutes.DAY;
  }

  /** Whether its horizon is none of those that every study counts. */
  public boolean hasOwnHorizon() {
    return !OutcomeMetrics.HORIZONS.contains(horizon);
  }

  public OutcomeMeasure requireUsualHorizon() {
    if (hasOwnHorizon()) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE,
          "horizon",
          "Only a scan takes any horizon. Here it is one of "
              + String.join(", ", OutcomeMetrics.HORIZONS)
              + ".");
    }
    return this;
  }

  /** Its position among the metrics. A horizon of its own is counted apart, as the first. */
  public int metric() {
    return Math.max(0, OutcomeMetrics.HORIZONS.indexOf(horizon)) * 3
        + (kind == Reading.CLOSE ? 0 : direction == Direction.UP ? 1 : 2);
  }

  public String metricName() {
    return OutcomeMetrics.names(horizon).get(metric() % 3);
  }

  public double threshold() {
    return direction == Direction.UP ? magnitude : 0 - magnitude;
  }

  public String operator() {
    return (direction == Direction.UP ? "gt" : "lt") + (magnitude == 0 ? "" : "e");
  }

  public boolean onLadder() {
    return magnitude == 0 || ThresholdBuckets.RUNGS.contains(threshold());
  }

  public OutcomeMeasure requireOnLadder() {
    if (!onLadder()) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE,
          "magnitude",
          "Sizes are never rounded. Use one of "
              + ThresholdBuckets.SIZES
              + ", and at most 1 for a fall.");
    }
    return this;
  }

  public boolean isMetBy(double outcome) {
    return outcome != 0
        && (direction == Direction.UP ? outcome >= magnitude : outcome <= -magnitude);
  }

  public OutcomeMeasure after(String other) {
    return new OutcomeMeasure(kind, direction, magnitude, other);
  }

  public OutcomeMeasure opposite() {
    return new OutcomeMeasure(
        kind, direction == Direction.UP ? Direction.DOWN : Direction.UP, magnitude, horizon);
  }

  public String describe() {
    return (kind == Reading.CLOSE ? "finished " : "reached ")
        + (magnitude == 0
            ? (direction == Direction.UP ? "higher" : "lower")
            : BigDecimal.valueOf(magnitude).movePointRight(2).stripTrailingZeros().toPlainString()
                + "% "
                + (direction == Direction.UP ? "up" : "down"))
        + (kind == Reading.CLOSE ? " after " : " within ")
        + horizon;
  }
}
