package dev.selvedge.dist;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists and copies folders, in a stable order. Links are followed, since npm drops them. */
final class FolderCopies {
  private FolderCopies() {}

  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  /** Every file at or below {@code start}. */
  static List<Path> files(Path start) throws IOException {
    try (Stream<Path> entries = Files.walk(start, FileVisitOption.FOLLOW_LINKS)) {
      return entries.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Copies a file or a folder. */
  static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from)) {
      Path target = to.resolve(from.relativize(file));
      Files.createDirectories(requireNonNull(target.getParent()));
      Files.copy(file, target);
    }
  }
}
