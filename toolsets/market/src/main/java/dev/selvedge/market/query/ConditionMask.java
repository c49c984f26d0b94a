package dev.selvedge.market.query;

import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.Timeline;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.EpochMinutes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Where a condition can be told and where it holds, by the rows of a frame. A minute without a
 * candle is never eligible.
 */
public record ConditionMask(Timeline timeline, BitSet eligible, BitSet holds) {
  public static ConditionMask of(FeatureFrame frame, List<Clause> clauses) {
    BitSet candles = frame.close().present();
    ConditionMask truth =
        new ConditionMask(frame.timeline(), (BitSet) candles.clone(), (BitSet) candles.clone());
    clauses.forEach(clause -> clause.narrow(frame, truth.eligible, truth.holds));
    return truth;
  }

  /** A sequence holds at its last step, which is where the other clauses are read too. */
  public static ConditionMask of(FeatureFrame frame, Query query) {
    ConditionMask truth = of(frame, query.clauses());
    if (query.steps().isEmpty()) {
      return truth;
    }
    List<ConditionMask> steps = query.steps().stream().map(step -> of(frame, step)).toList();
    // For each step, the latest start of a chain that has reached it.
    int[] starts = new int[steps.size()];
    Arrays.fill(starts, -EpochMinutes.WEEK);
    BitSet completed = new BitSet();
    BarSize bars = frame.timeline().bars();
    int[] earliest =
        bars.closes() && bars.divides(query.within())
            ? frame.timeline().shifted(-query.within())
            : new int[0];
    for (int i = 0; i < frame.timeline().length(); i++) {
      int minute = frame.timeline().minute(i);
      for (int s = steps.size() - 1; s >= 0; s--) {
        if (steps.get(s).holds.get(i)) {
          starts[s] = s == 0 ? minute : starts[s - 1];
          if (s == steps.size() - 1
              && starts[s]
                  >= (i < earliest.length && earliest[i] >= 0
                      ? frame.timeline().minute(earliest[i])
                      : minute - query.within())) {
            completed.set(i);
          }
        }
      }
    }
    steps.forEach(step -> truth.eligible.and(step.eligible));
    truth.holds.and(completed);
    truth.holds.and(truth.eligible);
    return truth;
  }

  /** The members of one of the two sets that lie in a period. */
  public BitSet during(BitSet minutes, int from, int to) {
    BitSet part = new BitSet();
    int start = timeline.rowFrom(from);
    int end = Math.min(minutes.length(), timeline.rowFrom(to + 1));
    if (start < end) {
      part.set(start, end);
    }
    part.and(minutes);
    return part;
  }

  /** The occurrences in a period, as minutes since 1970. */
  public int[] anchors(Query.Rule rule, int from, int to) {
    BitSet candidates = during(holds, from, to);
    BitSet kept = new BitSet();
    int i = candidates.nextSetBit(0);
    while (i >= 0) {
      boolean counts =
          rule.trigger() == Query.Trigger.TRUE_MINUTE
              || (i > 0
                  && eligible.get(i - 1)
                  && !holds.get(i - 1)
                  && timeline.isUnbroken(i - 1, i));
      if (counts) {
        kept.set(i);
      }
      i =
          candidates.nextSetBit(
              counts ? timeline.rowFrom(timeline.minute(i) + rule.spacingMinutes()) : i + 1);
    }
    return kept.stream().map(timeline::minute).toArray();
  }
}
