package dev.selvedge.workspace.access;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.git.Worktree;
import dev.selvedge.workspace.git.WorktreeLock;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The folder that one conversation works in, which its sub-agents share. */
public final class Workspace {
  private final ToolsetContext context;
  private final Path root;
  private final SandboxMode mode;
  private final @Nullable Worktree worktree;
  private final UndoLog undoLog;
  private final Path scratch;
  private final Optional<WorktreeLock> presence;

  Workspace(
      ToolsetContext context,
      Path root,
      SandboxMode mode,
      @Nullable Worktree worktree,
      UndoLog undoLog,
      Path scratch) {
    this.context = context;
    this.root = root;
    this.mode = mode;
    this.worktree = worktree;
    this.undoLog = undoLog;
    this.scratch = scratch;
    if (boundary().hides(root)) {
      throw ToolError.forbidden(
          root
              + " cannot be a workspace, because keys or Selvedge's own data are kept there. Start"
              + " the agent in another folder.");
    }
    this.presence = WorktreeLock.in(root);
  }

  public Path root() {
    return root;
  }

  public SandboxMode mode() {
    return mode;
  }

  public Optional<Worktree> worktree() {
    return Optional.ofNullable(worktree);
  }

  public UndoLog undoLog() {
    return undoLog;
  }

  /** Made anew for each call, so that it follows the settings. */
  public PathPolicy boundary() {
    return new PathPolicy(context, root, mode, scratch.resolve("output"));
  }

  /** Holds the whole output of commands, until the workspace is closed. */
  public Path outputs() {
    return PathPolicy.real(Folders.createPrivate(scratch.resolve("output")));
  }

  /** The temporary folder of sandboxed commands, which lasts as long. */
  public Path temporary() {
    return PathPolicy.real(Folders.createPrivate(scratch.resolve("tmp")));
  }

  public Git git(Progress progress) {
    return gitIn(root, context, progress);
  }

  static Git gitIn(Path folder, ToolsetContext context, Progress progress) {
    return Git.offline(
        at -> ProgramFinder.find(context.environment(), "git", at),
        ChildEnvironment.of(context, false),
        folder,
        progress);
  }

  void release() {
    presence.ifPresent(WorktreeLock::close);
    Workspaces.discard(scratch);
  }
}
