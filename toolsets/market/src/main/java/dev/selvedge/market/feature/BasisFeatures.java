package dev.selvedge.market.feature;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;

/** How far a perpetual trades from its index, mark and spot prices. */
final class BasisFeatures {
  private static final int MONTH = 30 * EpochMinutes.DAY;

  private BasisFeatures() {}

  static void declare(List<Feature> all) {
    FeatureGroup index = new FeatureGroup(all, DataKind.KLINES, DataKind.INDEX);
    index.add(
        "basis_pct",
        Unit.CHANGE,
        "Close over the index price, minus 1",
        f -> above(f, Column.INDEX_CLOSE));
    index.add(
        "basis_change_1h",
        Unit.SCORE,
        "basis_pct minus its value 1h earlier",
        f -> f.feature("basis_pct").minus(f.feature("basis_pct").lag(60)));
    index.rank("basis_pctrank", "basis_pct");
    index.add(
        "basis_pctrank_30d",
        Unit.RANK,
        "Rank of basis_pct among its own hourly readings of the past 30 days",
        f -> f.close().byMinute(f.reachingBack(MONTH).feature("basis_pct").rank(MONTH)::at));
    new FeatureGroup(all, DataKind.KLINES, DataKind.INDEX, DataKind.FUNDING)
        .add(
            "funding_basis_divergence",
            Unit.SCORE,
            "The last settled funding rate for 8 hours, minus the hour's mean basis_pct",
            f ->
                f.feature("funding_norm").map(x -> x / 1e4).minus(f.feature("basis_pct").mean(60)));
    new FeatureGroup(all, DataKind.KLINES, DataKind.MARK)
        .add(
            "mark_dist",
            Unit.CHANGE,
            "Close over the mark price, minus 1",
            f -> above(f, Column.MARK_CLOSE));
    new FeatureGroup(all, DataKind.KLINES, DataKind.SPOT)
        .add(
            "spot_perp_close_basis",
            Unit.CHANGE,
            "Close over the spot market's close, minus 1",
            f -> above(f, Column.SPOT_CLOSE));
    FeatureGroup premium = new FeatureGroup(all, DataKind.PREMIUM);
    premium.add(
        "premium_index",
        Unit.BALANCE,
        "The exchange's premium index, from which it computes the next funding rate",
        f -> f.column(Column.PREMIUM_CLOSE));
    premium.rank("premium_index_pctrank", "premium_index");
  }

  private static Series above(FeatureFrame frame, Column price) {
    return frame.close().over(frame.column(price)).map(x -> x - 1);
  }
}
