package dev.selvedge.skills.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The lock files of the {@code skills} CLI, and its hash of a folder. */
final class SkillsCliLock {
  static final String PROJECT_FILE = "skills-lock.json";

  private static final int MAX_BYTES = 16 << 20;

  /** The order of JavaScript's {@code localeCompare}, before digits and letters. */
  private static final String PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

  /** One skill. Its {@code hash} is {@link #hashOf} its folder, or git's id for that. */
  record Locked(
      String source,
      @Nullable String sourceType,
      @Nullable String sourceUrl,
      @Nullable String sourceBaseUrl,
      @Nullable String ref,
      @Nullable String skillPath,
      @Nullable String hash) {

    /** The source as {@code skills add} takes it, or empty if only that CLI can read it. */
    Optional<String> typed(Path root) {
      return switch (requireNonNullElse(sourceType, "github")) {
        case "github" -> Optional.of(source);
        case "git", "gitlab" -> Optional.of(requireNonNullElse(sourceUrl, source));
        case "local" ->
            Optional.of(root.resolve(requireNonNullElse(sourceUrl, source)).normalize().toString());
        case "well-known" ->
            Optional.ofNullable(sourceBaseUrl).or(() -> Optional.ofNullable(sourceUrl));
        default -> Optional.empty();
      };
    }
  }

  private SkillsCliLock() {}

  static Path ofUser(Environment environment) {
    return environment
        .variable("XDG_STATE_HOME")
        .map(state -> environment.resolve(state).resolve("skills"))
        .orElse(environment.resolve("~/.agents"))
        .resolve(".skill-lock.json");
  }

  static Optional<Path> ofProject(Environment environment) {
    return InstalledSkills.projectLevels(environment.workingFolder()).stream()
        .map(level -> level.resolve(PROJECT_FILE))
        .filter(Files::exists)
        .findFirst();
  }

  static SortedMap<String, Locked> read(Path file) {
    JsonNode skills = Json.parse(Texts.read(file, MAX_BYTES), file.toString()).path("skills");
    if (!skills.isObject()) {
      throw ToolError.invalid(file + " has no 'skills', so it is no lock file of the skills CLI.");
    }
    SortedMap<String, Locked> entries = new TreeMap<>();
    skills.forEachEntry(
        (name, entry) ->
            entries.put(
                name,
                new Locked(
                    entry.path("source").asString(""),
                    text(entry, "sourceType"),
                    text(entry, "sourceUrl"),
                    text(entry, "sourceBaseUrl"),
                    text(entry, "ref"),
                    text(entry, "skillPath"),
                    text(entry, entry.has("computedHash") ? "computedHash" : "skillFolderHash"))));
    return entries;
  }

  private static @Nullable String text(JsonNode entry, String field) {
    String value = entry.path(field).stringValue("");
    return value.isEmpty() ? null : value;
  }

  /** The name of the folder that the CLI gives a skill. */
  static String folderName(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceAll("[^a-z0-9._]+", "-")
        .replaceAll("^[.-]+|[.-]+$", "");
  }

  static String hashOf(Map<String, Entry.Content> files) throws IOException {
    MessageDigest digest = Sha256.digest();
    List<String> paths =
        files.keySet().stream()
            .filter(path -> !RelativePaths.parts(path).contains("node_modules"))
            .sorted(
                Comparator.comparing(SkillsCliLock::sortKey)
                    .thenComparing(Comparator.reverseOrder()))
            .toList();
    for (String path : paths) {
      digest.update(path.getBytes(UTF_8));
      digest.update(requireNonNull(files.get(path)).read());
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static String sortKey(String path) {
    return Normalizer.normalize(path, Normalizer.Form.NFD)
        .replaceAll("\\p{M}", "")
        .toLowerCase(Locale.ROOT)
        .chars()
        .map(letter -> PUNCTUATION.indexOf(letter) >= 0 ? PUNCTUATION.indexOf(letter) : letter)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
