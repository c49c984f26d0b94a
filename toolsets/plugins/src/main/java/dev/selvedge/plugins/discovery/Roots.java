package dev.selvedge.plugins.discovery;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.manifest.Specs;
import dev.selvedge.plugins.store.Places;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The folders in which plugins are looked for. */
record Roots(ToolsetContext context) {
  /**
   * A folder that looks like a plugin.
   *
   * @param otherHome the home of the program that it was installed for, if any
   */
  record Candidate(Origin origin, Path folder, @Nullable Path otherHome) {}

  List<Candidate> candidates() {
    Environment environment = context.environment();
    Map<Path, Candidate> found = new LinkedHashMap<>();
    add(found, Origin.HOME, context.folder(), null);
    for (Path home :
        List.of(
            environment.resolve(environment.variable("HERMES_HOME").orElse("~/.hermes")),
            environment.resolve(environment.variable("EDGECRAB_HOME").orElse("~/.edgecrab")))) {
      add(found, Origin.LEGACY, home.resolve("plugins"), home);
    }
    for (String folder : context.setting(PluginSettings.FOLDERS).folders()) {
      // A relative folder would otherwise let any checkout supply trusted plugins.
      add(
          found,
          Origin.EXTERNAL,
          folder.startsWith("~")
              ? environment.resolve(folder)
              : environment.userHome().resolve(folder),
          null);
    }
    for (String folder : List.of(".selvedge", ".edgecrab", ".hermes")) {
      add(
          found,
          Origin.PROJECT,
          environment.workingFolder().resolve(folder).resolve("plugins"),
          null);
    }
    return List.copyOf(found.values());
  }

  /** One level of categories is allowed, as in {@code memory/holographic}. */
  private void add(Map<Path, Candidate> found, Origin origin, Path root, @Nullable Path otherHome) {
    Places.foldersIn(root).stream()
        .filter(folder -> !folder.equals(new Places(context.folder()).cache()))
        .flatMap(
            folder ->
                isPlugin(folder)
                    ? Stream.of(folder)
                    : Places.foldersIn(folder).stream().filter(Roots::isPlugin))
        .forEach(folder -> found.putIfAbsent(folder, new Candidate(origin, folder, otherHome)));
  }

  private static boolean isPlugin(Path folder) {
    return Specs.manifestAmong(file -> Files.isRegularFile(folder.resolve(file))).isPresent();
  }

  /**
   * Whether the program that a plugin was installed for has it switched on. In doubt, it has not.
   */
  static boolean isEnabledIn(Path otherHome, Path folder, String name) {
    Path file = otherHome.resolve("config.yaml");
    if (!Files.exists(file)) {
      return true;
    }
    try {
      JsonNode plugins =
          Yaml.parse(Texts.read(file, 1 << 20), file.toString()).tree().path("plugins");
      List<String> names =
          List.of(name, otherHome.resolve("plugins").relativize(folder).toString());
      Predicate<JsonNode> lists =
          list -> list.valueStream().map(Specs::line).anyMatch(names::contains);
      JsonNode enabled = plugins.path("enabled");
      return !lists.test(plugins.path("disabled"))
          && (enabled.isArray() ? lists.test(enabled) : enabled.asBoolean(true));
    } catch (ToolError _) {
      return false;
    }
  }
}
