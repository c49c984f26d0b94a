package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A service that runs models.
 *
 * @param keyNames the variables, or secrets, that may hold its key; empty when it needs none
 * @param suggested the model that set-up proposes
 */
public record Provider(
    String name, Wire wire, String baseUrl, List<String> keyNames, String suggested) {
  /** The dialect that a provider speaks. */
  public enum Wire {
    CHAT,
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
              List.of("ANTHROPIC_API_KEY"),
              "claude-sonnet-4-6"),
          chat("openai", "https://api.openai.com/v1", "gpt-5", "OPENAI_API_KEY"),
          new Provider(
              "gemini",
              Wire.GEMINI,
              "https://generativelanguage.googleapis.com/v1beta",
              List.of("GEMINI_API_KEY", "GOOGLE_API_KEY"),
              "gemini-2.5-pro"),
          chat("openrouter", "https://openrouter.ai/api/v1", "openai/gpt-5", "OPENROUTER_API_KEY"),
          chat("xai", "https://api.x.ai/v1", "grok-4", "XAI_API_KEY"),
          chat("deepseek", "https://api.deepseek.com", "deepseek-chat", "DEEPSEEK_API_KEY"),
          chat("zai", "https://api.z.ai/api/coding/paas/v4", "glm-4.6", "ZAI_API_KEY"),
          chat("groq", "https://api.groq.com/openai/v1", "openai/gpt-oss-120b", "GROQ_API_KEY"),
          chat("mistral", "https://api.mistral.ai/v1", "mistral-large-latest", "MISTRAL_API_KEY"),
          chat(
              "huggingface",
              "https://router.huggingface.co/v1",
              "openai/gpt-oss-120b",
              "HF_TOKEN",
              "HUGGING_FACE_HUB_TOKEN"),
          chat(
              "github",
              "https://models.github.ai/inference",
              "openai/gpt-4.1",
              "GITHUB_TOKEN",
              "GH_TOKEN"),
          chat("ollama", "http://127.0.0.1:11434/v1", "gemma4:latest"),
          chat("lmstudio", "http://127.0.0.1:1234/v1", "openai/gpt-oss-20b"));

  static final Map<String, String> ALIASES =
      Map.of("claude", "anthropic", "google", "gemini", "grok", "xai", "hf", "huggingface");

  private static Provider chat(String name, String baseUrl, String suggested, String... keyNames) {
    return new Provider(name, Wire.CHAT, baseUrl, List.of(keyNames), suggested);
  }

  /** Such as {@code OPENAI_BASE_URL}. */
  String urlVariable() {
    return name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "_BASE_URL";
  }

  Provider with(Written written) {
    return new Provider(
        name,
        requireNonNullElse(written.wire(), wire),
        requireNonNullElse(written.baseUrl(), baseUrl).strip().replaceFirst("/+$", ""),
        written.apiKeyEnv() == null ? keyNames : List.of(written.apiKeyEnv()),
        suggested);
  }
}
