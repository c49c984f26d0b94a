package dev.selvedge.plugins.discovery;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.store.PluginPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The folders in which plugins are looked for. */
record PluginRoots(ToolsetContext context) {
  /** A folder that looks like a plugin. */
  record Candidate(PluginOrigin origin, Path folder) {}

  List<Candidate> candidates() {
    Environment environment = context.environment();
    Map<Path, Candidate> found = new LinkedHashMap<>();
    add(found, PluginOrigin.HOME, context.folder());
    for (String folder : context.setting(PluginSettings.FOLDERS).folders()) {
      // A relative folder would otherwise let any checkout supply trusted plugins.
      add(
          found,
          PluginOrigin.EXTERNAL,
          folder.startsWith("~")
              ? environment.resolve(folder)
              : environment.userHome().resolve(folder));
    }
    add(found, PluginOrigin.PROJECT, environment.workingFolder().resolve(".selvedge/plugins"));
    return List.copyOf(found.values());
  }

  /** One level of categories is allowed, as in {@code memory/holographic}. */
  private void add(Map<Path, Candidate> found, PluginOrigin origin, Path root) {
    PluginPaths.foldersIn(root).stream()
        .filter(folder -> !folder.equals(new PluginPaths(context.folder()).cache()))
        .flatMap(
            folder ->
                isPlugin(folder)
                    ? Stream.of(folder)
                    : PluginPaths.foldersIn(folder).stream().filter(PluginRoots::isPlugin))
        .forEach(folder -> found.putIfAbsent(folder, new Candidate(origin, folder)));
  }

  private static boolean isPlugin(Path folder) {
    return ManifestReader.manifestAmong(file -> Files.isRegularFile(folder.resolve(file)))
        .isPresent();
  }
}
