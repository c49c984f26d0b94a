package dev.selvedge.skills.local;

import dev.selvedge.api.ToolError;
import dev.selvedge.sources.RelativePaths;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** Lists a skill's folder on disk without following links or entering what tools leave behind. */
public final class FolderFiles {
  private FolderFiles() {}

  /** Every file and link, in order. A folder such as {@code node_modules} counts as one. */
  public static List<Path> under(Path folder) {
    List<Path> found = new ArrayList<>();
    try {
      Files.walkFileTree(
          folder,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path entry, BasicFileAttributes attributes) {
              if (!RelativePaths.isClutter(folder.relativize(entry).toString())) {
                return FileVisitResult.CONTINUE;
              }
              found.add(entry);
              return FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path entry, BasicFileAttributes attributes) {
              found.add(entry);
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path entry, IOException failure) {
              if (!(failure instanceof NoSuchFileException)) {
                found.add(entry);
              }
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw ToolError.io("read " + folder, e);
    }
    return found.stream().sorted().toList();
  }
}
