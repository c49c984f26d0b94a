package dev.selvedge.workspace.read;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspace;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The files under a folder that are worth searching: not ignored by git, not hidden, not links. */
final class FileList {
  static final int MAX_FILES = 200_000;
  private static final Set<String> CLUTTER =
      Set.of(".git", PathPolicy.WORKTREES, "node_modules", "__pycache__", ".venv");

  private FileList() {}

  static List<CheckedFile> under(
      CheckedFile start, Workspace workspace, PathPolicy boundary, Progress progress) {
    if (!Files.isDirectory(start.path())) {
      if (!Files.exists(start.path())) {
        throw start.missing();
      }
      return List.of(start);
    }
    List<Path> files = new ArrayList<>();
    boolean inHome = boundary.hides(start.path());
    List<String> known =
        inHome
            ? List.of()
            : Git.names(
                workspace
                    .git(progress)
                    .ask(
                        "-C",
                        start.path().toString(),
                        "ls-files",
                        "-z",
                        "--cached",
                        "--others",
                        "--exclude-standard")
                    .orElse(""));
    // Git lists nothing in a folder that it ignores, and only the name of a submodule.
    for (Path path :
        known.isEmpty()
            ? List.of(start.path())
            : known.stream().map(name -> start.path().resolve(name).normalize()).toList()) {
      if (path.startsWith(start.path())) {
        walk(path, files, candidate -> inHome || !boundary.hides(candidate), progress);
      }
    }
    return files.stream()
        .distinct()
        .sorted()
        .map(
            file ->
                new CheckedFile(
                    start.area(),
                    file,
                    Path.of(start.shown())
                        .resolve(start.path().relativize(file))
                        .normalize()
                        .toString()))
        .toList();
  }

  private static void walk(Path top, List<Path> files, Predicate<Path> visible, Progress progress) {
    try {
      Files.walkFileTree(
          top,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              progress.checkCancelled();
              boolean clutter =
                  !folder.equals(top) && CLUTTER.contains(folder.getFileName().toString());
              return clutter || !visible.test(folder)
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (attributes.isRegularFile() && visible.test(file)) {
                files.add(file);
              }
              if (files.size() > MAX_FILES) {
                throw ToolError.tooLarge(
                    "There are over "
                        + Units.count(MAX_FILES, "file")
                        + " to search. Give a narrower path.");
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw ToolError.io("list " + top, e);
    }
  }
}
