package dev.selvedge.market.trade;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.market.query.Canonical;
import dev.selvedge.market.query.Faults;
import dev.selvedge.market.query.Faults.Code;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.Truth;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.study.Lab;
import dev.selvedge.market.study.Meta;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.Scan;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Applies trade rules to every occurrence of a scan. */
public final class RunTrades {
  record Input(
      @Doc("A trade_query.v1 document: population, rules and source_measurement") JsonNode document,
      @Doc("Keeps every trade, not the first 10") boolean fullTrades,
      @Doc("The projection.etag of a result that you hold") @Nullable String ifNoneMatch,
      @Doc(Lab.REVISION) @Nullable String datasetRevision) {}

  record Document(
      String schemaVersion,
      JsonNode population,
      Rules rules,
      @Nullable JsonNode sourceMeasurement) {}

  record Totals(
      int signals,
      int completed,
      int overlapSkipped,
      @Doc("Signals whose entry or path lacks a candle") int missing,
      int wins,
      int losses,
      int flat,
      @Nullable Double winRate,
      @Nullable Double averageWin,
      @Nullable Double averageLoss,
      @Nullable Double expectancyGross,
      @Nullable Double expectancyAfterFeesSlippage,
      @Nullable Integer withFunding,
      @Nullable Double expectancyAfterFunding) {}

  record Journal(List<Fills.Trade> trades) {}

  record Output(
      String tradeEncoding,
      Document query,
      Query.Key reproducibilityKey,
      Query.Rule occurrenceRule,
      Totals summary,
      List<Fills.Trade> trades,
      List<String> notes,
      Scan.Projection projection,
      Meta meta) {}

  private static final String SCHEMA = "trade_query.v1";

  private RunTrades() {}

  public static Tool<?, ?> tool(Supplier<Lab> lab) {
    return RunScan.metered("run_trade_test", Input.class, Output.class)
        .description(
            "Simulates trade rules on a scan's occurrences, after a separate approval. The document"
                + " is {schema_version: \"trade_query.v1\", population: <research_query.v2>, rules,"
                + " source_measurement}. Propose these rules: version \"trade_rules.v1\", direction"
                + " long or short, stop_fraction 0.01, target_fraction null, trail_fraction 0.02,"
                + " max_hold_minutes 240, fee_bps_per_side 6, slippage_bps_per_side 10, overlap"
                + " skip_until_exit (or independent_events); include_funding is optional. Entry is"
                + " the next open, a gap fills at the worse open, a stop beats a target in one bar,"
                + " and the trail follows closes from the next bar. At most 31 days, 100 markets"
                + " and 5,000 signals.")
        .handler((input, call) -> run(lab.get(), input, call));
  }

  private static Output run(Lab lab, Input input, Call call) {
    JsonNode written = Canonical.unquoted(input.document(), "The document");
    Document given = Binder.STRICT.bind(written, Document.class, "document");
    for (String rule : List.of("stop_fraction", "trail_fraction")) {
      if (!written.path("rules").has(rule)) {
        throw Faults.refusal(
            Code.INVALID_VALUE,
            "rules." + rule,
            "It has no default. Give a fraction, or null for none.");
      }
    }
    if (!given.schemaVersion().equals(SCHEMA)) {
      throw Faults.refusal(Code.UNSUPPORTED_VERSION, "schema_version", "Use " + SCHEMA + ".");
    }
    Query query = lab.query(given.population(), input.datasetRevision());
    if (query.to() - query.from() > 31 * Minutes.DAY || query.symbols().size() > 100) {
      throw Faults.refusal(
          Code.LIMIT_EXCEEDED, "population", "A trade test takes at most 31 days and 100 markets.");
    }
    Document document =
        new Document(SCHEMA, query.canonical(), given.rules(), given.sourceMeasurement());
    Query.Key key = Query.Key.of(SCHEMA, query.revision(), document);
    boolean hit = lab.isPaid(Lab.name(key));
    List<Fills.Trade> trades =
        lab.metered(Lab.name(key), Journal.class, call, () -> play(lab, query, given.rules(), call))
            .trades();
    String etag = Lab.name(key, input.fullTrades()).substring(0, 32);
    boolean held = Scan.Projection.isHeld(etag, input.ifNoneMatch());
    List<Fills.Trade> shown =
        trades.stream().limit(held ? 0 : input.fullTrades() ? trades.size() : 10).toList();
    boolean funded = given.rules().includeFunding() != null;
    return new Output(
        "trade_result.v1",
        document,
        key,
        query.rule(),
        totals(trades, funded),
        shown,
        List.of(
            "Returns are per trade, not of a portfolio."
                + (funded ? "" : " Funding is left out; set rules.include_funding.")),
        new Scan.Projection(
            etag,
            held,
            shown.size() == trades.size()
                ? List.of()
                : List.of((trades.size() - shown.size()) + " trades (full_trades)")),
        lab.meta(call, hit, query, Lab.name(query.definition(), given.rules()), Map.of()));
  }

  private static Journal play(Lab lab, Query query, Rules rules, Call call) {
    AtomicInteger signals = new AtomicInteger();
    List<List<Fills.Trade>> markets =
        lab.each(
            query,
            call,
            frame -> {
              int[] anchors =
                  Truth.of(frame, query).anchors(query.rule(), query.from(), query.to());
              if (signals.addAndGet(anchors.length) > 5_000) {
                throw Faults.refusal(
                    Code.LIMIT_EXCEEDED,
                    "population",
                    "A trade test takes at most 5,000 signals. Narrow the condition or the scope.");
              }
              return Arrays.stream(anchors).mapToObj(new Fills(frame, rules)::play).toList();
            });
    return new Journal(
        markets.stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparing(Fills.Trade::signalTime))
            .toList());
  }

  private static Totals totals(List<Fills.Trade> trades, boolean funded) {
    List<Double> net =
        trades.stream().flatMap(it -> Stream.ofNullable(it.returnAfterFeesSlippage())).toList();
    List<Double> wins = net.stream().filter(it -> it > 0).toList();
    List<Double> losses = net.stream().filter(it -> it < 0).toList();
    List<Double> afterFunding =
        trades.stream()
            .filter(it -> it.fundingReturn() != null)
            .map(
                it ->
                    requireNonNull(it.fundingReturn())
                        + requireNonNull(it.returnAfterFeesSlippage()))
            .toList();
    int skipped = (int) trades.stream().filter(it -> it.status().startsWith("skipped")).count();
    return new Totals(
        trades.size(),
        net.size(),
        skipped,
        trades.size() - net.size() - skipped,
        wins.size(),
        losses.size(),
        net.size() - wins.size() - losses.size(),
        net.isEmpty() ? null : (double) wins.size() / net.size(),
        mean(wins),
        mean(losses),
        mean(trades.stream().flatMap(it -> Stream.ofNullable(it.grossReturn())).toList()),
        mean(net),
        funded ? afterFunding.size() : null,
        mean(afterFunding));
  }

  private static @Nullable Double mean(List<Double> values) {
    return values.isEmpty() ? null : values.stream().reduce(0.0, Double::sum) / values.size();
  }
}
