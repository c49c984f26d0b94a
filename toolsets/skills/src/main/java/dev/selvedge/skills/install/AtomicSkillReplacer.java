package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.load.SkillCache;
import dev.selvedge.skills.lock.InstalledTree;
import dev.selvedge.skills.lock.LockFile;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import dev.selvedge.sources.manifest.SkillNames;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces or removes installed skills, so that a kill leaves all of them old or all of them new.
 *
 * <p>The new versions are written to a draft folder, and the change is decided when its plan is
 * saved there. Each step after that is a rename that can be repeated, so the next command finishes
 * them.
 */
record AtomicSkillReplacer(Path skills) {
  /** Ends the name of someone's own file when a new version brings a file of the same name. */
  static final String SET_ASIDE = ".local";

  private static final int MAX_PLAN_BYTES = 256 << 20;

  /**
   * What is to become of one skill.
   *
   * @param pin null to uninstall
   * @param files null to change only the lock, or to uninstall
   * @param kept what to carry over from the old version, by its path from the skill's folder
   */
  record Change(
      String name,
      @Nullable Pin pin,
      @Nullable SkillVersion files,
      InstalledTree old,
      List<String> kept) {}

  /**
   * A change that has been decided.
   *
   * @param from the old version's {@link InstalledTree#within}
   * @param to the new version's
   */
  record Step(
      String name,
      @Nullable Pin pin,
      boolean lockOnly,
      String from,
      String to,
      List<String> kept) {}

  record Plan(List<Step> steps) {}

  void apply(List<Change> changes) {
    if (changes.isEmpty()) {
      return;
    }
    try {
      Plan plan = new Plan(changes.parallelStream().map(this::prepare).toList());
      AtomicFile.write(drafts().resolve("plan.json"), Json.compact(plan));
      finish(plan);
    } catch (ToolError e) {
      if (!Files.exists(drafts().resolve("plan.json"))) {
        Folders.delete(drafts());
      }
      throw e;
    }
  }

  private Step prepare(Change change) {
    SkillVersion version = change.files();
    boolean needsTree =
        version != null && version.files().files().stream().anyMatch(SkillFiles.File::isOutside);
    String manifest = version != null && needsTree ? version.info().path() : Manifest.FILE_NAME;
    try {
      Path draft = Files.createDirectories(draft(change.name(), "new"));
      if (version != null) {
        SkillCache.write(draft, manifest, version.files());
      }
    } catch (IOException e) {
      throw ToolError.io("write " + skills.resolve(change.name()), e);
    }
    return new Step(
        change.name(),
        change.pin(),
        version == null && change.pin() != null,
        change.old().within(),
        RelativePaths.parent(manifest),
        change.kept());
  }

  /** Carries out a change that was decided and cut short, or drops one that was not decided. */
  void recover() {
    Path file = drafts().resolve("plan.json");
    if (!Files.isDirectory(drafts(), LinkOption.NOFOLLOW_LINKS) || !Files.exists(file)) {
      Folders.delete(drafts());
      return;
    }
    Plan plan = Json.read(Texts.read(file, MAX_PLAN_BYTES), Plan.class);
    // A project's folder comes from whoever wrote the project, a plan in it too.
    if (!plan.steps().stream()
        .allMatch(
            step ->
                SkillNames.isValid(step.name())
                    && Stream.of(step.from(), step.to())
                        .allMatch(path -> path.isEmpty() || RelativePaths.clean(path).isPresent())
                    && Stream.of("", "new")
                        .noneMatch(part -> Files.isSymbolicLink(draft(step.name(), part))))) {
      throw ToolError.invalid(drafts() + " was not written by Selvedge. Delete it.");
    }
    finish(plan);
  }

  private void finish(Plan plan) {
    if (Files.isSymbolicLink(skills.resolve(InstalledTree.TREES))) {
      Folders.delete(drafts().resolve("plan.json"));
      throw ToolError.invalid(
          skills.resolve(InstalledTree.TREES)
              + " is a link, which Selvedge did not write. Delete it.");
    }
    LockFile lock = new LockFile(skills);
    SortedMap<String, Pin> before = lock.read();
    SortedMap<String, Pin> pins = new TreeMap<>(before);
    for (Step step : plan.steps()) {
      try {
        if (!step.lockOnly()) {
          carryOut(step);
        }
      } catch (IOException e) {
        throw ToolError.io("write " + skills.resolve(step.name()), e);
      }
      pins.compute(step.name(), (_, _) -> step.pin());
    }
    if (!pins.equals(before)) {
      lock.write(pins);
    }
    Folders.delete(drafts().resolve("plan.json"));
    Folders.delete(drafts());
  }

  private void carryOut(Step step) throws IOException {
    String name = step.name();
    Path entry = skills.resolve(name);
    Path tree = skills.resolve(InstalledTree.TREES).resolve(name);
    Path fresh = step.to().isEmpty() ? entry : tree;
    if (exists(draft(name, "new"))) {
      move(step.from().isEmpty() ? entry : tree, draft(name, "old"));
      move(entry, draft(name, "link"));
      move(tree, draft(name, "tree"));
      move(draft(name, "new"), fresh);
    }
    if (!step.to().isEmpty() && !exists(entry)) {
      Files.createSymbolicLink(entry, skills.relativize(tree.resolve(step.to())));
    }
    InstalledTree old = new InstalledTree(draft(name, "old"), step.from());
    Set<String> kept = Set.copyOf(step.kept());
    for (Map.Entry<String, Path> file : old.files().entrySet()) {
      if (kept.contains(file.getKey())) {
        move(file.getValue(), vacant(fresh, place(step, file.getKey())));
      }
    }
    if (step.pin() != null) {
      for (String empty : old.emptyFolders()) {
        Path target = fresh.resolve(place(step, empty));
        Files.createDirectories(
            Files.isDirectory(target) ? target : vacant(fresh, place(step, empty)));
      }
    }
    deleteIfEmpty(fresh);
    deleteIfEmpty(requireNonNull(tree.getParent()));
  }

  private static String place(Step step, String path) {
    return RelativePaths.follow(step.to() + "/.", path)
        .orElseGet(() -> SkillFiles.placeInOneFolder(path));
  }

  /** The place for a path, with another name for any part of it that the new version has taken. */
  private static Path vacant(Path root, String path) {
    Path at = root;
    List<String> parts = RelativePaths.parts(path);
    for (int i = 0; i < parts.size(); i++) {
      at = at.resolve(parts.get(i));
      while (exists(at)
          && (i == parts.size() - 1 || !Files.isDirectory(at, LinkOption.NOFOLLOW_LINKS))) {
        at = at.resolveSibling(at.getFileName() + SET_ASIDE);
      }
    }
    return at;
  }

  private static void move(Path from, Path to) throws IOException {
    if (exists(from)) {
      Files.createDirectories(requireNonNull(to.getParent()));
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private static void deleteIfEmpty(Path folder) throws IOException {
    try {
      if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
        Files.delete(folder);
      }
    } catch (DirectoryNotEmptyException _) {
      // It is in use.
    }
  }

  private static boolean exists(Path path) {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
  }

  private Path drafts() {
    return skills.resolve(".selvedge-draft");
  }

  private Path draft(String name, String part) {
    return drafts().resolve(name).resolve(part);
  }
}
