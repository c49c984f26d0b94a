package dev.selvedge.skills.source;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.process.Git;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks git what it ignores in a folder, whether or not that is a repository. */
record GitIgnore(Git git, Path scratch) {
  static final String REASON = "Git ignores it, so it is not stored or served.";

  /** The ignored files and folders. None are known where git is not installed. */
  Set<Path> in(Path folder) {
    try {
      return list(folder, isGoverned(folder) ? List.of() : detached(folder));
    } catch (ToolError e) {
      if (e.code() == ErrorCode.UNAVAILABLE) {
        return Set.of();
      }
      throw e;
    }
  }

  /**
   * Whether a repository's rules apply. A folder that its repository ignores as a whole, as many do
   * {@code .claude/}, was still chosen by the user, so only the rules within it count.
   */
  private boolean isGoverned(Path folder) {
    try {
      return git.run("-C", folder.toString(), "rev-parse", "--show-prefix").isBlank()
          || !git.run(
                  "-C",
                  folder.toString(),
                  "ls-files",
                  "--cached",
                  "--others",
                  "--exclude-standard",
                  "--directory",
                  "--no-empty-directory")
              .isEmpty();
    } catch (ToolError _) {
      return false;
    }
  }

  private List<String> detached(Path folder) {
    git.run("init", "--quiet", "--bare", "--template=", scratch.toString());
    return List.of("--git-dir=" + scratch, "--work-tree=" + folder);
  }

  private Set<Path> list(Path folder, List<String> repository) {
    String[] command =
        Stream.of(
                List.of("-C", folder.toString()),
                repository,
                List.of(
                    "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
            .flatMap(List::stream)
            .toArray(String[]::new);
    return Git.names(git.run(command)).stream().map(folder::resolve).collect(Collectors.toSet());
  }
}
