package dev.selvedge.market.trade;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.ScanView;
import dev.selvedge.market.study.StudyTextFormatter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A trade test in words, for a terminal and for a page. */
public final class TradeView {
  /** One headline number. */
  public record Figure(String label, String value, String meaning) {}

  public static final List<String> HEADERS =
      List.of("Market", "Signal (UTC)", "Exit (UTC)", "Why", "Entry price", "Exit price", "Net");

  private static final int SHOWN = 10;
  private static final int CURVE_WIDTH = 60;
  private static final String LEVELS = "▁▂▃▄▅▆▇█";

  private TradeView() {}

  static View of(RunTrades.Output test) {
    View view =
        new View()
            .line(
                Tone.FAINT.of(
                    "When "
                        + PlainWords.condition(test.query().population())
                        + "; "
                        + PlainWords.scope(test.query().population())))
            .line(rules(test.query().rules()))
            .blank()
            .table(
                List.of("Result", "Value", "Meaning"),
                figures(test),
                it ->
                    List.of(
                        Tone.PLAIN.of(it.label()),
                        Tone.STRONG.of(it.value()),
                        Tone.FAINT.of(it.meaning())));
    List<EquityCurve.Point> curve = EquityCurve.of(test.trades()).points();
    if (isWhole(test) && !curve.isEmpty()) {
      view.blank().line("Equity  " + sparkline(curve));
    }
    if (!test.trades().isEmpty()) {
      view.blank()
          .table(
              HEADERS,
              test.trades().stream().limit(SHOWN).toList(),
              it -> row(it).stream().map(Tone.PLAIN::of).toList());
    }
    return view.line(Tone.FAINT.of(notes(test)));
  }

  private static boolean isWhole(RunTrades.Output test) {
    return test.trades().size() == test.summary().signals();
  }

  public static String notes(RunTrades.Output test) {
    return "Every trade stakes the same amount, and several may be open at once."
        + (test.query().rules().includeFunding() == null ? " Funding is left out." : "")
        + " Variants tried on this data: "
        + test.meta().variantsTried()
        + ".";
  }

  public static String rules(TradeRules rules) {
    return (rules.direction() == TradeRules.Side.LONG ? "Long" : "Short")
        + " at the next open, with "
        + level("stop", rules.stopFraction())
        + ", "
        + level("target", rules.targetFraction())
        + " and "
        + level("trailing stop", rules.trailFraction())
        + ", for at most "
        + BarSize.label(rules.maxHoldMinutes())
        + ". Each side pays "
        + CanonicalJson.number(rules.feeBpsPerSide())
        + " bps in fees and "
        + CanonicalJson.number(rules.slippageBpsPerSide())
        + " in slippage.";
  }

  private static String level(String name, @Nullable Double fraction) {
    return fraction == null || fraction == 0
        ? "no " + name
        : "a " + name + " of " + PlainWords.percent(fraction);
  }

  public static List<Figure> figures(RunTrades.Output test) {
    RunTrades.Totals totals = test.summary();
    List<Figure> figures =
        new ArrayList<>(
            List.of(
                new Figure(
                    "Trades",
                    Units.number(totals.completed()),
                    "of "
                        + Units.count(totals.signals(), "signal")
                        + "; "
                        + totals.overlapSkipped()
                        + " came during a trade, "
                        + totals.missing()
                        + " lack candles"),
                new Figure(
                    "Win rate",
                    ScanView.percent(totals.winRate()),
                    "mean win "
                        + signed(totals.averageWin())
                        + ", mean loss "
                        + signed(totals.averageLoss())),
                new Figure(
                    "Per trade",
                    signed(totals.expectancyAfterFeesSlippage()),
                    "after fees and slippage; " + signed(totals.expectancyGross()) + " before")));
    if (totals.withFunding() != null) {
      figures.add(
          new Figure(
              "With funding",
              signed(totals.expectancyAfterFunding()),
              "for the " + Units.count(totals.withFunding(), "trade") + " whose rates are known"));
    }
    if (isWhole(test)) {
      EquityCurve curve = EquityCurve.of(test.trades());
      figures.add(new Figure("Total", signed(curve.total()), "of one stake"));
      figures.add(
          new Figure("Largest drawdown", signed(curve.drawdown()), "of one stake, between exits"));
    }
    return figures;
  }

  public static List<String> row(TradeSimulator.Trade trade) {
    String signal = StudyTextFormatter.time(trade.signalTime());
    return trade.exitTime() == null
        ? List.of(
            trade.symbol(),
            signal,
            "",
            trade.status().startsWith("skipped") ? "skipped" : "no candles",
            "",
            "",
            "")
        : List.of(
            trade.symbol(),
            signal,
            StudyTextFormatter.time(trade.exitTime()),
            requireNonNull(trade.exitReason()),
            price(trade.entryPrice()),
            price(trade.exitPrice()),
            signed(EquityCurve.net(trade)));
  }

  private static String price(@Nullable Double price) {
    return BigDecimal.valueOf(requireNonNull(price))
        .round(new MathContext(7))
        .stripTrailingZeros()
        .toPlainString();
  }

  public static String signed(@Nullable Double fraction) {
    return fraction == null ? "absent" : String.format(Locale.ROOT, "%+.2f%%", 100 * fraction);
  }

  private static String sparkline(List<EquityCurve.Point> curve) {
    DoubleSummaryStatistics range =
        curve.stream().mapToDouble(EquityCurve.Point::equity).summaryStatistics();
    int width = Math.min(CURVE_WIDTH, curve.size());
    return IntStream.range(0, width)
        .mapToDouble(i -> curve.get(i * (curve.size() - 1) / (width - 1)).equity())
        .mapToObj(
            it ->
                String.valueOf(
                    LEVELS.charAt(
                        (int)
                            Math.round(
                                7 * (it - range.getMin()) / (range.getMax() - range.getMin())))))
        .collect(joining());
  }
}
