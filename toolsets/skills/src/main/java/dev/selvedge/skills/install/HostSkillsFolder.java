package dev.selvedge.skills.install;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.SkillNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A host's skills folder, with the lock file that says what Selvedge put there. */
final class HostSkillsFolder {
  static final String LOCK_FILE = "selvedge-lock.json";
  private static final int VERSION = 1;
  private static final int MAX_LOCK_BYTES = 64 << 20;

  /**
   * What was installed under one name.
   *
   * @param files the SHA-256 of each file, by its path from the skill's folder
   * @param claimed true if the source and commit are only what a dump claimed
   */
  record Pin(
      String source,
      String skill,
      String commit,
      String sha256,
      Map<String, String> files,
      @Nullable Boolean claimed) {
    SkillRef ref() {
      return new SkillRef(source, skill);
    }
  }

  record Lock(int version, Map<String, Pin> skills) {}

  private final Path folder;
  private final AtomicSkillReplacer swap;

  /** Finishes any change that was cut short here, so the caller must hold the install lock. */
  HostSkillsFolder(Path folder) {
    this.folder = folder;
    this.swap = new AtomicSkillReplacer(folder, this::record);
    swap.finish();
  }

  Path folderOf(String name) {
    return folder.resolve(name);
  }

  /** Whether anything but what tools leave behind lies under this name. */
  boolean holds(String name) {
    return !InstalledTree.of(folder, name).files().keySet().stream()
        .allMatch(RelativePaths::isClutter);
  }

  SortedMap<String, Pin> pins() {
    Path file = folder.resolve(LOCK_FILE);
    if (!Files.exists(file)) {
      return new TreeMap<>();
    }
    JsonNode tree = Json.parse(Texts.read(file, MAX_LOCK_BYTES), file.toString());
    if (tree.path("version").asInt(0) != VERSION) {
      throw ToolError.invalid(
          file
              + " is not a lock file of version "
              + VERSION
              + ". If a newer Selvedge wrote it, upgrade.");
    }
    SortedMap<String, Pin> pins = new TreeMap<>(Json.bind(tree, Lock.class).skills());
    // A project's lock file comes from whoever wrote the project, and its names become paths.
    if (!pins.keySet().stream().allMatch(SkillNames::isValid)) {
      throw ToolError.invalid(
          file + " lists something that is not a skill's name. Take that entry out.");
    }
    return pins;
  }

  /** How the folder differs from these hashes, a line for each file. */
  List<String> drift(String name, Map<String, String> expected) {
    Map<String, String> found = InstalledTree.of(folder, name).hashes();
    Set<String> paths = new TreeSet<>(expected.keySet());
    paths.addAll(found.keySet());
    return paths.stream()
        .filter(
            path ->
                !RelativePaths.isClutter(path)
                    && !Objects.equals(expected.get(path), found.get(path)))
        .map(
            path ->
                (!expected.containsKey(path)
                        ? "added "
                        : found.containsKey(path) ? "changed " : "removed ")
                    + path)
        .toList();
  }

  static Map<String, String> hashes(SkillFiles bundle) {
    Map<String, String> hashes = new TreeMap<>();
    bundle.files().forEach(file -> hashes.put(file.path(), file.sha256()));
    return hashes;
  }

  /** Replaces the skill's own files, and carries over those that others put among them. */
  void put(String name, Skill skill, SkillFiles bundle) {
    Pin pin =
        new Pin(
            skill.source(),
            skill.skill(),
            skill.commit(),
            skill.bundle(),
            hashes(bundle),
            skill.claimed() ? true : null);
    swap.install(name, pin, skill.path(), bundle, leftovers(name));
  }

  /** Returns what tools left in the folder, which stays there unless {@code all} is to go. */
  List<String> remove(String name, boolean all) {
    List<String> kept = all ? List.of() : leftovers(name);
    swap.uninstall(name, kept);
    return kept;
  }

  private List<String> leftovers(String name) {
    Pin pin = pins().get(name);
    return InstalledTree.of(folder, name).files().keySet().stream()
        .filter(
            path -> pin == null ? RelativePaths.isClutter(path) : !pin.files().containsKey(path))
        .toList();
  }

  private void record(String name, Optional<Pin> pin) {
    SortedMap<String, Pin> pins = pins();
    pin.ifPresentOrElse(installed -> pins.put(name, installed), () -> pins.remove(name));
    Path file = folder.resolve(LOCK_FILE);
    if (pins.isEmpty() && !Files.isSymbolicLink(file)) {
      Folders.delete(file);
    } else {
      AtomicFile.write(file, Json.pretty(new Lock(VERSION, pins)) + "\n");
    }
  }
}
