package dev.selvedge.market.outcome;

import dev.selvedge.api.Doc;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import java.math.BigDecimal;

/** The outcome that a study is about. */
public record OutcomeMeasure(
    @Doc(
            "close or finished reads the price at the horizon; touch or reached, the extreme on the"
                + " way")
        Reading kind,
    @Doc("up or down") Direction direction,
    @Doc("A rung of the ladder, as a fraction: 0.01 is 1%") double magnitude,
    @Doc("30m, 1h, 4h, 24h, 72h or 7d") String horizon) {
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
    if (!OutcomeMetrics.HORIZONS.contains(horizon) || !(magnitude > 0)) {
      throw QueryErrors.refusal(
          Code.INVALID_VALUE,
          "measure",
          "The horizon is one of " + OutcomeMetrics.HORIZONS + ", and the magnitude is above 0.");
    }
    kind =
        kind == Reading.FINISHED ? Reading.CLOSE : kind == Reading.REACHED ? Reading.TOUCH : kind;
  }

  public static OutcomeMeasure usual() {
    return new OutcomeMeasure(Reading.CLOSE, Direction.UP, 0.01, "1h");
  }

  public int metric() {
    return OutcomeMetrics.HORIZONS.indexOf(horizon) * 3
        + (kind == Reading.CLOSE ? 0 : direction == Direction.UP ? 1 : 2);
  }

  public double threshold() {
    return direction == Direction.UP ? magnitude : -magnitude;
  }

  public String operator() {
    return direction == Direction.UP ? "gte" : "lte";
  }

  public boolean onLadder() {
    return ThresholdBuckets.RUNGS.contains(threshold());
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
    return direction == Direction.UP ? outcome >= magnitude : outcome <= -magnitude;
  }

  public OutcomeMeasure opposite() {
    return new OutcomeMeasure(
        kind, direction == Direction.UP ? Direction.DOWN : Direction.UP, magnitude, horizon);
  }

  public String describe() {
    return (kind == Reading.CLOSE ? "finished " : "reached ")
        + BigDecimal.valueOf(magnitude).movePointRight(2).stripTrailingZeros().toPlainString()
        + "% "
        + (direction == Direction.UP ? "up" : "down")
        + (kind == Reading.CLOSE ? " after " : " within ")
        + horizon;
  }
}
