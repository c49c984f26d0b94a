package dev.selvedge.plugins.run;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Tool;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.manifest.PluginKind;
import dev.selvedge.plugins.manifest.PluginManifest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a plugin turned out to offer once it was started. The maps give a line of help by name.
 *
 * @param commands slash commands
 * @param cli commands of the command line
 * @param skills those that a model loads on demand
 * @param prompts whether it has text of its own making for the system prompt
 */
public record PluginCapabilities(
    List<PluginManifest.DeclaredTool> tools,
    List<String> hooks,
    Map<String, String> commands,
    Map<String, String> cli,
    Map<String, String> skills,
    boolean prompts,
    List<String> notes) {
  public static final PluginCapabilities NOTHING =
      new PluginCapabilities(List.of(), List.of(), Map.of(), Map.of(), Map.of(), false, List.of());

  private static final int MAX_TOOLS = 200;
  private static final Pattern WORD = Pattern.compile("\\w[\\w.-]{0,63}");

  /** Reads the answers to {@code initialize} and {@code tools/list}. */
  static PluginCapabilities of(PluginManifest spec, JsonNode greeting, JsonNode list) {
    JsonNode offers = greeting.path("offers");
    List<String> notes =
        new ArrayList<>(offers.path("notes").valueStream().map(ManifestReader::line).toList());
    Map<String, PluginManifest.DeclaredTool> tools = new LinkedHashMap<>();
    boolean open = spec.kind() == PluginKind.HERMES;
    if (!open) {
      spec.tools().forEach(tool -> tools.put(tool.name(), tool));
    }
    for (JsonNode listed : list.isArray() ? list : list.path("tools")) {
      String name = ManifestReader.line(listed.path("name"));
      PluginManifest.DeclaredTool declared = tools.get(name);
      if (declared == null && !open) {
        notes.add(
            "The tool '" + name + "' is not under [[tools]] in plugin.toml, so it is left out.");
      } else if (!Tool.isName(name) || (declared == null && tools.size() >= MAX_TOOLS)) {
        notes.add(
            "The tool '"
                + name
                + "' is left out: its name is not valid, or it is past the limit of "
                + MAX_TOOLS
                + ".");
      } else {
        tools.put(
            name,
            merged(
                requireNonNullElse(
                    declared, new PluginManifest.DeclaredTool(name, "", null, false)),
                listed));
      }
    }
    return new PluginCapabilities(
        List.copyOf(tools.values()),
        offers.path("hooks").valueStream().map(ManifestReader::line).toList(),
        help(offers.path("commands")),
        help(offers.path("cli")),
        help(offers.path("skills")),
        offers.path("prompt").asBoolean(false),
        notes);
  }

  private static PluginManifest.DeclaredTool merged(
      PluginManifest.DeclaredTool declared, JsonNode listed) {
    String description = listed.path("description").asString("");
    return new PluginManifest.DeclaredTool(
        declared.name(),
        description.isBlank() ? declared.description() : description,
        listed.path("inputSchema") instanceof ObjectNode schema ? schema : declared.schema(),
        declared.readOnly() || listed.at("/annotations/readOnlyHint").asBoolean(false));
  }

  private static Map<String, String> help(JsonNode byName) {
    Map<String, String> help = new TreeMap<>();
    byName.forEachEntry(
        (name, line) -> {
          if (WORD.matcher(name).matches()) {
            help.put(name, ManifestReader.line(line));
          }
        });
    return help;
  }

  public boolean hasTool(String name) {
    return tools.stream().anyMatch(tool -> tool.name().equals(name));
  }
}
