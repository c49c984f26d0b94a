package dev.selvedge.agent.model;

import dev.selvedge.api.Setting;
import dev.selvedge.formats.json.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The settings that choose and bound a model. */
public final class ModelSettings {
  /** How hard a model thinks before it answers. */
  public enum Effort {
    DEFAULT,
    NONE,
    MINIMAL,
    LOW,
    MEDIUM,
    HIGH,
    XHIGH,
    MAX
  }

  public static final Setting<String> DEFAULT =
      new Setting<>("model.default", String.class, "", "The agent's model, as PROVIDER/MODEL");
  public static final Setting<String> FALLBACK =
      new Setting<>(
          "model.fallback", String.class, "", "The model that answers when the usual one cannot");
  public static final Setting<Integer> MAX_TOKENS =
      new Setting<>(
          "model.max_tokens",
          Integer.class,
          0,
          "The most tokens in one reply; 0 leaves it to the provider");
  static final Setting<Double> TEMPERATURE =
      new Setting<>(
          "model.temperature",
          Double.class,
          -1.0,
          "The sampling temperature; below 0 leaves it to the provider");
  static final Setting<Boolean> CACHING =
      new Setting<>(
          "model.prompt_caching",
          Boolean.class,
          true,
          "Whether providers that must be asked to cache prompts are asked");
  static final Setting<Integer> RETRIES =
      new Setting<>(
          "model.retries",
          Integer.class,
          3,
          "How often a request that failed for a passing reason is repeated");
  static final Setting<Integer> TIMEOUT =
      new Setting<>(
          "model.timeout",
          Integer.class,
          300,
          "Seconds of silence after which a request is given up");
  public static final Setting<Effort> EFFORT =
      new Setting<>("reasoning_effort", Effort.class, Effort.DEFAULT, "How hard the model thinks");
  static final Setting<ObjectNode> PROVIDERS =
      new Setting<>(
          "providers",
          ObjectNode.class,
          Json.object(),
          "Added or changed providers by name, each with base_url, api_key_env and wire");
  static final Setting<ObjectNode> FACTS =
      new Setting<>(
          "models",
          ObjectNode.class,
          Json.object(),
          "By PROVIDER/MODEL: context_window, and input, cached and output in US dollars for a"
              + " million tokens");

  static final Setting<String> CATALOG =
      new Setting<>(
          "model.catalog",
          String.class,
          "https://models.dev/api.json",
          "The address or file from which set-up takes prices and windows; off for none");

  public static final List<Setting<?>> ALL =
      List.of(
          DEFAULT,
          FALLBACK,
          MAX_TOKENS,
          TEMPERATURE,
          CACHING,
          RETRIES,
          TIMEOUT,
          EFFORT,
          PROVIDERS,
          FACTS,
          CATALOG);

  private ModelSettings() {}
}
