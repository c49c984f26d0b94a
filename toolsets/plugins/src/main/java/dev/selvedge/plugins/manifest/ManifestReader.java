package dev.selvedge.plugins.manifest;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Toml;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.plugins.store.PluginFiles;
import dev.selvedge.sources.manifest.Manifest;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Recognises a plugin by its files, and reads them. */
public final class ManifestReader {
  private static final List<String> HERMES_FILES = List.of("plugin.yaml", "plugin.yml");
  private static final String HERMES_CODE = "__init__.py";
  private static final int MAX_MANIFEST = 1 << 20;
  private static final int MAX_PROMPT = 64_000;

  /** Hermes has no way to declare these, and its {@code ctx} offers them to every plugin. */
  private static final List<String> HERMES_METHODS =
      List.of("host:inject_message", "host:tool_call");

  private ManifestReader() {}

  /** The file that makes a folder a plugin, given which files it has. */
  public static Optional<String> manifestAmong(Predicate<String> has) {
    return Stream.of(
            Stream.of(TomlManifest.FILE),
            HERMES_FILES.stream().filter(_ -> has.test(HERMES_CODE)),
            Stream.of(Manifest.FILE_NAME, "skill.md"))
        .flatMap(Function.identity())
        .filter(has)
        .findFirst();
  }

  /** What a hub shows of a plugin. */
  public record Heading(String version, String kind, String description) {}

  /** Reads just that, from the one file that {@link #manifestAmong} names. */
  public static Heading heading(String file, byte[] bytes) {
    boolean toml = file.equals(TomlManifest.FILE);
    boolean hermes = HERMES_FILES.contains(file);
    JsonNode fields =
        toml
            ? Toml.parse(Texts.decode(bytes, file), file).path("plugin")
            : hermes
                ? mapping(Texts.decode(bytes, file), file)
                : Manifest.read(bytes, "").frontmatter();
    return new Heading(
        line(fields.path("version")),
        toml ? line(fields.path("kind")) : (hermes ? PluginKind.HERMES : PluginKind.SKILL).label(),
        line(fields.path("description")));
  }

  /** What a pip package's entry point stands for, since it has no manifest. */
  public static PluginManifest ofEntryPoint(String name, String version, String description) {
    return new PluginManifest(
        ManifestNames.plugin(name),
        version,
        description,
        PluginKind.HERMES,
        PluginManifest.Launch.USUAL,
        List.of(),
        new PluginManifest.Wants(HERMES_METHODS, List.of(), List.of()),
        List.of(),
        "",
        List.of());
  }

