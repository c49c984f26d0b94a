package dev.selvedge.plugins.discovery;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.manifest.PluginManifest;
import dev.selvedge.plugins.store.PluginPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The Python that runs Hermes plugins, and the bridge that it is given. */
public final class Python {
  private static final String GROUP_LISTER = "entry_points.py";
  private static final String BRIDGE = "bridge.py";
  private static final List<String> FILES =
      List.of(
          BRIDGE,
          GROUP_LISTER,
          "selvedge_context.py",
          "selvedge_numbers.py",
          "selvedge_shims.py",
          "selvedge_wire.py");
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** A plugin in a pip package; {@code target} is {@code module} or {@code module:attribute}. */
  record EntryPoint(PluginManifest spec, String target) {}

  private final ToolsetContext context;
  private final Lazy<Path> bridge = new Lazy<>(this::unpack);
  private final Map<String, List<EntryPoint>> entryPoints = new ConcurrentHashMap<>();

  public Python(ToolsetContext context) {
    this.context = context;
  }

  /** The Python that the user has chosen for plugins, if any. */
  public static Optional<String> chosenIn(ToolsetContext context) {
    return Optional.of(context.setting(PluginSettings.PYTHON))
        .filter(setting -> !setting.isBlank())
        .or(() -> context.environment().variable("EDGECRAB_PLUGIN_PYTHON"));
  }

  public String program() {
    String program =
        chosenIn(context).or(() -> context.environment().variable("PYTHON")).orElse("python3");
    return program.contains("/") ? context.environment().resolve(program).toString() : program;
  }

  /**
   * Starts the bridge. It is run as a file, so that Python imports nothing from the working folder.
   */
  public Subprocess bridge() {
    return script(BRIDGE);
  }

  private Subprocess script(String file) {
    Subprocess builder =
        PluginProcessFactory.scrubbed(
            context.environment(), List.of(program(), bridge.get().resolve(file).toString()));
    context
        .environment()
        .variable("PYTHONHOME")
        .ifPresent(value -> builder.variable("PYTHONHOME", value));
    return builder
        .variable("PYTHONUTF8", "1")
        .variable("PYTHONDONTWRITEBYTECODE", "1")
        .in(context.environment().workingFolder());
  }

  /**
   * Only a chosen Python is asked, so that a home without one starts no process. Nothing is
   * imported.
   */
  List<EntryPoint> entryPoints() {
    return chosenIn(context).isEmpty()
        ? List.of()
        : entryPoints.computeIfAbsent(program(), _ -> listEntryPoints());
  }

  /** Makes the next survey see packages that were installed since the last. */
  public void forgetEntryPoints() {
    entryPoints.clear();
  }

  private List<EntryPoint> listEntryPoints() {
    List<EntryPoint> found = new ArrayList<>();
    try {
      String listed = script(GROUP_LISTER).discardErrors().run(TIMEOUT, Progress.NONE).text();
      for (JsonNode point : Json.parse(listed, "Its answer")) {
        try {
          found.add(
              new EntryPoint(
                  ManifestReader.ofEntryPoint(
                      ManifestReader.line(point.path("name")),
                      ManifestReader.line(point.path("version")),
                      ManifestReader.line(point.path("description"))),
                  ManifestReader.line(point.path("target"))));
        } catch (ToolError e) {
          LoggerFactory.getLogger(Python.class)
              .warn("A pip plugin is left out. {}", e.getMessage());
        }
      }
    } catch (IOException | ToolError e) {
      LoggerFactory.getLogger(Python.class)
          .warn(
              "{} did not list its plugins. Check the setting plugins.python. {}",
              program(),
              e.getMessage());
    }
    return found;
  }

  private Path unpack() {
    Map<String, String> texts = new TreeMap<>();
    FILES.forEach(file -> texts.put(file, PluginProcessFactory.resource("hermes/" + file)));
    Path folder =
        Folders.createPrivate(
            new PluginPaths(context.folder())
                .cache()
                .resolve("bridge-" + Sha256.of(texts.toString()).substring(0, 12)));
    texts.forEach(
        (name, text) -> {
          Path file = folder.resolve(name);
          if (!Files.exists(file) || !Texts.read(file, 1 << 20).equals(text)) {
            AtomicFile.write(file, text);
          }
        });
    return folder;
  }
}
