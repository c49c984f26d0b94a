package dev.selvedge.agent.model;

import dev.selvedge.api.Doc;
import dev.selvedge.formats.text.Units;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What requests have used.
 *
 * @param costUsd null when a model's price is not known
 */
public record TokenUsageTotals(
    @Doc("Tokens sent, cached ones included") long inputTokens,
    @Doc("Tokens received") long outputTokens,
    @Doc("Tokens sent that the provider had cached") long cachedTokens,
    @Doc("Requests that were answered") long requests,
    @Doc("Estimated cost in US dollars; absent when a price is not known")
        @Nullable Double costUsd) {
  public static final TokenUsageTotals NONE = new TokenUsageTotals(0, 0, 0, 0, 0.0);

  public TokenUsageTotals plus(TokenUsageTotals more) {
    Double added = more.costUsd();
    return new TokenUsageTotals(
        inputTokens + more.inputTokens,
        outputTokens + more.outputTokens,
        cachedTokens + more.cachedTokens,
        requests + more.requests,
        costUsd == null || added == null ? null : costUsd + added);
  }

  public String summary() {
    return Units.number(inputTokens)
        + " in, "
        + Units.number(outputTokens)
        + " out"
        + (costUsd == null
            ? ""
            : String.format(Locale.ROOT, costUsd < 1 ? ", $%.4f" : ", $%.2f", costUsd));
  }
}
