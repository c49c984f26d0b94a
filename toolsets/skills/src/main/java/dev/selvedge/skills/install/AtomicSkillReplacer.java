package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.load.SkillCache;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces or removes one installed skill, so that a kill leaves it wholly old or wholly new.
 *
 * <p>The new version is written to a draft folder, and the change is decided when its plan is saved
 * there. Each step after that is a rename that can be repeated, so the next command finishes them.
 *
 * @param lock writes the outcome to the lock file
 */
record AtomicSkillReplacer(Path skills, BiConsumer<String, Optional<HostSkillsFolder.Pin>> lock) {
  private static final int MAX_PLAN_BYTES = 64 << 20;

  /**
   * A change that has been decided.
   *
   * @param pin null to uninstall
   * @param from the old version's {@link InstalledTree#within}
   * @param to the new version's
   * @param kept what to carry over from the old version, by its path from the skill's folder
   */
  record Plan(
      String name, HostSkillsFolder.@Nullable Pin pin, String from, String to, List<String> kept) {}

  void install(
      String name,
      HostSkillsFolder.Pin pin,
      String manifest,
      SkillFiles bundle,
      List<String> kept) {
    boolean needsTree = bundle.files().stream().anyMatch(SkillFiles.File::isOutside);
    try {
      SkillCache.write(draft("new"), needsTree ? manifest : Manifest.FILE_NAME, bundle);
    } catch (IOException e) {
      Folders.delete(draft(""));
      throw ToolError.io("write " + skills.resolve(name), e);
    }
    decide(name, pin, needsTree ? RelativePaths.parent(manifest) : "", kept);
  }

  void uninstall(String name, List<String> kept) {
    try {
      Files.createDirectories(draft("new"));
    } catch (IOException e) {
      throw ToolError.io("remove " + skills.resolve(name), e);
    }
    decide(name, null, "", kept);
  }

  private void decide(
      String name, HostSkillsFolder.@Nullable Pin pin, String to, List<String> kept) {
    AtomicFile.write(
        draft("plan.json"),
        Json.compact(new Plan(name, pin, InstalledTree.of(skills, name).within(), to, kept)));
    finish();
  }

  /** Carries out the change that was decided, or drops one that was not. */
  void finish() {
    if (!Files.isDirectory(draft(""), LinkOption.NOFOLLOW_LINKS)) {
      Folders.delete(draft(""));
      return;
    }
    if (Files.exists(draft("plan.json"))) {
      Plan plan = Json.read(Texts.read(draft("plan.json"), MAX_PLAN_BYTES), Plan.class);
      // A project's folder comes from whoever wrote the project, a plan in it too.
      if (!SkillNames.isValid(plan.name())
          || Files.isSymbolicLink(skills.resolve(InstalledTree.TREES))
          || Stream.of(plan.from(), plan.to())
              .anyMatch(path -> !path.isEmpty() && RelativePaths.clean(path).isEmpty())) {
        throw ToolError.invalid(draft("") + " was not written by Selvedge. Delete it.");
      }
      try {
        carryOut(plan);
      } catch (IOException e) {
        throw ToolError.io("write " + skills.resolve(plan.name()), e);
      }
      lock.accept(plan.name(), Optional.ofNullable(plan.pin()));
      Folders.delete(draft("plan.json"));
    }
    Folders.delete(draft(""));
  }

  private void carryOut(Plan plan) throws IOException {
    Path entry = skills.resolve(plan.name());
    Path tree = skills.resolve(InstalledTree.TREES).resolve(plan.name());
    Path old = plan.from().isEmpty() ? entry : tree;
    Path fresh = plan.to().isEmpty() ? entry : tree;
    if (exists(draft("new"))) {
      move(old, draft("old"));
      move(entry, draft("link"));
      move(tree, draft("tree"));
      move(draft("new"), fresh);
    }
    if (!plan.to().isEmpty() && !exists(entry)) {
      Files.createSymbolicLink(entry, skills.relativize(tree.resolve(plan.to())));
    }
    Set<String> kept = Set.copyOf(plan.kept());
    for (Map.Entry<String, Path> file :
        new InstalledTree(draft("old"), plan.from()).files().entrySet()) {
      if (kept.contains(file.getKey())) {
        Path target =
            fresh.resolve(
                RelativePaths.follow(plan.to() + "/.", file.getKey())
                    .orElseGet(() -> SkillFiles.placeInOneFolder(file.getKey())));
        if (!exists(target)) {
          move(file.getValue(), target);
        }
      }
    }
    deleteIfEmpty(fresh);
    deleteIfEmpty(requireNonNull(tree.getParent()));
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

  private Path draft(String name) {
    return skills.resolve(".selvedge-draft").resolve(name);
  }
}
