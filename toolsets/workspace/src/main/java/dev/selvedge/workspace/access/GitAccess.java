package dev.selvedge.workspace.access;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The parts of repositories that a sandboxed command may write. Git outside the sandbox runs what
 * hooks and settings tell it to, so those stay as they are.
 *
 * @param writable whether each path may be written; a deeper path outranks one above it
 * @param opened each {@code .git} that may be written, in which {@link #KEPT} and {@code commondir}
 *     must be made first
 * @param found each {@code .git} and folder of worktrees in the writable roots
 */
public record GitAccess(SortedMap<Path, Boolean> writable, Set<Path> opened, List<Path> found) {
  /** The folder in {@code .git} that keeps its objects from a command. */
  public static final String KEPT = "selvedge-kept";

  private static final List<String> GUARDED =
      List.of(
          "config",
          "config.worktree",
          "commondir",
          "gitdir",
          "hooks",
          KEPT,
          "modules",
          "worktrees",
          "remotes",
          "branches");
  private static final Pattern NAMED_PATH =
      Pattern.compile("(?im)^\\s*(hooksPath|path)\\s*=\\s*\"?([^\"\\r\\n#;]+)");

  /**
   * @param own the {@code .git} of the workspace itself, which may lie above it
   */
  static GitAccess of(PathPolicy policy, List<Path> found, Optional<Path> own, boolean mayCommit) {
    GitAccess access = new GitAccess(new TreeMap<>(), new TreeSet<>(), found);
    for (Path git : found) {
      access.guard(policy, git);
      if (isRepository(git)) {
        access.guardWhatSettingsName(policy, git, git);
        if (mayCommit) {
          access.open(git);
        }
      }
    }
    own.filter(git -> !found.contains(git) && isRepository(git) && !policy.hides(git))
        .ifPresent(
            git -> {
              access.open(git);
              access.guardWhatSettingsName(policy, git, git);
            });
    own.flatMap(GitAccess::worktreeFolder)
        .filter(folder -> !policy.hides(folder))
        .ifPresent(folder -> access.openWorktree(policy, folder, own.orElseThrow()));
    return access;
  }

  /** A link in place of its settings or hooks could be replaced, so such a one stays read-only. */
  private static boolean isRepository(Path git) {
    return git.endsWith(".git")
        && Files.isDirectory(git, NOFOLLOW_LINKS)
        && Files.isRegularFile(git.resolve("config"), NOFOLLOW_LINKS)
        && GUARDED.stream().map(git::resolve).noneMatch(Files::isSymbolicLink);
  }

  private void guard(PathPolicy policy, Path path) {
    Path real = PathPolicy.real(path);
    if (Files.exists(real)
        && policy.roots().stream().anyMatch(real::startsWith)
        && !policy.roots().contains(real)) {
      writable.put(real, false);
    }
  }

  /**
   * Hooks and included settings may lie among the project's own files, beside its {@code entry}.
   */
  private void guardWhatSettingsName(PathPolicy policy, Path git, Path entry) {
    NAMED_PATH
        .matcher(read(git.resolve("config")))
        .results()
        .filter(named -> named.group(2).indexOf(0) < 0)
        .forEach(
            named ->
                guard(
                    policy,
                    named.group(1).equalsIgnoreCase("path")
                        ? git.resolve(named.group(2).strip())
                        : entry.resolveSibling(named.group(2).strip())));
  }

  private boolean open(Path git) {
    Path hooks = git.resolve("hooks");
    if (!Files.isWritable(git) || !(Files.isDirectory(hooks) || hooks.toFile().mkdir())) {
      return false;
    }
    openAllButSettings(git, git);
    writable.put(git.resolve("commondir"), false);
    writable.put(git.resolve(KEPT), false);
    opened.add(git);
    return true;
  }

  private void openAllButSettings(Path git, Path main) {
    Path ownSettings = git.resolve("config.worktree");
    if (read(main.resolve("config")).toLowerCase(Locale.ROOT).contains("worktreeconfig")) {
      try {
        // Git would read it, and only a file that exists can be made read-only.
        boolean _ = ownSettings.toFile().createNewFile();
      } catch (IOException e) {
        throw ToolError.io("make " + ownSettings, e);
      }
    }
    writable.put(git, true);
    GUARDED.stream()
        .map(git::resolve)
        .filter(Files::exists)
        .forEach(path -> writable.put(path, false));
  }

  /** The main checkout's branch and index are not a worktree's to change. */
  private void openWorktree(PathPolicy policy, Path folder, Path entry) {
    Path main = requireNonNull(requireNonNull(folder.getParent()).getParent());
    if (isRepository(main) && open(main)) {
      Stream.of("HEAD", "index")
          .map(main::resolve)
          .filter(Files::exists)
          .forEach(file -> writable.put(file, false));
      openAllButSettings(folder, main);
      guardWhatSettingsName(policy, main, entry);
    }
  }

  /** A command can write a {@code .git} file, so it counts only if its repository names it too. */
  private static Optional<Path> worktreeFolder(Path git) {
    String pointer = Files.isRegularFile(git, NOFOLLOW_LINKS) ? read(git) : "";
    if (!pointer.startsWith("gitdir:") || pointer.indexOf(0) >= 0) {
      return Optional.empty();
    }
    Path folder =
        PathPolicy.real(git.resolveSibling(pointer.substring("gitdir:".length()).strip()));
    String back = read(folder.resolve("gitdir"));
    return Optional.of(folder)
        .filter(
            _ ->
                folder.getNameCount() > 2
                    && requireNonNull(folder.getParent()).endsWith("worktrees"))
        .filter(_ -> !folder.startsWith(requireNonNull(git.getParent())))
        .filter(_ -> back.indexOf(0) < 0 && PathPolicy.real(folder.resolve(back)).equals(git));
  }

  private static String read(Path file) {
    try {
      return Files.isRegularFile(file) ? Texts.read(file, 1 << 20).strip() : "";
    } catch (ToolError _) {
      return "";
    }
  }
}
