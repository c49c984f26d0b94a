package dev.selvedge.migrate;

import dev.selvedge.formats.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Translates providers and models. An endpoint of the user's own always becomes a new provider with
 * a key of its own, so that no key is ever sent to a host that it was not meant for.
 */
final class ProviderTranslator {
  /** A provider that the agent knows. */
  private record Usual(String name, String address, String key) {}

  private static final List<Usual> USUAL =
      List.of(
          new Usual("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
          new Usual("openai", "https://api.openai.com", "OPENAI_API_KEY"),
          new Usual("gemini", "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"),
          new Usual("openrouter", "https://openrouter.ai/api", "OPENROUTER_API_KEY"),
          new Usual("xai", "https://api.x.ai", "XAI_API_KEY"),
          new Usual("deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"),
          new Usual("zai", "https://api.z.ai/api/coding/paas/v4", "ZAI_API_KEY"),
          new Usual("groq", "https://api.groq.com/openai", "GROQ_API_KEY"),
          new Usual("mistral", "https://api.mistral.ai", "MISTRAL_API_KEY"),
          new Usual("huggingface", "https://router.huggingface.co", "HF_TOKEN"),
          new Usual("ollama", "http://127.0.0.1:11434", "OLLAMA_API_KEY"),
          new Usual("lmstudio", "http://127.0.0.1:1234", "LM_API_KEY"));
  private static final Map<String, String> ALIASES =
      Map.of("claude", "anthropic", "google", "gemini", "grok", "xai", "hf", "huggingface");

  private final ImportedData found;
  private final Map<String, String> renamed = new HashMap<>();
  private final Map<String, String> addresses = new HashMap<>();

  /** Starts with the providers that a variable such as {@code OPENAI_BASE_URL} has moved. */
  ProviderTranslator(ImportedData found) {
    this.found = found;
    Optional.ofNullable(found.variables.remove("GLM_API_KEY"))
        .ifPresent(key -> found.variables.putIfAbsent("ZAI_API_KEY", key));
    for (Usual usual : USUAL) {
      renamed.put(usual.name(), usual.name());
      addresses.put(usual.address(), usual.name());
    }
    for (Usual usual : USUAL) {
      Optional.ofNullable(
              found.variables.remove(usual.name().toUpperCase(Locale.ROOT) + "_BASE_URL"))
          .ifPresent(address -> define(usual.name(), address, "", MissingNode.getInstance()));
    }
  }

  static String slug(String name) {
    String slug =
        name.toLowerCase(Locale.ROOT)
            .replaceFirst("^custom:", "")
            .strip()
            .replaceAll("[^a-z0-9_]+", "-");
    return ALIASES.getOrDefault(slug, slug);
  }

  private static Optional<Usual> usual(String name) {
    return USUAL.stream().filter(usual -> usual.name().equals(name)).findFirst();
  }

  private static String plain(String address) {
    return address.replace("//localhost:", "//127.0.0.1:").replaceFirst("(?:/v1)?/?$", "");
  }

  /** The provider that is known to be at an address. */
  Optional<String> at(String address) {
    return Optional.ofNullable(addresses.get(plain(address)));
  }

  /** Takes in a provider as the other program has it; all but its name may be empty. */
  void define(String theirs, String address, String api, JsonNode key) {
    String name = slug(theirs);
    Optional<String> known =
        address.isEmpty() ? Optional.ofNullable(renamed.get(name)) : at(address);
    Optional<Usual> usual = known.flatMap(ProviderTranslator::usual);
    if (usual.isPresent() || (known.isPresent() && ForeignConfig.isNothing(key))) {
      renamed.put(name, known.orElseThrow());
      usual.ifPresent(provider -> found.key(provider.key(), key));
    } else if (!address.isEmpty() && !api.matches("(?is).*(?:responses|bedrock|copilot).*")) {
      add(name, address, api.isEmpty() ? name : api, key);
    } else if (!address.isEmpty() || !ForeignConfig.isNothing(key)) {
      renamed.remove(name);
      found.leave(
          ImportItem.Kind.SETTING,
          "provider " + theirs,
          "Selvedge does not know its address or its API. If it has Chat Completions, add it under"
              + " `providers`.");
    }
  }

  private void add(String name, String address, String api, JsonNode key) {
    String stem =
        Stream.iterate(1, n -> n + 1)
            .map(n -> n == 1 ? name : name + "-" + n)
            .filter(candidate -> !addresses.containsValue(found.program.label() + "-" + candidate))
            .findFirst()
            .orElseThrow();
    String ours = found.program.label() + "-" + stem;
    ObjectNode entry =
        Json.object().put("base_url", api.equals("ollama") ? plain(address) + "/v1" : address);
    if (api.contains("anthropic")) {
      entry.put("base_url", plain(address)).put("wire", "anthropic");
    } else if (api.contains("google") || api.contains("gemini")) {
      entry.put("wire", "gemini");
    }
    Optional<String> value = found.secret(key);
    // The usual provider's variable held the key for this address.
    Optional<String> displaced =
        usual(name)
            .filter(
                usual ->
                    ForeignConfig.isNothing(key)
                        || ImportedData.referenceIn(key).equals(Optional.of(usual.key())))
            .map(usual -> found.variables.remove(usual.key()));
    String secret = found.secretName(stem, "API_KEY");
    Map<String, String> secrets =
        value.or(() -> displaced).map(text -> Map.of(secret, text)).orElse(Map.of());
    if (!secrets.isEmpty() || !ForeignConfig.isNothing(key)) {
      entry.put(
          "api_key_env", secrets.isEmpty() ? ImportedData.referenceIn(key).orElse(secret) : secret);
    }
    if (secrets.isEmpty()
        && !ForeignConfig.isNothing(key)
        && ImportedData.referenceIn(key).isEmpty()) {
      found.leaveKey(secret);
    }
    found.values.add(new ImportedData.Value("providers", ours, entry, secrets));
    renamed.put(name, ours);
    addresses.put(plain(address), ours);
  }

  /** Sets a setting to a model. Without a provider, the model's name must start with one. */
  void choose(String setting, String provider, String model) {
    if (model.isEmpty()) {
      return;
    }
    int slash = model.indexOf('/');
    String start = slash < 0 ? "" : slug(model.substring(0, slash));
    String theirs = provider.isEmpty() ? start : slug(provider);
    String ours = renamed.get(theirs);
    if (ours == null) {
      found.leave(
          ImportItem.Kind.SETTING,
          setting,
          "Selvedge has no provider for "
              + (provider.isEmpty() ? "" : provider + "/")
              + model
              + ". Choose a model with `selvedge agent setup`.");
    } else {
      // OpenRouter's own models, such as openrouter/auto, start with its name.
      boolean repeats =
          start.equals(theirs)
              && (provider.isEmpty()
                  || !theirs.equals("openrouter")
                  || model.indexOf('/', slash + 1) > 0);
      found.set(setting, ours + "/" + (repeats ? model.substring(slash + 1) : model));
    }
  }
}
