package dev.selvedge.migrate;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the home of Hermes, or of EdgeCrab, which took over its layout. */
record HermesHome(ImportedData found) {
  private static final List<String> SAME_NAMES =
      List.of(
          "model.max_tokens",
          "model.temperature",
          "model.prompt_caching",
          "compression.enabled",
          "compression.threshold",
          "tools.max_parallel_workers",
          "delegation.max_iterations",
          "display.tool_progress",
          "display.show_cost",
          "display.show_reasoning",
          "logging.level",
          "terminal.timeout",
          "worktree");

  void read() {
    Path home = found.home;
    found.readVariables();
    ForeignConfig config =
        found.config(home.resolve("config.yaml"), (text, name) -> Yaml.parse(text, name).tree());
    config.take("_config_version");
    models(config);
    settings(config);
    new McpServerTranslator(found).read(config.take("mcp_servers"));

    found.persona(home.resolve("SOUL.md"));
    for (Path folder : List.of(home.resolve("memories"), home)) {
      found.inventory(folder);
      found.memories("memory", folder.resolve("MEMORY.md"));
      found.memories("user", folder.resolve("USER.md"));
    }
    found.skills(home.resolve("skills"));
    ForeignConfig.texts(config.take("skills.external_dirs"))
        .forEach(folder -> found.skills(found.resolve(folder)));
    plugins(config);

    found.leaveRest(ImportItem.Kind.SETTING, "config.yaml", config);
    found.leave(home.resolve("state.db"), "Conversations are not imported.");
    found.leave(
        home.resolve("auth.json"),
        "Sign-ins belong to the program that made them. Use an API key.");
    found
        .children(home.resolve("profiles"))
        .forEach(
            profile ->
                found.leave(
                    profile,
                    "It is a home of its own: `selvedge --profile "
                        + ShellQuoting.quote(String.valueOf(profile.getFileName()))
                        + " migrate "
                        + found.program.label()
                        + " --from "
                        + ShellQuoting.quote(profile.toString())
                        + "`."));
  }

  private void models(ForeignConfig config) {
    ProviderTranslator endpoints = new ProviderTranslator(found);
    config
        .take("custom_providers")
        .valueStream()
        .forEach(
            entry ->
                provider(
                    endpoints,
                    ForeignConfig.text(entry.path("name")),
                    new ForeignConfig(entry),
                    ""));
    config
        .take("providers")
        .forEachEntry((name, entry) -> provider(endpoints, name, new ForeignConfig(entry), ""));

    String model =
        config.peek("model").isString()
            ? config.text("model")
            : config.text("model.default", "model.default_model", "model.model");
    choose(
        endpoints,
        "model.default",
        config.text("model.provider", "provider"),
        model,
        config,
        "model.");
    JsonNode fallbacks = config.take("model.fallback", "fallback_providers", "fallback_model");
    ForeignConfig fallback = new ForeignConfig(fallbacks.isArray() ? fallbacks.path(0) : fallbacks);
    choose(
        endpoints,
        "model.fallback",
        fallback.text("provider"),
        fallback.text("model"),
        fallback,
        "");
    if (fallbacks.isArray() && fallbacks.size() > 1) {
      found.leave(
          ImportItem.Kind.SETTING,
          "fallback_providers",
          "Selvedge has one fallback, so only the first is carried.");
    }
    if (!ForeignConfig.isNothing(config.peek("delegation.model"))) {
      choose(
          endpoints,
          "delegation.model",
          config.text("delegation.provider"),
          config.text("delegation.model"),
          config,
          "delegation.");
    }
  }

  private void choose(
      ProviderTranslator endpoints,
      String setting,
      String written,
      String model,
      ForeignConfig config,
      String section) {
    String provider = written.equals("auto") ? "" : written;
    String address = ForeignConfig.text(config.peek(section + "base_url"));
    if (provider.isEmpty() && found.program == SourceProgram.HERMES) {
      // Hermes names models as OpenRouter does, whichever provider it then finds a key for.
      provider =
          !address.isEmpty()
              ? "custom"
              : found.variables.containsKey("OPENROUTER_API_KEY") ? "openrouter" : "";
    }
    String name = provider.isEmpty() ? model.replaceFirst("(?s)/.*", "") : provider;
    // Both write OpenRouter's address or variable by default, also for those who use another
    // provider.
    if (!List.of("openrouter", "custom").contains(name)
        && endpoints.at(address).equals(Optional.of("openrouter"))) {
      config.take(section + "base_url");
    }
    if (!name.equals("openrouter")
        && ForeignConfig.text(config.peek(section + "api_key_env")).equals("OPENROUTER_API_KEY")) {
      config.take(section + "api_key_env");
    }
    provider(endpoints, name, config, section);
    endpoints.choose(setting, provider, model);
  }

