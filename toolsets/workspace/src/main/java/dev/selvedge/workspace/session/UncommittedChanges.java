package dev.selvedge.workspace.session;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.text.LineDiff;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Shows the person what has changed in the workspace since the last commit, new files included. */
public record UncommittedChanges(ToolsetContext context, Workspaces workspaces) {
  private static final int MAX_CHARACTERS = 1_000_000;

  record Output(
      @Doc("The changes as a unified diff, with credentials masked") @Untrusted String diff) {}

  public Tool<?, ?> tool() {
    return Tool.named("workspace_diff", Tool.NoInput.class, Output.class)
        .description("Gives the workspace's uncommitted changes, new files included, as one diff.")
        .effect(Effect.READ)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .text(Output::diff)
        .handler((_, call) -> new Output(diff(workspaces.of(call), call.progress())));
  }

  private static String diff(Workspace workspace, Progress progress) {
    Git git = workspace.git(progress);
    if (git.ask("rev-parse", "--git-dir").isEmpty()) {
      throw ToolError.notFound(
          workspace.root()
              + " is in no git repository, so there is nothing to compare with. Run git init.");
    }
    boolean hasCommit = git.ask("rev-parse", "--verify", "--quiet", "HEAD").isPresent();
    StringBuilder diff = new StringBuilder();
    if (hasCommit) {
      List<String> words = new ArrayList<>(withoutFilters(git));
      words.addAll(
          List.of(
              "diff",
              "--no-ext-diff",
              "--no-textconv",
              "--no-color",
              "--ignore-submodules=dirty",
              "--submodule=short",
              "--relative",
              "HEAD"));
      diff.append(
              git.require("compare with the last commit", words.toArray(String[]::new))
                  .stripTrailing())
          .append('\n');
    }
    PathPolicy boundary = workspace.boundary();
    for (String name :
        Git.names(
            git.require(
                "list new files",
                "ls-files",
                "-z",
                "--others",
                "--exclude-standard",
                hasCommit ? "--no-cached" : "--cached"))) {
      if (diff.length() <= MAX_CHARACTERS) {
        diff.append(added(boundary, name));
      }
    }
    return diff.length() > MAX_CHARACTERS
        ? Texts.head(diff.toString(), MAX_CHARACTERS)
            + "\n[The diff is cut here; git diff shows it all.]"
        : diff.toString().strip();
  }

  /**
   * Git runs outside the sandbox here, and a command that made the repository chose its filters.
   */
  private static List<String> withoutFilters(Git git) {
    List<String> keys =
        Git.names(git.ask("config", "-z", "--name-only", "--get-regexp", "^filter\\.").orElse(""));
    if (keys.stream().anyMatch(key -> !key.matches("[\\w.-]+"))) {
      throw ToolError.forbidden(
          "This repository's settings name an odd filter, which git would run. Look at"
              + " .git/config.");
    }
    return keys.stream().flatMap(key -> Stream.of("-c", key + "=")).toList();
  }

  private static String added(PathPolicy boundary, String name) {
    try {
      byte[] bytes =
          boundary.readable("./" + name).read().map(CheckedFile.Stored::bytes).orElse(new byte[0]);
      return bytes.length == 0 || Texts.isBinary(bytes)
          ? "New file " + name + " (" + Units.bytes(bytes.length) + ")\n"
          : LineDiff.unified(name, null, Texts.decode(bytes));
    } catch (ToolError e) {
      return "New file " + name + ": " + e.getMessage() + "\n";
    }
  }
}
