package dev.selvedge.skills.lock;

import dev.selvedge.api.ToolError;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.local.FolderFiles;
import dev.selvedge.skills.source.SkillFolder;
import dev.selvedge.sources.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where an installed skill's files lie. Most are a plain folder. One that refers to files outside
 * its folder is kept under {@code .selvedge/NAME} as it lies in its source, and NAME is a link to
 * its folder there, so that its paths hold and nothing is written outside the host's folder.
 *
 * @param root holds all of its files
 * @param within the path of the skill's own folder under the root; empty for a plain folder
 */
public record InstalledTree(Path root, String within) {
  public static final String TREES = ".selvedge";

  /** The pin tells where the tree is if its link is gone, or git has checked that out as a file. */
  public static InstalledTree of(Path skills, String name, @Nullable Pin pin) {
    Path entry = skills.resolve(name);
    Path tree = skills.resolve(TREES).resolve(name);
    if (!Files.isDirectory(entry) && Files.isDirectory(tree) && pin != null) {
      return new InstalledTree(tree, RelativePaths.parent(pin.manifest()));
    }
    try {
      Path target =
          Files.isSymbolicLink(entry)
              ? skills.resolve(Files.readSymbolicLink(entry)).normalize()
              : entry;
      return target.startsWith(tree.normalize())
          ? new InstalledTree(tree, tree.normalize().relativize(target).toString())
          : new InstalledTree(entry, "");
    } catch (IOException e) {
      throw ToolError.io("read " + entry, e);
    }
  }

  /** Each file by its path from the skill's folder. Someone else's link counts as one file. */
  public SortedMap<String, Path> files() {
    SortedMap<String, Path> files = new TreeMap<>();
    FolderFiles.under(root)
        .forEach(
            file -> files.put(RelativePaths.from(within, root.relativize(file).toString()), file));
    return files;
  }

  /** The folders with nothing in them, such as one that a script has made for its output. */
  public List<String> emptyFolders() throws IOException {
    if (!Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(root)) {
      List<Path> paths = all.toList();
      Set<Path> parents = paths.stream().map(Path::getParent).collect(Collectors.toSet());
      return paths.stream()
          .skip(1)
          .filter(
              path -> !parents.contains(path) && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
          .map(path -> RelativePaths.from(within, root.relativize(path).toString()))
          .toList();
    }
  }

  /**
   * The files as a host reads them, through a link too, under the names that the pin has for them.
   */
  public SortedMap<String, Path> filesFor(Pin pin) {
    try {
      InstalledTree real =
          Files.isSymbolicLink(root) && Files.isDirectory(root)
              ? linked(root.toRealPath(), pin)
              : this;
      // Some file systems store an accent apart from its letter.
      Map<String, String> pinned = new HashMap<>();
      pin.files()
          .keySet()
          .forEach(path -> pinned.put(Normalizer.normalize(path, Normalizer.Form.NFC), path));
      SortedMap<String, Path> files = new TreeMap<>();
      real.files()
          .forEach(
              (path, file) ->
                  files.put(
                      pin.files().containsKey(path)
                          ? path
                          : pinned.getOrDefault(
                              Normalizer.normalize(path, Normalizer.Form.NFC), path),
                      file));
      return files;
    } catch (IOException e) {
      throw ToolError.io("read " + root, e);
    }
  }

  /** The link may lead to another host's tree. */
  private static InstalledTree linked(Path target, Pin pin) {
    String folder = RelativePaths.parent(pin.manifest());
    boolean isTree =
        !folder.isEmpty()
            && target.endsWith(folder)
            && target.toString().contains("/" + TREES + "/");
    return isTree
        ? new InstalledTree(target.resolve(RelativePaths.from(folder, "")).normalize(), folder)
        : new InstalledTree(target, "");
  }

  /** Exactly the pin's files, if all of them can be had from here. */
  public Optional<SkillFiles> read(Pin pin) {
    SortedMap<String, Path> found = filesFor(pin);
    List<SkillFiles.File> files = new ArrayList<>();
    for (String path : pin.files().keySet()) {
      Optional<byte[]> bytes =
          Optional.ofNullable(found.get(path))
              .flatMap(InstalledTree::bytesOf)
              .flatMap(read -> pin.exactly(path, read));
      if (bytes.isEmpty()) {
        return Optional.empty();
      }
      // A lock of version 1 does not say which files are programs.
      boolean executable =
          pin.path() == null
              ? Files.isExecutable(found.get(path))
              : pin.executable() != null && pin.executable().contains(path);
      files.add(new SkillFiles.File(path, executable, bytes.get()));
    }
    return Optional.of(new SkillFiles(files));
  }

  /** Empty for what no skill's file can be. */
  public static Optional<byte[]> bytesOf(Path file) {
    try {
      return Files.isRegularFile(file) && Files.size(file) <= 2 * SkillFolder.MAX_BYTES
          ? Optional.of(Files.readAllBytes(file))
          : Optional.empty();
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }
}
