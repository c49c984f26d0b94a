package dev.selvedge.skills.install;

import dev.selvedge.skills.lock.InstalledTree;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.sources.RelativePaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How an installed skill differs from a pin. Only a changed or removed file can be a person's edit:
 * nothing tells a file that they added from one that a script wrote, so those are just kept.
 *
 * @param absent whether a host would find none of its files
 * @param added other files, less those that are known to be no one's work
 */
record Drift(boolean absent, List<String> changed, List<String> removed, List<String> added) {
  private static final Pattern LEFT_BY_TOOLS =
      Pattern.compile(
          "(?i)(?:.*/)?(?:thumbs\\.db|desktop\\.ini|\\.directory|icon\r"
              + "|\\.#.*|#.*#|~\\$.*|\\.nfs\\w+|\\.~lock\\..*|\\.coverage"
              + "|.*(?:~|:Zone\\.Identifier|\\.(?:sw[a-p]|bak|orig|rej|tmp|log|py[co]))"
              + "|(?:\\.(?:idea|vscode|cache|history|ipynb_checkpoints|\\w+_cache)|venv|[^/]+\\.egg-info)/.*)");

  static Drift of(Pin pin, InstalledTree tree) {
    SortedMap<String, Path> found = tree.filesFor(pin);
    List<String> changed = new ArrayList<>();
    List<String> removed = new ArrayList<>();
    for (String path : new TreeSet<>(pin.files().keySet())) {
      Path file = found.get(path);
      if (file == null) {
        removed.add(path);
      } else if (InstalledTree.bytesOf(file).filter(bytes -> pin.matches(path, bytes)).isEmpty()) {
        changed.add(path);
      }
    }
    List<String> added =
        found.keySet().stream()
            .filter(path -> !pin.files().containsKey(path) && !isLeftByTools(path))
            .toList();
    return new Drift(removed.size() == pin.files().size(), changed, removed, added);
  }

  static boolean isLeftByTools(String path) {
    return RelativePaths.isClutter(path) || LEFT_BY_TOOLS.matcher(path).matches();
  }

  boolean isExact() {
    return changed.isEmpty() && removed.isEmpty();
  }

  List<String> lines() {
    return Stream.of(
            changed.stream().map("changed "::concat),
            absent ? Stream.<String>empty() : removed.stream().map("removed "::concat),
            added.stream().map("added "::concat))
        .flatMap(lines -> lines)
        .toList();
  }
}
