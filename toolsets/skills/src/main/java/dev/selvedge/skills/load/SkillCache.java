package dev.selvedge.skills.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.local.FolderFiles;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps verified copies of skills on disk, so that their scripts can run. A copy lies at the same
 * path as in its source, which puts outside files where it expects them. All windows share a copy
 * and scripts write in it, so nothing in it is ever deleted.
 */
public final class SkillCache {
  private static final int NAME_LENGTH = 16;
  private static final int FILES_NAMED = 4;

  /**
   * A skill on disk.
   *
   * @param notices what was found there that is not the skill's
   */
  public record Copy(Path folder, List<String> notices) {}

  private final Path root;

  public SkillCache(Path root) {
    this.root = root;
  }

  /** The copy that holds all these files unchanged, if there is one. */
  Optional<Copy> find(List<StoredFile> files, String manifest) {
    Path tree = treeOf(files, manifest);
    return files.stream()
            .allMatch(file -> holds(tree, place(tree, manifest, file.path()), file.sha256()))
        ? Optional.of(copy(tree, manifest, files, List.of()))
        : Optional.empty();
  }

  /**
   * Returns a copy that holds this bundle. A file that was changed there is set aside and restored.
   *
   * @param manifest the path of its SKILL.md within its source
   */
  public Copy place(SkillFiles bundle, String manifest) {
    List<StoredFile> files = bundle.files().stream().map(SkillFiles.File::stored).toList();
    try {
      Optional<Copy> intact = find(files, manifest);
      if (intact.isPresent()) {
        return intact.get();
      }
      Path tree = treeOf(files, manifest);
      List<Path> setAside = new ArrayList<>();
      try (ProcessLock _ =
          ProcessLock.acquire(root.resolve("lock"), "Waiting for the cache", Progress.NONE)) {
        for (SkillFiles.File file : bundle.files()) {
          Path target = place(tree, manifest, file.path());
          if (!holds(tree, target, file.sha256())) {
            clear(tree, target).ifPresent(setAside::add);
            Path draft = root.resolve("draft");
            Folders.delete(draft);
            write(draft, file);
            Files.createDirectories(requireNonNull(target.getParent()));
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
          }
        }
      }
      return copy(tree, manifest, files, setAside);
    } catch (IOException e) {
      throw ToolError.io("write the skill to " + root, e);
    } catch (InvalidPathException e) {
      throw new ToolError(
          ErrorCode.STORAGE,
          "This system cannot name one of the skill's files: " + e.getReason() + ".",
          e);
    }
  }

  /** Writes a bundle into one folder that holds none of its files yet. */
  public static void write(Path folder, SkillFiles bundle) throws IOException {
    for (SkillFiles.File file : bundle.files()) {
      write(place(folder, Manifest.FILE_NAME, SkillFiles.placeInOneFolder(file.path())), file);
    }
  }

  /** Writes a bundle as it lies in its source, with its SKILL.md at {@code manifest}. */
  public static void write(Path tree, String manifest, SkillFiles bundle) throws IOException {
    for (SkillFiles.File file : bundle.files()) {
      write(place(tree, manifest, file.path()), file);
    }
  }

  private static void write(Path target, SkillFiles.File file) throws IOException {
    Files.createDirectories(requireNonNull(target.getParent()));
    Files.write(target, file.bytes(), StandardOpenOption.CREATE_NEW);
    // Dumps and many zips carry no modes, so a script is known by its first line too.
    boolean isScript = file.bytes().length > 2 && file.bytes()[0] == '#' && file.bytes()[1] == '!';
    if ((file.executable() || isScript) && Folders.hasPosixPermissions(target)) {
      Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  /** A team server supplies both paths, so neither is trusted to stay in the tree. */
  private static Path place(Path tree, String manifest, String path) {
    return tree.resolve(
        RelativePaths.clean(manifest)
            .flatMap(clean -> RelativePaths.follow(clean, path))
            .flatMap(RelativePaths::clean)
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "The skill has a file that cannot be written. " + RelativePaths.UNSAFE)));
  }

  /** A short name saves a model tokens, and is enough since every file is checked at each load. */
  private Path treeOf(List<StoredFile> files, String manifest) {
    return root.resolve(Sha256.of(StoredFile.hashOf(files) + manifest).substring(0, NAME_LENGTH));
  }

  private static boolean holds(Path tree, Path file, String sha256) {
    try {
      return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && file.toRealPath().equals(tree.toRealPath().resolve(tree.relativize(file)))
          && Sha256.of(file).equals(sha256);
    } catch (IOException _) {
      return false;
    }
  }

  /** Renames whatever is in the way of a file, and returns its new name. */
  private static Optional<Path> clear(Path tree, Path file) throws IOException {
    Path at = tree;
    for (Path part : tree.relativize(file)) {
      at = at.resolve(part);
      if (Files.exists(at, LinkOption.NOFOLLOW_LINKS)
          && (at.equals(file) || !Files.isDirectory(at, LinkOption.NOFOLLOW_LINKS))) {
        Path aside = at.resolveSibling(part + ".changed");
        for (int n = 2; Files.exists(aside, LinkOption.NOFOLLOW_LINKS); n++) {
          aside = at.resolveSibling(part + ".changed-" + n);
        }
        return Optional.of(Files.move(at, aside));
      }
    }
    return Optional.empty();
  }

  private static Copy copy(
      Path tree, String manifest, List<StoredFile> files, List<Path> setAside) {
    Path folder = tree.resolve(RelativePaths.parent(manifest));
    Set<Path> known = new HashSet<>(setAside);
    files.forEach(file -> known.add(place(tree, manifest, file.path())));
    List<Path> others =
        FolderFiles.under(tree).stream()
            .filter(
                path ->
                    !known.contains(path)
                        && !RelativePaths.isClutter(tree.relativize(path).toString()))
            .toList();
    List<String> notices = new ArrayList<>();
    if (!setAside.isEmpty()) {
      notices.add(
          "Files of the skill had been changed on disk, and are restored. The changed ones are kept"
              + " as "
              + some(folder, setAside)
              + ".");
    }
    if (!others.isEmpty()) {
      notices.add(
          "Its folder also holds files from earlier use, which were not audited: "
              + some(folder, others)
              + ".");
    }
    return new Copy(folder, notices);
  }

  private static String some(Path folder, List<Path> paths) {
    return paths.stream()
            .limit(FILES_NAMED)
            .map(path -> ControlCodes.oneLine(folder.relativize(path).toString()))
            .collect(joining(", "))
        + (paths.size() > FILES_NAMED ? " and " + (paths.size() - FILES_NAMED) + " more" : "");
  }
}
