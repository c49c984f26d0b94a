package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A service that runs models.
 *
 * @param keyNames the variables, or secrets, that may hold its key; empty when it needs none
 */
public record Provider(String name, Wire wire, String baseUrl, List<String> keyNames) {
  /** The dialect that a provider speaks. */
  public enum Wire {
    CHAT,
    RESPONSES,
    ANTHROPIC,
    GEMINI
  }

  /** How a provider is added or changed under {@code providers} in the settings. */
  public record Written(
      @Nullable String baseUrl, @Nullable String apiKeyEnv, @Nullable Wire wire) {}

  public static final List<Provider> PRESETS =
      List.of(
          new Provider(
              "anthropic",
              Wire.ANTHROPIC,
              "https://api.anthropic.com",
              List.of("ANTHROPIC_API_KEY")),
          new Provider(
              "openai", Wire.RESPONSES, "https://api.openai.com/v1", List.of("OPENAI_API_KEY")),
          new Provider(
              "gemini",
              Wire.GEMINI,
              "https://generativelanguage.googleapis.com/v1beta",
              List.of("GEMINI_API_KEY", "GOOGLE_API_KEY")),
          chat("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
          chat("xai", "https://api.x.ai/v1", "XAI_API_KEY"),
          chat("deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"),
          chat("zai", "https://api.z.ai/api/coding/paas/v4", "ZAI_API_KEY"),
          chat("groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY"),
          chat("mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
          chat(
              "huggingface",
              "https://router.huggingface.co/v1",
              "HF_TOKEN",
              "HUGGING_FACE_HUB_TOKEN"),
          chat("ollama", "http://127.0.0.1:11434/v1"),
          chat("lmstudio", "http://127.0.0.1:1234/v1"));

  static final Map<String, String> ALIASES =
      Map.of("claude", "anthropic", "google", "gemini", "grok", "xai", "hf", "huggingface");

  private static Provider chat(String name, String baseUrl, String... keyNames) {
    return new Provider(name, Wire.CHAT, baseUrl, List.of(keyNames));
  }

  /** Such as {@code OPENAI_BASE_URL}. */
  String urlVariable() {
    return name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "_BASE_URL";
  }

  /** Servers that stand in for OpenAI speak Chat Completions, unless the settings say otherwise. */
  Provider with(Written written) {
    String url = requireNonNullElse(written.baseUrl(), baseUrl).strip().replaceFirst("/+$", "");
    boolean standsIn =
        wire == Wire.RESPONSES && !url.matches("(?i)https://([\\w-]+\\.)?api\\.openai\\.com(/.*)?");
    return new Provider(
        name,
        requireNonNullElse(written.wire(), standsIn ? Wire.CHAT : wire),
        url,
        written.apiKeyEnv() == null ? keyNames : List.of(written.apiKeyEnv()));
  }

  /** The user's own program, whose models cost nothing. */
  boolean isLocalProgram() {
    return name.equals("ollama") || name.equals("lmstudio");
  }

  /** Its key in the public catalog, if it is a hosted service that is listed there. */
  Optional<String> catalogName() {
    return isLocalProgram() || PRESETS.stream().noneMatch(preset -> preset.name.equals(name))
        ? Optional.empty()
        : Optional.of(
            Map.of("gemini", "google", "zai", "zai-coding-plan").getOrDefault(name, name));
  }

  /** The address to which a path such as {@code /models} is added. */
  String apiUrl() {
    return switch (wire) {
      case CHAT, RESPONSES -> baseUrl;
      case ANTHROPIC -> baseUrl.endsWith("/v1") ? baseUrl : baseUrl + "/v1";
      case GEMINI -> baseUrl.replaceFirst("^(\\w+://[^/]+)$", "$1/v1beta");
    };
  }
}
