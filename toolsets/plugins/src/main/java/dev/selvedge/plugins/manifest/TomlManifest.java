package dev.selvedge.plugins.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Toml;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.store.PluginFiles;
import dev.selvedge.sources.RelativePaths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads plugin.toml. Its {@code [trust]} and {@code [integrity]} are the author's word, and so
 * ignored.
 */
final class TomlManifest {
  static final String FILE = "plugin.toml";

  private record Document(
      Head plugin,
      @Nullable Exec exec,
      @Nullable Script script,
      List<Declared> tools,
      @Nullable Capabilities capabilities) {}

  private record Head(
      String name, @Nullable String version, @Range(min = 1) String description, String kind) {}

  private record Exec(
      @Nullable String command,
      List<String> args,
      @Nullable String cwd,
      Map<String, String> env,
      @Range(min = 1, max = 60) @Nullable Integer startupTimeoutSecs,
      @Range(min = 1, max = 300) @Nullable Integer callTimeoutSecs,
      @Range(min = 0) @Nullable Integer idleTimeoutSecs,
      @Nullable Restart restartPolicy,
      @Range(min = 0, max = 100) @Nullable Integer restartMaxAttempts) {}

  private enum Restart {
    NEVER,
    ONCE,
    ALWAYS
  }

  private record Script(
      String file,
      @Range(min = 1, max = 300) @Nullable Integer timeoutSecs,
      @Nullable Long maxOperations,
      @Nullable Long maxCallDepth) {}

  private record Declared(
      String name,
      @Nullable String description,
      @Nullable JsonNode inputSchema,
      boolean readOnly) {}

  private record Capabilities(
      List<String> host,
      List<String> secrets,
      List<String> allowedHosts,
      List<String> allowedPaths,
      List<String> requiredHostToolsets) {}

  private TomlManifest() {}

  static PluginManifest read(String text, PluginFiles files) {
    JsonNode tree = Toml.parse(text, FILE);
    try {
      return spec(Binder.TOLERANT.bind(tree, Document.class, ""), files);
    } catch (ToolError e) {
      throw new ToolError(e.code(), FILE + ": " + e.getMessage(), e);
    }
  }

  private static PluginManifest spec(Document document, PluginFiles files) {
    Head head = document.plugin();
    PluginKind kind = kind(head.kind());
    if (document.tools().isEmpty()
        && (kind == PluginKind.TOOL_SERVER || kind == PluginKind.SCRIPT)) {
      throw ToolError.invalid("A " + kind.label() + " plugin needs at least one [[tools]] entry.");
    }
    Capabilities asked =
        requireNonNullElse(
            document.capabilities(),
            new Capabilities(List.of(), List.of(), List.of(), List.of(), List.of()));
    return new PluginManifest(
        ManifestNames.plugin(head.name()),
        Texts.shorten(ControlCodes.oneLine(requireNonNullElse(head.version(), "")), 64),
        Texts.shorten(ControlCodes.oneLine(head.description()), 1_024),
        kind,
        kind == PluginKind.SCRIPT
            ? script(document.script(), files)
            : exec(document.exec(), kind, files),
        document.tools().stream().map(TomlManifest::tool).toList(),
        new PluginManifest.Wants(
            methods(asked.host()),
            asked.secrets().stream().map(ManifestNames::variable).toList(),
            List.of()),
        List.of(),
        "",
        notes(document.script(), asked));
  }

  private static PluginKind kind(String written) {
    String label = written.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    return Arrays.stream(PluginKind.values())
        .filter(kind -> kind.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.invalid(
                    "'plugin.kind' must be skill, tool-server, script or hermes, not '"
                        + Texts.shorten(written, 40)
                        + "'."));
  }

