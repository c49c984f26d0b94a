package dev.selvedge.skills.install;

import dev.selvedge.skills.lock.InstalledTree;
import dev.selvedge.skills.lock.LockFile;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A host's skills folder. Changes are collected, and then made all at once. */
final class HostSkillsFolder {
  private final LockFile lock;
  private final AtomicSkillReplacer replacer;
  private final SortedMap<String, Pin> pins;
  private final Map<String, AtomicSkillReplacer.Change> changes = new LinkedHashMap<>();

  /** Finishes any change that was cut short here, so the caller must hold the install lock. */
  HostSkillsFolder(Path folder) {
    lock = new LockFile(folder);
    replacer = new AtomicSkillReplacer(folder);
    replacer.recover();
    pins = lock.read();
  }

  LockFile lock() {
    return lock;
  }

  Path folderOf(String name) {
    return lock.folder().resolve(name);
  }

  Optional<Pin> pin(String name) {
    return Optional.ofNullable(pins.get(name));
  }

  List<Placed> placed() {
    return pins.entrySet().stream()
        .map(entry -> new Placed(this, entry.getKey(), entry.getValue()))
        .toList();
  }

  InstalledTree tree(String name) {
    return InstalledTree.of(lock.folder(), name, pins.get(name));
  }

  /**
   * Replaces the skill's own files, and carries over the others.
   *
   * @param dropOthers whether to give up all but what tools left, as when another skill was there
   * @return those that had to be renamed, because the new version has files of their names
   */
  List<String> put(String name, Pin pin, SkillVersion version, boolean dropOthers) {
    SortedMap<String, Path> others = others(name);
    others
        .entrySet()
        .removeIf(
            file ->
                (dropOthers && !Drift.isLeftByTools(file.getKey()))
                    || (pin.files().containsKey(file.getKey())
                        && InstalledTree.bytesOf(file.getValue())
                            .filter(bytes -> pin.matches(file.getKey(), bytes))
                            .isPresent()));
    changes.put(
        name,
        new AtomicSkillReplacer.Change(
            name, pin, version, tree(name), List.copyOf(others.keySet())));
    return others.keySet().stream().filter(pin.files()::containsKey).toList();
  }

  /** Changes the lock, and no file of the skill. */
  void lockAs(String name, Pin pin) {
    changes.put(name, new AtomicSkillReplacer.Change(name, pin, null, tree(name), List.of()));
  }

  /** Returns what Selvedge did not write, which stays there unless {@code all} is to go. */
  List<String> remove(String name, boolean all) {
    List<String> kept = all ? List.of() : List.copyOf(others(name).keySet());
    changes.put(name, new AtomicSkillReplacer.Change(name, null, null, tree(name), kept));
    return kept;
  }

  void apply() {
    replacer.apply(List.copyOf(changes.values()));
    changes.clear();
  }

  /** What a link leads to is not this folder's, and stays where it is. */
  private SortedMap<String, Path> others(String name) {
    InstalledTree tree = tree(name);
    Pin pin = pins.get(name);
    if (!Files.isDirectory(tree.root(), LinkOption.NOFOLLOW_LINKS)) {
      return new TreeMap<>();
    }
    SortedMap<String, Path> files = pin == null ? tree.files() : tree.filesFor(pin);
    files.keySet().removeAll(pin == null ? Set.of() : pin.files().keySet());
    return files;
  }
}
