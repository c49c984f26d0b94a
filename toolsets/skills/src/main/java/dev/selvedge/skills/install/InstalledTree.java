package dev.selvedge.skills.install;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.skills.local.FolderFiles;
import dev.selvedge.sources.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Where an installed skill's files lie. Most are a plain folder. One that refers to files outside
 * its folder is kept under {@code .selvedge/NAME} as it lies in its source, and NAME is a link to
 * its folder there, so that its paths hold and nothing is written outside the host's folder.
 *
 * @param root holds all of its files
 * @param within the path of the skill's own folder under the root; empty for a plain folder
 */
record InstalledTree(Path root, String within) {
  static final String TREES = ".selvedge";

  static InstalledTree of(Path skills, String name) {
    Path entry = skills.resolve(name);
    Path tree = skills.resolve(TREES).resolve(name);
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
  SortedMap<String, Path> files() {
    SortedMap<String, Path> files = new TreeMap<>();
    FolderFiles.under(root)
        .forEach(
            file -> files.put(RelativePaths.from(within, root.relativize(file).toString()), file));
    return files;
  }

  /** The SHA-256 of each file as a host would read it, or an empty text for what is no file. */
  Map<String, String> hashes() {
    try {
      if (Files.isSymbolicLink(root) && Files.isDirectory(root)) {
        return new InstalledTree(root.toRealPath(), within).hashes();
      }
      Map<String, String> hashes = new TreeMap<>();
      for (Map.Entry<String, Path> file : files().entrySet()) {
        hashes.put(
            file.getKey(), Files.isRegularFile(file.getValue()) ? Sha256.of(file.getValue()) : "");
      }
      return hashes;
    } catch (IOException e) {
      throw ToolError.io("read " + root, e);
    }
  }
}