  private static PluginManifest.DeclaredTool tool(Declared tool) {
    if (!Tool.isName(tool.name())) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(tool.name(), 80)
              + "' cannot name a tool. Start with a letter, and use up to 64 letters, digits,"
              + " dashes and underscores.");
    }
    String what = "The input_schema of " + tool.name();
    JsonNode written = tool.inputSchema();
    JsonNode schema =
        written != null && written.isString() ? Json.parse(written.asString(), what) : written;
    if (schema != null && !schema.isObject()) {
      throw ToolError.invalid(what + " must be a table, or JSON in a string.");
    }
    return new PluginManifest.DeclaredTool(
        tool.name(),
        requireNonNullElse(tool.description(), ""),
        (ObjectNode) schema,
        tool.readOnly());
  }

  private static List<String> methods(List<String> written) {
    List<String> methods =
        written.stream()
            .map(ManifestNames::method)
            .filter(method -> !ManifestNames.OPEN_METHODS.contains(method))
            .toList();
    for (String method : methods) {
      if (!ManifestNames.GUARDED_METHODS.contains(method)) {
        throw ToolError.invalid(
            "There is no host method '"
                + Texts.shorten(method, 80)
                + "'. The ones to declare are "
                + String.join(", ", ManifestNames.GUARDED_METHODS)
                + ".");
      }
    }
    return methods;
  }

  private static PluginManifest.Launch script(@Nullable Script script, PluginFiles files) {
    if (script == null) {
      throw ToolError.invalid("A script plugin needs a [script] table that names its file.");
    }
    return new PluginManifest.Launch(
        List.of(ownFile(script.file(), files)),
        ".",
        Map.of(),
        Duration.ofSeconds(30),
        seconds(script.timeoutSecs(), 10),
        Duration.ZERO,
        3);
  }

  /** A Hermes plugin always runs on our own bridge, so it takes only the limits from here. */
  private static PluginManifest.Launch exec(
      @Nullable Exec exec, PluginKind kind, PluginFiles files) {
    boolean server = kind == PluginKind.TOOL_SERVER;
    String program = exec == null ? "" : requireNonNullElse(exec.command(), "").strip();
    if (server && program.isEmpty()) {
      throw ToolError.invalid("A tool-server plugin needs an [exec] table with a command.");
    }
    if (exec == null) {
      return PluginManifest.Launch.USUAL;
    }
    if (server && program.startsWith(".")) {
      program = "./" + ownFile(program, files);
    }
    String folder = requireNonNullElse(exec.cwd(), ".");
    if (server
        && !Set.of("", ".", "./").contains(folder)
        && RelativePaths.clean(folder).isEmpty()) {
      throw ToolError.invalid("'exec.cwd' must be a folder within the plugin.");
    }
    exec.env().keySet().forEach(ManifestNames::variable);
    return new PluginManifest.Launch(
        Stream.concat(Stream.of(program), exec.args().stream()).toList(),
        folder,
        exec.env(),
        seconds(exec.startupTimeoutSecs(), 10),
        seconds(exec.callTimeoutSecs(), 60),
        seconds(exec.idleTimeoutSecs(), server ? 300 : 0),
        switch (requireNonNullElse(exec.restartPolicy(), Restart.ONCE)) {
          case NEVER -> 0;
          case ONCE -> 1;
          case ALWAYS -> requireNonNullElse(exec.restartMaxAttempts(), 3);
        });
  }

  private static String ownFile(String path, PluginFiles files) {
    return RelativePaths.clean(path)
        .filter(files::has)
        .orElseThrow(
            () ->
                ToolError.invalid(
                    "'" + Texts.shorten(path, 80) + "' is not a file of the plugin."));
  }

  private static Duration seconds(@Nullable Integer written, int usual) {
    return Duration.ofSeconds(requireNonNullElse(written, usual));
  }

  private static List<String> notes(@Nullable Script script, Capabilities asked) {
    List<String> notes = new ArrayList<>();
    if (script == null && !(asked.allowedHosts().isEmpty() && asked.allowedPaths().isEmpty())) {
      notes.add(
          "allowed_hosts and allowed_paths are not enforced: its process can reach whatever you"
              + " can.");
    }
    if (!asked.requiredHostToolsets().isEmpty()) {
      notes.add(
          "required_host_toolsets is not checked: a missing tool fails when the plugin calls it.");
    }
    if (script != null && (script.maxOperations() != null || script.maxCallDepth() != null)) {
      notes.add(
          "max_operations and max_call_depth are not used: a script is limited by time and"
              + " memory.");
    }
    return notes;
  }
}
