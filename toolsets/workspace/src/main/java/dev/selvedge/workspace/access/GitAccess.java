package dev.selvedge.workspace.access;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The parts of repositories that a sandboxed command may write. Git outside the sandbox runs what
 * hooks and settings tell it to, so those stay as they are.
 *
 * @param writable whether each path may be written; a deeper path outranks one above it
 * @param redirects files that would point git at other settings, and do not exist. No mount can
 *     keep a file from being made, so these are watched.
 */
public record GitAccess(SortedMap<Path, Boolean> writable, List<Path> redirects) {

  private static final List<String> GUARDED =
      List.of(
          "config",
          "config.worktree",
          "commondir",
          "gitdir",
          "hooks",
          "modules",
          "worktrees",
          "remotes",
          "branches");
  private static final Pattern NAMED_PATH =
      Pattern.compile("(?im)^\\s*(hooksPath|path)\\s*=\\s*\"?([^\"\\r\\n#;]+)");

  /**
   * @param found each {@code .git} and folder of worktrees in the writable roots
   * @param own the {@code .git} of the workspace itself, which may lie above it
   */
  static GitAccess of(PathPolicy policy, List<Path> found, Optional<Path> own, boolean mayCommit) {
    GitAccess access = new GitAccess(new TreeMap<>(), new ArrayList<>());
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

  /** Renames each redirect that has been made, and returns those. */
  public List<Path> disableRedirects() {
    List<Path> made = madeRedirects();
    for (Path file : made) {
      try {
        Files.move(
            file, file.resolveSibling(file.getFileName() + ".refused-" + RandomTokens.hex(4)));
      } catch (NoSuchFileException _) {
        // The watch of another command was first.
      } catch (IOException e) {
        throw ToolError.io("rename " + file + ", which a command made to change git's settings", e);
      }
    }
    return made;
  }

  public List<Path> madeRedirects() {
    return redirects.stream().filter(file -> Files.exists(file, NOFOLLOW_LINKS)).toList();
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

  private void open(Path git) {
    Path hooks = git.resolve("hooks");
    if (Files.isDirectory(hooks) || hooks.toFile().mkdir()) {
      openAllButSettings(git, git);
    }
  }

  private void openAllButSettings(Path git, Path main) {
    boolean readsOwnSettings =
        read(main.resolve("config")).toLowerCase(Locale.ROOT).contains("worktreeconfig");
    writable.put(git, true);
    for (String name : GUARDED) {
      if (Files.exists(git.resolve(name))) {
        writable.put(git.resolve(name), false);
      } else if (name.equals("commondir") || (name.equals("config.worktree") && readsOwnSettings)) {
        redirects.add(git.resolve(name));
      }
    }
  }

  /** The main checkout's branch and index are not a worktree's to change. */
  private void openWorktree(PathPolicy policy, Path folder, Path entry) {
    Path main = requireNonNull(requireNonNull(folder.getParent()).getParent());
    if (isRepository(main)) {
      open(main);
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
