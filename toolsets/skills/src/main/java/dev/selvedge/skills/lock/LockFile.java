package dev.selvedge.skills.lock;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.SkillNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The file in a folder of skills that says what Selvedge put there. */
public record LockFile(Path folder) {
  public static final String NAME = "selvedge-lock.json";

  private static final int VERSION = 2;
  private static final int MAX_BYTES = 64 << 20;
  private static final Pattern CONFLICT = Pattern.compile("(?m)^<{7} ");

  record Content(int version, Map<String, Pin> skills) {}

  public Path file() {
    return folder.resolve(NAME);
  }

  public boolean exists() {
    return Files.exists(file());
  }

  public Instant writtenAt() {
    try {
      return Files.getLastModifiedTime(file()).toInstant();
    } catch (IOException e) {
      throw ToolError.io("read " + file(), e);
    }
  }

  /** Each pin by the name of the skill's folder. */
  public SortedMap<String, Pin> read() {
    if (!exists()) {
      return new TreeMap<>();
    }
    String text = Texts.read(file(), MAX_BYTES);
    if (CONFLICT.matcher(text).find()) {
      throw ToolError.invalid(
          file()
              + " has a merge conflict. Keep one entry for each skill, then run `selvedge skills"
              + " install`.");
    }
    JsonNode tree = Json.parse(text, file().toString());
    int version = tree.path("version").asInt(0);
    if (version < 1 || version > VERSION) {
      throw ToolError.invalid(
          file() + " is not a lock file of version 1 or 2. If a newer Selvedge wrote it, upgrade.");
    }
    SortedMap<String, Pin> pins;
    try {
      pins = new TreeMap<>(Json.bind(tree, Content.class).skills());
    } catch (ToolError e) {
      throw ToolError.invalid(file() + ": " + e.getMessage());
    }
    // A project's lock file comes from whoever wrote the project, and its names become paths.
    if (!pins.keySet().stream().allMatch(SkillNames::isValid)) {
      throw ToolError.invalid(
          file() + " lists something that is not a skill's name. Take that entry out.");
    }
    if (pins.values().stream().anyMatch(pin -> RelativePaths.clean(pin.manifest()).isEmpty())) {
      throw ToolError.invalid(
          file() + " has a 'path' that is no file of a source. Take that entry out.");
    }
    pins.replaceAll((_, pin) -> pin.at(path -> folder.resolve(path).normalize().toString()));
    return pins;
  }

  /**
   * A source that lies within the project is written relative to this file, so that it holds in a
   * clone.
   */
  public void write(SortedMap<String, Pin> pins) {
    if (pins.isEmpty() && !Files.isSymbolicLink(file())) {
      Folders.delete(file());
      return;
    }
    SortedMap<String, Pin> written = new TreeMap<>(pins);
    written.replaceAll(
        (_, pin) ->
            pin.at(path -> isInProject(path) ? folder.relativize(Path.of(path)).toString() : path));
    AtomicFile.write(file(), Json.pretty(new Content(VERSION, written)) + "\n");
  }

  public boolean isInProject(String path) {
    Path root = folder.resolve("../..").normalize();
    return Path.of(path).startsWith(InstalledSkills.projectLevels(root).getLast());
  }
}
