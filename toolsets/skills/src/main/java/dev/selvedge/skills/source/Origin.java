package dev.selvedge.skills.source;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.Units;
import dev.selvedge.sources.manifest.SkillNames;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a source is read from. It is stored, so it holds no credentials.
 *
 * @param name the source's name; empty for a dump, whose lines name their own sources
 * @param locations paths or URLs; only a dump has more than one
 * @param subfolder the only folder to look in, or empty
 * @param only the names of the only skills to take, with commas between them; null for all
 */
public record Origin(
    Kind kind,
    String name,
    List<String> locations,
    @Nullable String ref,
    String subfolder,
    @Nullable String only) {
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

  public Origin(
      Kind kind, String name, List<String> locations, @Nullable String ref, String subfolder) {
    this(kind, name, locations, ref, subfolder, null);
  }

  /** The names of the only skills to take; empty for all. */
  public List<String> onlySkills() {
    return only == null ? List.of() : List.of(only.split(",", -1));
  }

  public Origin narrowedTo(Collection<String> skills) {
    return new Origin(
        kind,
        name,
        locations,
        ref,
        subfolder,
        skills.isEmpty()
            ? null
            : skills.stream().map(SkillNames::nearest).distinct().sorted().collect(joining(",")));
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
    return new Origin(kind, other, locations, ref, subfolder, only);
  }
}
