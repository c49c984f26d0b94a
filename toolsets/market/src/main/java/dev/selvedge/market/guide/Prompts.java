package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.McpExposure;
import dev.selvedge.api.Tool;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Worked prompts. */
public final class Prompts {
  record Claim(@Doc("The belief to test") String claim) {}

  record Setup(@Doc("The condition to test") String setup) {}

  record Symbol(@Doc("A lowercase symbol") String symbol) {}

  record Condition(
      @Doc("One condition") String condition,
      @Doc("Symbols with commas between; all by default") @Nullable String symbols) {}

  record Move(
      @Doc("Such as 5% up within 4 hours") @Nullable String move,
      @Doc("A sector or some symbols") @Nullable String scope) {}

  record Text(Content content) {}

  private static final String CONTRACT =
      " Show the exact proposal with each assumption labelled, and wait for approval before"
          + " anything metered. Report counts with denominators, both directions, the reference,"
          + " the variants tried and the reproducibility key.";

  private Prompts() {}

  public static List<Tool<?, ?>> tools() {
    return List.of(
        prompt(
            "test_a_claim",
            Claim.class,
            "Test a market claim with prepare_study, then run_scan.",
            it -> "The claim: " + it.claim()),
        prompt(
            "does_it_confirm",
            Setup.class,
            "Compare what followed a condition with what followed its absence, with run_cohort.",
            it -> "The condition: " + it.setup()),
        prompt(
            "how_common_is_it",
            Condition.class,
            "Count how often a condition holds, with base_rate.",
            it ->
                "The condition: "
                    + it.condition()
                    + "\nThe markets: "
                    + requireNonNullElse(it.symbols(), "all")),
        prompt(
            "investigate_symbol",
            Symbol.class,
            "Describe one market with list_instruments and snapshot_at, and propose a study.",
            it -> "The market: " + it.symbol()),
        prompt(
            "what_preceded_moves_like_this",
            Move.class,
            "Describe what came before a kind of move with outcome_first, then test one row's"
                + " setup_first_rerun with run_scan.",
            it ->
                "The move: "
                    + requireNonNullElse(it.move(), "ask me")
                    + "\nThe markets: "
                    + requireNonNullElse(it.scope(), "all")),
        prompt(
            "liquidation_cascade_bounce",
            Tool.NoInput.class,
            "Test whether prices rise after a cascade of liquidations.",
            _ ->
                "Start from a high liq_intensity_pctrank with a positive liq_side_skew_1h, if"
                    + " list_instruments shows such data."),
        prompt(
            "investigate_screenshots",
            Tool.NoInput.class,
            "Find the moves in my chart images with ground_screenshots, then call"
                + " investigate_move.",
            _ ->
                "Read selvedge://research/screenshots first, and ask me about anything that is not"
                    + " visible."));
  }

  private static <I> Tool<?, ?> prompt(
      String name, Class<I> input, String task, Function<I, String> subject) {
    return MarketListTools.free(name, input, Text.class, task)
        .offeredAs(new McpExposure.Prompt())
        .handler(
            (given, _) ->
                new Text(Content.ofText(task + CONTRACT + "\n\n" + subject.apply(given))));
  }
}
