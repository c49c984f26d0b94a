package dev.selvedge.market.trade;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Environment;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.report.StudyFile;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.StudyContext;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Tests trades on the study in a file, with the rules as options. */
public final class TradeCommand {
  /** The rules as people give them: levels in percent, and the hold as a span. */
  public record Options(
      @Doc("A study as for `market run`, or a trade_query.v1 document")
          @Positional("FILE")
          @LocalOnly
          @Nullable String file,
      @Doc("Long by default") TradeRules.@Nullable Side side,
      @Doc("The stop, in percent; none by default") @Nullable Double stop,
      @Doc("The target, in percent; none by default") @Nullable Double target,
      @Doc("The trailing stop, in percent; none by default") @Nullable Double trail,
      @Doc("The longest hold, such as 90m, 4h or 5d; by default the study's horizon")
          @Nullable String hold,
      @Doc("The fee of each side, in basis points; 6 by default") @Range(min = 0, max = 1_000)
          @Nullable Double fee,
      @Doc("The slippage of each side, in basis points; 10 by default") @Range(min = 0, max = 1_000)
          @Nullable Double slippage,
      @Doc("Trades a signal although its market has a trade open") boolean overlap,
      @Doc("Charges funding") boolean funding,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {

    public RunTrades.Input on(JsonNode study, String usualHold) {
      String span =
          requireNonNullElse(hold, usualHold).strip().toLowerCase(Locale.ROOT).replace(" ", "");
      if (!span.matches("[1-9]\\d{0,4}[mhd]")
          || FeatureRegistry.minutes(span) > 365 * EpochMinutes.DAY) {
        throw ToolError.invalid("Write the longest hold as 90m, 4h or 5d, up to 365d.");
      }
      TradeRules rules =
          new TradeRules(
              "trade_rules.v1",
              requireNonNullElse(side, TradeRules.Side.LONG),
              fraction(stop),
              fraction(target),
              fraction(trail),
              FeatureRegistry.minutes(span),
              requireNonNullElse(fee, 6.0),
              requireNonNullElse(slippage, 10.0),
              overlap ? TradeRules.Overlap.INDEPENDENT_EVENTS : TradeRules.Overlap.SKIP_UNTIL_EXIT,
              funding);
      if (Stream.of(rules.feeBpsPerSide(), rules.slippageBpsPerSide())
          .anyMatch(it -> !(it >= 0 && it <= 1_000))) {
        throw ToolError.invalid("Fees and slippage lie between 0 and 1,000 basis points.");
      }
      return new RunTrades.Input(
          Json.tree(new RunTrades.Document(RunTrades.SCHEMA, study, rules, null)),
          true,
          null,
          datasetRevision);
    }

    private static double fraction(@Nullable Double percent) {
      if (percent != null && !(percent >= 0 && percent < 100)) {
        throw ToolError.invalid(
            "A stop or a target is a percentage from 0 to below 100: write 2 for 2%.");
      }
      return percent == null ? 0 : BigDecimal.valueOf(percent).movePointLeft(2).doubleValue();
    }
  }

  private TradeCommand() {}

  public static Tool<?, ?> tool(Environment environment, Supplier<StudyContext> studyContext) {
    return RunScan.metered("run_market_trades", Options.class, RunTrades.Output.class)
        .description("Tests trade rules on the study in a file.")
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .command(
            "market trade",
            "Test trades on a study's occurrences.",
            "market trade study.json --stop 1 --target 2 --hold 4h")
        .view(TradeView::of)
        .handler(
            (options, call) ->
                RunTrades.run(
                    studyContext.get(), input(environment, studyContext.get(), options), call));
  }

  private static RunTrades.Input input(
      Environment environment, StudyContext studyContext, Options options) {
    String file = options.file();
    if (file == null) {
      throw ToolError.invalid("Name the file of a study, as `selvedge market ask` writes it.");
    }
    JsonNode given = StudyFile.json(environment, file);
    JsonNode document = given.has("document") ? given.path("document") : given;
    if (document.has("rules")) {
      if (!options.equals(
          new Options(
              file,
              null,
              null,
              null,
              null,
              null,
              null,
              null,
              false,
              false,
              options.datasetRevision()))) {
        throw ToolError.invalid(
            file + " has its own rules. Change them there, or give a study without any.");
      }
      return new RunTrades.Input(document, true, null, options.datasetRevision());
    }
    StudyFile study = StudyFile.of(given, file);
    return options.on(
        study.document(),
        requireNonNullElse(
                study.measure(),
                OutcomeMeasure.usual(
                    studyContext.query(study.document(), options.datasetRevision()).bars()))
            .horizon());
  }
}
