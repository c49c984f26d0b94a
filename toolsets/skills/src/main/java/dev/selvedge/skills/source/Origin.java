package dev.selvedge.skills.source;

import dev.selvedge.formats.text.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a source is read from. It is stored, so it holds no credentials.
 *
 * @param name the source's name; empty for a dump, whose lines name their own sources
 * @param locations paths or URLs; only a dump has more than one
 * @param subfolder the only folder to look in, or empty
 */
public record Origin(
    Kind kind, String name, List<String> locations, @Nullable String ref, String subfolder) {
  public static final Origin BUILT_IN =
      new Origin(Kind.BUILTIN, "builtin", List.of("builtin"), null, "");

  /** How an origin is read. */
  public enum Kind {
    BUILTIN,
    GIT,
    FOLDER,
    ARCHIVE,
    SITE,
    DUMP
  }

  public String location() {
    return locations.getFirst();
  }

  /** What to call it in progress and failures. */
  public String label() {
    if (!name.isEmpty()) {
      return name;
    }
    return locations.size() == 1 ? location() : Units.count(locations.size(), "dump file");
  }

  public Origin named(String other) {
    return new Origin(kind, other, locations, ref, subfolder);
  }
}
