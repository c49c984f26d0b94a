package dev.selvedge.skills.local;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.yaml.ListSetting;
import dev.selvedge.skills.policy.Glob;
import dev.selvedge.skills.setup.Host;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the skills that the user's hosts have installed. */
public final class InstalledSkills {
  /** The user's recorded answer to whether installed skills are ranked. */
  public enum Consent {
    UNASKED,
    ON,
    OFF
  }

  public static final Setting<Consent> CONSENT =
      new Setting<>(
          "skills.local_skills",
          Consent.class,
          Consent.UNASKED,
          "Whether installed skills are ranked beside the catalog. Set-up asks once.");
  public static final ListSetting EXCLUDE =
      new ListSetting(
          "skills.local_skills_exclude",
          "Globs for installed skills that are never ranked: names, or paths if they hold a"
              + " slash.");

  private static final List<String> PROJECT_FOLDERS =
      List.of(".claude/skills", ".codex/skills", ".opencode/skills", ".agents/skills");
  private static final int MAX_DEPTH = 4;
  private static final int MAX_FOLDERS = 2000;

  /**
   * One installed skill.
   *
   * @param description empty if its SKILL.md cannot be read
   */
  public record Installed(String name, String description, Path manifest) {
    public Path folder() {
      return requireNonNull(manifest.getParent());
    }

    public boolean isCalled(String typed) {
      return name.equalsIgnoreCase(typed)
          || folder().getFileName().toString().equalsIgnoreCase(typed);
    }
  }

  private InstalledSkills() {}

  /** Every host's skills folders, the one that wins a clash of names first. */
  public static List<Path> folders(Environment environment) {
    Set<Path> folders = new LinkedHashSet<>();
    for (Path level : projectLevels(environment.workingFolder())) {
      PROJECT_FOLDERS.forEach(folder -> folders.add(level.resolve(folder)));
    }
    Stream.of(Host.CLAUDE, Host.CODEX, Host.OPENCODE)
        .forEach(host -> folders.add(host.folder(environment).resolve("skills")));
    folders.add(environment.resolve("~/.agents/skills"));
    folders.add(environment.resolve(".gemini/skills"));
    for (Host host : Host.values()) {
      host.skillsFolder(environment, true).ifPresent(folders::add);
      host.skillsFolder(environment, false).ifPresent(folders::add);
    }
    return List.copyOf(folders);
  }

  /** All of them, namesakes included; a folder that several hosts link to comes once. */
  public static List<Installed> all(Environment environment) {
    List<Installed> found = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    for (Path folder : folders(environment)) {
      visit(folder, 0, seen.size() + MAX_FOLDERS, seen, found);
    }
    return found;
  }

  /** As {@link #all}, but a skill that several hosts link to comes once for each. */
  public static List<Installed> inEachFolder(Environment environment) {
    List<Installed> found = new ArrayList<>();
    folders(environment).forEach(folder -> visit(folder, 0, MAX_FOLDERS, new HashSet<>(), found));
    return found;
  }

  /** Those that may be ranked: none without consent, none excluded, and one for each name. */
  public static List<Installed> rankable(ToolsetContext context) {
    if (context.setting(CONSENT) != Consent.ON) {
      return List.of();
    }
    List<String> globs = EXCLUDE.in(context);
    Set<String> names = new HashSet<>();
    return all(context.environment()).stream()
        .filter(skill -> !skill.description().isEmpty())
        .filter(
            skill -> globs.stream().noneMatch(glob -> excludes(glob, skill, context.environment())))
        .filter(skill -> names.add(skill.name()))
        .toList();
  }

  private static boolean excludes(String pattern, Installed skill, Environment environment) {
    if (!pattern.contains("/")) {
      Glob glob = new Glob(pattern);
      return glob.matches(skill.name()) || glob.matches(skill.folder().getFileName().toString());
    }
    Glob glob =
        new Glob(pattern.startsWith("*") ? pattern : environment.resolve(pattern).toString());
    return glob.matches(skill.folder().toString()) || glob.matches(skill.folder() + "/");
  }

  /** From the working folder up to the repository's root; outside one, the working folder alone. */
  public static List<Path> projectLevels(Path working) {
    List<Path> levels = new ArrayList<>();
    for (Path level = working; level != null; level = level.getParent()) {
      levels.add(level);
      if (Files.exists(level.resolve(".git"))) {
        return levels;
      }
    }
    return List.of(working);
  }

  private static void visit(
      Path folder, int depth, int limit, Set<Path> seen, List<Installed> found) {
    if (depth > MAX_DEPTH || seen.size() >= limit || !Files.isDirectory(folder)) {
      return;
    }
    List<Path> entries;
    try (Stream<Path> listed = Files.list(folder)) {
      if (!seen.add(folder.toRealPath())) {
        return;
      }
      entries = listed.sorted().toList();
    } catch (IOException | UncheckedIOException _) {
      return; // A host could not read it either.
    }
    Optional<Path> manifest =
        entries.stream()
            .filter(
                entry ->
                    Manifest.isFileName(entry.getFileName().toString())
                        && Files.isRegularFile(entry))
            .findFirst();
    if (manifest.isPresent() && depth > 0) {
      found.add(describe(manifest.get(), folder.getFileName().toString()));
      return;
    }
    entries.stream()
        .filter(entry -> !entry.getFileName().toString().startsWith("."))
        .forEach(entry -> visit(entry, depth + 1, limit, seen, found));
  }

  private static Installed describe(Path file, String folderName) {
    try (InputStream stream = Files.newInputStream(file)) {
      Manifest manifest = Manifest.read(stream.readNBytes(Manifest.MAX_BYTES), folderName);
      return new Installed(manifest.name(), manifest.description(), file);
    } catch (IOException | ToolError _) {
      return new Installed(folderName, "", file);
    }
  }
}
