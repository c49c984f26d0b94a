package dev.selvedge.market.study;

import dev.selvedge.api.Call;
import dev.selvedge.market.outcome.DailyCounts;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.outcome.SelectedOutcome;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import java.util.Arrays;
import java.util.List;

/**
 * The tallies by day from which a scan's measure is read.
 *
 * @param returns the position among their metrics of the return at the measure's horizon
 */
record MeasureCounts(DailyCounts matched, DailyCounts reference, int returns) {
  /** A scan has counted the usual horizons and sizes. Any other takes a pass of its own. */
  static MeasureCounts of(
      StudyContext studyContext,
      Query query,
      ComputedScan scan,
      OutcomeMeasure measure,
      Call call) {
    if (!measure.hasOwnHorizon() && measure.onLadder()) {
      return new MeasureCounts(scan.matched(), scan.reference(), measure.metric() / 3 * 3);
    }
    MeasureCounts counts = new MeasureCounts(new DailyCounts(), new DailyCounts(), 0);
    double size = measure.onLadder() ? 0 : measure.magnitude();
    studyContext.each(
        query,
        call,
        frame -> {
          Outcomes outcomes = new Outcomes(frame, List.of(measure.horizon()));
          counts.matched.add(
              DailyCounts.of(
                  outcomes,
                  ConditionMask.of(frame, query).anchors(query.rule(), query.from(), query.to()),
                  size));
          counts.reference.add(
              DailyCounts.of(outcomes, outcomes.candles(query.from(), query.to()), size));
          return frame.symbol();
        });
    return counts;
  }

  SelectedOutcome select(OutcomeMeasure measure, Query query) {
    return SelectedOutcome.of(
        measure, matched, reference, query.bars(), Scanner.seed(query), !measure.onLadder());
  }

  ScanResult.Distribution distribution(OutcomeMeasure measure) {
    return new ScanResult.Distribution(
        "fwd_ret_" + measure.horizon(),
        Arrays.stream(matched.buckets(returns)).boxed().toList(),
        Arrays.stream(reference.buckets(returns)).boxed().toList());
  }
}
