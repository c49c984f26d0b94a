package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** One application's code, with each content stored once, however many releases have it. */
record CodeStore(Path root) {
  static CodeStore of(ToolsetContext context, String storage) {
    return new CodeStore(context.folder().resolve("code").resolve(storage));
  }

  /** Stores a file, and returns its hash. */
  String put(Path file) throws IOException {
    String sha256 = Sha256.of(file);
    if (Files.exists(place(sha256))) {
      return sha256;
    }
    Path draft = Folders.createPrivate(root).resolve(".draft-" + UUID.randomUUID());
    Files.copy(file, draft);
    // It may have changed since it was hashed.
    String copied = Sha256.of(draft);
    Files.createDirectories(place(copied).getParent());
    Files.move(draft, place(copied), StandardCopyOption.ATOMIC_MOVE);
    return copied;
  }

  String put(FileTree tree) {
    Folders.createPrivate(requireNonNull(place(tree.sha256()).getParent()));
    AtomicFile.write(place(tree.sha256()), Json.compact(tree));
    return tree.sha256();
  }

  boolean has(String tree) {
    return Files.exists(place(tree));
  }

  FileTree tree(String sha256) {
    return Json.read(Texts.read(place(sha256), 1 << 30), FileTree.class);
  }

  /** Copies, since an application may write to its files. */
  void writeOut(FileTree tree, Path folder) throws IOException {
    Files.createDirectories(folder);
    for (FileTree.Item item : tree.items()) {
      Path path = folder.resolve(item.path());
      if (item.target() != null) {
        Files.createSymbolicLink(path, Path.of(item.target().isEmpty() ? "." : item.target()));
      } else if (item.sha256() == null) {
        Files.setPosixFilePermissions(
            Files.createDirectory(path),
            PosixFilePermissions.fromString("rwx" + item.mode().substring(3)));
      } else {
        Files.setPosixFilePermissions(
            Files.copy(place(item.sha256()), path), PosixFilePermissions.fromString(item.mode()));
      }
    }
  }

  /** Deletes all that these trees do not hold. */
  void retain(Collection<String> trees) throws IOException {
    if (!Files.isDirectory(root)) {
      return;
    }
    Set<Path> kept = new HashSet<>();
    for (String tree : trees.stream().filter(this::has).toList()) {
      kept.add(place(tree));
      tree(tree).items().stream()
          .map(FileTree.Item::sha256)
          .filter(Objects::nonNull)
          .map(this::place)
          .forEach(kept::add);
    }
    try (Stream<Path> all = Files.walk(root)) {
      all.filter(path -> Files.isRegularFile(path) && !kept.contains(path))
          .toList()
          .forEach(Folders::delete);
    }
  }

  private Path place(String sha256) {
    return root.resolve(sha256.substring(0, 2)).resolve(sha256.substring(2));
  }
}
