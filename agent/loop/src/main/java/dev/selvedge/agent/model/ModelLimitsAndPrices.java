package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Range;
import dev.selvedge.formats.json.Binder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A model's window in tokens, and its prices in US dollars for a million of them. */
public record ModelLimitsAndPrices(
    @Nullable @Range(min = 2_000) Integer contextWindow,
    @Nullable Double input,
    @Nullable Double cached,
    @Nullable Double output) {
  static Optional<ModelLimitsAndPrices> written(String id, ObjectNode settings) {
    return Optional.ofNullable(settings.get(id))
        .map(entry -> Binder.STRICT.bind(entry, ModelLimitsAndPrices.class, "models." + id));
  }

  /** What the settings say of a model, and for the rest what the catalog does. */
  static ModelLimitsAndPrices of(
      Provider provider, ModelInfo info, Optional<ModelLimitsAndPrices> written) {
    ModelLimitsAndPrices known =
        provider.isLocalProgram()
            ? new ModelLimitsAndPrices(info.window(), 0.0, 0.0, 0.0)
            : new ModelLimitsAndPrices(info.window(), info.input(), info.cached(), info.output());
    ModelLimitsAndPrices priced = written.filter(ModelLimitsAndPrices::isPriced).orElse(known);
    return new ModelLimitsAndPrices(
        written.map(ModelLimitsAndPrices::contextWindow).orElse(known.contextWindow()),
        priced.input(),
        priced.cached(),
        priced.output());
  }

  public boolean isPriced() {
    return input != null && output != null;
  }

  /**
   * Tokens that are {@code stored} in a cache cost a quarter more, where a provider counts them.
   */
  TokenUsageTotals charge(long sent, long fromCache, long stored, long received) {
    if (input == null || output == null) {
      return new TokenUsageTotals(sent, received, fromCache, 1, null);
    }
    double cost =
        (sent - fromCache + stored / 4.0) * input
            + fromCache * requireNonNullElse(cached, input)
            + received * output;
    return new TokenUsageTotals(sent, received, fromCache, 1, cost / 1e6);
  }
}
