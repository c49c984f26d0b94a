package dev.selvedge.workspace.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.PathPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A conversation's own checkout, on its own branch.
 *
 * @param base the commit that it started from
 * @param subfolder where in the repository the conversation was started
 */
public record Worktree(
    String repository, String path, String branch, String base, String subfolder) {
  private static final Pattern NAME = Pattern.compile("selvedge-[0-9a-f]{8}");
  private static final String INCLUDE = ".worktreeinclude";

  public static Worktree create(Git git) {
    Path repository =
        PathPolicy.real(
            Path.of(
                git.ask("rev-parse", "--show-toplevel")
                    .orElseThrow(
                        () ->
                            ToolError.invalid(
                                "A worktree needs git and a repository, and git finds none at "
                                    + git.folder()
                                    + ". Start in a repository, or without a worktree."))));
    String base =
        git.ask("rev-parse", "--verify", "HEAD")
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        repository + " has no commit for a worktree to start from. Commit first."));
    if (Files.isSymbolicLink(repository.resolve(PathPolicy.WORKTREES))) {
      throw ToolError.conflict(
          repository.resolve(PathPolicy.WORKTREES)
              + " is a link. Remove it, so that worktrees can lie there.");
    }
    String name = "selvedge-" + UUID.randomUUID().toString().substring(0, 8);
    Path path = repository.resolve(PathPolicy.WORKTREES).resolve(name);
    Worktree made =
        new Worktree(
            repository.toString(),
            path.toString(),
            "selvedge/" + name,
            base,
            repository.relativize(git.folder()).toString());
    Git top = git.in(repository);
    try {
      exclude(top);
      top.require(
          "make a worktree", "worktree", "add", "--quiet", "-b", made.branch(), made.path(), base);
      include(top, path);
      Files.createDirectories(made.workingFolder());
    } catch (IOException e) {
      throw ToolError.io("prepare the worktree " + path, e);
    }
    return made;
  }

  /** The folders of all the worktrees that conversations have in a repository. */
  public static List<String> allOf(Git git) {
    return git.ask("worktree", "list", "--porcelain")
        .orElse("")
        .lines()
        .filter(line -> line.startsWith("worktree "))
        .map(line -> line.substring("worktree ".length()))
        .filter(folder -> isOurs(Path.of(folder)))
        .toList();
  }

  static boolean isOurs(Path folder) {
    Path parent = folder.getParent();
    return parent != null
        && parent.endsWith(PathPolicy.WORKTREES)
        && NAME.matcher(folder.getFileName().toString()).matches();
  }

  public boolean exists() {
    return Files.exists(Path.of(path, ".git"));
  }

  public Path workingFolder() {
    Path folder = Path.of(path, subfolder);
    return PathPolicy.real(folder).equals(folder) ? folder : Path.of(path);
  }

  /**
   * Lines of {@code git status}. Submodules are not entered, since their settings may be a
   * command's work.
   */
  public List<String> changes(Git git) {
    return git.in(Path.of(path))
        .require(
            "read the worktree's status",
            "status",
            "--porcelain",
            "--untracked-files=normal",
            "--ignore-submodules=dirty")
        .lines()
        .toList();
  }

  /** Commits made here that no remote has. */
  public int unpushed(Git git) {
    return Integer.parseInt(
        git.in(Path.of(path))
            .require(
                "count the worktree's commits",
                "rev-list",
                "--count",
                "HEAD",
                "--branches=" + branchPattern(),
                "--not",
                base,
                "--remotes"));
  }

  /**
   * Removes the worktree and its branch, unless that could lose work.
   *
   * @return why it was kept
   */
  public Optional<String> removeIfClean(Git git) {
    Git top = git.in(Path.of(repository));
    try {
      if (WorktreeLock.anyIn(Path.of(path))) {
        return Optional.of("another session is using it");
      }
      int changes = changes(git).size();
      int commits = unpushed(git);
      if (changes + commits > 0) {
        return Optional.of(
            Stream.of(
                    Units.count(changes, "uncommitted change"),
                    Units.count(commits, "unpushed commit"))
                .filter(count -> !count.startsWith("0 "))
                .collect(joining(" and ", "it has ", "")));
      }
      Optional<String> ignored = ignoredWork(git);
      if (ignored.isPresent()) {
        return Optional.of("it has " + ignored.get() + ", which git ignores");
      }
      top.require("remove it", "worktree", "remove", path);
    } catch (ToolError doubt) {
      return Optional.of("git could not clear it away (" + doubt.getMessage() + ")");
    }
    top.ask("branch", "-D", branch);
    return Optional.empty();
  }

  /** An ignored file, whoever made it, unless it is only a copy of the repository's own. */
  private Optional<String> ignoredWork(Git git) {
    String listed =
        git.in(Path.of(path))
            .require(
                "list its ignored files",
                "ls-files",
                "-z",
                "--others",
                "--ignored",
                "--exclude-standard");
    for (String name : Git.names(listed)) {
      if (!isCopy(Path.of(path, name), Path.of(repository, name))) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  private static boolean isCopy(Path file, Path original) {
    try {
      return Files.isSymbolicLink(file)
          ? Files.readSymbolicLink(file).equals(Files.readSymbolicLink(original))
          : Files.isRegularFile(file)
              && Files.isRegularFile(original)
              && Files.mismatch(file, original) < 0;
    } catch (IOException _) {
      return false;
    }
  }

  /** Matches the branch alone, and nothing if the user has deleted it. */
  private String branchPattern() {
    return "[" + branch.charAt(0) + "]" + branch.substring(1);
  }

  /** Ignores the worktrees' folder without touching the user's .gitignore. */
  private static void exclude(Git top) throws IOException {
    Path file =
        top.folder()
            .resolve(
                top.require(
                    "find the repository's files", "rev-parse", "--git-path", "info/exclude"));
    String line = "/" + PathPolicy.WORKTREES + "/";
    if (!Files.exists(file)
        || Texts.read(file, CheckedFile.MAX_BYTES).lines().noneMatch(line::equals)) {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.writeString(
          file, "\n" + line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  private static void include(Git top, Path worktree) throws IOException {
    if (!Files.isRegularFile(top.folder().resolve(INCLUDE))) {
      return;
    }
    for (String name :
        Git.names(
            top.require(
                "read " + INCLUDE,
                "ls-files",
                "-z",
                "--others",
                "--ignored",
                "--exclude-from=" + INCLUDE))) {
      Path target = worktree.resolve(name);
      if (!name.endsWith("/") && PathPolicy.real(target).equals(target) && !Files.exists(target)) {
        Files.createDirectories(requireNonNull(target.getParent()));
        Files.copy(
            top.folder().resolve(name), target, NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }
}
