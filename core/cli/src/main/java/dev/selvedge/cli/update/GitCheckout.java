package dev.selvedge.cli.update;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.update.UpdateStatus.Method;
import dev.selvedge.cli.update.UpdateStatus.State;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Git;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** A clone, which is only ever moved forward, and only while it has no changes of its own. */
record GitCheckout(Path root, Git git) {
  UpdateStatus update(boolean check) {
    String branch = run("branch", "--show-current");
    String upstream =
        branch.isEmpty()
            ? ""
            : run("for-each-ref", "--format=%(upstream:short)", "refs/heads/" + branch);
    if (upstream.isEmpty()) {
      return new UpdateStatus(
          Method.CHECKOUT,
          State.UNKNOWN,
          "The checkout in "
              + root
              + " follows no remote branch. Switch to one that does, or move it with git.");
    }
    run("fetch", "--quiet");
    long behind = Long.parseLong(run("rev-list", "--count", "HEAD..@{upstream}"));
    if (behind == 0) {
      return new UpdateStatus(
          Method.CHECKOUT, State.CURRENT, "This checkout is up to date with " + upstream + ".");
    }
    String news = upstream + " has " + Units.count(behind, "new commit") + ". ";
    Optional<String> obstacle = obstacle();
    if (check) {
      return new UpdateStatus(
          Method.CHECKOUT, State.AVAILABLE, news + obstacle.orElse("Run `selvedge update`."));
    }
    if (obstacle.isPresent()) {
      throw ToolError.conflict(news + obstacle.get());
    }
    try {
      run("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "@{upstream}");
    } catch (ToolError e) {
      throw new ToolError(
          ErrorCode.CONFLICT,
          news
              + "git would not move the checkout, as when a file of yours is in the way. `git merge"
              + " --ff-only` in "
              + root
              + " says why.",
          e);
    }
    return new UpdateStatus(
        Method.CHECKOUT,
        State.UPDATED,
        "Updated by "
            + Units.count(behind, "commit")
            + ", to "
            + run("rev-parse", "--short", "HEAD")
            + ". The next start builds it; restart any server.");
  }

  private Optional<String> obstacle() {
    if (!run("status", "--porcelain", "--untracked-files=no").isEmpty()) {
      return Optional.of("Files in " + root + " have been changed. Commit or stash them first.");
    }
    return run("rev-list", "--count", "@{upstream}..HEAD").equals("0")
        ? Optional.empty()
        : Optional.of(
            "The checkout has commits of its own. Run `git pull --rebase` in " + root + ".");
  }

  private String run(String... arguments) {
    return git.run(
            Stream.concat(Stream.of("-C", root.toString()), Stream.of(arguments))
                .toArray(String[]::new))
        .strip();
  }
}
