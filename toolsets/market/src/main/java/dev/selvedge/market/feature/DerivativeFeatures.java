package dev.selvedge.market.feature;

import static java.lang.Double.NaN;

import dev.selvedge.market.feature.Feature.Unit;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;

/** Funding, open interest, positioning and liquidations. */
final class DerivativeFeatures {
  /** A five-minute reading outlives one missing successor, and no more. */
  private static final int METRIC_LIFE = 10;

  private DerivativeFeatures() {}

  static void declare(List<Feature> all) {
    FeatureGroup funding = new FeatureGroup(all, DataKind.FUNDING);
    funding.add(
        "funding_rate",
        Unit.BALANCE,
        "The last settled funding rate, as a fraction for its interval; absent once the next is"
            + " overdue",
        f -> settled(f, Column.FUNDING_RATE));
    funding.add(
        "funding_norm",
        Unit.SCORE,
        "funding_rate for 8 hours, in units of the usual 0.0001",
        f -> f.feature("funding_rate").over(settled(f, Column.FUNDING_HOURS)).map(x -> x * 80_000));
    funding.add(
        "funding_abs_pctrank",
        Unit.RANK,
        "Rank of the size of funding_rate among its hourly readings of the past 7 days",
        f -> f.feature("funding_rate").map(Math::abs).rank());
    funding.add(
        "funding_change_24h",
        Unit.SCORE,
        "funding_rate minus its value 24h earlier",
        f -> f.feature("funding_rate").minus(f.feature("funding_rate").lag(EpochMinutes.DAY)));
    funding.add(
        "mins_to_funding",
        Unit.MINUTES,
        "Minutes until the last settlement's interval ends",
        DerivativeFeatures::untilFunding);

    FeatureGroup metrics = new FeatureGroup(all, DataKind.METRICS);
    for (String span : List.of("15m", "1h", "4h", "24h")) {
      metrics.add(
          "oi_contract_change_" + span,
          Unit.CHANGE,
          "Change of open interest in contracts over " + span,
          f ->
              f.column(Column.OPEN_INTEREST)
                  .held(METRIC_LIFE)
                  .change(FeatureRegistry.minutes(span)));
    }
    metrics.add(
        "oi_usd",
        Unit.USD,
        "Open interest in dollars",
        f -> f.column(Column.OPEN_INTEREST_USD).held(METRIC_LIFE));
    metrics.rank("oi_velocity_pctrank", "oi_contract_change_1h");
    metrics.add(
        "global_long_ratio",
        Unit.SHARE,
        "Share of all accounts that are long",
        f -> longShare(f, Column.GLOBAL_RATIO));
    metrics.add(
        "top_trader_long_ratio",
        Unit.SHARE,
        "Long share of the top traders' positions",
        f -> longShare(f, Column.TOP_POSITION_RATIO));
    metrics.add(
        "top_account_long_ratio",
        Unit.SHARE,
        "Share of the top traders' accounts that are long",
        f -> longShare(f, Column.TOP_ACCOUNT_RATIO));
    metrics.add(
        "top_global_long_skew",
        Unit.BALANCE,
        "top_trader_long_ratio minus global_long_ratio",
        f -> f.feature("top_trader_long_ratio").minus(f.feature("global_long_ratio")));

    FeatureGroup forced = new FeatureGroup(all, DataKind.LIQUIDATIONS);
    forced.add(
        "liq_long_notional_usd_1h",
        Unit.USD,
        "Long positions liquidated in the hour",
        f -> f.column(Column.LONG_LIQUIDATED_USD).sum(60));
    forced.add(
        "liq_short_notional_usd_1h",
        Unit.USD,
        "Short positions liquidated in the hour",
        f -> f.column(Column.SHORT_LIQUIDATED_USD).sum(60));
    forced.add(
        "liq_notional_usd_1h",
        Unit.USD,
        "All positions liquidated in the hour",
        f -> f.feature("liq_long_notional_usd_1h").plus(f.feature("liq_short_notional_usd_1h")));
    forced.add(
        "liq_side_skew_1h",
        Unit.BALANCE,
        "Long minus short liquidations over both, in the hour",
        f ->
            f.feature("liq_long_notional_usd_1h")
                .minus(f.feature("liq_short_notional_usd_1h"))
                .over(f.feature("liq_notional_usd_1h")));
    forced.add(
        "liq_intensity_norm",
        Unit.MULTIPLE,
        "The hour's liquidations over their mean in the past 24h",
        f ->
            f.feature("liq_notional_usd_1h")
                .over(f.feature("liq_notional_usd_1h").mean(EpochMinutes.DAY)));
    forced.rank("liq_intensity_pctrank", "liq_notional_usd_1h");
    forced.add(
        "cascade_clustering_index",
        Unit.SHARE,
        "Sum of the squared shares that each minute has of the hour's liquidations",
        f ->
            f.column(Column.LONG_LIQUIDATED_USD)
                .plus(f.column(Column.SHORT_LIQUIDATED_USD))
                .map(x -> x * x)
                .sum(60)
                .over(f.feature("liq_notional_usd_1h").map(x -> x * x))
                .map(x -> Math.min(1, x)));
  }

  private static Series untilFunding(FeatureFrame frame) {
    Series due =
        frame
            .column(Column.SETTLED_MINUTE)
            .with(frame.column(Column.FUNDING_HOURS), (at, hours) -> at + 60 * hours)
            .held(EpochMinutes.DAY + 1);
    return due.byMinute(t -> due.at(t) >= t ? due.at(t) - t : NaN);
  }

  private static Series settled(FeatureFrame frame, Column column) {
    return frame
        .column(column)
        .held(EpochMinutes.DAY + 1)
        .with(frame.feature("mins_to_funding"), (value, _) -> value);
  }

  private static Series longShare(FeatureFrame frame, Column ratio) {
    return frame.column(ratio).held(METRIC_LIFE).map(r -> r / (1 + r));
  }
}
