package dev.selvedge.runtime.home;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.SettingsFile;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.formats.yaml.YamlEditor;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.ProcessLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads each setting from the environment, else the settings file, else its default. */
public final class Settings implements SettingsFile {
  /** What a new settings file holds. */
  public static final String TEMPLATE =
      "# Selvedge's settings. `selvedge config show` lists them all.\nversion: 1\n";

  private static final int FORMAT_VERSION = 1;
  private static final int MAX_BYTES = 1 << 20;

  /** Where a value came from. */
  public enum Origin {
    ENVIRONMENT,
    FILE,
    DEFAULT
  }

  private record Snapshot(FileTime modified, long size, Yaml document) {}

  private final Path file;
  private final Environment environment;
  private final Supplier<List<Setting<?>>> declared;
  private volatile @Nullable Snapshot snapshot;

  public Settings(Path file, Environment environment, Supplier<List<Setting<?>>> declared) {
    this.file = file;
    this.environment = environment;
    this.declared = declared;
  }

  @Override
  public List<Setting<?>> all() {
    return declared.get().stream().sorted(Comparator.comparing(Setting::key)).toList();
  }

  public Setting<?> named(String key) {
    return all().stream()
        .filter(setting -> setting.key().equalsIgnoreCase(key))
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no setting '"
                        + Texts.shorten(key, 80)
                        + "'."
                        + DidYouMean.suggest(key, keys())
                        + " `selvedge config show` lists them."));
  }

  public <T> T get(Setting<T> setting) {
    Optional<String> variable = environment.variable(setting.variable());
    if (variable.isPresent()) {
      return parse(setting, variable.get(), setting.variable());
    }
    Optional<JsonNode> written = inFile(setting);
    try {
      return written
          .map(node -> Binder.STRICT.bind(node, setting.type(), setting.key()))
          .orElse(setting.fallback());
    } catch (ToolError e) {
      throw document().orElseThrow().locate(e);
    }
  }

  public Origin originOf(Setting<?> setting) {
    if (environment.variable(setting.variable()).isPresent()) {
      return Origin.ENVIRONMENT;
    }
    return inFile(setting).isPresent() ? Origin.FILE : Origin.DEFAULT;
  }

  /** The setting that a key names, or inside whose value it names a field. */
  public Setting<?> holding(String key) {
    return all().stream()
        .filter(
            setting ->
                hasFields(setting) && key.toLowerCase(Locale.ROOT).startsWith(setting.key() + "."))
        .findFirst()
        .orElseGet(() -> named(key));
  }

  private static boolean hasFields(Setting<?> setting) {
    return setting.type().isRecord() || setting.type() == ObjectNode.class;
  }

  @Override
  public void set(Setting<?> setting, String typed) {
    write(setting, List.of(), Json.tree(parse(setting, typed, setting.key())));
  }

  @Override
  public void set(Setting<?> setting, List<String> field, String typed) {
    JsonNode value = Yaml.parse(typed, "The value").tree();
    ObjectNode whole =
        inFile(setting).orElse(null) instanceof ObjectNode written
            ? written.deepCopy()
            : Json.object();
    ObjectNode parent = whole;
    for (String name : field.subList(0, field.size() - 1)) {
      parent = parent.get(name) instanceof ObjectNode inner ? inner : parent.putObject(name);
    }
    parent.set(field.getLast(), value);
    Binder.STRICT.bind(whole, setting.type(), setting.key());
    write(setting, field, value);
  }

  /** Takes a setting, or one field of it, out of the file. */
  public void unset(Setting<?> setting, List<String> field) {
    if (inFile(setting).isPresent()) {
      edit(setting, field, (text, path) -> YamlEditor.remove(text, file.toString(), path));
    }
  }

  @Override
  public void setEntry(Setting<?> setting, String name, @Nullable ObjectNode entry) {
    if (originOf(setting) == Origin.ENVIRONMENT) {
      throw ToolError.conflict(
          setting.variable() + " overrides the settings file. Unset it first.");
    }
    edit(
        setting,
        List.of(name),
        (text, path) -> {
          String edited = YamlEditor.remove(text, file.toString(), path);
          for (Map.Entry<String, JsonNode> field :
              requireNonNullElse(entry, Json.object()).properties()) {
            edited =
                YamlEditor.set(
                    edited,
                    file.toString(),
                    Stream.concat(path.stream(), Stream.of(field.getKey())).toList(),
                    field.getValue());
          }
          return edited;
        });
  }

  private void write(Setting<?> setting, List<String> field, JsonNode value) {
    edit(setting, field, (text, path) -> YamlEditor.set(text, file.toString(), path, value));
  }

  private void edit(
      Setting<?> setting, List<String> field, BiFunction<String, List<String>, String> change) {
    try (ProcessLock _ =
        ProcessLock.acquire(
            file.resolveSibling("config.lock"), "Waiting for the settings", Progress.NONE)) {
      Optional<Yaml> current = document();
      String text = current.isPresent() ? Texts.read(file, MAX_BYTES) : TEMPLATE;
      boolean flat = current.filter(document -> document.tree().has(setting.key())).isPresent();
      List<String> path = flat ? List.of(setting.key()) : List.of(setting.key().split("\\.", -1));
      AtomicFile.rewrite(
          file, change.apply(text, Stream.concat(path.stream(), field.stream()).toList()));
      snapshot = null;
    }
  }

  /** Whether the file sets anything but this setting. */
  public boolean holdsMoreThan(Setting<?> setting) {
    return document().filter(document -> holdsMoreThan(setting, document.tree(), "")).isPresent();
  }

  private static boolean holdsMoreThan(Setting<?> setting, JsonNode node, String prefix) {
    return node.propertyStream()
        .filter(entry -> !List.of("version", setting.key()).contains(prefix + entry.getKey()))
        .anyMatch(
            entry ->
                entry.getValue().isObject()
                    ? holdsMoreThan(setting, entry.getValue(), prefix + entry.getKey() + ".")
                    : !entry.getValue().isNull());
  }

  /** A sentence for each key in the file that names no setting, and so does nothing. */
  public List<String> unknownKeys() {
    List<String> found = new ArrayList<>();
    document().ifPresent(document -> collectUnknown(document, document.tree(), "", found));
    return found;
  }

  private void collectUnknown(Yaml document, JsonNode node, String prefix, List<String> found) {
    List<String> keys = keys();
    node.forEachEntry(
        (name, value) -> {
          String key = prefix + name;
          if (key.equals("version") || keys.contains(key)) {
            return;
          }
          if (value.isObject()) {
            collectUnknown(document, value, key + ".", found);
          } else if (!value.isNull()) {
            found.add(
                "Line "
                    + document.lineOf(key)
                    + ": '"
                    + key
                    + "' is no setting and is ignored."
                    + DidYouMean.suggest(key, keys));
          }
        });
  }

  private List<String> keys() {
    return all().stream().map(Setting::key).toList();
  }

  private static <T> T parse(Setting<T> setting, String typed, String name) {
    JsonNode node = hasFields(setting) ? Yaml.parse(typed, name).tree() : Json.tree(typed);
    return Binder.STRICT.bind(node, setting.type(), name);
  }

  @Override
  public Optional<JsonNode> inFile(Setting<?> setting) {
    return document()
        .map(Yaml::tree)
        .map(
            tree ->
                tree.has(setting.key())
                    ? tree.path(setting.key())
                    : tree.at("/" + setting.key().replace('.', '/')))
        .filter(node -> !node.isMissingNode() && !node.isNull());
  }

  /** Read again whenever the file has changed, so that a running server follows it. */
  private Optional<Yaml> document() {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      Snapshot known = snapshot;
      if (known == null
          || !known.modified().equals(now.lastModifiedTime())
          || known.size() != now.size()) {
        known = new Snapshot(now.lastModifiedTime(), now.size(), load());
        snapshot = known;
      }
      return Optional.of(known.document());
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  private Yaml load() {
    Yaml document = Yaml.parse(Texts.read(file, MAX_BYTES), file.toString());
    document.refuseRepeats();
    if (!document.tree().isObject() && !document.tree().isNull()) {
      throw ToolError.invalid(
          file + " must hold 'name: value' lines. Fix it with `selvedge config edit`.");
    }
    if (document.tree().path("version").asInt(FORMAT_VERSION) > FORMAT_VERSION) {
      throw ToolError.conflict(file + " was written for a newer Selvedge. Upgrade this one.");
    }
    return document;
  }
}
