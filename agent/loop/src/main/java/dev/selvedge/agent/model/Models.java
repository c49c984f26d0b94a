package dev.selvedge.agent.model;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns names of the form {@code PROVIDER/MODEL} into models, by the settings and the keys at hand.
 */
public final class Models {
  private final ToolsetContext context;

  public Models(ToolsetContext context) {
    this.context = context;
  }

  /** The presets and the user's own, each as the environment and the settings leave it. */
  public List<Provider> providers() {
    SequencedMap<String, Provider> all = new LinkedHashMap<>();
    Map<String, Provider.Wire> wires = new HashMap<>();
    Provider.PRESETS.forEach(preset -> all.put(preset.name(), preset));
    context
        .setting(ModelSettings.PROVIDERS)
        .forEachEntry(
            (key, entry) -> {
              String name = key.toLowerCase(Locale.ROOT);
              Provider.Written written =
                  Binder.STRICT.bind(entry, Provider.Written.class, "providers." + key);
              if (written.baseUrl() == null && !all.containsKey(name)) {
                throw ToolError.invalid(
                    "'providers."
                        + key
                        + "' needs a base_url. Add it with `selvedge config edit`.");
              }
              Optional.ofNullable(written.wire()).ifPresent(wire -> wires.put(name, wire));
              all.put(
                  name,
                  all.getOrDefault(name, new Provider(name, Provider.Wire.CHAT, "", List.of()))
                      .with(written));
            });
    return all.values().stream()
        .map(
            provider ->
                provider.with(
                    new Provider.Written(
                        context.environment().variable(provider.urlVariable()).orElse(null),
                        null,
                        wires.get(provider.name()))))
        .toList();
  }

  /** The key of a provider, from the environment or else the secret of the same name. */
  public Optional<String> keyOf(Provider provider) {
    return context.variableOrSecret(provider.keyNames().toArray(String[]::new)).map(String::strip);
  }

  /**
   * Names worth offering in a list: those in the settings, then those that providers last listed.
   */
  public List<String> suggestions() {
    SequencedSet<String> names =
        new LinkedHashSet<>(
            List.of(
                context.setting(ModelSettings.DEFAULT), context.setting(ModelSettings.FALLBACK)));
    names.addAll(context.setting(ModelSettings.FACTS).propertyNames());
    for (Provider provider : providers()) {
      new ModelCatalog(context)
          .cached(provider)
          .usable()
          .forEach(model -> names.add(provider.name() + "/" + model.name()));
    }
    names.remove("");
    return List.copyOf(names);
  }

  /** The model that was asked for, or else the usual one. */
  public Model chosen(@Nullable String asked) {
    String name = asked != null ? asked : context.setting(ModelSettings.DEFAULT);
    if (name.isBlank()) {
      throw new ToolError(
          ErrorCode.USAGE,
          "No model is chosen. Run `selvedge agent setup`, or give one, as --model"
              + " PROVIDER/MODEL.");
    }
    return named(name);
  }

  Optional<Model> fallback() {
    return Optional.of(context.setting(ModelSettings.FALLBACK))
        .filter(name -> !name.isBlank())
        .map(this::named);
  }

  public Model named(String typed) {
    String[] halves = typed.strip().split("/", 2);
    if (halves.length < 2 || halves[1].isBlank()) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(typed, 80)
              + "' names no model. Write PROVIDER/MODEL; `selvedge agent models` lists them.");
    }
    return new Model(this, context, clientOf(provider(halves[0])), halves[1]);
  }

  ProviderClient clientOf(Provider provider) {
    Optional<String> key = keyOf(provider);
    if (key.isEmpty()
        && !provider.keyNames().isEmpty()
        && Provider.PRESETS.stream()
            .anyMatch(preset -> preset.baseUrl().equals(provider.baseUrl()))) {
      String name = provider.keyNames().getFirst();
      throw new ToolError(
          ErrorCode.UNAUTHENTICATED,
          "There is no key for "
              + provider.name()
              + ". Set "
              + name
              + ", or store it with `selvedge secret set "
              + name
              + "`.");
    }
    if (!key.orElse("").matches("[!-~]*")) {
      throw ToolError.invalid(
          "The key for "
              + provider.name()
              + " holds a space or a character that no key has. Copy it again.");
    }
    if (!provider.baseUrl().matches("(?i)https?://[^/\\s@]+(/\\S*)?")) {
      throw ToolError.invalid(
          "The address of "
              + provider.name()
              + " must be an http:// or https:// URL without a password. Check "
              + provider.urlVariable()
              + " and the setting `providers`.");
    }
    return new ProviderClient(provider, key.orElse(""), context.environment());
  }

  public Provider provider(String typed) {
    String lowerCase = typed.toLowerCase(Locale.ROOT);
    List<Provider> providers = providers();
    List<String> names = providers.stream().map(Provider::name).toList();
    String name =
        names.contains(lowerCase) ? lowerCase : Provider.ALIASES.getOrDefault(lowerCase, lowerCase);
    if (names.contains(name)) {
      return providers.get(names.indexOf(name));
    }
    if (name.equals("copilot") || name.equals("github")) {
      throw ToolError.invalid(
          "GitHub Models was retired in July 2026, and Copilot's service is for GitHub's own"
              + " clients. Choose another provider with `selvedge agent setup`.");
    }
    throw ToolError.invalid(
        "There is no provider '"
            + Texts.shorten(typed, 40)
            + "'."
            + DidYouMean.suggest(name, names)
            + " The providers are: "
            + String.join(", ", names)
            + ". The setting `providers` adds others.");
  }
}
