package dev.selvedge.market.study;

import dev.selvedge.api.Call;
import dev.selvedge.market.outcome.DailyCounts;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.outcome.Outcomes;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import java.util.Arrays;
import java.util.List;

/** The tallies by day from which a scan's measure is read. */
record MeasureCounts(DailyCounts matched, DailyCounts reference) {
  /** A scan has counted the usual horizons. Any other takes a pass of its own. */
  static MeasureCounts of(
      StudyContext studyContext,
      Query query,
      ComputedScan scan,
      OutcomeMeasure measure,
      Call call) {
    if (!measure.hasOwnHorizon()) {
      return new MeasureCounts(scan.matched(), scan.reference());
    }
    MeasureCounts counts = new MeasureCounts(new DailyCounts(), new DailyCounts());
    studyContext.each(
        query,
        call,
        frame -> {
          Outcomes outcomes = new Outcomes(frame, List.of(measure.horizon()));
          counts.matched.add(
              DailyCounts.of(
                  outcomes,
                  ConditionMask.of(frame, query).anchors(query.rule(), query.from(), query.to())));
          counts.reference.add(
              DailyCounts.of(outcomes, outcomes.candles(query.from(), query.to())));
          return frame.symbol();
        });
    return counts;
  }

  /** Of the return at the measure's horizon. */
  ScanResult.Distribution distribution(OutcomeMeasure measure) {
    int metric = measure.metric() / 3 * 3;
    return new ScanResult.Distribution(
        "fwd_ret_" + measure.horizon(),
        Arrays.stream(matched.buckets(metric)).boxed().toList(),
        Arrays.stream(reference.buckets(metric)).boxed().toList());
  }
}
