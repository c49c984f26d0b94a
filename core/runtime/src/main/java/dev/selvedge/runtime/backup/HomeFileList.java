package dev.selvedge.runtime.backup;

import dev.selvedge.runtime.home.Home;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a home holds besides its database, by paths within it.
 *
 * <p>A link in the home or in one of its folders, as a dotfile manager makes it, stands for what it
 * leads to. One that lies deeper, dangles or leads back up is just a link.
 *
 * @param links each link that is not followed, with its target
 * @param linkedFolders the links to folders that are followed
 * @param derived folders of what Selvedge can make again, or needs only for a moment
 */
record HomeFileList(
    SortedSet<String> files,
    SortedMap<String, String> links,
    List<String> linkedFolders,
    List<String> derived) {
  private static final int TOP_LEVELS = 2;
  private static final Set<String> DERIVED = Set.of("cache", "index", "scratch", "tmp");

  static HomeFileList of(Home home, List<String> leftOut) throws IOException {
    HomeFileList survey =
        new HomeFileList(new TreeSet<>(), new TreeMap<>(), new ArrayList<>(), new ArrayList<>());
    survey.visit(home, home.folder(), 1, leftOut);
    return survey;
  }

  /** Whether a path is one that no backup holds and no restore changes. */
  static boolean isReserved(String path) {
    String top = path.split("/", 2)[0];
    return top.equals("profiles")
        || top.equals(PendingRestore.FOLDER)
        || top.equals(PreRestoreBackups.FOLDER)
        || top.matches("selvedge\\.db(-wal|-shm|-journal|\\.moved)?");
  }

  /** Links that should lead to something of the home's, and do not. */
  List<String> dangling(Home home) {
    return links.keySet().stream()
        .filter(
            name ->
                Path.of(name).getNameCount() <= TOP_LEVELS
                    && !Files.exists(home.folder().resolve(name)))
        .toList();
  }

  private void visit(Home home, Path folder, int level, List<String> leftOut) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        String path = home.folder().relativize(entry).toString().replace(File.separatorChar, '/');
        String name = String.valueOf(entry.getFileName());
        boolean isTop = level <= TOP_LEVELS;
        if (isReserved(path)
            || leftOut.contains(path)
            || name.startsWith(".draft-")
            || (isTop && name.endsWith(".lock"))) {
          continue;
        }
        boolean isLink = Files.isSymbolicLink(entry);
        if (isLink && !(isTop && Files.exists(entry) && !leadsUp(entry, folder, home))) {
          links.put(path, Files.readSymbolicLink(entry).toString());
        } else if (Files.isRegularFile(entry)) {
          files.add(path);
        } else if (isTop && DERIVED.contains(name) && !path.startsWith("memories/")) {
          derived.add(path);
        } else if (Files.isDirectory(entry)) {
          if (isLink) {
            linkedFolders.add(path);
          }
          visit(home, entry, level + 1, leftOut);
        }
      }
    } catch (NoSuchFileException _) {
      // A running server removed it meanwhile.
    }
  }

  private static boolean leadsUp(Path link, Path folder, Home home) throws IOException {
    Path target = link.toRealPath();
    return folder.toRealPath().startsWith(target) || home.folder().toRealPath().startsWith(target);
  }
}
