package dev.selvedge.skills.intake;

import dev.selvedge.formats.file.Sha256;
import dev.selvedge.sources.RelativePaths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Gives each skill of a source a name that no other has, whatever the letter case. */
public final class UniqueNames {
  private final Map<String, String> byPath = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  private UniqueNames() {}

  /**
   * Returns the unique name for each path.
   *
   * @param names what each skill's author called it, by path
   * @param kept names given out earlier, by path, which stay so that what people noted keeps
   *     working
   */
  public static Map<String, String> assign(Map<String, String> names, Map<String, String> kept) {
    UniqueNames unique = new UniqueNames();
    kept.forEach(unique::offer);
    Map<String, String> sorted = new TreeMap<>(names);
    // Of several with one name, the one whose folder agrees has the best claim, then the first.
    sorted.forEach(
        (path, name) -> {
          if (RelativePaths.lastPart(RelativePaths.parent(path)).equalsIgnoreCase(name)) {
            unique.offer(path, name);
          }
        });
    sorted.forEach(unique::offer);
    sorted.forEach(unique::distinguish);
    return unique.byPath;
  }

  private void distinguish(String path, String name) {
    List<String> folders = RelativePaths.parts(RelativePaths.parent(path));
    for (String folder : folders.reversed()) {
      if (!folder.equalsIgnoreCase(name) && !folder.equalsIgnoreCase("skills")) {
        offer(
            path, folder.startsWith(name) ? folder : name + "-" + folder.replaceFirst("^\\.", ""));
      }
    }
    for (int length = 6; !byPath.containsKey(path); length++) {
      offer(path, name + "-" + Sha256.of(path).substring(0, length));
    }
  }

  private void offer(String path, String name) {
    if (!byPath.containsKey(path) && taken.add(name.toLowerCase(Locale.ROOT))) {
      byPath.put(path, name);
    }
  }
}
