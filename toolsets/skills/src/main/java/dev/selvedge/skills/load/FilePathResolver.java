package dev.selvedge.skills.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.RelativePaths;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the file that a path means, however the skill or its reader writes it. */
record FilePathResolver(Skill skill, SkillResolver.Contents contents, SkillFileStore bundles) {
  private static final Pattern VARIABLE =
      Pattern.compile("^(?:\\$?\\{[^/}]*+\\}|<[^/>]*+>|\\$\\w++)(?:/|$)");
  private static final Pattern IN_CACHE = Pattern.compile("^/.*/cache/\\p{XDigit}{16}/(.*)");

  /** A folder is given as a text that lists its files. */
  SkillFiles.File choose(String typed) {
    List<String> meant = readings(typed.strip().replace('\\', '/'));
    for (BiPredicate<String, String> same :
        List.<BiPredicate<String, String>>of(String::equals, String::equalsIgnoreCase)) {
      for (String path : meant) {
        for (StoredFile file : contents.files()) {
          if (same.test(file.path(), path)) {
            return bundles.load(file);
          }
        }
      }
    }
    for (String path : meant) {
      String list =
          contents.files().stream()
              .filter(file -> RelativePaths.isWithin(file.path(), path))
              .map(file -> file.path() + " (" + Units.bytes(file.size()) + ")\n")
              .collect(joining());
      if (!list.isEmpty()) {
        return new SkillFiles.File(path.isEmpty() ? "./" : path + "/", false, list.getBytes(UTF_8));
      }
    }
    throw notThere(typed, meant);
  }

  /** Paths from the skill's folder, the likeliest first. */
  private List<String> readings(String typed) {
    String folder = RelativePaths.parent(skill.path());
    Matcher cached = IN_CACHE.matcher(typed);
    if (cached.matches()) {
      return List.of(RelativePaths.from(folder, cached.group(1)));
    }
    Matcher variable = VARIABLE.matcher(typed);
    boolean isPlugins =
        variable.find() && variable.group().toLowerCase(Locale.ROOT).contains("plugin");
    String path = variable.replaceFirst("");
    Stream<String> fromPlugin =
        Optional.ofNullable(skill.pluginRoot())
            .filter(_ -> isPlugins)
            .flatMap(way -> RelativePaths.follow(skill.path(), way))
            .stream();
    // A bare path may be meant from any folder above; a link in another file, from that file.
    Stream<String> others =
        Stream.concat(
            RelativePaths.ancestors(skill.path()).stream(),
            contents.files().stream()
                .flatMap(file -> RelativePaths.follow(skill.path(), file.path()).stream())
                .map(RelativePaths::parent));
    return Stream.concat(fromPlugin, others)
        .distinct()
        .flatMap(
            base ->
                Stream.of(path, path.replaceFirst("#.*", "").replace("%20", " "))
                    .flatMap(each -> RelativePaths.follow(base + "/.", each).stream()))
        .map(place -> RelativePaths.from(folder, place).replaceFirst("/$", ""))
        .distinct()
        .toList();
  }

  private ToolError notThere(String typed, List<String> meant) {
    for (MissingFile missing : contents.missing()) {
      if (missing.path().equals(typed)
          || meant.stream().anyMatch(path -> RelativePaths.isWithin(path + "/", missing.path()))) {
        return ToolError.notFound(
            skill.ref() + " is served without " + missing.path() + ". " + missing.reason());
      }
    }
    if (meant.isEmpty()) {
      return ToolError.invalid(
          "'path' must lie within the skill, like references/guide.md, or be one that the skill"
              + " names.");
    }
    List<String> paths = contents.files().stream().map(StoredFile::path).toList();
    return ToolError.notFound(
        skill.ref()
            + " has no file '"
            + typed
            + "'."
            + DidYouMean.suggest(typed, paths)
            + " It has: "
            + Texts.shorten(String.join(", ", paths), 1_000)
            + ".");
  }
}
