package dev.selvedge.skills.load;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.file.ProcessLock;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.skills.catalog.Bundle;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.sources.RelativePaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps verified copies of skills on disk, by content hash, so that their scripts can run. */
public final class SkillCache {
  private final Path root;

  public SkillCache(Path root) {
    this.root = root;
  }

  /** The folder that holds exactly these files, if there is one. */
  Optional<Path> find(List<StoredFile> files) {
    return Optional.of(root.resolve(StoredFile.hashOf(files)))
        .filter(folder -> holds(folder, files));
  }

  /** Returns a folder that holds exactly this bundle, replacing one that has been changed. */
  public Path place(Bundle bundle) {
    Path folder = root.resolve(bundle.sha256());
    List<StoredFile> files = bundle.files().stream().map(Bundle.File::stored).toList();
    if (holds(folder, files)) {
      return folder;
    }
    try (ProcessLock _ =
        ProcessLock.acquire(root.resolve("lock"), "Waiting for the cache", Progress.NONE)) {
      if (!holds(folder, files)) {
        Path draft = root.resolve("draft");
        Folders.delete(draft);
        write(draft, bundle);
        Folders.delete(folder);
        Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
      }
      return folder;
    } catch (IOException e) {
      throw ToolError.io("write " + folder, e);
    } catch (InvalidPathException e) {
      throw new ToolError(
          ErrorCode.STORAGE,
          "This system cannot name one of the skill's files: " + e.getReason() + ".",
          e);
    }
  }

  /** Writes a bundle's files into a folder that holds none of them yet. */
  public static void write(Path folder, Bundle bundle) throws IOException {
    for (Bundle.File file : bundle.files()) {
      Path target =
          folder.resolve(
              RelativePaths.clean(file.path())
                  .orElseThrow(() -> new IOException(RelativePaths.UNSAFE)));
      Files.createDirectories(requireNonNull(target.getParent()));
      Files.write(target, file.bytes(), StandardOpenOption.CREATE_NEW);
      // Dumps and many zips carry no modes, so a script is known by its first line too.
      boolean isScript =
          file.bytes().length > 2 && file.bytes()[0] == '#' && file.bytes()[1] == '!';
      if ((file.executable() || isScript) && Folders.hasPosixPermissions(target)) {
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxr-xr-x"));
      }
    }
  }

  /** What a script's own tools leave behind, such as installed packages, does not count. */
  private static boolean holds(Path folder, List<StoredFile> files) {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (StoredFile file : files) {
        Path copy = folder.resolve(file.path());
        if (!Files.isRegularFile(copy, LinkOption.NOFOLLOW_LINKS)
            || !Sha256.of(copy).equals(file.sha256())) {
          return false;
        }
      }
      return tree.filter(
                  path ->
                      !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                          && !RelativePaths.isClutter(folder.relativize(path).toString()))
              .count()
          == files.size();
    } catch (IOException | UncheckedIOException | InvalidPathException _) {
      return false;
    }
  }
}
