package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Range;
import dev.selvedge.formats.json.Binder;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A model's window in tokens, and its prices in US dollars for a million of them. */
public record ModelLimitsAndPrices(
    @Nullable @Range(min = 2_000) Integer contextWindow,
    @Nullable Double input,
    @Nullable Double cached,
    @Nullable Double output) {
  private static final int USUAL_WINDOW = 128_000;
  private static final ModelLimitsAndPrices LOCAL = new ModelLimitsAndPrices(32_000, 0.0, 0.0, 0.0);
  private static final Map<String, ModelLimitsAndPrices> LISTED =
      Map.ofEntries(
          listed("openai/gpt-5", 272_000, 1.25, 0.125, 10),
          listed("openai/gpt-5-mini", 272_000, 0.25, 0.025, 2),
          listed("openai/gpt-4.1", 1_000_000, 2, 0.5, 8),
          listed("openai/gpt-4.1-mini", 1_000_000, 0.4, 0.1, 1.6),
          listed("openai/gpt-4o", 128_000, 2.5, 1.25, 10),
          listed("openai/gpt-4o-mini", 128_000, 0.15, 0.075, 0.6),
          listed("anthropic/claude-opus-4-6", 200_000, 5, 0.5, 25),
          listed("anthropic/claude-sonnet-4-6", 200_000, 3, 0.3, 15),
          listed("anthropic/claude-sonnet-4-5", 200_000, 3, 0.3, 15),
          listed("anthropic/claude-haiku-4-5", 200_000, 1, 0.1, 5),
          listed("gemini/gemini-2.5-pro", 1_000_000, 1.25, 0.125, 10),
          listed("gemini/gemini-2.5-flash", 1_000_000, 0.3, 0.03, 2.5));

  private static Map.Entry<String, ModelLimitsAndPrices> listed(
      String model, int window, double input, double cached, double output) {
    return Map.entry(model, new ModelLimitsAndPrices(window, input, cached, output));
  }

  static Set<String> listedModels() {
    return LISTED.keySet();
  }

  /** What the settings say of a model, and for the rest what is known of it. */
  static ModelLimitsAndPrices of(Provider provider, String id, ObjectNode written) {
    ModelLimitsAndPrices known =
        Set.of("ollama", "lmstudio").contains(provider.name())
            ? LOCAL
            : LISTED.getOrDefault(
                id.replaceFirst("-\\d{4}-?\\d\\d-?\\d\\d$", ""),
                new ModelLimitsAndPrices(null, null, null, null));
    if (!written.has(id)) {
      return known;
    }
    ModelLimitsAndPrices told =
        Binder.STRICT.bind(written.path(id), ModelLimitsAndPrices.class, "models." + id);
    ModelLimitsAndPrices priced = told.isPriced() ? told : known;
    return new ModelLimitsAndPrices(
        told.contextWindow() == null ? known.contextWindow() : told.contextWindow(),
        priced.input(),
        priced.cached(),
        priced.output());
  }

  public int window() {
    return requireNonNullElse(contextWindow, USUAL_WINDOW);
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
