package dev.selvedge.market.trade;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.RunMetadata;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.StudyContext;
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
  /** A test, and how much of its result to give. */
  public record Input(
      @Doc("A trade_query.v1 document: population, rules and source_measurement") JsonNode document,
      @Doc("Keeps every trade, not the first 10") boolean fullTrades,
      @Doc("The projection.etag of a result that you hold") @Nullable String ifNoneMatch,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  /** A scan, and the rules to trade its occurrences by. */
  public record Document(
      String schemaVersion,
      JsonNode population,
      TradeRules rules,
      @Nullable JsonNode sourceMeasurement) {}

  /** Over all signals; returns are fractions for each trade. */
  public record Totals(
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

  record Journal(List<TradeSimulator.Trade> trades) {}

  /** A test's result. */
  public record Output(
      String tradeEncoding,
      Document query,
      Query.Key reproducibilityKey,
      Query.Rule occurrenceRule,
      Totals summary,
      List<TradeSimulator.Trade> trades,
      List<String> notes,
      ScanResult.Projection projection,
      RunMetadata meta) {}

  public static final String SCHEMA = "trade_query.v1";

  private RunTrades() {}

  public static Tool<?, ?> tool(Supplier<StudyContext> studyContext) {
    return RunScan.metered("run_trade_test", Input.class, Output.class)
        .description(
            "Simulates trade rules on a scan's occurrences, after a separate approval. The document"
                + " is {schema_version: \"trade_query.v1\", population: <research_query.v2>, rules,"
                + " source_measurement}. Propose these rules: version \"trade_rules.v1\", direction"
                + " long or short, stop_fraction 0.01, target_fraction null, trail_fraction 0.02,"
                + " max_hold_minutes 240, fee_bps_per_side 6, slippage_bps_per_side 10, overlap"
                + " skip_until_exit (or independent_events); include_funding is optional. Entry is"
                + " the next open, a gap fills at the worse open, a stop beats a target in one bar,"
                + " and the trail follows closes from the next bar. At most 100 markets"
                + " and 5,000 signals.")
        .view(TradeView::of)
        .handler((input, call) -> run(studyContext.get(), input, call));
  }

  static Output run(StudyContext studyContext, Input input, Call call) {
    JsonNode written = CanonicalJson.unquoted(input.document(), "The document");
    Document given = Binder.STRICT.bind(written, Document.class, "document");
    for (String rule : List.of("stop_fraction", "trail_fraction")) {
      if (!written.path("rules").has(rule)) {
        throw QueryErrors.refusal(
            Code.INVALID_VALUE,
            "rules." + rule,
            "It has no default. Give a fraction, or null for none.");
      }
    }
    if (!given.schemaVersion().equals(SCHEMA)) {
      throw QueryErrors.refusal(Code.UNSUPPORTED_VERSION, "schema_version", "Use " + SCHEMA + ".");
    }
    Query query = studyContext.query(given.population(), input.datasetRevision());
    if (query.symbols().size() > 100) {
      throw QueryErrors.refusal(
          Code.LIMIT_EXCEEDED, "population", "A trade test takes at most 100 markets.");
    }
    int hold = given.rules().maxHoldMinutes();
    if (query.symbols().stream()
        .map(query.revision()::bars)
        .anyMatch(
            bars -> !bars.divides(hold) || (bars.isEveryMinute() && hold > EpochMinutes.WEEK))) {
      throw QueryErrors.refusal(
          Code.BAR_SIZE_UNSUPPORTED,
          "max_hold_minutes",
          "The longest hold must be a whole number of "
              + query.bars().label()
              + " bars, and on minute bars at most a week.");
    }
    Document document =
        new Document(SCHEMA, query.canonical(), given.rules(), given.sourceMeasurement());
    Query.Key key = Query.Key.of(SCHEMA, query.revision(), document);
    boolean hit = studyContext.isPaid(StudyContext.name(key));
    List<TradeSimulator.Trade> trades =
        studyContext
            .metered(
                StudyContext.name(key),
                Journal.class,
                call,
                () -> play(studyContext, query, given.rules(), call))
            .trades();
    String etag = StudyContext.name(key, input.fullTrades()).substring(0, 32);
    boolean held = ScanResult.Projection.isHeld(etag, input.ifNoneMatch());
    List<TradeSimulator.Trade> shown =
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
        new ScanResult.Projection(
            etag,
            held,
            shown.size() == trades.size()
                ? List.of()
                : List.of((trades.size() - shown.size()) + " trades (full_trades)")),
        studyContext.meta(
            call,
            hit,
            query,
            StudyContext.name(query.definition(), given.rules()),
            link(studyContext, document, key)));
  }

  private static Map<String, String> link(
      StudyContext studyContext, Document document, Query.Key key) {
    String id = StudyContext.name(key).substring(0, 16);
    return studyContext.note(
            "INSERT INTO market_link (id, input) VALUES (?, ?) ON CONFLICT DO NOTHING",
            SCHEMA + id,
            Json.compact(new Input(Json.tree(document), true, null, key.datasetRevision())))
        ? Map.of("trades", PageLinks.TRADES + "/" + id)
        : Map.of();
  }

  /** The test that a link names. */
  public static Input linked(StudyContext studyContext, String id) {
    return studyContext
        .database()
        .first(
            "SELECT input FROM market_link WHERE id = ?",
            row -> Json.read(row.text("input"), Input.class),
            SCHEMA + id)
        .orElseThrow(() -> ToolError.notFound("No trade test has this link. Run it again."));
  }

  private static Journal play(StudyContext studyContext, Query query, TradeRules rules, Call call) {
    AtomicInteger signals = new AtomicInteger();
    List<List<TradeSimulator.Trade>> markets =
        studyContext.each(
            query,
            call,
            frame -> {
              int[] anchors =
                  ConditionMask.of(frame, query).anchors(query.rule(), query.from(), query.to());
              if (signals.addAndGet(anchors.length) > 5_000) {
                throw QueryErrors.refusal(
                    Code.LIMIT_EXCEEDED,
                    "population",
                    "A trade test takes at most 5,000 signals. Narrow the condition or the scope.");
              }
              return Arrays.stream(anchors)
                  .mapToObj(new TradeSimulator(frame, rules)::play)
                  .toList();
            });
    return new Journal(
        markets.stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparing(TradeSimulator.Trade::signalTime))
            .toList());
  }

  private static Totals totals(List<TradeSimulator.Trade> trades, boolean funded) {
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
