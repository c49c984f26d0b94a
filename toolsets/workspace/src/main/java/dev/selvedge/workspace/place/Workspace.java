package dev.selvedge.workspace.place;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.git.Presence;
import dev.selvedge.workspace.git.Worktree;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The folder that one conversation works in, which its sub-agents share. */
public final class Workspace {
  private final ToolsetContext context;
  private final Path root;
  private final Mode mode;
  private final @Nullable Worktree worktree;
  private final Journal journal;
  private final Path scratch;
  private final Optional<Presence> presence;

  Workspace(
      ToolsetContext context,
      Path root,
      Mode mode,
      @Nullable Worktree worktree,
      Journal journal,
      Path scratch) {
    this.context = context;
    this.root = root;
    this.mode = mode;
    this.worktree = worktree;
    this.journal = journal;
    this.scratch = scratch;
    if (boundary().hides(root)) {
      throw ToolError.forbidden(
          root
              + " cannot be a workspace, because keys or Selvedge's own data are kept there. Start"
              + " the agent in another folder.");
    }
    this.presence = Presence.in(root);
  }

  public Path root() {
    return root;
  }

  public Mode mode() {
    return mode;
  }

  public Optional<Worktree> worktree() {
    return Optional.ofNullable(worktree);
  }

  public Journal journal() {
    return journal;
  }

  /** Made anew for each call, so that it follows the settings. */
  public Boundary boundary() {
    return new Boundary(context, root, mode, scratch.resolve("output"));
  }

  /** Holds the whole output of commands, until the workspace is closed. */
  public Path outputs() {
    return Boundary.real(Folders.createPrivate(scratch.resolve("output")));
  }

  /** The temporary folder of sandboxed commands, which lasts as long. */
  public Path temporary() {
    return Boundary.real(Folders.createPrivate(scratch.resolve("tmp")));
  }

  public Git git(Progress progress) {
    return gitIn(root, context, progress);
  }

  static Git gitIn(Path folder, ToolsetContext context, Progress progress) {
    return Git.offline(
        at -> Programs.find(context.environment(), "git", at),
        ChildEnvironment.of(context, false),
        folder,
        progress);
  }

  void release() {
    presence.ifPresent(Presence::close);
    Workspaces.discard(scratch);
  }
}
