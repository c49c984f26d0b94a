package dev.selvedge.skills.install;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.AtomicFile;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.Bundle;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.SkillCache;
import dev.selvedge.skills.local.LocalSkill;
import dev.selvedge.sources.manifest.SkillNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** A host's skills folder, with the lock file that says what Selvedge put there. */
final class Shelf {
  static final String LOCK_FILE = "selvedge-lock.json";

  private static final int VERSION = 1;
  private static final int MAX_LOCK_BYTES = 64 << 20;

  /**
   * What was installed under one name.
   *
   * @param files the SHA-256 of each file, by path
   */
  record Pin(String source, String skill, String commit, String sha256, Map<String, String> files) {
    SkillRef ref() {
      return new SkillRef(source, skill);
    }
  }

  record Lock(int version, Map<String, Pin> skills) {}

  private final Path folder;

  Shelf(Path folder) {
    this.folder = folder;
  }

  Path folderOf(String name) {
    return folder.resolve(name);
  }

  boolean holds(String name) {
    return Files.exists(folderOf(name), LinkOption.NOFOLLOW_LINKS);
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
    LocalSkill local = LocalSkill.read(folderOf(name));
    Map<String, String> found = hashes(local.bundle());
    local.unread().forEach(path -> found.put(path, ""));
    Set<String> paths = new TreeSet<>(expected.keySet());
    paths.addAll(found.keySet());
    return paths.stream()
        .filter(path -> !Objects.equals(expected.get(path), found.get(path)))
        .map(
            path ->
                (!expected.containsKey(path)
                        ? "added "
                        : found.containsKey(path) ? "changed " : "removed ")
                    + path)
        .toList();
  }

  static Map<String, String> hashes(Bundle bundle) {
    Map<String, String> hashes = new TreeMap<>();
    bundle.files().forEach(file -> hashes.put(file.path(), file.sha256()));
    return hashes;
  }

  /** Swaps the whole folder, so that a host never sees half a skill. */
  void put(String name, Skill skill, Bundle bundle) {
    SortedMap<String, Pin> pins = pins();
    Path draft = folder.resolve(".selvedge-draft");
    try {
      Folders.delete(draft);
      SkillCache.write(draft.resolve("new"), bundle);
      if (holds(name)) {
        Files.move(folderOf(name), draft.resolve("old"), StandardCopyOption.ATOMIC_MOVE);
      }
      Files.move(draft.resolve("new"), folderOf(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw ToolError.io("write " + folderOf(name), e);
    }
    pins.put(
        name,
        new Pin(skill.source(), skill.skill(), skill.commit(), skill.bundle(), hashes(bundle)));
    save(pins);
    Folders.delete(draft);
  }

  void remove(String name) {
    SortedMap<String, Pin> pins = pins();
    Folders.delete(folderOf(name));
    pins.remove(name);
    save(pins);
  }

  private void save(SortedMap<String, Pin> pins) {
    if (pins.isEmpty()) {
      Folders.delete(folder.resolve(LOCK_FILE));
    } else {
      AtomicFile.write(folder.resolve(LOCK_FILE), Json.pretty(new Lock(VERSION, pins)) + "\n");
    }
  }
}
