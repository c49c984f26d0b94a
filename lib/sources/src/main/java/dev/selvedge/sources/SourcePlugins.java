package dev.selvedge.sources;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The plugins of Claude Code, Codex and their like that a source holds. */
public final class SourcePlugins {
  private static final int MAX_BYTES = 16 << 20;
  private static final List<String> MANIFESTS =
      List.of(
          ".claude-plugin/plugin.json",
          ".codex-plugin/plugin.json",
          ".cursor-plugin/plugin.json",
          ".github/plugin/plugin.json",
          "gemini-extension.json");
  private static final List<String> MARKETPLACES =
      List.of(
          ".claude-plugin/marketplace.json",
          ".agents/plugins/marketplace.json",
          ".github/plugin/marketplace.json");

  /**
   * One plugin.
   *
   * @param root its folder in the source, which {@code CLAUDE_PLUGIN_ROOT} stands for
   */
  public record Plugin(String name, String root) {}

  private record Listed(Plugin plugin, List<String> skills) {}

  private final Function<String, Optional<Entry.File>> files;
  private final List<Listed> listed;
  private final Map<String, Optional<Plugin>> byRoot = new ConcurrentHashMap<>();

  public SourcePlugins(Function<String, Optional<Entry.File>> files) {
    this.files = files;
    this.listed =
        MARKETPLACES.stream()
            .flatMap(path -> read(path).stream())
            .flatMap(SourcePlugins::listedIn)
            .toList();
  }

  /** The plugin of the skill whose SKILL.md has this path. */
  public Optional<Plugin> of(String skill) {
    List<String> folders = RelativePaths.ancestors(skill);
    for (String folder : folders) {
      Optional<Plugin> plugin =
          byRoot
              .computeIfAbsent(folder, this::declaredIn)
              .or(
                  () ->
                      listed.stream()
                          .filter(each -> each.plugin().root().equals(folder))
                          .filter(
                              each ->
                                  each.skills().isEmpty()
                                      || each.skills().stream().anyMatch(folders::contains))
                          .map(Listed::plugin)
                          .findFirst());
      if (plugin.isPresent()) {
        return plugin;
      }
    }
    // A plugin needs no manifest: a folder with skills/ in it is one.
    return folders.stream()
        .filter(folder -> RelativePaths.lastPart(folder).equals("skills"))
        .findFirst()
        .map(RelativePaths::parent)
        .map(root -> new Plugin(RelativePaths.lastPart(root), root));
  }

  /** Whether the source's marketplace lists a plugin at or under this folder, or just above it. */
  boolean marketplaceHasOneIn(String folder) {
    return listed.stream()
        .map(each -> each.plugin().root())
        .anyMatch(
            root ->
                RelativePaths.isWithin(root + "/", folder)
                    || (!root.isEmpty() && RelativePaths.isWithin(folder, root)));
  }

  private Optional<Plugin> declaredIn(String folder) {
    return MANIFESTS.stream()
        .flatMap(name -> read(RelativePaths.join(folder, name)).stream())
        .findFirst()
        .map(manifest -> new Plugin(nameIn(manifest, folder), folder));
  }

  private static Stream<Listed> listedIn(JsonNode marketplace) {
    String base = marketplace.at("/metadata/pluginRoot").stringValue("");
    return marketplace
        .path("plugins")
        .valueStream()
        .flatMap(
            plugin -> {
              JsonNode source = plugin.path("source");
              String path =
                  source.path("source").stringValue("").equals("local")
                      ? source.path("path").stringValue("/")
                      : source.stringValue("/");
              return RelativePaths.follow(path.startsWith(".") ? "." : base + "/.", path)
                  .map(
                      root ->
                          new Listed(
                              new Plugin(nameIn(plugin, root), root),
                              plugin
                                  .path("skills")
                                  .valueStream()
                                  .flatMap(
                                      skill ->
                                          RelativePaths.follow(root + "/.", skill.stringValue("/"))
                                              .stream())
                                  .toList()))
                  .stream();
            });
  }

  private static String nameIn(JsonNode manifest, String folder) {
    return Texts.head(
        ControlCodes.oneLine(manifest.path("name").stringValue(RelativePaths.lastPart(folder))),
        128);
  }

  private Optional<JsonNode> read(String path) {
    return files
        .apply(path)
        .filter(file -> file.size() <= MAX_BYTES)
        .map(
            file -> {
              try {
                return Json.parseJson5(Texts.decode(file.content().read()), path);
              } catch (IOException | ToolError _) {
                // Its place still marks the plugin's folder, whose name then serves.
                return Json.object();
              }
            });
  }
}
