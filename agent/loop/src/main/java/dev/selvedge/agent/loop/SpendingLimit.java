package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.ToolError;

/** The US dollars after which a conversation stops; 0 is no limit. */
record SpendingLimit(double dollars) {
  static SpendingLimit of(Agent agent, ConversationOptions.Limits limits) {
    return new SpendingLimit(
        requireNonNullElse(limits.maxSpend(), agent.setting(AgentSettings.MAX_SPEND)));
  }

  boolean isReachedBy(TokenUsageTotals used) {
    return dollars > 0 && requireNonNullElse(used.costUsd(), Double.MAX_VALUE) >= dollars;
  }

  void checkPriceIsKnown(Model model) {
    if (dollars > 0 && !model.facts().isPriced()) {
      throw ToolError.invalid(
          "Spending is limited, but the price of "
              + model.id()
              + " is not known. `selvedge agent models` fetches it, or give it in the setting"
              + " `models`.");
    }
  }
}
