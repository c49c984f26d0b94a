package dev.selvedge.skills.source;

import dev.selvedge.formats.text.Units;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SourceTree;
import dev.selvedge.sources.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * One skill in a source, not yet read.
 *
 * @param path that of its SKILL.md in the source
 * @param contents what lies under its folder, SKILL.md included
 */
public record SkillFolder(String path, SourceTree.Contents contents) {
  public static final int MAX_FILES = 5_000;
  public static final long MAX_BYTES = Entry.MAX_BYTES;

  /** What an editor or a browser makes of the name: a second extension, or a copy's number. */
  private static final Pattern MISNAMED =
      Pattern.compile("(?i)skill(\\.md\\.(txt|md|rtf)|\\.txt|\\.markdown| ?\\(\\d+\\)\\.md)");

  public long size() {
    return contents.files().stream()
        .mapToLong(found -> Math.min(found.file().size(), MAX_BYTES + 1))
        .sum();
  }

  /** Finds every skill, in the order of their paths, and tells {@code skip} what it leaves out. */
  public static List<SkillFolder> findAll(
      SourceTree tree, String subfolder, BiConsumer<String, String> skip) {
    SortedSet<String> paths = tree.reachableFrom(subfolder, skip);
    // SKILL.md sorts before its other spellings, so it wins where a folder has several.
    Map<String, String> manifests = new TreeMap<>();
    paths.stream()
        .filter(path -> Manifest.isFileName(RelativePaths.lastPart(path)))
        .forEach(path -> manifests.putIfAbsent(RelativePaths.parent(path), path));
    reportMisnamed(paths, manifests.keySet(), skip);
    List<SkillFolder> skills = new ArrayList<>();
    manifests.forEach(
        (folder, path) -> {
          SkillFolder skill = new SkillFolder(path, tree.under(folder));
          if (skill.isTooLarge()) {
            skill.dropInnerSkills(manifests.keySet());
          }
          List<SourceTree.Found> files = skill.contents.files();
          if (skill.isTooLarge()) {
            skip.accept(
                path,
                "The skill has "
                    + Units.count(files.size(), "file")
                    + " in "
                    + Units.bytes(files.stream().mapToLong(found -> found.file().size()).sum())
                    + ", and the limits are "
                    + Units.number(MAX_FILES)
                    + " and "
                    + Units.bytes(MAX_BYTES)
                    + ". Give it a folder of its own.");
          } else if (files.stream().anyMatch(file -> file.path().equals(path))) {
            skills.add(skill);
          } else {
            skill.contents.lacking().forEach(skip);
          }
        });
    return skills;
  }

  /** Within a skill such a file is only one of its files, perhaps a template. */
  private static void reportMisnamed(
      Set<String> paths, Set<String> skillFolders, BiConsumer<String, String> skip) {
    paths.stream()
        .filter(path -> MISNAMED.matcher(RelativePaths.lastPart(path)).matches())
        .filter(path -> RelativePaths.ancestors(path).stream().noneMatch(skillFolders::contains))
        .forEach(path -> skip.accept(path, "Hosts find only a file named SKILL.md. Rename it."));
  }

  private boolean isTooLarge() {
    return contents.files().size() > MAX_FILES || size() > MAX_BYTES;
  }

  /** A SKILL.md at the root of a large collection should not be lost to the size of the rest. */
  private void dropInnerSkills(Set<String> skillFolders) {
    String own = RelativePaths.parent(path);
    contents
        .files()
        .removeIf(
            file -> {
              Optional<String> inner =
                  RelativePaths.ancestors(file.path()).stream()
                      .takeWhile(folder -> !folder.equals(own))
                      .filter(skillFolders::contains)
                      .findFirst();
              inner.ifPresent(
                  folder ->
                      contents
                          .lacking()
                          .put(
                              folder,
                              "It is a skill of its own, and is left out of the one around it,"
                                  + " which would be too large."));
              return inner.isPresent();
            });
  }
}
