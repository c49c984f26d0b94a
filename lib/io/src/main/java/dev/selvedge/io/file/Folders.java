package dev.selvedge.io.file;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/** Makes and removes folders. */
public final class Folders {
  private Folders() {}

  /** Makes a folder, with its missing parents, that only its owner can enter. */
  public static Path createPrivate(Path folder) {
    try {
      if (Files.isDirectory(folder)) {
        return folder;
      }
      return hasPosixPermissions(folder)
          ? Files.createDirectories(
              folder,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
          : Files.createDirectories(folder);
    } catch (IOException e) {
      throw ToolError.io("make the folder " + folder, e);
    }
  }

  /** Removes a file or folder with all that it holds, following no link. */
  public static void delete(Path path) {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(path)) {
      for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(entry);
      }
    } catch (IOException e) {
      throw ToolError.io("remove " + path, e);
    } catch (UncheckedIOException e) {
      throw ToolError.io("remove " + path, requireNonNull(e.getCause()));
    }
  }

  public static boolean hasPosixPermissions(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