  private static void provider(
      ProviderTranslator endpoints, String name, ForeignConfig config, String section) {
    JsonNode key = config.take(section + "api_key");
    String variable = config.text(section + "key_env", section + "api_key_env");
    endpoints.define(
        name,
        config.text(section + "base_url", section + "url", section + "api"),
        config.text(section + "api_mode", section + "transport"),
        key.isMissingNode() && !variable.isEmpty() ? Json.tree("${" + variable + "}") : key);
  }

  private void settings(ForeignConfig config) {
    SAME_NAMES.forEach(key -> found.set(key, config.take(key)));
    found.set(
        "model.max_iterations",
        config.take("model.max_iterations", "agent.max_turns", "max_turns"));
    found.set(
        "delegation.max_subagents",
        config.take("delegation.max_subagents", "delegation.max_concurrent_children"));
    found.effort(config.text("reasoning_effort", "agent.reasoning_effort"));
    found.set(
        "tools.disabled",
        String.join(",", ForeignConfig.texts(config.take("tools.disabled_tools"))));
    String personality = config.text("display.personality");
    JsonNode words = config.peek("agent.personalities").path(personality);
    found.set(
        "display.personality",
        words.isString() ? words.asString() : personality.equals("default") ? "" : personality);
  }

  private void plugins(ForeignConfig config) {
    JsonNode switches = config.peek("plugins.enabled");
    config.take("plugins.enabled");
    List<String> disabled = ForeignConfig.texts(config.take("plugins.disabled"));
    Stream.concat(
            Stream.of("plugins"),
            ForeignConfig.texts(config.take("plugins.external_dirs")).stream())
        .map(found::resolve)
        .forEach(
            root ->
                found.children(root).stream()
                    .filter(Files::isDirectory)
                    .flatMap(
                        folder ->
                            isPlugin(folder)
                                ? Stream.of(folder)
                                : found.children(folder).stream().filter(HermesHome::isPlugin))
                    .forEach(
                        folder -> {
                          List<String> names =
                              List.of(
                                  String.valueOf(folder.getFileName()),
                                  root.relativize(folder).toString(),
                                  declaredName(folder));
                          // A list names those that are on; EdgeCrab has a single switch in its
                          // place.
                          boolean on =
                              switches.isArray()
                                  ? ForeignConfig.texts(switches).stream().anyMatch(names::contains)
                                  : switches.asBoolean(true);
                          if (on && disabled.stream().noneMatch(names::contains)) {
                            found.plugins.add(folder);
                          } else {
                            found.leave(
                                ImportItem.Kind.PLUGIN,
                                names.getFirst(),
                                "It is switched off there. To have it, run `selvedge plugins"
                                    + " install "
                                    + ShellQuoting.quote(folder.toString())
                                    + "`.");
                          }
                        }));
  }

  private static Stream<Path> manifests(Path folder) {
    return Stream.of("plugin.toml", "plugin.yaml", "plugin.yml", "SKILL.md")
        .map(folder::resolve)
        .filter(Files::isRegularFile);
  }

  private static boolean isPlugin(Path folder) {
    return manifests(folder).findAny().isPresent();
  }

  /**
   * Only skims the manifests, for the plugin's name and variables; installing reads them in
   * earnest.
   */
  private String declaredName(Path folder) {
    String text =
        manifests(folder)
            .flatMap(file -> found.read(file, Function.identity()).stream())
            .collect(joining("\n"));
    found.mention(text);
    Matcher name = Pattern.compile("(?m)^name\\h*+[:=]\\h*+[\"']?+([\\w.-]++)").matcher(text);
    return name.find() ? name.group(1) : "";
  }
}
