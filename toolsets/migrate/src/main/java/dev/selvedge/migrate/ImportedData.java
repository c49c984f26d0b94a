package dev.selvedge.migrate;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.EnvFile;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a home holds, in Selvedge's terms. Gathering it only reads. */
final class ImportedData {
  static final int MAX_BYTES = 1 << 20;

  private static final Pattern VARIABLE = Pattern.compile("\\w++");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:env:)?(\\w+)}");

  /**
   * A setting's value, or one entry of a setting that is a map.
   *
   * @param secrets those that only this value refers to, which go in with it or not at all
   */
  record Value(String key, @Nullable String entry, JsonNode value, Map<String, String> secrets) {}

  /** The entries of one file, for the memory {@code memory} or {@code user}. */
  record Memories(String target, Path file, List<String> entries) {}

  final SourceProgram program;
  final Path home;
  final Environment environment;
  final List<Value> values = new ArrayList<>();
  final SequencedMap<String, String> variables = new LinkedHashMap<>();
  final List<Memories> memories = new ArrayList<>();
  final List<Path> personas = new ArrayList<>();
  final List<Path> skills = new ArrayList<>();
  final List<Path> plugins = new ArrayList<>();
  final List<ImportItem> remarks = new ArrayList<>();
  private final Set<String> mentioned = new HashSet<>();
  private final Set<Path> visited = new HashSet<>();
  private final SequencedSet<Path> inventoried = new LinkedHashSet<>();

  ImportedData(SourceProgram program, Path home, Environment environment) {
    this.program = program;
    this.home = home;
    this.environment = environment;
    inventoried.add(home);
  }

  /** A path that the settings give: absolute, from {@code ~}, or else within the home. */
  Path resolve(String written) {
    return new Environment(environment.variables(), home, environment.clock()).resolve(written);
  }

  String nameOf(Path path) {
    return path.startsWith(home) ? home.relativize(path).toString() : path.toString();
  }

  /** A file that cannot be read is reported, and stops nothing else. */
  <T> Optional<T> read(Path file, Function<String, T> parser) {
    if (!visited.add(file) || !Files.exists(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(parser.apply(Texts.read(file, MAX_BYTES)));
    } catch (ToolError e) {
      remarks.add(
          new ImportItem(
              ImportItem.Kind.FILE, nameOf(file), ImportItem.Outcome.FAILED, e.getMessage()));
      return Optional.empty();
    }
  }

  ForeignConfig config(Path file, BiFunction<String, String, JsonNode> parser) {
    return new ForeignConfig(
        read(
                file,
                text -> {
                  JsonNode tree =
                      text.isBlank() ? Json.object() : parser.apply(text, file.toString());
                  if (!tree.isObject() && !tree.isNull()) {
                    throw ToolError.invalid(
                        "It holds no named settings. Fix it, and run this again.");
                  }
                  return tree;
                })
            .orElseGet(Json::object));
  }

  void readVariables() {
    read(home.resolve(".env"), EnvFile::parse).ifPresent(variables::putAll);
    variables.values().removeIf(String::isBlank);
  }

  void set(String key, JsonNode value) {
    if (!ForeignConfig.isNothing(value)) {
      values.add(new Value(key, null, value, Map.of()));
    }
  }

  void set(String key, String value) {
    set(key, Json.tree(value));
  }

  void effort(String written) {
    set(
        "reasoning_effort",
        switch (written.toLowerCase(Locale.ROOT)) {
          case "always", "xhigh", "max" -> "high";
          case "auto", "adaptive" -> "default";
          case "off", "none", "false" -> "minimal";
          default -> written;
        });
  }

  static boolean isCredential(String name, String value) {
    return EnvironmentAllowlist.namesASecret(name)
        || !CredentialRedactor.redact(value).equals(value);
  }

  /** The variable that a secret is written as a reference to, in any of the programs' spellings. */
  static Optional<String> referenceIn(JsonNode written) {
    Matcher reference = REFERENCE.matcher(ForeignConfig.text(written));
    return reference.matches()
        ? Optional.of(reference.group(1))
        : Optional.of(ForeignConfig.text(written.path("id")))
            .filter(_ -> ForeignConfig.text(written.path("source")).equals("env"));
  }

  /** The value of a secret, where the home itself has it. */
  Optional<String> secret(JsonNode written) {
    Optional<String> reference = referenceIn(written);
    return reference.isPresent()
        ? reference.map(variables::get)
        : Optional.of(ForeignConfig.text(written)).filter(text -> !text.isEmpty());
  }

  void key(String name, JsonNode written) {
    Optional<String> value = secret(written);
    if (value.isPresent()) {
      variables.put(name, value.get());
    } else if (!ForeignConfig.isNothing(written)
        && !referenceIn(written).equals(Optional.of(name))) {
      leaveKey(name);
    }
  }

  void leaveKey(String name) {
    leave(
        ImportItem.Kind.KEY,
        name,
        "Its value is kept outside the home. Run `selvedge secret set " + name + "`.");
  }

  /** A name for a secret that had none, which cannot be that of one of the user's own. */
  String secretName(String... words) {
    return (program.label() + "_" + String.join("_", words))
        .toUpperCase(Locale.ROOT)
        .replaceAll("\\W+", "_");
  }

  void persona(Path file) {
    if (visited.add(file) && Files.exists(file)) {
      personas.add(file);
    }
  }

  void memories(String target, Path file) {
    read(file, MemorySplitter::entries)
        .filter(entries -> !entries.isEmpty())
        .ifPresent(entries -> memories.add(new Memories(target, file, entries)));
  }

  void skills(Path folder) {
    if (visited.add(folder) && children(folder).stream().anyMatch(Files::isDirectory)) {
      skills.add(folder);
    }
  }

  /** What a folder holds, but for hidden files. */
  List<Path> children(Path folder) {
    visited.add(folder);
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .filter(child -> !String.valueOf(child.getFileName()).startsWith("."))
          .sorted()
          .toList();
    } catch (IOException e) {
      remarks.add(
          new ImportItem(
              ImportItem.Kind.FILE,
              nameOf(folder),
              ImportItem.Outcome.FAILED,
              ToolError.io("read " + folder, e).getMessage()));
      return List.of();
    }
  }

  void leave(ImportItem.Kind kind, String name, String why) {
    remarks.add(new ImportItem(kind, name, ImportItem.Outcome.LEFT, why));
  }

  void leave(Path path, String why) {
    if (visited.add(path)
        && Files.exists(path)
        && !(Files.isDirectory(path) && children(path).isEmpty())) {
      leave(ImportItem.Kind.FILE, nameOf(path), why);
    }
  }

  void leaveRest(ImportItem.Kind kind, String name, ForeignConfig config) {
    if (!config.untaken().isEmpty()) {
      leave(kind, name, "Not carried: " + String.join(", ", config.untaken()) + ".");
    }
  }

  /** Has whatever no reader takes from this folder named in the report. */
  void inventory(Path folder) {
    inventoried.add(folder);
    visited.add(folder);
  }

  /** Notes the variables that a text may ask for. */
  void mention(String text) {
    VARIABLE.matcher(text).results().map(MatchResult::group).forEach(mentioned::add);
  }

  /** Those who were answered on a channel, and where Matrix is, are settings here. */
  private void channelSettings() {
    for (String channel : List.of("telegram", "slack", "discord", "matrix", "email")) {
      Optional.ofNullable(variables.remove(channel.toUpperCase(Locale.ROOT) + "_ALLOWED_USERS"))
          .ifPresent(users -> set("channels." + channel + ".allow", users));
    }
    Optional.ofNullable(variables.remove("MATRIX_HOMESERVER"))
        .ifPresent(url -> set("channels.matrix.url", url));
  }

  ImportedData complete() {
    channelSettings();
    values.forEach(value -> mention(Json.compact(value.value())));
    List<String> unused =
        variables.entrySet().stream()
            .filter(
                variable ->
                    !isCredential(variable.getKey(), variable.getValue())
                        && !mentioned.contains(variable.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    unused.forEach(variables::remove);
    if (!unused.isEmpty()) {
      leave(
          ImportItem.Kind.SETTING, "variables", "Not carried: " + String.join(", ", unused) + ".");
    }
    List<String> rest =
        inventoried.stream()
            .flatMap(folder -> children(folder).stream())
            .filter(path -> !visited.contains(path))
            .map(this::nameOf)
            .toList();
    if (!rest.isEmpty()) {
      leave(
          ImportItem.Kind.FILE,
          "other files",
          "Not carried: " + Texts.shorten(String.join(", ", rest), 2_000) + ".");
    }
    return this;
  }
}
