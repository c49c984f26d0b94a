package dev.selvedge.skills.source;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Something that belongs to a skill, and that the skill is served without. */
public record MissingFile(
    @Doc("Its path from the skill's folder") String path,
    @Doc("Why it is missing, and what to do") String reason) {
  /** The stored form of a skill's list. */
  public record All(List<MissingFile> missing) {}

  public MissingFile {
    path = Texts.shorten(ControlCodes.oneLine(path), 300);
  }

  public static String summary(List<MissingFile> all, int most) {
    Map<String, List<String>> byReason =
        all.stream()
            .limit(most)
            .collect(
                Collectors.groupingBy(
                    MissingFile::reason,
                    LinkedHashMap::new,
                    Collectors.mapping(MissingFile::path, Collectors.toList())));
    return byReason.entrySet().stream()
            .map(group -> "Missing " + String.join(", ", group.getValue()) + ": " + group.getKey())
            .collect(joining("\n"))
        + (all.size() > most
            ? "\nAnd "
                + Units.number(all.size() - (long) most)
                + " more; `selvedge skills show` lists them."
            : "");
  }
}
