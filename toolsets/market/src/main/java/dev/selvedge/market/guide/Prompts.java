package dev.selvedge.market.guide;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Offer;
import dev.selvedge.api.Resources;
import dev.selvedge.api.Tool;
import dev.selvedge.market.study.RunScan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Worked prompts, and the card in which an MCP Apps host shows a scan. */
public final class Prompts {
  record Topic(
      @Doc("The claim, condition, market or move") @Alias({"claim", "symbol", "condition"})
          @Nullable String topic) {}

  record Text(Content content) {}

  private static final String CONTRACT =
      " Show the exact proposal with each assumption labelled, and wait for approval before"
          + " anything metered. Report counts with denominators, both directions, the reference,"
          + " the variants tried and the reproducibility key.";

  private Prompts() {}

  public static List<Tool<?, ?>> tools() {
    return List.of(
        prompt("test_a_claim", "Test a market claim with prepare_study, then run_scan."),
        prompt(
            "does_it_confirm",
            "See whether a second condition adds anything, with run_stratified."),
        prompt("how_common_is_it", "Count how often a condition holds, with base_rate."),
        prompt(
            "investigate_symbol",
            "Describe one market with list_instruments and snapshot_at, and propose a study."),
        prompt(
            "what_preceded_moves_like_this",
            "Agree on a move's size and horizon, then describe what came before with"
                + " outcome_first."),
        prompt(
            "liquidation_cascade_bounce",
            "Test whether prices rise after a high liq_intensity_pctrank with a positive"
                + " liq_side_skew_1h."),
        prompt(
            "investigate_screenshots",
            "Read the symbol, times and time zone off the charts, then call ground_screenshots and"
                + " investigate_move. Ask about anything that is not visible."),
        Listings.free(
                "market_scan_card",
                Tool.NoInput.class,
                Text.class,
                "The card that shows a scan's returns against the reference.")
            .offeredAs(new Offer.Resource(RunScan.CARD, "text/html;profile=mcp-app"))
            .handler(
                (_, _) ->
                    new Text(
                        Content.ofText(
                            "text/html;profile=mcp-app",
                            Resources.text(Prompts.class, "card.html")))));
  }

  private static Tool<?, ?> prompt(String name, String task) {
    return Listings.free(name, Topic.class, Text.class, task)
        .offeredAs(new Offer.Prompt())
        .handler(
            (input, _) ->
                new Text(
                    Content.ofText(
                        task
                            + CONTRACT
                            + (input.topic() == null ? "" : "\n\nSubject: " + input.topic()))));
  }
}
