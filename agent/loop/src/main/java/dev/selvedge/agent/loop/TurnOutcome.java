package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.Doc;
import java.util.List;

/** How a turn ended. */
public record TurnOutcome(
    @Doc("The model's last words") String answer,
    @Doc("The conversation's id, for --resume") String session,
    @Doc("What this turn used") TokenUsageTotals usage,
    @Doc("Why it ended") Stop stop,
    @Doc("What the person should know, such as an approval that nobody could give")
        List<String> notices) {
  /** Why a turn ends. */
  public enum Stop {
    END_TURN(""),
    MAX_TOKENS(
        "The answer was cut at the model's token limit. Ask it to go on, or raise"
            + " model.max_tokens."),
    MAX_ITERATIONS(
        "The turn stopped at its limit of requests. Ask it to go on, or raise"
            + " model.max_iterations."),
    MAX_SPEND("The conversation has reached its spending limit. Raise model.max_spend to go on."),
    REFUSAL(
        "The model or its provider's filter refused to answer. Reword the request, or try another"
            + " model."),
    NO_ANSWER("The model ended its turn without a word. Ask again, or try another model."),
    CANCELLED("The turn was cancelled.");

    private final String explanation;

    Stop(String explanation) {
      this.explanation = explanation;
    }

    /** Empty for an ordinary end. */
    public String explanation() {
      return explanation;
    }
  }
}
