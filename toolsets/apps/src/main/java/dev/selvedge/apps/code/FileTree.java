package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder's files by path, parents first. Its hash names it. */
record FileTree(List<Item> items) {
  static final int MAX_FILES = 200_000;
  static final long MAX_BYTES = 2L << 30;

  /** A file if it has a hash, a link if it has a target, and else a folder. */
  record Item(String path, @Nullable String sha256, @Nullable String target, String mode) {}

  /** Hashes a file, and may store it too. */
  @FunctionalInterface
  interface Hasher {
    String hash(Path file) throws IOException;
  }

  static FileTree of(Path folder, Predicate<String> leftOut, Hasher hasher, Progress progress) {
    try {
      Path root = folder.toRealPath();
      List<Path> found = new ArrayList<>();
      list(root, root, leftOut, found, new AtomicLong());
      AtomicInteger done = new AtomicInteger();
      return new FileTree(
          found.parallelStream()
              .map(
                  path -> {
                    progress.checkCancelled();
                    progress.report("Reading the code", done.incrementAndGet(), found.size());
                    return item(root, path, hasher);
                  })
              .toList());
    } catch (NoSuchFileException _) {
      throw ToolError.notFound(
          "There is no folder "
              + folder
              + ". Check the document, or apply it from where the code now is.");
    } catch (IOException e) {
      throw ToolError.io("read " + folder, e);
    }
  }

  private static void list(
      Path root, Path folder, Predicate<String> leftOut, List<Path> found, AtomicLong bytes)
      throws IOException {
    List<Path> children;
    try (Stream<Path> listed = Files.list(folder)) {
      children = listed.sorted().toList();
    }
    for (Path child : children) {
      BasicFileAttributes kind =
          Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (kind.isOther() || leftOut.test(root.relativize(child).toString())) {
        continue;
      }
      found.add(child);
      if (found.size() > MAX_FILES || bytes.addAndGet(kind.size()) > MAX_BYTES) {
        throw ToolError.tooLarge(
            root
                + " has over "
                + Units.number(MAX_FILES)
                + " files or "
                + Units.bytes(MAX_BYTES)
                + ", which is more than a release holds. Declare its data under volumes, leave the"
                + " rest out with source.exclude, or set source.in_place.");
      }
      if (kind.isDirectory()) {
        list(root, child, leftOut, found, bytes);
      }
    }
  }

  private static Item item(Path root, Path path, Hasher hasher) {
    String name = root.relativize(path).toString();
    try {
      if (Files.isSymbolicLink(path)) {
        // A link that leads out of the folder must lead to the same place from a copy.
        Path target = Files.readSymbolicLink(path);
        Path reached = path.resolveSibling(target).normalize();
        return new Item(
            name,
            null,
            (reached.startsWith(root)
                    ? requireNonNull(path.getParent()).relativize(reached)
                    : reached)
                .toString(),
            "");
      }
      return new Item(
          name,
          Files.isDirectory(path) ? null : hasher.hash(path),
          null,
          PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
    } catch (IOException e) {
      throw ToolError.io("read " + path, e);
    }
  }

  String sha256() {
    return Sha256.of(Json.compact(this));
  }
}