  /** Reads a plugin, or throws an error that says why the files are none. */
  public static PluginManifest read(PluginFiles files, String folderName) {
    String manifest =
        manifestAmong(files::has)
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "It is no plugin: it needs a plugin.toml, a plugin.yaml with an"
                            + " __init__.py, or a SKILL.md."));
    Optional<Manifest> skill = skill(files, folderName);
    JsonNode front = skill.<JsonNode>map(Manifest::frontmatter).orElseGet(Json::object);
    JsonNode hermes =
        HERMES_FILES.stream()
            .filter(files::has)
            .findFirst()
            .map(file -> mapping(text(files, file), file))
            .orElseGet(Json::object);
    PluginManifest base =
        manifest.equals(TomlManifest.FILE)
            ? TomlManifest.read(text(files, manifest), files)
            : HERMES_FILES.contains(manifest)
                ? plain(PluginKind.HERMES, hermes, folderName)
                : plain(PluginKind.SKILL, front, folderName);
    String prompt = skill.map(found -> found.body().strip()).orElse("");
    if (base.kind() == PluginKind.SKILL && prompt.isEmpty()) {
      throw ToolError.invalid(
          "A skill plugin needs a SKILL.md with instructions below its frontmatter.");
    }
    if (base.kind() == PluginKind.HERMES && !files.has(HERMES_CODE)) {
      throw ToolError.invalid("A Hermes plugin needs an __init__.py that defines register(ctx).");
    }
    if (prompt.length() > MAX_PROMPT) {
      throw ToolError.tooLarge(
          "SKILL.md enters every prompt, so it may have "
              + Units.number(MAX_PROMPT)
              + " characters at most. Move detail into other files.");
    }
    List<String> host =
        Stream.concat(
                base.wants().host().stream(),
                base.kind() == PluginKind.HERMES ? HERMES_METHODS.stream() : Stream.empty())
            .distinct()
            .toList();
    List<PluginManifest.Need> needs =
        needs(
            hermes.path("requires_env"),
            front.path("required_environment_variables"),
            front.at("/prerequisites/env_vars"),
            front.at("/setup/collect_secrets"));
    return new PluginManifest(
        base.name(),
        base.version(),
        base.description(),
        base.kind(),
        base.launch(),
        base.tools(),
        new PluginManifest.Wants(host, base.wants().secrets(), needs),
        platforms(hermes.has("platforms") ? hermes : front),
        prompt,
        base.notes());
  }

  private static Optional<Manifest> skill(PluginFiles files, String folderName) {
    try {
      return Stream.of(Manifest.FILE_NAME, "skill.md")
          .filter(files::has)
          .findFirst()
          .map(file -> Manifest.read(files.bytes(file), folderName));
    } catch (ToolError e) {
      throw new ToolError(e.code(), "SKILL.md: " + e.getMessage(), e);
    }
  }

  private static String text(PluginFiles files, String file) {
    if (files.bytes(file).length > MAX_MANIFEST) {
      throw ToolError.tooLarge(file + " is over the limit of " + Units.bytes(MAX_MANIFEST) + ".");
    }
    return Texts.decode(files.bytes(file));
  }

  private static JsonNode mapping(String text, String file) {
    JsonNode tree = Yaml.parse(text, file).tree();
    if (!tree.isObject() && !tree.isNull()) {
      throw ToolError.invalid(file + " must hold 'name: value' lines.");
    }
    return tree;
  }

  private static PluginManifest plain(PluginKind kind, JsonNode fields, String folderName) {
    List<PluginManifest.DeclaredTool> tools =
        kind == PluginKind.SKILL
            ? List.of()
            : items(
                    fields.has("provides_tools")
                        ? fields.path("provides_tools")
                        : fields.path("tools"))
                .map(tool -> new PluginManifest.DeclaredTool(first(tool, "name"), "", null, false))
                .toList();
    String name = line(fields.path("name"));
    return new PluginManifest(
        ManifestNames.plugin(name.isEmpty() ? folderName : name),
        line(fields.path("version")),
        line(fields.path("description")),
        kind,
        PluginManifest.Launch.USUAL,
        tools,
        new PluginManifest.Wants(List.of(), List.of(), List.of()),
        List.of(),
        "",
        List.of());
  }

  private static List<PluginManifest.Need> needs(JsonNode... lists) {
    Map<String, PluginManifest.Need> needs = new LinkedHashMap<>();
    Arrays.stream(lists)
        .flatMap(ManifestReader::items)
        .filter(item -> !item.path("optional").asBoolean(false))
        .forEach(
            item -> {
              String name = ManifestNames.variable(first(item, "name", "env_var"));
              String help =
                  item.isObject()
                      ? first(item, "help", "url", "provider_url", "description", "prompt")
                      : "";
              needs.putIfAbsent(name, new PluginManifest.Need(name, help));
            });
    return List.copyOf(needs.values());
  }

  private static List<String> platforms(JsonNode fields) {
    return items(fields.path("platforms"))
        .flatMap(
            item -> Pattern.compile("[,\\s]+").splitAsStream(line(item).toLowerCase(Locale.ROOT)))
        .filter(name -> !name.isEmpty())
        .map(
            name ->
                switch (name) {
                  case "darwin" -> "macos";
                  case "win32" -> "windows";
                  default -> name;
                })
        .toList();
  }

  /** A list's items; a lone value counts as a list of one. */
  private static Stream<JsonNode> items(JsonNode list) {
    return (list.isArray() ? list.valueStream() : Stream.of(list))
        .filter(item -> item.isObject() || !line(item).isEmpty());
  }

  /** An item that is a text, or else the first of these fields that it has. */
  private static String first(JsonNode item, String... fields) {
    return item.isObject()
        ? Arrays.stream(fields)
            .map(field -> line(item.path(field)))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("")
        : line(item);
  }

  /** A value as one short line, or empty if it is none. */
  public static String line(JsonNode value) {
    return value.isValueNode() && !value.isNull()
        ? Texts.shorten(ControlCodes.oneLine(value.asString("")), 1_024)
        : "";
  }
}
